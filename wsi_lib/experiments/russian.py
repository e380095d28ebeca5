"""Figure 2 and Table 3 of Arefyev et al., on the data of RUSSE'2018."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from wsi_lib import datasets
from wsi_lib.experiments.fusion import VARIANTS, cuts, over_cuts, presentations
from wsi_lib.experiments.harness import Run, Tagged
from wsi_lib.experiments.search import Grid, trials
from wsi_lib.methods.fusion import Fusion
from wsi_lib.uses import Dataset

SETS = ("bts-rnc", "active-dict")

_AVG: Grid = {"n_senses": [*range(2, 9), None], "top_k": [100, 200]}
#: What is tried for each method on a development set.
GRIDS: dict[str, Grid] = {
    "avg": _AVG,
    "bcomb-lms": {**_AVG, "zipf_s": [1.3, 1.65, 2]},
    "bcomb-3": {**_AVG, "zipf_s": [1, 1.3, 1.5]},
    "joint": _AVG,
}

_VOCABULARIES: dict[str, dict[str, Any]] = {"forms": {}, "lemmas": {"lemmas": True}}
_UNDONE: dict[str, dict[str, Any]] = {
    "any part of speech": {"same_pos": False},
    "rare substitutes kept": {"min_bags": 1},
}
_FILLERS: dict[str, dict[str, Any]] = {
    "base model": {"lemmas": True},
    "base model, no second mask": {"lemmas": True, "masks": 0},
    "base model, three masks alone": {"lemmas": True, "masks": 3, "filler": ""},
}


def figure_2() -> Iterator[Run]:
    """Every variant with its defaults on every second word, for 2 to 8 clusters and silhouette."""
    every = partial(cuts, numbers=_AVG["n_senses"])
    for data in SETS:
        words = [uses.word for uses in datasets.load(f"{data}-dev").words[::2]]
        for name, pattern in VARIANTS:
            settings = {"pattern": pattern}
            yield Run(f"{data}-dev", name, settings, 0, settings, ["ari"], words, every)


def table_3() -> Iterator[Run]:
    """The fusions on each test set, with the settings that did best on its dev set."""
    for data in SETS:
        for name, grid in GRIDS.items():
            evaluate = partial(tuned, dev=f"{data}-dev", grid=grid)
            yield Run(f"{data}-test", name, keep=["ari"], evaluate=evaluate)


def tuned(test: Dataset, method: Fusion, dev: str, grid: Grid) -> Tagged:
    """Search on `dev`; then score the best fixed number, and the best silhouette, on `test`."""
    found = list(trials(datasets.load(dev), method, grid))
    for variant, fixed in (("fixed", True), ("silhouette", False)):
        rivals = [trial for trial in found if bool(trial[0]["n_senses"]) == fixed]
        best, on_dev = max(rivals, key=lambda trial: trial[1]["ari"])
        for _, scores in cuts(test, method.set_params(**best), [best["n_senses"]]):
            yield {"variant": variant, "dev_ari": round(on_dev["ari"], 4)}, scores


def vocabularies() -> Iterator[Run]:
    """What each step for Russian adds to BComb-LMs. The base model is enough to try fillers."""
    for data in (f"{name}-dev" for name in SETS):
        run = partial(Run, data, "bcomb-lms", keep=["ari"])
        yield run(evaluate=partial(presentations, ways=_VOCABULARIES))
        for way, settings in _UNDONE.items():
            yield run(settings, tags={"way": way}, evaluate=over_cuts)
    fillers = partial(presentations, ways=_FILLERS)
    yield run({"model": "FacebookAI/xlm-roberta-base"}, evaluate=fillers)
