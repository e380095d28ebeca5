"""How many clusters? SenseClusters' rules (Pedersen and Kulkarni 2006), read off the I2 curve.

A curve holds I2 for 1, 2, ..., K clusters. Every rule answers 1 when no number qualifies, also
on a curve too short to judge, where SenseClusters would answer 2.
"""

import math
from collections.abc import Iterable

import numpy as np
from scipy import sparse

from wsi_lib.clustering.bisection import Floats

_ROUNDING = 1e-9  # a smaller difference is no difference


def criterion_curve(values: Iterable[float]) -> Floats:
    """I2 as CLUTO prints it, to three digits, up to the first step that gains too little.

    That is one unit of the last digit below 100, and nothing from 100 up. `values` is read no
    further than needed.

    >>> criterion_curve([30.04, 41.26, 44.01, 44.12, 44.2]).tolist()
    [30.0, 41.3, 44.0, 44.1]
    """
    curve: list[float] = []
    for value in values:
        curve.append(float(f"{value:.3g}"))
        if len(curve) > 1:
            before = max(curve[-2], 1)
            unit = 10.0 ** (math.floor(math.log10(before)) - 2) if before < 100 else 0
            if round(curve[-1] - curve[-2], 6) <= unit:
                break
    return np.array(curve)


def pk1_scores(curve: Floats) -> Floats:
    """For m = 2..K: I2 in standard deviations from its mean."""
    return (curve[1:] - curve.mean()) / (curve.std() or 1)


def pk2_scores(curve: Floats) -> Floats:
    """For m = 2..K: the factor by which the m-th cluster raises I2."""
    return curve[1:] / np.maximum(curve[:-1], _ROUNDING)


def pk3_scores(curve: Floats) -> Floats:
    """For m = 2..K-1: I2 over the mean of its two neighbours, which is above 1 at a knee."""
    return 2 * curve[1:-1] / (curve[:-2] + curve[2:])


def least_outlier(scores: Floats, low_side: bool = True) -> int:
    """The m (from 2) with the smallest score that is over a deviation from the mean; else 1.

    Scores below 1 never count. SenseClusters also accepts one on the `low_side` of the mean,
    which then wins and gives a large m.

    >>> scores = np.array([1.30, 1.25, 1.15, 1.14, 1.13, 1.01])
    >>> least_outlier(scores), least_outlier(scores, low_side=False)
    (7, 2)
    """
    if len(scores) < 2:
        return 1
    scores = scores.round(decimals=6)  # as SenseClusters does
    offsets = scores - scores.mean()
    distances = np.abs(offsets) if low_side else offsets
    stands_out = (distances > scores.std() + _ROUNDING) & (scores >= 1)
    outliers = {m: score for m, score in enumerate(scores, start=2) if stands_out[m - 2]}
    return min(outliers, key=lambda m: outliers[m], default=1)


def pk1(curve: Floats, threshold: float = -0.7) -> int:
    """The number just before the first whose score exceeds `threshold`."""
    return next((m - 1 for m, score in enumerate(pk1_scores(curve), 2) if score > threshold), 1)


def pk2(curve: Floats, low_side: bool = True) -> int:
    """The number whose gain is the least of those that stand out: the Duluth systems' rule."""
    return least_outlier(pk2_scores(curve), low_side)


def pk3(curve: Floats, low_side: bool = True) -> int:
    """The number at the gentlest of the knees that stand out."""
    return least_outlier(pk3_scores(curve), low_side)


def gap(curve: Floats, references: Floats) -> int:
    """The first number after which the data gain no more than data without clusters do.

    `references` (replicates, K) are the curves of such data. With one replicate, SenseClusters'
    default, the allowance for their spread is zero.
    """
    gaps = curve - references.mean(axis=0)
    spread = references.std(axis=0) * math.sqrt(1 + 1 / len(references))
    grows = gaps[1:] - spread[1:] > gaps[:-1] + _ROUNDING
    return next((m for m, growing in enumerate(grows, start=1) if not growing), 1)


def random_like(vectors: sparse.csr_array, rng: np.random.Generator) -> sparse.csr_array:
    """A random matrix with the row and column sums of `vectors`, and about as sparse.

    The entries are laid end to end in two random orders. A stretch of that line takes its row
    from the first order and its column from the second. Negative entries are dealt apart.
    """
    result = sparse.csr_array(vectors.shape)
    for sign in (1, -1):
        cells = (sign * vectors).maximum(0).tocoo()
        if cells.nnz:
            orders = rng.permutation(cells.nnz), rng.permutation(cells.nnz)
            ends = [cells.data[order].cumsum() for order in orders]
            cuts = np.union1d(*ends)
            first, second = (
                order[end[:-1].searchsorted(cuts)] for order, end in zip(orders, ends, strict=True)
            )
            places = cells.row[first], cells.col[second]
            result += sparse.csr_array((sign * np.diff(cuts, prepend=0), places), vectors.shape)
    return result
