"""The report's scores against gold senses, beside those of answers that ignore the text."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from wsi_lib.metrics import MEASURES, score
from wsi_lib.senses import Senses
from wsi_lib.uses import Dataset, Use

_BASELINES: dict[str, Callable[[int], Iterable[Any]]] = {
    "All in one sense": np.zeros,
    "Each use alone": range,
    "Three at random": lambda n: np.random.default_rng(n).integers(3, size=n),
}
#: A header, and then a row for each answer.
Cells = list[list[str]]


def score_tables(dataset: Dataset, senses: Mapping[str, Senses]) -> tuple[dict[str, Cells], Cells]:
    """Tables of answers by measures: one for each word with gold senses, and one of the totals."""
    answers = {"These senses": score(dataset, senses)}
    for title, labels in _BASELINES.items():
        # As keys, since a matrix of weights for singletons would be uses by uses.
        key = {
            u.word: {id_: {str(k): 1.0} for id_, k in zip(u.ids, labels(len(u)), strict=True)}
            for u in dataset
        }
        answers[title] = score(dataset, key)
    rules = answers["These senses"].convention
    parts = rules.avg_of if rules.headline == "avg" else ()
    measures = list(dict.fromkeys([rules.headline, "ari", "bcubed", "v_measure", *parts]))
    rows = pd.concat({title: scores.by_word[measures] for title, scores in answers.items()})
    totals = pd.DataFrame({title: scores.totals for title, scores in answers.items()}).T
    by_word = {
        str(word): _cells(table.droplevel(1), dataset[str(word)])
        for word, table in rows.groupby(level=1)
    }
    return by_word, _cells(totals[measures], [use for uses in dataset for use in uses])


def _cells(table: pd.DataFrame, uses: Iterable[Use]) -> Cells:
    """The corner says so if only some of the `uses` could be scored."""
    labelled = [bool(use.gold) for use in uses]
    corner = "" if all(labelled) else f"On {sum(labelled):,} of {len(labelled):,} uses"
    points = table.map(lambda value: "–" if np.isnan(value) else f"{100 * value:z.1f}")
    return [[corner, *map(MEASURES.__getitem__, table)], *points.reset_index().to_numpy().tolist()]
