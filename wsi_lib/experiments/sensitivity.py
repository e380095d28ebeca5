"""How much each setting of the fusion methods matters, on parts of the development sets."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

from wsi_lib import datasets
from wsi_lib.experiments.fusion import over_cuts, presentations
from wsi_lib.experiments.harness import Run
from wsi_lib.experiments.substitution import against_people
from wsi_lib.uses import Uses

#: The values tried for each setting of BComb-3, with the others at their defaults.
VALUES: dict[str, list[Any]] = {
    "top_k": [10, 50, 100, 200, 400],
    "zipf_k": [4, 100, 10_000],
    "zipf_s": [0, 0.7, 1.3, 2, 3],
    "temperature": [0.01, 0.03, 0.1, 0.3, 1],
    "window": [2, 6, 20, 60],
    "min_bags": [1, 3],
    "lemmatise": [False, True],
    "same_pos": [False, True],
}
_ON_SEMCOR = ("lemmatise", "same_pos", "min_bags")

_HIDDEN_SIDES: dict[str, dict[str, Any]] = {
    "cut off": {"masks": 0, "filler": "", "calibrate": False},
    "mask and ellipsis": {"calibrate": False},
    "mask and ellipsis, calibrated": {},
}


def one_at_a_time() -> Iterator[Run]:
    """Each setting on TWSI, which has only nouns in short texts, and some on SemCor too."""
    twsi = _twsi_words()
    semcor = [uses.word for uses in datasets.load("semcor-dev") if _is_ambiguous(uses)]
    many = partial(over_cuts, numbers=(5, 7, 9))
    for setting, values in VALUES.items():
        for value in values:
            settings, tags = {setting: value}, {"setting": setting, "level": value}
            yield Run("twsi", "bcomb-3", settings, 0, tags, ["ari"], twsi, over_cuts)
            if setting in _ON_SEMCOR or (setting == "window" and value >= 20):
                yield Run("semcor-dev", "bcomb-3", settings, 0, tags, ["avg"], semcor, many)
            if setting == "temperature":
                yield Run("lexsub2007-trial", "bcomb-3", settings, 0, tags, evaluate=against_people)
    for bias in (False, True):
        tags = {"setting": "bias", "level": bias}
        for name in ("avg", "original-no-pat"):
            yield Run("twsi", name, {"bias": bias}, 0, tags, ["ari"], twsi, over_cuts)
            yield Run("semcor-dev", name, {"bias": bias}, 0, tags, ["avg"], semcor, many)


def hidden_sides() -> Iterator[Run]:
    """Ways to keep a masked model from reading one side."""
    evaluate = partial(presentations, ways=_HIDDEN_SIDES)
    yield Run("twsi", "bcomb-3", keep=["ari"], words=_twsi_words(), evaluate=evaluate)


def _twsi_words() -> list[str]:
    return [uses.word for uses in datasets.load("twsi").words[::5]]


def _is_ambiguous(uses: Uses) -> bool:
    """Like a word of SemEval-2013: 40 to 100 uses, and three senses of which none has 80%."""
    sizes = Counter(sense for use in uses for sense in use.gold).values()
    return 40 <= len(uses) <= 100 and len(sizes) >= 3 and max(sizes) < 0.8 * len(uses)
