"""Repeated bisection with the I2 criterion (Zhao and Karypis 2004), CLUTO's method `rb`.

Everything here works on the (n, n) cosines of non-zero vectors: the length of a cluster's summed
unit vectors is the square root of the sum of its block of cosines. Unlike in CLUTO, a cluster
whose members all point the same way is never split.
"""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Labels = NDArray[np.intp]

#: A smaller rise in I2 is rounding error.
TOLERANCE = 1e-6
_DECIMALS = 6  # to which values of I2 are compared, so that rounding never breaks a tie


def i2(cosines: Floats, labels: NDArray[Any]) -> float:
    """The sum of each member's cosine to its cluster's centroid, from 0 to n.

    >>> i2(np.eye(4), np.array([0, 0, 0, 0])), i2(np.eye(4), np.array([0, 1, 2, 3]))
    (2.0, 4.0)
    """
    members = labels == np.unique(labels)[:, None]  # (clusters, uses)
    squared_lengths = ((members @ cosines) * members).sum(axis=1)
    return float(_root(squared_lengths).sum())


def bisect(
    cosines: Floats, rng: np.random.Generator, trials: int = 10, passes: int = 10
) -> tuple[NDArray[np.bool_], float]:
    """The best of several refined splits of two or more uses: who leaves, and how much I2 rises."""
    n, splits = len(cosines), []
    for _ in range(trials):
        seeds, *orders = rng.random((1 + passes, n)).argsort()  # each row: the uses, shuffled
        first, second = seeds[:2]
        leaves = cosines[second] > cosines[first] + TOLERANCE
        leaves[second] = True  # even if the two seeds are the same vector
        for use in chain(*orders):
            moved = leaves.copy()
            moved[use] = not leaves[use]
            if i2(cosines, moved) > i2(cosines, leaves) + TOLERANCE:
                leaves = moved
        splits.append(leaves)
    best = max(splits, key=lambda leaves: round(i2(cosines, leaves), _DECIMALS))
    return best, i2(cosines, best) - i2(cosines, np.zeros(n))


def fast_bisect(
    cosines: Floats, rng: np.random.Generator, trials: int = 10, passes: int = 10
) -> tuple[NDArray[np.bool_], float]:
    """`bisect`, with all the trials at once. Each jumps straight to the next use that will move."""
    draws = rng.random((trials, 1 + passes, len(cosines)))
    first, second = draws[:, 0].argsort()[:, :2].T
    sides = np.where(cosines[second] > cosines[first] + TOLERANCE, 1.0, -1.0)  # (trials, uses)
    sides[np.arange(trials), second] = 1
    pull, total = sides @ cosines, cosines.sum(axis=0)
    wants = _move_gains(sides, pull, total) > TOLERANCE
    for turn in draws.transpose(1, 0, 2)[1:]:  # when each use is visited in this pass
        if not wants.any():
            break
        now = np.full((trials, 1), -1.0)
        while (waiting := wants & (turn > now)).any():
            trial = np.flatnonzero(waiting.any(axis=1))
            mover = np.where(waiting[trial], turn[trial], np.inf).argmin(axis=1)
            now[trial, 0] = turn[trial, mover]
            sides[trial, mover] *= -1
            pull[trial] += 2 * sides[trial, mover, None] * cosines[mover]
            wants = _move_gains(sides, pull, total) > TOLERANCE
    leaves = sides > 0
    scores = sum(_root(((half @ cosines) * half).sum(axis=1)) for half in (leaves, ~leaves))
    best = np.argmax(np.round(scores, _DECIMALS))
    return leaves[best], float(np.max(scores) - _root(cosines.sum()))


def _move_gains(sides: Floats, pull: Floats, total: Floats) -> Floats:
    """(trials, uses): the rise in I2 if each use alone changed sides, which are +1 and -1."""
    own = (total + sides * pull) / 2  # each use's product with the sum of its own side
    other = total - own
    both, lead = own.sum(axis=1, keepdims=True), (own * sides).sum(axis=1, keepdims=True)
    home, away = (both + sides * lead) / 2, (both - sides * lead) / 2  # squared lengths of sums
    gains = _root(home - 2 * own + 1) + _root(away + 2 * other + 1) - _root(home) - _root(away)
    alone = sides * sides.sum(axis=1, keepdims=True) == 2 - len(total)
    return np.where(alone, 0, gains)


def repeated_bisection(cosines: Floats, rng: np.random.Generator) -> Iterator[Labels]:
    """Yield the labels for 1, 2, 3, ... clusters, for as long as a split raises I2.

    Each step makes the split that raises I2 most. No member ever crosses an earlier split.

    >>> cosines = np.array([[1, 1, 0], [1, 1, 0], [0, 0, 1.0]])
    >>> [len(set(labels)) for labels in repeated_bisection(cosines, np.random.default_rng(0))]
    [1, 2]
    """
    labels = np.zeros(len(cosines), dtype=np.intp)
    gains, leavers, changed = {}, {}, [0]  # of each cluster's best split
    while True:
        yield labels.copy()
        for cluster in changed:
            members, gains[cluster] = np.flatnonzero(labels == cluster), 0.0
            if len(members) > 1:
                leaves, gain = fast_bisect(cosines[np.ix_(members, members)], rng)
                gains[cluster], leavers[cluster] = round(gain, _DECIMALS), members[leaves]
        best, new = max(gains, key=lambda cluster: gains[cluster]), len(gains)
        if gains[best] <= TOLERANCE:
            return
        labels[leavers[best]] = new
        changed = [best, new]


def _root(squares: Floats | float) -> Floats:
    """Square roots of values that rounding may have pushed just below zero."""
    return np.sqrt(np.maximum(squares, 0))
