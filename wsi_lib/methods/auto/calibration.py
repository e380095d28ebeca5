"""A rule for a model that no development set has tuned one for.

Distances differ in size from model to model. A few sentences with known senses, which the package
carries, show how far apart this model puts uses of one sense and uses of two.
"""

from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np

from wsi_lib.clustering.evidence import Rule
from wsi_lib.methods.auto.space import Blend, Space
from wsi_lib.uses import Use, Uses

#: Model-written and model-labelled: language, word, sense, left context, target, right context.
SENTENCES = Path(__file__).with_name("calibration.tsv")

# In units of the gap between the two distances. They give bert-base-uncased its tuned rule.
_HEIGHT, _DOUBT, _SCALE, _SLOPE = 0.47, 0.18, 0.45, 0.35


def typical_distances(blend: Blend, language: str) -> tuple[float, float]:
    """The mean distance between uses of one sense, and between uses of two senses of one word."""
    within, between = [], []
    for uses in _known("ru" if language == "ru" else "en"):
        vectors, senses = Space(blend, uses).vectors, np.array([use.main_gold for use in uses])
        pairs = np.triu_indices(len(uses), 1)
        distances, same = 1 - (vectors @ vectors.T)[pairs], (senses[:, None] == senses)[pairs]
        within += distances[same].tolist()
        between += distances[~same].tolist()
    return float(np.mean(within)), float(np.mean(between))


@cache
def calibrated_rule(blend: Blend, language: str) -> Rule:
    """A rule whose cut lies between those two distances, so that it can answer "one sense"."""
    within, between = typical_distances(blend, language)
    gap = max(between - within, within / 20)  # a model may tell nothing apart
    return Rule((1 - _SLOPE) * (within + _HEIGHT * gap), _SLOPE, _DOUBT * gap, _SCALE * gap)


@cache
def _known(language: str) -> list[Uses]:
    by_word = defaultdict(list)
    for number, line in enumerate(SENTENCES.read_text("utf-8").splitlines()):
        own_language, word, sense, left, target, right = line.split("\t")
        if own_language == language:
            span = len(left), len(left) + len(target)
            by_word[word].append(Use(str(number), left + target + right, span, {sense: 1.0}))
    return [Uses(word, word, tuple(uses), language) for word, uses in by_word.items()]
