"""The command that scores answers."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wsi_lib
from wsi_lib.cli.options import Columns, Words, given, pairs
from wsi_lib.progress import note


def score(
    gold: Annotated[str, Argument(help="A data set with gold senses, or a key file.")],
    answers: Annotated[
        list[Path], Argument(metavar="ANSWER...", help="Tables or key files, one or several.")
    ],
    as_json: Annotated[
        bool, Option("--json", help="Print a flat object of fractions for each answer.")
    ] = False,
    by_word: Annotated[bool, Option("--by-word", help="Also give each word's score.")] = False,
    convention: Annotated[
        str | None, Option(metavar="NAME", help="Default: the data set's own.")
    ] = None,
    keep_extra: Annotated[
        bool, Option("--keep-extra", help="Let answers without gold lower the fuzzy scores.")
    ] = False,
    word: Words = None,
    column: Columns = None,
) -> None:
    """Score each ANSWER against the senses in GOLD, and test it against the first."""
    from wsi_lib.report.printed_scores import score_objects, score_report

    options = given(words=word, columns=pairs(column, "--column"), keep_extra=keep_extra)
    scored = {str(it): wsi_lib.score_files(gold, it, convention, **options) for it in answers}
    for name, scores in scored.items():
        note(*(f"{name}: {line}" if answers[1:] else line for line in scores.notes))
    if as_json:
        print(*map(json.dumps, score_objects(scored, by_word)), sep="\n")
    else:
        print(score_report(scored, by_word))
