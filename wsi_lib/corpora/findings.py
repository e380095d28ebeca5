"""What a survey or a study of change gives back, and the files that it can be written to."""

from __future__ import annotations  # or inspect.signature would fail on the lazy imports

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from wsi_lib.answers.inducing import sketched
from wsi_lib.corpora.reading import Given, learnt_view, read_words
from wsi_lib.datasets.groups import grouping
from wsi_lib.errors import WsiError
from wsi_lib.formats.writers.spreadsheets import write_table
from wsi_lib.methods.auto import Auto, fit_together
from wsi_lib.methods.workers import Workers
from wsi_lib.report.writing import TABLES, check_outputs, write
from wsi_lib.senses import Senses
from wsi_lib.uses import Dataset, Uses

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FIGURES = (".svg", ".pdf", ".png")
_GROUP = 4000  # uses, roughly, of the words that are labelled in one batch

#: A word's row of the table, from its uses and the method that was fitted to them.
Measure = Callable[[Uses, Auto], dict[str, Any]]


@dataclass(frozen=True, eq=False)
class Findings:
    """The uses in `dataset`, each word's `senses`, and a `table` with a row for each word.

    `notes` are sentences for the user about how the table was made.
    """

    dataset: Dataset
    senses: dict[str, Senses]
    table: pd.DataFrame
    model: str | None = None
    by: str | None = None
    breaks: Sequence[float] = ()
    notes: Sequence[str] = ()

    def figure(self, words: Sequence[str] = ()) -> Figure:
        """The senses' shares in each group, for `words` or else the first six of the table."""
        from wsi_lib.plots.change import MOST_WORDS, shares_figure

        if self.by is None:
            raise WsiError("A figure shows change between groups, which wsi change finds.")
        chosen = [self.dataset[word] for word in words or self.table["word"][:MOST_WORDS]]
        groups = grouping(self.dataset, self.by, self.breaks)
        return shares_figure([(uses, self.senses[uses.word]) for uses in chosen], groups)

    def write(self, path: str | Path, keep: Sequence[str] = ()) -> None:
        """Write the table (.csv, .tsv, .xlsx), a report (.html) or saved senses (.wsi).

        After `change`, .svg, .pdf and .png draw the first words. A report also holds the user's
        columns that are named in `keep`.
        """
        path = Path(path).expanduser()
        check_findings([path], self.by, self.dataset, keep)
        if (kind := path.suffix.lower()) in TABLES:
            write_table(self.table, path)
        elif kind in FIGURES:
            from wsi_lib.plots.change import save_figure

            save_figure(self.figure(), path)
        else:
            columns = self.table.set_index("word").filter(["ambiguity", "change", "p_value"])
            shown = {"by": self.by, "breaks": self.breaks, "keep": keep, "word_columns": columns}
            origin = "Senses found automatically by the method auto."
            options = {"origin": origin, **shown} if kind == ".html" else {"model": self.model}
            write(self.dataset, self.senses, path, **options)


def check_findings(
    paths: Iterable[Path], by: str | None, dataset: Dataset | None = None, keep: Sequence[str] = ()
) -> None:
    """Refuse now what `Findings.write` would refuse later."""
    kinds = (*TABLES, ".html", ".wsi", *(FIGURES if by else ()))
    check_outputs(paths, dataset=dataset, keep=keep, extensions=kinds)


def study(
    dataset: Dataset, method: Auto, measure: Measure, scheduler: str | None
) -> tuple[dict[str, Senses], pd.DataFrame]:
    """Each word's senses and its row. Only a few words' whole vectors are in memory at a time."""
    views = {learnt_view(uses, method.model) for uses in dataset}
    if len(views) > 1:
        raise WsiError(f"{dataset.name} mixes English with another language. Study them apart.")
    with Workers(scheduler, needs_model=True) as workers:
        words = read_words(dataset.words, views.pop(), workers)
        groups = _grouped([len(uses) for uses in dataset])
        batches = (list(islice(words, size)) for size in groups)
        done = workers.map(_study_words, (method, measure), batches, "Groups of words", len(groups))
        found = list(chain.from_iterable(done))
    table = pd.DataFrame([{"word": senses.word, **row} for senses, row in found])
    return {senses.word: senses for senses, _ in found}, table


def _grouped(sizes: Sequence[int]) -> list[int]:
    """How many words each group has, given their numbers of uses.

    >>> _grouped([5000, 200, 200, 3000, 10])
    [1, 3, 1]
    """
    return list(Counter(start // _GROUP for start in accumulate(sizes[:-1], initial=0)).values())


def _study_words(
    shared: tuple[Auto, Measure], words: Sequence[Given]
) -> list[tuple[Senses, dict[str, Any]]]:
    method, measure = shared
    methods = [replace(method, recipe=given.recipe()) for given in words]
    fit_together(methods, [given.uses for given in words])
    pairs = zip(words, methods, strict=True)
    return [(sketched(fitted.senses_), measure(given.uses, fitted)) for given, fitted in pairs]
