"""Scores by word, and what follows from them: totals, intervals and a paired test."""

from __future__ import annotations  # or inspect.signature would fail on the lazy imports

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wsi_lib.errors import WsiError
from wsi_lib.metrics.conventions import Convention

if TYPE_CHECKING:
    import pandas as pd

Floats = NDArray[np.float64]
RESAMPLES = 2000
#: With fewer words, resampling them says next to nothing about other words.
FEWEST_WORDS = 5

#: Columns that describe the answer and do not judge it. Their totals are plain means or sums.
SHAPES = ("clusters", "cluster_size", "gold_senses")
COUNTS = ("uses", "unanswered")


class Difference(NamedTuple):
    """One total minus another, its 95% interval, and the two-sided p-value of a paired test."""

    value: float
    low: float
    high: float
    p: float


def with_derived(values: Mapping[str, Any], convention: Convention) -> dict[str, Any]:
    """Add the two measures that are made from others, and so are never averaged themselves."""
    values = dict(values)
    if "fuzzy_precision" in values:
        precision, recall = values["fuzzy_precision"], values["fuzzy_recall"]
        values["fuzzy_bcubed"] = 2 * precision * recall / np.maximum(precision + recall, 1e-300)
    if all(name in values for name in convention.avg_of):
        first, second = convention.avg_of
        values["avg"] = np.sqrt(values[first] * values[second])
    return values


@lru_cache(maxsize=2)
def resamples(n_words: int) -> Floats:
    """(resamples, words): how often each word is drawn, with replacement. Always the same."""
    draws = np.random.default_rng(0).integers(n_words, size=(RESAMPLES, n_words), dtype=np.int32)
    return np.array([np.bincount(row, minlength=n_words) for row in draws], float)


@dataclass(frozen=True, eq=False)
class Scores:
    """An answer's scores as fractions. `scores["ari"]` is a total, by the convention.

    `columns` maps each measure, and `uses`, to one value per word. `dropped` counts the answered
    uses that have no gold sense and were left out. `notes` are sentences for the user.
    """

    words: tuple[str, ...]
    columns: Mapping[str, Floats]
    convention: Convention
    dropped: int = 0
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        name = self.convention.headline
        shown = f"{name}={self[name]:.4f}, " if name in self.totals else ""
        return f"Scores({shown}{len(self.words)} words, {self.convention.name})"

    def __getitem__(self, measure: str) -> float:
        return self.totals[self._checked(measure)]

    @cached_property
    def totals(self) -> dict[str, float]:
        """Every measure over all the words."""
        totals = self._average(np.ones(len(self.words)))
        return {name: float(value) for name, value in totals.items()}

    @property
    def by_word(self) -> pd.DataFrame:
        """A row for each word and a column for each measure."""
        import pandas as pd

        columns = with_derived(self.columns, self.convention)
        return pd.DataFrame(columns, index=pd.Index(self.words, name="word"))

    def interval(self, measure: str) -> tuple[float, float]:
        """The 95% bootstrap interval over words; NaN for fewer than `FEWEST_WORDS`."""
        return self._middle(self._resampled[self._checked(measure)])

    def compare(self, other: Scores, measure: str) -> Difference:
        """This total minus that of `other`, which scores another answer on the same words.

        The interval resamples words. The test swaps the two answers for random words, which
        would change nothing, on average, if neither were better.
        """
        if sorted(self.words) != sorted(other.words) or self.convention != other.convention:
            raise WsiError("A paired test needs scores of the same words by the same convention.")
        other = other.select(self.words)
        value = self[measure] - other[measure]
        low, high = self._middle(self._resampled[measure] - other._resampled[measure])
        shared = [name for name in self.columns if name in other.columns]
        columns = {name: np.append(self.columns[name], other.columns[name]) for name in shared}
        pooled = replace(self, words=self.words * 2, columns=columns)
        swap = np.random.default_rng(0).integers(2, size=(RESAMPLES, len(self.words)))
        sides = np.hstack([swap, 1 - swap])
        chance = pooled._average(sides)[measure] - pooled._average(1 - sides)[measure]
        p = (1 + np.sum(np.abs(chance) >= abs(value) - 1e-12)) / (1 + RESAMPLES)
        return Difference(value, low, high, np.nan if np.isnan(value) else float(p))

    def select(self, words: Iterable[str]) -> Scores:
        """The scores of some of the words."""
        words, place = tuple(words), {word: i for i, word in enumerate(self.words)}
        if not words or not place.keys() >= set(words):
            unknown = next((repr(word) for word in words if word not in place), "an empty list")
            raise WsiError(f"There is no score for {unknown}.")
        rows = [place[word] for word in words]
        return Scores(words, {name: c[rows] for name, c in self.columns.items()}, self.convention)

    def keep(self, measures: Iterable[str]) -> Scores:
        """The same scores with only the columns that `measures` need."""
        names = {"uses", *measures}
        if "avg" in names:
            names.update(self.convention.avg_of)
        if "fuzzy_bcubed" in names:
            names.update(["fuzzy_precision", "fuzzy_recall"])
        return replace(self, columns={n: c for n, c in self.columns.items() if n in names})

    def as_dict(self) -> dict[str, float | int | str | None]:
        """One flat object for JSON: totals (None where undefined), counts and the convention."""
        totals = {name: None if np.isnan(value) else value for name, value in self.totals.items()}
        counts = {name: int(self.columns[name].sum()) for name in COUNTS if name in self.columns}
        about = {"convention": self.convention.name, "averaging": self.convention.averaging}
        return totals | {"words": len(self.words)} | counts | {"dropped": self.dropped} | about

    @classmethod
    def from_rows(cls, rows: Mapping[str, Mapping[str, float]], convention: Convention) -> Scores:
        """From word -> column -> value. Every row has the same columns, `uses` among them."""
        names = next(iter(rows.values()))
        columns = {name: np.array([row[name] for row in rows.values()]) for name in names}
        return cls(tuple(rows), columns, convention)

    @classmethod
    def mean(cls, runs: Sequence[Scores]) -> Scores:
        """Each word's mean over several runs on the same words, such as one for each seed."""
        first = runs[0]
        aligned = [run.select(first.words).columns for run in runs]
        columns = {name: np.mean([c[name] for c in aligned], axis=0) for name in first.columns}
        return cls(first.words, columns, first.convention)

    def _average(self, times: NDArray) -> dict[str, Any]:
        """The totals if each word occurred so many `times`, (words,) or (samples, words)."""
        weights = times * self.columns["uses"] if self.convention.by_uses else times
        plain, weighted = (w / w.sum(axis=-1, keepdims=True) for w in (times, weights))
        means = {
            name: (plain if name in SHAPES else weighted) @ column
            for name, column in self.columns.items()
            if name not in COUNTS
        }
        return with_derived(means, self.convention)

    @cached_property
    def _resampled(self) -> dict[str, Floats]:
        return self._average(resamples(len(self.words)))

    def _middle(self, samples: Floats) -> tuple[float, float]:
        if len(self.words) < FEWEST_WORDS:
            return np.nan, np.nan
        low, high = np.quantile(samples, [0.025, 0.975])
        return float(low), float(high)

    def _checked(self, measure: str) -> str:
        if measure not in self.totals:
            raise WsiError(f"There is no score {measure!r}. Choose from: {', '.join(self.totals)}.")
        return measure
