"""Clustering costs the square of the uses, so a sample is clustered and the rest join it."""

import hashlib
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse


def fair_sample(texts: Sequence[Hashable], size: int, seed: int = 0) -> list[int]:
    """The positions of at most `size` different `texts`, at random whatever the order of the rows.

    A repeated text counts once: it is no new evidence.

    >>> sorted(fair_sample(["a", "b", "a"], 5))
    [0, 1]
    """
    first = {text: position for position, text in reversed(list(enumerate(texts)))}
    order = sorted(first, key=lambda text: hashlib.sha256(repr((seed, text)).encode()).digest())
    return [first[text] for text in order[:size]]


def mean_vectors(vectors: Any, labels: NDArray[np.intp], n_clusters: int = 0) -> Any:
    """The mean of each cluster's rows, dense or sparse: (clusters, features).

    For unit vectors, the dot product with that mean is the mean cosine with the members, which
    is how average linkage measures a cluster.

    >>> mean_vectors(np.array([[1.0, 0], [0, 1], [0, 1]]), np.array([0, 0, 1])).tolist()
    [[0.5, 0.5], [0.0, 1.0]]
    """
    sizes = np.bincount(labels, minlength=n_clusters)
    shares = (1 / sizes[labels]).astype(vectors.dtype)
    places = labels, np.arange(len(labels))
    return sparse.csr_matrix((shares, places), (len(sizes), len(labels))) @ vectors
