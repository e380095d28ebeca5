"""What comes out: the senses induced for one word."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

#: An answer or a gold standard: word -> use id -> sense -> weight.
Key = dict[str, dict[str, dict[str, float]]]


def heaviest(weights: NDArray[Any]) -> NDArray[np.intp]:
    """The column of each row's largest weight, or -1 for a row of zeros."""
    return np.where(weights.any(axis=1), weights.argmax(axis=1), -1)


@dataclass(frozen=True, eq=False)
class Senses:
    """The senses of one word.

    `weights` is (uses, senses): each row sums to 1, or to 0 for a use that fits no sense.
    `names` are the senses' names in tables ("1" for the most frequent, unless renamed).
    `confidence` (uses,) lies in [0, 1]. Once described, each sense has characteristic `terms`
    and `examples`: the positions of its uses, most typical first. `vectors` (uses, features),
    dense or sparse, is the space in which the uses were compared, if there was one. `nearest`
    (uses,) is the position of the closest sense, if some uses were placed in none.

    >>> Senses.from_labels("bank", ["a", "b", "c"], [7, 3, 3]).as_key()["a"]
    {'2': 1.0}
    """

    word: str
    ids: tuple[str, ...]
    weights: NDArray[np.float64]
    names: tuple[str, ...]
    confidence: NDArray[np.float64]
    terms: tuple[tuple[str, ...], ...] = ()
    examples: tuple[tuple[int, ...], ...] = ()
    vectors: Any = field(default=None, repr=False)
    nearest: NDArray[np.intp] | None = field(default=None, repr=False)

    def __repr__(self) -> str:
        return f"Senses({self.word!r}, {self.n_senses} senses, {len(self.ids)} uses)"

    @classmethod
    def from_weights(cls, word: str, ids: Sequence[str], weights: NDArray[np.float64]) -> Senses:
        """Senses from non-negative (uses, clusters) weights, numbered by falling size."""
        weights = weights[:, weights.any(axis=0)]  # a cluster that no use has is no sense
        shares = weights / weights.sum(axis=1, keepdims=True)
        sizes = Counter(shares.argmax(axis=1).tolist())
        by_size = [cluster for cluster, _ in sizes.most_common()]  # of equals, the first to occur
        by_size += [cluster for cluster in range(shares.shape[1]) if cluster not in sizes]
        names = tuple(str(number) for number in range(1, len(by_size) + 1))
        return cls(word, tuple(ids), shares[:, by_size], names, confidence=shares.max(axis=1))

    @classmethod
    def from_labels(cls, word: str, ids: Sequence[str], labels: ArrayLike) -> Senses:
        """Senses from one cluster label per use."""
        clusters, codes = np.unique(labels, return_inverse=True)
        return cls.from_weights(word, ids, 1.0 * (codes[:, None] == np.arange(len(clusters))))

    @property
    def n_senses(self) -> int:
        """The number of senses."""
        return self.weights.shape[1]

    @property
    def labels(self) -> NDArray[np.intp]:
        """The position of each use's heaviest sense, or -1 where it fits none."""
        return heaviest(self.weights)

    def as_key(self) -> dict[str, dict[str, float]]:
        """Use id -> sense name -> weight, heaviest first and without zeros."""
        return {
            id_: {self.names[k]: float(row[k]) for k in np.argsort(-row, kind="stable") if row[k]}
            for id_, row in zip(self.ids, self.weights, strict=True)
        }
