"""Progress for long work: a bar on a terminal, a line now and then in a log, and none in cells."""

import sys
import time
from collections.abc import Iterable, Iterator, Sized
from functools import cache
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from rich.progress import Progress

T = TypeVar("T")

_SECONDS_BETWEEN_LINES = 30


def note(line: str) -> None:
    """Tell the user something that is no result."""
    print(line, file=sys.stderr, flush=True)


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterable[T]:
    """Iterate over `items`, with progress on standard error. Bars nest."""
    if "ipykernel" in sys.modules:
        return items
    show = _tracked if sys.stderr.isatty() else _logged
    return show(items, description, len(items) if isinstance(items, Sized) else total)


def _logged(items: Iterable[T], description: str, total: int | None) -> Iterator[T]:
    last = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        if time.monotonic() - last >= _SECONDS_BETWEEN_LINES:
            note(f"{description}: {done:,}" + (f" of {total:,}" if total else ""))
            last = time.monotonic()


def _tracked(items: Iterable[T], description: str, total: int | None) -> Iterator[T]:
    bars = _bars()
    task = bars.add_task(description, total=total)
    bars.start()
    try:
        for item in items:
            yield item
            bars.advance(task)
    finally:
        bars.remove_task(task)
        if not bars.tasks:
            bars.stop()


@cache
def _bars() -> "Progress":
    from rich import progress
    from rich.console import Console

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),  # it may be a user's word
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
