"""What people gave the benchmarks besides senses: substitutes, change, and judged pairs."""

from dataclasses import replace
from typing import NamedTuple

from wsi_lib.datasets.catalogue import BENCHMARKS, COMEDI, COMEDI_LANGUAGES
from wsi_lib.datasets.downloads import fetch
from wsi_lib.errors import WsiError
from wsi_lib.formats.assemble import assemble
from wsi_lib.formats.readers.benchmarks import parse_substitutes, read_usage_graphs, tab_records
from wsi_lib.uses import Dataset


class Pair(NamedTuple):
    """Two uses of a word, by id, and people's median judgment: 1 (unrelated) to 4 (identical)."""

    word: str
    first: str
    second: str
    judgment: float


def substitutes(dataset: Dataset) -> dict[str, dict[str, dict[str, int]]]:
    """Word -> use id -> people's substitutes with their counts, for TWSI and `lexsub2007`."""
    extra = {} if dataset.extra is None else dataset.extra
    column = next((name for name in ("golden_related", "substitutes") if name in extra), None)
    if column is None:
        raise WsiError(f"{dataset.name} has no substitutes by people. twsi and lexsub2007 do.")
    cells = list(extra[column])
    return {u.word: {use.id: parse_substitutes(cells[use.row]) for use in u} for u in dataset}


def graded_change(name: str) -> dict[str, float]:
    """Word -> the Jensen-Shannon distance between its gold senses in a benchmark's two periods."""
    files = fetch(BENCHMARKS[name].remote)[0] if name in BENCHMARKS else []
    if not (table := next((file for file in files if file.stem == "stats_groupings"), None)):
        raise WsiError(f"{name} has no gold change. dwug-en, dwug-de and nordiachange do.")
    return {cells["lemma"]: float(cells["change_graded"]) for cells in tab_records(table)}


def judged_pairs(language: str) -> tuple[Dataset, list[Pair]]:
    """The uses of CoMeDi's development set in `zh`, `es` or `sv`, and its judged pairs."""
    if language not in COMEDI_LANGUAGES:
        raise WsiError(f"CoMeDi's pairs are in {', '.join(COMEDI_LANGUAGES)}, not {language!r}.")
    files, notes = fetch(replace(COMEDI, only=COMEDI_LANGUAGES[language]))
    source = replace(read_usage_graphs(files, quoted=True), language=language, notes=notes)
    pairs = [
        Pair(c["lemma"], c["identifier1"], c["identifier2"], float(c["median_cleaned"]))
        for c in tab_records(next(file for file in files if file.stem == "labels"))
    ]
    return assemble(f"comedi-dev-{language}", source, (), keep_all=True), pairs
