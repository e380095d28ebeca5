"""Progress for long work: a bar on a terminal, a line now and then in a log, and none in cells."""

import sys
import time
from collections.abc import Iterable, Iterator, Sized
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console


_SECONDS_BETWEEN_LINES = 30


def note(*lines: str) -> None:
    """Tell the user something that is no result."""
    for line in lines:
        print(line, file=sys.stderr, flush=True)


def track[T](items: Iterable[T], description: str, total: int | None = None) -> Iterable[T]:
    """Iterate over `items`, with progress on standard error. Bars nest."""
    if "ipykernel" in sys.modules:
        return items
    show = _tracked if sys.stderr.isatty() else _logged
    return show(items, description, len(items) if isinstance(items, Sized) else total)


def _logged[T](items: Iterable[T], description: str, total: int | None) -> Iterator[T]:
    last = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        if time.monotonic() - last >= _SECONDS_BETWEEN_LINES:
            note(f"{description}: {done:,}" + (f" of {total:,}" if total else ""))
            last = time.monotonic()


def _tracked[T](items: Iterable[T], description: str, total: int | None) -> Iterator[T]:
    from rich import progress

    title = progress.TextColumn("{task.description}", markup=False)  # it may be a user's word
    parts = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
    bar = progress.Progress(title, *parts, console=_screen(), transient=True, redirect_stdout=False)
    with bar:
        yield from bar.track(items, total, description=description)


@cache
def _screen() -> Console:
    """Bars nest only if they share it."""
    from rich.console import Console

    return Console(stderr=True)
