"""Choosing a method's settings on development data, by trying every combination."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from typing import Any

import pandas as pd
from sklearn.model_selection import ParameterGrid

from wsi_lib.answers.inducing import make_method, varied
from wsi_lib.errors import WsiError
from wsi_lib.methods.base import Method
from wsi_lib.methods.fusion import Fusion
from wsi_lib.metrics import Scores, score
from wsi_lib.progress import track
from wsi_lib.senses import Senses
from wsi_lib.uses import Dataset

Grid = Mapping[str, Sequence[Any]]


def scores_by_senses(
    dataset: Dataset, method: Method, numbers: Iterable[int | None]
) -> dict[int | None, Scores]:
    """The scores with each number of senses, where None lets the method choose.

    A substitute method builds each word's tree once, and cuts it many times.
    """
    answers: dict[int | None, dict[str, Senses]] = {number: {} for number in numbers}
    method.prepare(dataset)
    for uses in track([uses for uses in dataset if uses.has_gold], "Words"):
        fitted = copy(method)
        if isinstance(fitted, Fusion):
            fitted.set_params(n_senses=1).fit(uses)
        for number, answer in answers.items():
            if isinstance(fitted, Fusion):
                answer[uses.word] = fitted.cut(number)
            else:
                answer[uses.word] = fitted.set_params(n_senses=number).fit(uses).senses_
    return {number: score(dataset, answer) for number, answer in answers.items()}


def trials(dataset: Dataset, method: Method, grid: Grid) -> Iterator[tuple[dict[str, Any], Scores]]:
    """Every combination of the values in `grid`, with its scores."""
    if single := [name for name, v in grid.items() if not isinstance(v, list | tuple | range)]:
        raise WsiError(f"Give a list of values for {single[0]}, as in [{grid[single[0]]!r}].")
    numbers = grid.get("n_senses", [method.n_senses])
    for settings in ParameterGrid({k: list(v) for k, v in grid.items() if k != "n_senses"}):
        found = scores_by_senses(dataset, varied(method, settings), numbers)
        for number, scores in found.items():
            yield settings | ({"n_senses": number} if "n_senses" in grid else {}), scores


def search(
    dataset: Dataset, method: str | Method, grid: Grid, measure: str | None = None
) -> pd.DataFrame:
    """A row for each combination in `grid`, best first, on data with gold senses.

    `measure` is by default the data set's own. `behind` is a row's distance from the best, and
    `p` that of a paired test over words: where it is large, the data cannot tell the two apart.
    The best row's score is optimistic, so report one on other words.
    """
    method = make_method(method) if isinstance(method, str) else method
    found = list(trials(dataset, method, grid))
    measure = measure or found[0][1].convention.headline
    found.sort(key=lambda trial: -trial[1][measure])
    table = pd.DataFrame([settings for settings, _ in found], dtype=object)
    differences = [found[0][1].compare(scores, measure) for _, scores in found]
    table[measure] = [scores[measure] for _, scores in found]
    return table.assign(behind=[d.value for d in differences], p=[d.p for d in differences])
