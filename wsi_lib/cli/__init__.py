"""The `wsi` command. It parses, calls the library and prints; imports wait, so help is quick."""

import atexit
import gc
import sys
from collections.abc import Callable, Sequence

import typer

from wsi_lib.cli import corpora, models, scoring, senses, teaching
from wsi_lib.errors import WsiError
from wsi_lib.progress import note

app = typer.Typer(
    help="Word sense induction: group the uses of a word by meaning, with no dictionary.",
    epilog="Start with: wsi induce sample --word bank",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
COMMANDS: tuple[Callable[..., None], ...] = (
    senses.induce,
    senses.report,
    senses.assign,
    corpora.survey,
    corpora.change,
    scoring.score,
    models.substitutes,
    models.train,
    teaching.book,
    teaching.course,
    teaching.reproduce,
    models.cache,
)
for command in COMMANDS:
    app.command()(command)


def run(arguments: Sequence[str]) -> int:
    """Carry out one command line and return its exit status."""
    joined = list(arguments) or ["--help"]
    for i in reversed(range(len(joined) - 2)):  # Typer cannot repeat an option of two values
        if joined[i] == "-p" and "=" not in joined[i + 1]:
            joined[i + 1 : i + 3] = ["=".join(joined[i + 1 : i + 3])]
    try:
        return app(joined, prog_name="wsi", standalone_mode=False) or 0
    except typer.TyperException as error:
        said = error.format_message()
        note(f"wsi: {said}{'.' * (said[-1] not in '.?')} See --help.")
        return 2
    except (WsiError, OSError) as error:
        note(f"wsi: {error}")
        return 1
    except MemoryError:
        note("wsi: Out of memory. Try fewer uses at a time, or the default method.")
        return 1


def _skip_last_collection() -> None:
    """Or Python would search all its objects again before it ends."""
    if "triton" not in sys.modules:  # which would print each of its own as a leak
        gc.freeze()


def main() -> None:
    """The entry point."""
    gc.set_threshold(100_000)  # importing torch makes a million objects, and none is garbage
    atexit.register(_skip_last_collection)
    # Redirected output would otherwise take Windows' code page, which lacks most scripts.
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    sys.exit(run(sys.argv[1:]))
