"""Labels for senses, from the substitutes of a few typical uses."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wsi_lib.descriptions.labels import characteristic_terms
from wsi_lib.methods.auto.views import View, substitute_vectors
from wsi_lib.models.cache import Arrays
from wsi_lib.text.frequencies import commonest
from wsi_lib.uses import Uses

Terms = tuple[tuple[str, ...], ...]

_DULL = 40  # a language's commonest words, which make no label


class Typical(NamedTuple):
    """A few `uses` of one word, the sense of each, and the `view` that gives their substitutes."""

    view: View | None
    uses: Uses
    labels: NDArray[np.intp]


def sense_terms(words: Sequence[Typical]) -> list[Terms]:
    """The terms of each word's senses. Without a view it has none, and `describe` finds some."""
    alike, found = defaultdict(list), list[Terms]([()] * len(words))
    for position, word in enumerate(words):
        if word.view:
            alike[word.view, word.uses.language].append(position)
    for (view, _), positions in alike.items():
        readings = view.read_together([words[i].uses for i in positions])
        for i, reading in zip(positions, readings, strict=True):
            found[i] = _terms(words[i], reading)
    return found


def _terms(word: Typical, reading: Arrays) -> Terms:
    matrix, lemmas = substitute_vectors(reading, word.uses)
    dull = set(commonest(word.uses.language, _DULL))
    kept = [i for i, lemma in enumerate(lemmas) if len(lemma) > 2 and lemma not in dull]
    return characteristic_terms(matrix.power(2)[:, kept], [lemmas[i] for i in kept], word.labels)
