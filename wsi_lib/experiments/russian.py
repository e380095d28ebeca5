"""Figure 2 and Table 3 of Arefyev et al., on the data of RUSSE'2018."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from wsi_lib import datasets
from wsi_lib.experiments.fusion import VARIANTS, cuts, presentations
from wsi_lib.experiments.harness import Run, Tagged
from wsi_lib.experiments.search import Grid, trials
from wsi_lib.methods.fusion import FUSED, Fusion
from wsi_lib.uses import Dataset

SETS = ("bts-rnc", "active-dict")

_AVG: Grid = {"n_senses": [*range(2, 9), None], "top_k": [100, 200]}
#: What is tried for each method on a development set.
GRIDS: dict[str, Grid] = {
    "avg": _AVG,
    "bcomb-lms": {**_AVG, "zipf_s": [0.8, 1.3]},
    "bcomb-3": {**_AVG, "zipf_s": [0.8, 1.3], "temperature": [0.05, 0.1]},
}

_VOCABULARIES: dict[str, dict[str, Any]] = {
    "whole words, uncalibrated": {"calibrate": False},
    "whole words": {},
    "whole words and stems": {"stems": True},
}


def figure_2() -> Iterator[Run]:
    """Every variant with the English settings, with 2 to 8 clusters and by silhouette."""
    every = partial(cuts, numbers=_AVG["n_senses"])
    for data in SETS:
        for name, pattern in VARIANTS:
            settings = {"pattern": pattern}
            yield Run(f"{data}-dev", name, settings, tags=settings, keep=["ari"], evaluate=every)


def table_3() -> Iterator[Run]:
    """The three fusions on each test set, with the settings that did best on its dev set."""
    for pattern in (False, True):
        for data in SETS:
            for name in FUSED:
                settings = {"pattern": pattern}
                evaluate = partial(tuned, dev=f"{data}-dev", grid=GRIDS[name])
                yield Run(f"{data}-test", name, settings, 0, settings, ["ari"], evaluate=evaluate)


def tuned(test: Dataset, method: Fusion, dev: str, grid: Grid) -> Tagged:
    """Search on `dev`; then score the best fixed number, and the best silhouette, on `test`."""
    found = list(trials(datasets.load(dev), method, grid))
    for variant, fixed in (("fixed", True), ("silhouette", False)):
        rivals = [trial for trial in found if bool(trial[0]["n_senses"]) == fixed]
        best, on_dev = max(rivals, key=lambda trial: trial[1]["ari"])
        for _, scores in cuts(test, method.set_params(**best), [best["n_senses"]]):
            yield {"variant": variant, "dev_ari": round(on_dev["ari"], 4)}, scores


def vocabularies() -> Iterator[Run]:
    """What stems and calibration add to a vocabulary that holds few whole Russian words."""
    evaluate = partial(presentations, ways=_VOCABULARIES)
    for data in SETS:
        for name in ("bcomb-lms", "bcomb-3"):
            yield Run(f"{data}-dev", name, keep=["ari"], evaluate=evaluate)
