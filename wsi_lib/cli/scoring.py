"""The command that scores an answer."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import wsi_lib
from wsi_lib.cli.options import Columns, Words, given, pairs, tell

if TYPE_CHECKING:
    pass


def score(
    gold: Annotated[str, Argument(help="A data set with gold senses, or a key file.")],
    answer: Annotated[Path, Argument(help="A table or a key file.")],
    as_json: Annotated[bool, Option("--json", help="Print one flat object of fractions.")] = False,
    convention: Annotated[
        str | None, Option(metavar="NAME", help="Default: the data set's own.")
    ] = None,
    keep_extra: Annotated[
        bool, Option("--keep-extra", help="Let answers without gold lower the fuzzy scores.")
    ] = False,
    word: Words = None,
    column: Columns = None,
) -> None:
    """Score ANSWER against the senses in GOLD."""
    from wsi_lib.report.summary import score_table

    options = given(words=word, columns=pairs(column, "--column") or None)
    scores = wsi_lib.score_files(gold, answer, convention, keep_extra=keep_extra, **options)
    tell(*scores.notes)
    print(json.dumps(scores.as_dict()) if as_json else score_table(scores))
