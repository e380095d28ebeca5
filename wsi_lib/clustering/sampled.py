"""What the papers' methods share once they have vectors: a sample, its labels, and confidence."""

from collections.abc import Hashable, Sequence
from hashlib import sha256
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wsi_lib.clustering.evidence import Floats, chances
from wsi_lib.clustering.joining import fair_sample

Labels = NDArray[np.intp]


def digest(text: Hashable) -> int:
    """A number that looks random, and depends on the text alone."""
    return int.from_bytes(sha256(repr(text).encode()).digest()[:8])


def to_cluster(texts: Sequence[Hashable], most: int, seed: int) -> list[int]:
    """The positions of all `texts`, repeats included as in the papers, or of a sample of `most`.

    The texts decide the order, so that ties never depend on the order of the rows.
    """
    chosen = range(len(texts)) if len(texts) <= most else fair_sample(texts, most, seed)
    return sorted(chosen, key=lambda position: digest(texts[position]))


def joined(texts: Sequence[Hashable], sample: list[int], found: Labels, nearest: Labels) -> Labels:
    """For each text, the label `found` for it in the `sample`, or else its `nearest` cluster."""
    given = {texts[position]: label for position, label in zip(sample, found, strict=True)}
    return np.array([given.get(text, near) for text, near in zip(texts, nearest, strict=True)])


def confidence(closeness: Floats, labels: Labels, in_sample: Any = True) -> Floats:
    """The chance that each use has the sense in `labels`, judged by this word's own distances.

    `closeness` (uses, senses) is each use's mean cosine with the members that are `in_sample`.
    "None of them" lies half a deviation beyond the word's mean distance.
    """
    own = labels[:, None] == np.arange(closeness.shape[1])
    members = own & np.reshape(in_sample, (-1, 1))
    sizes = members.sum(axis=0)
    others = sizes - members  # a use is no evidence for itself
    if not others.any():
        return np.zeros(len(labels))
    distances = 1 - (closeness * sizes - members) / np.maximum(others, 1)
    mean = np.average(distances, weights=others)
    deviation = max(np.sqrt(np.average((distances - mean) ** 2, weights=others)), 1e-6)
    distances[others == 0] = mean
    return chances(distances, sizes / sizes.sum(), mean + deviation / 2, deviation)[own]
