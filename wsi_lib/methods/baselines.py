"""Answers that ignore the text. A method that cannot beat them has learnt nothing."""

import zlib

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from wsi_lib.methods.base import Method
from wsi_lib.senses import Senses
from wsi_lib.uses import Uses


class OneSense(Method):
    """All uses in one cluster: the most frequent sense (MFS) baseline."""

    def _induce(self, uses: Uses) -> Senses:
        return Senses.from_labels(uses.word, uses.ids, np.zeros(len(uses)))


class _Alone(Senses):
    """Senses whose weights are the identity matrix, which is too large to search."""

    @property
    def labels(self) -> NDArray[np.intp]:
        return np.arange(len(self.ids))

    def as_key(self) -> dict[str, dict[str, float]]:
        return {id_: {name: 1.0} for id_, name in zip(self.ids, self.names, strict=True)}


class Singletons(Method):
    """A cluster for each use."""

    def _induce(self, uses: Uses) -> Senses:
        n = len(uses)
        # Each row is a window on one line of zeros with a 1 in the middle, so none is stored.
        identity = sliding_window_view(np.pad([1.0], n - 1), n)[::-1]
        return _Alone(uses.word, uses.ids, identity, tuple(map(str, range(1, n + 1))), np.ones(n))


class RandomSenses(Method):
    """Each use in one of `n_senses` clusters (default 3), uniformly at random."""

    def _induce(self, uses: Uses) -> Senses:
        # The word is part of the seed, or all words would get the same draws.
        rng = np.random.default_rng([self.random_state, zlib.crc32(uses.word.encode())])
        labels = rng.integers(self.n_senses or 3, size=len(uses))
        return Senses.from_labels(uses.word, uses.ids, labels)
