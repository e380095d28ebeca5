"""Ranking words by how much their meaning differs between periods or genres."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control

from wsi_lib.corpora import USES_A_GROUP
from wsi_lib.corpora.difference import change_score, p_value
from wsi_lib.corpora.findings import Findings, study
from wsi_lib.datasets import load
from wsi_lib.datasets.groups import (
    OTHER,
    UNKNOWN,
    Shares,
    group_codes,
    grouping,
    own_column,
    shares,
)
from wsi_lib.errors import WsiError
from wsi_lib.formats.answers import labels
from wsi_lib.methods.auto import Auto
from wsi_lib.uses import Dataset, Uses

FEWEST = 3  # uses of a word in a group, for that group to count
ABSENT = 0.05  # the largest share of a group's uses at which a sense counts as absent
DOCUMENTS = ("document", "doc", "doc_id", "text_id", "file", "filename")  # the first column found

_SHUFFLES_A_WORD = 40  # or one changed word among many could never pass the correction
_LEAST_SHUFFLES = 2000


def change(
    data: Any,
    by: str,
    *,
    breaks: Sequence[float] = (),
    document: str | None = None,
    words: Iterable[str] | None = None,
    top: int | None = None,
    max_uses: int = USES_A_GROUP,
    columns: Mapping[str, str] | None = None,
    language: str | None = None,
    model: str | None = None,
    granularity: float = 0.0,
    seed: int = 0,
    scheduler: str | None = None,
) -> Findings:
    """Compare each word's uses across the groups in the column `by`, most changed first.

    `data` is anything that `load` reads; a corpus needs `words` or `top`, and gives `max_uses` of
    each from every group. Years become periods, which begin at the `breaks` if there are any.
    `document` is the column that tells which uses come from one text.

    The table has `word`, `change`, `p_value` (corrected for the number of words), the senses
    `gained` and `lost`, and the numbers of uses.
    """
    method = Auto(random_state=seed, granularity=granularity, model=model)
    method.check()
    options: dict[str, Any] = {"words": words, "language": language, "columns": columns}
    options |= {"max_uses": max_uses, "seed": seed, "scheduler": scheduler}
    dataset = load(data, top=top, by=by, breaks=breaks, **options)
    groups = grouping(dataset, by, breaks)
    if len(set(groups) - {UNKNOWN, OTHER}) < 2:
        raise WsiError(f"There is nothing to compare: {by!r} puts all the uses in one group.")
    shuffles = max(_SHUFFLES_A_WORD * len(dataset), _LEAST_SHUFFLES)
    document = document or _document_column(dataset, by)
    comparison = _Comparison(groups, _documents(dataset, document), shuffles, seed)
    senses, table = study(dataset, method, comparison.row, scheduler)
    tested = table["p_value"].notna()
    table.loc[tested, "p_value"] = false_discovery_control(table["p_value"][tested])
    table = table.sort_values("change", ascending=False, kind="stable", ignore_index=True)
    notes = _notes(groups, document, table["word"][table["change"].isna()].tolist())
    table = table.round({"change": 3, "p_value": 4})
    return Findings(dataset, senses, table, model, by, breaks, notes)


def gained_and_lost(found: Shares, first: int, last: int) -> tuple[list[int], list[int]]:
    """The senses that are almost absent from one of two groups, and clearly not the other."""

    def only_in(one: int, other: int) -> list[int]:
        absent = (found.share[other] <= ABSENT) | (found.counts[other] <= 1)  # one may be a slip
        clear = absent & (found.low[one] > found.high[other])
        return np.flatnonzero(clear[:-1]).tolist()

    return only_in(last, first), only_in(first, last)


@dataclass(frozen=True, eq=False)
class _Comparison:
    """Each row's group and document, which all the words share."""

    groups: pd.Series
    documents: pd.Series
    shuffles: int
    seed: int

    def row(self, uses: Uses, fitted: Auto) -> dict[str, Any]:
        senses, names = fitted.senses_, self.groups.cat.categories
        codes = group_codes(uses, self.groups)
        sizes = pd.Series(np.bincount(codes, minlength=len(names)), names)
        compared = sizes.index[sizes >= FEWEST].drop([UNKNOWN, OTHER], errors="ignore")
        row = {"change": np.nan, "p_value": np.nan, "gained": "", "lost": "", "uses": len(uses)}
        row |= {f"uses {name}": size for name, size in sizes.items()}
        if len(compared) < 2:
            return row
        kept = names[codes].isin(compared)
        vectors, groups = senses.vectors[kept], np.unique(codes[kept], return_inverse=True)[1]
        documents = self.documents[[use.row for use in uses]].to_numpy()[kept]
        rng = np.random.default_rng([self.seed, zlib.crc32(uses.word.encode())])
        row["change"] = change_score(vectors, groups)
        row["p_value"] = p_value(vectors, groups, documents, self.shuffles, rng)
        if self.groups.cat.ordered or len(compared) == 2:  # or none is first or last
            found, said = shares(uses, senses.labels, senses.n_senses, self.groups), labels(senses)
            ends = gained_and_lost(found, *map(found.groups.index, compared[[0, -1]]))
            row["gained"], row["lost"] = ("; ".join(said[k] for k in own) for own in ends)
        return row


def _document_column(dataset: Dataset, by: str) -> str | None:
    """The column that names each use's document, unless the documents are what is compared."""
    titles = [] if dataset.extra is None else list(dataset.extra)
    known = [title for name in DOCUMENTS for title in titles if title.casefold() == name]
    return next((title for title in known if title.casefold() != by.casefold()), None)


def _documents(dataset: Dataset, column: str | None) -> pd.Series:
    """A number for each row's document. Where none is known, a text is a document of its own."""
    texts = pd.Series({use.row: use.text for uses in dataset for use in uses})
    cells = own_column(dataset, column)[texts.index] if column else texts
    return pd.Series(pd.factorize(cells.where(cells != "", texts))[0], texts.index)


def _notes(groups: pd.Series, document: str | None, unscored: Sequence[str]) -> list[str]:
    compared = [name for name in groups.cat.categories if name not in (UNKNOWN, OTHER)]
    notes = [f"Compared: {', '.join(compared)}."]
    if apart := groups.isin([UNKNOWN, OTHER]).sum():
        notes.append(f"Rows in none of these, which have senses but do not count: {apart:,}.")
    if document:
        notes.append(f"The p-values shuffle whole documents, by the column {document!r}.")
    else:
        notes.append("The p-values shuffle single uses. If some share a source, add --document.")
    if unscored:
        notes.append(
            f"No score, for lack of {FEWEST} uses in two groups: {', '.join(unscored[:8])}."
        )
    return notes
