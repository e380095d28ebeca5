"""The two sides of a gap in a text."""

from typing import Literal

#: A forward model reads the text left of the gap; a backward model, the text right of it.
Direction = Literal["forward", "backward"]
DIRECTIONS: tuple[Direction, Direction] = ("forward", "backward")
