"""The commands that study a whole corpus."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import wsi_lib
from wsi_lib.cli.options import (
    Columns,
    Files,
    Granularity,
    Language,
    Scheduler,
    Seed,
    Words,
    given,
    pairs,
    source,
)
from wsi_lib.cli.outputs import Breaks, Keep
from wsi_lib.corpora import TOP, USES_A_GROUP, USES_A_WORD
from wsi_lib.progress import note

if TYPE_CHECKING:
    from wsi_lib.corpora.findings import Findings
    from wsi_lib.uses import Dataset

_KINDS = "Write a row for each word (.csv, .tsv, .xlsx), a report (.html) or the senses (.wsi)"
_SHOWN = 20  # rows that are printed when no file is asked for
Adapter = Annotated[str | None, Option(metavar="DIR", help="An adapter that wsi train made.")]


def survey(
    corpus: Annotated[list[str], Argument(help="Files or a folder of running text.")],
    out: Annotated[
        list[Path] | None, Option("--out", "-o", metavar="FILE", help=f"{_KINDS}. Repeatable.")
    ] = None,
    top: Annotated[int, Option(min=1, metavar="N", help="How many words.")] = TOP,
    max_uses: Annotated[
        int, Option(min=1, metavar="N", help="The most uses of a word.")
    ] = USES_A_WORD,
    granularity: Granularity = None,
    model: Adapter = None,
    language: Language = None,
    seed: Seed = None,
    keep: Keep = None,
    scheduler: Scheduler = None,
) -> None:
    """Find the senses of the commonest words in CORPUS."""
    options = given(language=language, seed=seed, scheduler=scheduler)
    dataset = _load(corpus, out, keep, top=top, max_uses=max_uses, **options)
    options = given(granularity=granularity, model=model, seed=seed, scheduler=scheduler)
    _deliver(wsi_lib.survey(dataset, **options), out, keep)


def change(
    data: Files,
    by: Annotated[str, Option(metavar="COLUMN", help="The column of years, dates or genres.")],
    out: Annotated[
        list[Path] | None,
        Option("--out", "-o", metavar="FILE", help=f"{_KINDS}, or draw .svg, .pdf or .png."),
    ] = None,
    word: Words = None,
    top: Annotated[
        int | None, Option(min=1, metavar="N", help="From a corpus, the N commonest words.")
    ] = None,
    breaks: Breaks = None,
    document: Annotated[
        str | None, Option(metavar="COLUMN", help="The column that names each use's document.")
    ] = None,
    max_uses: Annotated[
        int, Option(min=1, metavar="N", help="From a corpus, the most uses in each group.")
    ] = USES_A_GROUP,
    granularity: Granularity = None,
    model: Adapter = None,
    language: Language = None,
    seed: Seed = None,
    column: Columns = None,
    keep: Keep = None,
    scheduler: Scheduler = None,
) -> None:
    """Rank the words in DATA by how much their meaning differs between groups."""
    from wsi_lib.datasets.groups import parse_breaks

    cuts, columns = parse_breaks(breaks), pairs(column, "--column")
    options = given(words=word, top=top, language=language, seed=seed, scheduler=scheduler)
    dataset = _load(data, out, keep, by, breaks=cuts, columns=columns, max_uses=max_uses, **options)
    options = given(granularity=granularity, model=model, seed=seed, scheduler=scheduler)
    _deliver(wsi_lib.change(dataset, by, breaks=cuts, document=document, **options), out, keep)


def _load(
    data: list[str], out: list[Path] | None, keep: list[str] | None, by: str = "", **options: Any
) -> Dataset:
    """Read the data and say what it is. What cannot be written is refused before a model runs."""
    from wsi_lib.corpora.findings import check_findings
    from wsi_lib.report.summary import reading

    check_findings(out or [], by)
    dataset = wsi_lib.load(source(data), by=by, **options)
    check_findings(out or [], by, dataset, keep or ())
    note(*reading(dataset))
    return dataset


def _deliver(findings: Findings, paths: list[Path] | None, keep: list[str] | None) -> None:
    note(*findings.notes)
    for path in paths or ():
        findings.write(path, keep or ())
        note(f"Wrote {path}.")
    if not paths:
        shown = findings.table.head(_SHOWN).filter(regex="^(?!uses )")
        print(shown.to_string(index=False, max_colwidth=50, na_rep=""))
        if len(findings.table) > _SHOWN:
            note(
                f"These are the first {_SHOWN} of {len(findings.table):,} words. --out writes all."
            )
