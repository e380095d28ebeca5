"""How much a word's uses differ between groups, and whether chance could have done as much."""

import numpy as np
from numpy.typing import NDArray

from wsi_lib.clustering.joining import mean_vectors

Vectors = NDArray[np.floating]
Codes = NDArray[np.intp]

#: The share of the distance within groups that is taken off, chosen on the development sets.
WITHIN = 0.5

_ROUND = 200  # shuffles at a time
_ENOUGH = 20  # shuffles that beat the data, after which more would only refine a large p-value


def mean_distances(vectors: Vectors, groups: Codes) -> tuple[float, float]:
    """The mean distance between two uses from different groups, and between two from one group.

    Every group counts alike, whatever its size, and needs two uses. `vectors` have length 1.

    >>> mean_distances(np.array([[1.0, 0], [1, 0], [0, 1], [0, 1]]), np.array([0, 0, 1, 1]))
    (1.0, 0.0)
    """
    means, sizes = mean_vectors(vectors, groups), np.bincount(groups)
    distances = 1 - means @ means.T
    between = distances[np.triu_indices(len(sizes), 1)]
    within = distances.diagonal() * sizes / (sizes - 1)  # a use is not compared with itself
    return float(between.mean()), float(within.mean())


def change_score(vectors: Vectors, groups: Codes) -> float:
    """About 0.3 for groups that are alike, and 0.5 or more for groups that differ much."""
    between, within = mean_distances(vectors, groups)
    return between - WITHIN * within


def p_value(
    vectors: Vectors, groups: Codes, documents: Codes, most: int, rng: np.random.Generator
) -> float:
    """How often the groups are as distinct when whole documents are dealt to them at random.

    Uses from one document resemble each other whatever its date, so shuffling single uses would
    find change everywhere. It stops early once the answer is large (Besag and Clifford 1991).
    """
    units, unit = np.unique(np.stack([documents, groups]), axis=1, return_inverse=True)
    sizes = np.bincount(unit)
    sums = sizes[:, None] * mean_vectors(vectors - vectors.mean(axis=0), unit)
    likeness = (sums @ sums.T).astype(np.float32)
    np.fill_diagonal(likeness, 0)

    def distinctness(dealt: Codes) -> Vectors:
        """For each (deal, unit) row of groups: how alike the documents of one group are."""
        members = np.equal.outer(np.unique(groups), dealt).astype(np.float32)
        return ((members @ likeness * members).sum(axis=2) / (members @ sizes)).sum(axis=0)

    observed = distinctness(units[1:])[0] - 1e-5 * abs(likeness).max()  # a tie beats the data
    beaten = done = 0
    while done < most and beaten < _ENOUGH:
        dealt = rng.permuted(np.tile(units[1], (_ROUND, 1)), axis=1)
        beaten, done = beaten + int((distinctness(dealt) >= observed).sum()), done + _ROUND
    return (beaten + 1) / (done + 1)
