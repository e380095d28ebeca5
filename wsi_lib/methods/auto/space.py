"""Joining views into one unit vector for each use, so that 1 - dot product is a distance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import softmax
from sklearn.preprocessing import normalize

from wsi_lib.cooccurrence.nearby import context_words
from wsi_lib.methods.auto.views import View
from wsi_lib.models.cache import Arrays
from wsi_lib.substitutes.bags import as_substitutes
from wsi_lib.text.tokens import fold
from wsi_lib.uses import Uses

Vectors = NDArray[np.float32]

TEMPERATURE = 2.0  # flattens the substitutes, so that the first few do not decide alone


@dataclass(frozen=True)
class Blend:
    """The `views` of a use, and the weight of the `words` around it. The weights sum to 1.

    `centre` is the share of the word's mean that is taken from every vector, and `inflection`
    the share of each form's offset that is taken from the states.
    """

    views: tuple[View, ...]
    words: float = 0.0
    centre: float = 0.0
    inflection: float = 0.0


def substitute_vectors(reading: Arrays, uses: Uses) -> tuple[sparse.csr_array, list[str]]:
    """The square root of each use's distribution over lemmas, and those lemmas.

    The dot product of two rows is the overlap of the distributions (Bhattacharyya 1943).
    """
    spelt = as_substitutes(reading["words"].tolist(), uses)
    lemmas, column = np.unique(["", *spelt], return_inverse=True)
    columns = column[1:][reading["index"]]
    shares = softmax(reading["log_probs"].astype(np.float32) / TEMPERATURE, axis=1)
    rows = np.arange(len(columns)).repeat(columns.shape[1])
    matrix = sparse.csr_array((shares.ravel(), (rows, columns.ravel())), (len(uses), len(lemmas)))
    return normalize(matrix[:, 1:].sqrt()), lemmas[1:].tolist()  # column 0 is the target itself


def form_offsets(states: Vectors, forms: Sequence[str]) -> dict[str, Vectors]:
    """How far the mean state of each inflected form lies from the word's.

    The mean of a few uses says more about them than about the form, so it counts for less.

    >>> form_offsets(np.array([[0.0]] * 10 + [[4.0]] * 10), ["go"] * 10 + ["went"] * 10)
    {'go': array([-1.]), 'went': array([1.])}
    """
    offsets = {}
    for form in dict.fromkeys(forms):
        own = states[np.equal(forms, form)]
        offsets[form] = (own.mean(axis=0) - states.mean(axis=0)) * len(own) / (len(own) + 10)
    return offsets


class Space:
    """The space of one word, shaped by a `sample` of its uses, whose `vectors` it holds.

    `terms` is the sample's (uses, substitutes) matrix with its column names, if a view has any.
    """

    def __init__(self, blend: Blend, sample: Uses) -> None:
        self.blend = blend
        self.terms: tuple[sparse.csr_array, list[str]] | None = None
        self._parts: list[_Part] = []
        blocks, forms = [], _forms(sample)
        for kind, weight, matrix, names in self._raw(sample):
            self._parts.append(_Part(blend, kind, matrix, names, forms))
            blocks.append(weight**0.5 * self._parts[-1].apply(matrix, names, forms))
            if kind == "substitutes" and self.terms is None:
                self.terms = matrix.power(2), names
        self.vectors: Vectors = np.hstack(blocks)

    def embed(self, uses: Uses) -> Vectors:
        """Other uses of the word, in the same space."""
        raw = zip(self._parts, self._raw(uses), strict=True)
        forms = _forms(uses)
        return np.hstack([w**0.5 * part.apply(x, names, forms) for part, (_, w, x, names) in raw])

    def _raw(self, uses: Uses) -> Iterator[tuple[str, float, Any, list[str]]]:
        """Each part's kind, weight and matrix, with the names of a sparse matrix's columns."""
        for view in self.blend.views:
            reading = view.read(uses)
            for kind, weight in ("state", view.state), ("topic", view.topic):
                if weight:
                    yield kind, weight, reading[kind].astype(np.float32), []
            if view.substitutes:
                yield "substitutes", view.substitutes, *substitute_vectors(reading, uses)
        if self.blend.words:
            yield "words", self.blend.words, *context_words(uses)


class _Part:
    """What the sample teaches about one part: its columns, its mean and its forms' offsets."""

    def __init__(
        self, blend: Blend, kind: str, matrix: Any, names: list[str], forms: list[str]
    ) -> None:
        self.columns = {name: column for column, name in enumerate(names)}
        self.n_uses, self.counts = len(forms), np.ravel(matrix.sum(0)) if kind == "words" else None
        dense, _ = self._aligned(matrix, names)
        self.shift = blend.centre * dense.mean(axis=0)
        offsets = form_offsets(dense, forms) if kind == "state" else {}
        self.shifts = {form: self.shift + blend.inflection * x for form, x in offsets.items()}

    def apply(self, matrix: Any, names: list[str], forms: list[str]) -> Vectors:
        """Unit vectors, but for what lies in columns that the sample never had."""
        dense, unseen = self._aligned(matrix, names)
        shifts = [self.shifts.get(form, self.shift) for form in forms]
        dense = dense - (shifts if self.shifts else self.shift)
        lengths = np.sqrt((dense**2).sum(axis=1) + unseen)
        return (dense / np.maximum(lengths, 1e-6)[:, None]).astype(np.float32)

    def _aligned(self, matrix: Any, names: list[str]) -> tuple[Vectors, Any]:
        """Unit rows in the sample's columns, and each row's squared length outside them."""
        if not sparse.issparse(matrix):
            return matrix, 0
        found = np.array([self.columns.get(name, -1) for name in names], dtype=np.intp)
        seen = found >= 0
        if self.counts is not None and names:  # a word that stands near most uses says little
            counts = np.append(self.counts, 0)[found]
            matrix = normalize(matrix.multiply(1 + np.log((1 + self.n_uses) / (1 + counts))))
        matrix = sparse.csr_array(matrix)
        dense = np.zeros((matrix.shape[0], len(self.columns)), np.float32)
        dense[:, found[seen]] = matrix[:, seen].toarray()
        return dense, matrix[:, ~seen].power(2).sum(axis=1)


def _forms(uses: Uses) -> list[str]:
    return [fold(use.target) for use in uses]
