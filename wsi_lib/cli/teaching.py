"""The commands that build the book and the course, and rerun their experiments."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wsi_lib.cli.options import (
    DATA_HELP,
    Columns,
    Exact,
    Folder,
    Language,
    MaxUses,
    Model,
    Number,
    Pairs,
    Seed,
    given,
    pairs,
    parse_settings,
)
from wsi_lib.errors import WsiError
from wsi_lib.progress import note


def book(
    data: Annotated[str, Argument(help=DATA_HELP)] = "sample",
    out: Folder = Path("_build"),
    word: Annotated[
        str | None, Option("--word", "-w", metavar="WORD", help="The word to feature.")
    ] = None,
    senses: Number = None,
    model: Model = None,
    language: Language = None,
    seed: Seed = None,
    column: Columns = None,
    max_uses: MaxUses = None,
    exact: Exact = False,
    parameter: Pairs = None,
    chapter: Annotated[
        list[str] | None, Option(metavar="NAME", help="Run only this one. Repeatable.")
    ] = None,
    refresh: Annotated[bool, Option("--refresh", help="Also rewrite book/chapters/.")] = False,
) -> None:
    """Run the chapters on DATA and render the book."""
    from wsi_lib.book import build

    named = given(word=word, senses=senses, model=model, language=language, seed=seed)
    reading = given(
        columns=pairs(column, "--column") or None, max_uses=max_uses, exact=exact or None
    )
    parameters = parse_settings(parameter) | named | given(reading=reading or None)
    if clash := {"data", "out", "refresh", "chapters", "tell"} & parameters.keys():
        raise WsiError(f"{min(clash)} cannot be set with -p. See wsi book --help.")
    note(f"Wrote {build(data, out, refresh, chapter or (), note, **parameters)}.")


def course(
    out: Folder,
    offline: Annotated[bool, Option("--offline", help="Also bundle data and models.")] = False,
) -> None:
    """Write the students' notebooks, without solutions."""
    from wsi_lib.course import write_course

    note(f"Wrote {write_course(out, offline=offline)}.")


def reproduce(
    names: Annotated[list[str] | None, Argument(help="Experiments. Default: all.")] = None,
    model: Annotated[
        str | None, Option(metavar="ID", help="For the runs that name no model.")
    ] = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="Default: data/results/.")] = None,
    restart: Annotated[bool, Option("--restart", help="Do not resume a stopped run.")] = False,
) -> None:
    """Rerun the experiments and record their scores."""
    from wsi_lib import experiments

    paths = experiments.reproduce(names or (), model=model, out=out, restart=restart, tell=note)
    for path in paths:
        note(f"Wrote {path}.")
