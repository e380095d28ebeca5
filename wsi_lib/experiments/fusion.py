"""Table 2 and Figure 1 of Arefyev et al., and the step beyond them."""

from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from functools import partial

from wsi_lib.experiments.harness import Run, Tagged
from wsi_lib.experiments.search import scores_by_senses
from wsi_lib.experiments.substitution import against_people
from wsi_lib.methods import METHODS
from wsi_lib.methods.base import Method
from wsi_lib.methods.fusion import FUSED, Fusion
from wsi_lib.methods.substitution import SUBSTITUTE_METHODS
from wsi_lib.metrics import Scores
from wsi_lib.models.masked import MaskedModel
from wsi_lib.uses import Dataset

#: The seven methods, then the three fusions with patterns: (name, whether it has a pattern).
VARIANTS = (
    *((name, METHODS[name][2].get("pattern", False)) for name in SUBSTITUTE_METHODS),
    *((name, True) for name in FUSED),
)


def cuts(dataset: Dataset, method: Method, numbers: Iterable[int | None]) -> Tagged:
    """The scores with each number of senses, tagged `senses`. None stands for the silhouette."""
    for number, scores in scores_by_senses(dataset, method, numbers).items():
        yield {"senses": number or "silhouette"}, scores


def over_cuts(dataset: Dataset, method: Method, numbers: Iterable[int] = (2, 3, 4, 5)) -> Scores:
    """Each word's mean over several numbers of senses: steadier than the score of any one."""
    return Scores.mean(list(scores_by_senses(dataset, method, numbers).values()))


def presentations(dataset: Dataset, method: Fusion, ways: Mapping[str, Mapping]) -> Tagged:
    """`over_cuts` with each of the `ways` to set up the masked model, tagged `way`."""
    name = str(method.prepare(dataset).model_)
    for way, options in ways.items():
        model = MaskedModel(name, dataset.language, **options)
        scores = over_cuts(dataset, copy(method).set_params(model=model))
        yield {"way": way, "candidates": len(model.words)}, scores


def task_13() -> Iterator[Run]:
    """Every variant with 2 to 12 clusters and by silhouette. Those that draw have three seeds."""
    for name, pattern in VARIANTS:
        for seed in range(3 if name.startswith("original") else 1):
            every = partial(cuts, numbers=[*range(2, 13), None])
            settings = {"pattern": pattern}
            yield Run("semeval2013", name, settings, seed, settings, ["avg"], evaluate=every)


def both_sides() -> Iterator[Run]:
    """`joint`, with and without a sight of the target: its senses, and its substitutes."""
    for shown in (False, True):
        settings, seven = {"show_target": shown}, partial(cuts, numbers=[7, None])
        yield Run("semeval2013", "joint", settings, 0, settings, ["avg", "ari"], evaluate=seven)
        yield Run("lexsub2007", "joint", settings, 0, settings, evaluate=against_people)


def larger_model() -> Iterator[Run]:
    """The three fusions with BERT-large, and the settings that were chosen for BERT-base."""
    settings = {"n_senses": 7, "model": "google-bert/bert-large-uncased"}
    for name in FUSED:
        yield Run("semeval2013", name, settings, keep=["avg", "ari"])
