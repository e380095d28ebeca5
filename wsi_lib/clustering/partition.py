"""From context vectors to clusters: repeated bisection, stopped by a rule or at a given number."""

from collections.abc import Iterator
from itertools import count, islice, tee
from typing import Literal, NamedTuple, get_args

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from wsi_lib.clustering import stopping
from wsi_lib.clustering.bisection import Floats, Labels, i2, repeated_bisection

StoppingRule = Literal["pk1", "pk2", "pk3", "gap"]
RULES = get_args(StoppingRule)


class Partition(NamedTuple):
    """Each context's cluster, or -1 for a zero vector, and the I2 curve that the rule read."""

    labels: Labels
    curve: Floats


def unit_rows(vectors: sparse.csr_array) -> sparse.csr_array:
    """scikit-learn's `normalize`, also for a matrix that no word has given a column."""
    return normalize(vectors) if min(vectors.shape) else vectors


def cosine_matrix(vectors: sparse.csr_array) -> Floats:
    """The (n, n) cosines between the rows of `vectors`."""
    unit = unit_rows(vectors)
    if unit.nnz > np.prod(unit.shape) / 20:  # as after SVD: a dense product is far quicker
        dense = unit.toarray()
        return dense @ dense.T
    return (unit @ unit.T).toarray()


def partition(
    vectors: sparse.csr_array,
    rng: np.random.Generator,
    n_clusters: int | None = None,
    rule: str = "pk2",
    low_side: bool = True,
    fresh_runs: bool = False,
) -> Partition:
    """Cluster the rows of `vectors` into at most `n_clusters`, or as many as `rule` chooses.

    SenseClusters makes `fresh_runs`, one for each number of clusters; otherwise one run serves
    them all. `low_side` is for PK2 and PK3: see `stopping.least_outlier`.

    >>> vectors = sparse.csr_array([[1.0, 0], [0, 0], [2, 0], [0, 1]])
    >>> first, zero, second, other = partition(vectors, np.random.default_rng(0), 2).labels
    >>> bool(first == second != other), int(zero)
    (True, -1)
    """
    labels, curve = np.full(vectors.shape[0], -1), np.empty(0)
    known = np.flatnonzero(abs(vectors).sum(axis=1))
    if not len(known):
        return Partition(labels, curve)
    vectors = vectors[known]
    cosines = cosine_matrix(vectors)
    solutions = (_fresh_runs if fresh_runs else repeated_bisection)(cosines, rng)
    if n_clusters is None:
        solutions, measured = tee(solutions)
        curve = stopping.criterion_curve(i2(cosines, solution) for solution in measured)
        if rule == "gap":
            n_clusters = stopping.gap(curve, reference_curves(vectors, len(curve), rng))
        elif rule == "pk1":
            n_clusters = stopping.pk1(curve)
        else:
            n_clusters = {"pk2": stopping.pk2, "pk3": stopping.pk3}[rule](curve, low_side)
    *_, labels[known] = islice(solutions, n_clusters)
    return Partition(labels, curve)


def reference_curves(
    vectors: sparse.csr_array, length: int, rng: np.random.Generator, replicates: int = 1
) -> Floats:
    """(replicates, length): I2 for rows drawn with replacement from one random matrix like ours."""
    reference = stopping.random_like(vectors, rng)
    curves = []
    for _ in range(replicates):
        cosines = cosine_matrix(reference[rng.integers(vectors.shape[0], size=vectors.shape[0])])
        curve = [i2(cosines, labels) for labels in islice(repeated_bisection(cosines, rng), length)]
        curves.append(np.pad(curve, (0, length - len(curve)), mode="edge"))
    return np.array(curves)


def _fresh_runs(cosines: Floats, rng: np.random.Generator) -> Iterator[Labels]:
    for k in count(1):
        run = list(islice(repeated_bisection(cosines, rng), k))
        if len(run) < k:
            return
        yield run[-1]
