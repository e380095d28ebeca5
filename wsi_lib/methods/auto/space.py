"""Joining views into one unit vector for each use, so that 1 - dot product is a distance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from wsi_lib.cooccurrence.nearby import context_words
from wsi_lib.descriptions.projection import unit_rows
from wsi_lib.methods.auto.views import AnyView, Part
from wsi_lib.text.tokens import fold
from wsi_lib.uses import Uses

Vectors = NDArray[np.float32]

FORM_DOUBT = 10  # uses of a form at which half of its offset is believed


@dataclass(frozen=True)
class Blend:
    """The `views` of a use, and the weight of the `words` around it. The weights sum to 1.

    `centre` is the share of the word's mean that is taken from every vector, and `inflection`
    the share of each form's offset that is taken from the states. A sense vector gains `context`
    times what sets its context apart from the word's mean context.
    """

    views: tuple[AnyView, ...]
    words: float = 0.0
    centre: float = 0.0
    inflection: float = 0.0
    context: float = 0.0

    def parts(self, uses: Uses) -> Iterator[Part]:
        """All that is known of `uses`."""
        for view in self.views:
            yield from view.parts(uses)
        if self.words:
            matrix, words = context_words(uses)
            yield Part("words", self.words, matrix, tuple(words))


def form_offsets(states: Vectors, forms: Sequence[str]) -> dict[str, Vectors]:
    """How far the mean state of each inflected form lies from the word's.

    The mean of a few uses says more about them than about the form, so it counts for less.

    >>> form_offsets(np.array([[0.0]] * 10 + [[4.0]] * 10), ["go"] * 10 + ["went"] * 10)
    {'go': array([-1.]), 'went': array([1.])}
    """
    offsets = {}
    for form in dict.fromkeys(forms):
        own = states[np.equal(forms, form)]
        believed = len(own) / (len(own) + FORM_DOUBT)
        offsets[form] = believed * (own.mean(axis=0) - states.mean(axis=0))
    return offsets


class Space:
    """The space of one word, shaped by a `sample` of its uses, whose `vectors` it holds."""

    def __init__(self, blend: Blend, sample: Uses) -> None:
        self.blend = blend
        parts = list(blend.parts(sample))
        self.frames = [Frame(blend, part, _forms(sample)) for part in parts]
        self.vectors = self._join(parts, sample)

    def distances(self) -> NDArray[np.float64]:
        """Between every two uses of the sample."""
        return np.maximum(1 - self.vectors @ self.vectors.T, 0) * (1 - np.eye(len(self.vectors)))

    def embed(self, uses: Uses) -> Vectors:
        """Other uses of the word, in the same space."""
        return self._join(list(self.blend.parts(uses)), uses)

    def _join(self, parts: Sequence[Part], uses: Uses) -> Vectors:
        pairs, forms = zip(self.frames, parts, strict=True), _forms(uses)
        return np.hstack([part.weight**0.5 * frame.apply(part, forms) for frame, part in pairs])


class Frame:
    """What the sample teaches about one part: its columns, its means and its forms' offsets."""

    def __init__(self, blend: Blend, part: Part, forms: list[str]) -> None:
        self.columns = {name: column for column, name in enumerate(part.names)}
        self.n_uses, self.counts = len(forms), np.ravel(part.matrix.sum(axis=0))
        self.shift = blend.centre * self._aligned(part)[0].mean(axis=0)
        self.context = 0 if part.context is None else blend.context
        self.mean_context = part.context.mean(axis=0) if self.context else 0
        offsets = form_offsets(part.matrix, forms) if part.kind == "state" else {}
        self.shifts = {form: self.shift + blend.inflection * x for form, x in offsets.items()}

    def apply(self, part: Part, forms: list[str]) -> Vectors:
        """Unit vectors, but for what lies in columns that the sample never had."""
        dense, unseen = self._aligned(part)
        shifts = [self.shifts.get(form, self.shift) for form in forms]
        dense = dense - (shifts if self.shifts else self.shift)
        if self.context:
            dense = dense + self.context * (part.context - self.mean_context)
        lengths = np.sqrt((dense**2).sum(axis=1) + unseen)
        return (dense / np.maximum(lengths, 1e-6)[:, None]).astype(np.float32)

    def _aligned(self, part: Part) -> tuple[Vectors, Any]:
        """Unit rows in the sample's columns, and each row's squared length outside them."""
        if not sparse.issparse(matrix := part.matrix):
            return matrix, 0
        found = np.array([self.columns.get(name, -1) for name in part.names], dtype=np.intp)
        seen = found >= 0
        if part.kind == "words" and part.names:  # a word that stands near most uses says little
            counts = np.append(self.counts, 0)[found]
            matrix = unit_rows(matrix.multiply(1 + np.log((1 + self.n_uses) / (1 + counts))))
        matrix = sparse.csr_array(matrix)
        dense = np.zeros((matrix.shape[0], len(self.columns)), np.float32)
        dense[:, found[seen]] = matrix[:, seen].toarray()
        return dense, matrix[:, ~seen].power(2).sum(axis=1)


def _forms(uses: Uses) -> list[str]:
    return [fold(use.target) for use in uses]
