"""How many senses? As many as the distances give evidence for, which may be one.

The silhouette compares clusterings with one another, so it cannot choose a single cluster. This
rule compares distances with a height, which development data has set once for every word.
"""

from dataclasses import dataclass
from itertools import permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from wsi_lib.clustering.agglomerative import cut

Floats = NDArray[np.float64]
Labels = NDArray[np.intp]

FEW, MANY = 10, 100  # uses of a word
MOST_DOUBT = 0.8  # so that four uses far from all others are a sense, however many those are
USES_FOR_EACH = 15  # so many uses of a word raise the smallest sense by one use, up to `fewest`
GRANULARITY_STEP = 0.1
TEMPERATURE = 0.6  # in units of `scale`: a sense this much farther off is e times less likely
SECOND_SENSE = 0.2  # in the same units: how much farther off a use's second sense may be


@dataclass(frozen=True)
class Rule:
    """The numbers that turn a word's distances into senses.

    The tree is cut at `base` + `slope` × the word's mean distance, and `drop` lower for a word
    with `FEW` uses than for one with `MANY`. A group of s uses must lie `doubt` / s further off
    than the cut to count as a sense, so that a small group needs more evidence. One of under
    `fewest` uses never counts, unless the word has few uses itself.

    `scale` is the spread of a typical word's distances. A granularity of 1 lowers the cut by
    `grain` such units, and a new use has no sense if it lies `reach` of them beyond the cut.
    """

    base: float
    slope: float
    doubt: float
    scale: float
    drop: float = 0.0
    fewest: int = 1
    grain: float = 1.0
    reach: float = 0.5

    def height(self, distances: NDArray[Any], granularity: float = 0.0) -> float:
        """The mean distance beyond which two groups are different senses."""
        n = len(distances)
        mean = distances.sum() / max(n * (n - 1), 1)
        scarcity = np.clip(np.log(MANY / n) / np.log(MANY / FEW), 0, 1)
        default = self.base + self.slope * mean - self.drop * scarcity
        return float(default - granularity * self.grain * self.scale)

    def senses(self, distances: NDArray[Any], merges: Floats, granularity: float = 0.0) -> Labels:
        """The sense of each use.

        Too fine a cut leaves only leftovers, so on the way down it stops where senses are most.
        """
        fewest = min(self.fewest, 1 + len(distances) // USES_FOR_EACH)
        steps = [granularity, *np.arange(0, granularity, GRANULARITY_STEP)[::-1]]
        heights = [self.height(distances, step) for step in steps]
        found = [fast_divide(distances, merges, height, self.doubt, fewest) for height in heights]
        return max(found, key=lambda labels: labels.max())


def divide(
    distances: NDArray[Any], merges: Floats, height: float, doubt: float, fewest: int = 1
) -> Labels:
    """Cut the tree at `height`, and keep as senses the groups that give enough evidence.

    >>> from wsi_lib.clustering.agglomerative import tree
    >>> d = np.array([[0, 0.2, 0.6], [0.2, 0, 0.6], [0.6, 0.6, 0]])
    >>> divide(d, tree(d), 0.5, doubt=0.05).tolist(), divide(d, tree(d), 0.5, doubt=0.2).tolist()
    ([1, 1, 0], [0, 0, 0])
    """
    uses = range(len(distances))
    doubt = doubt_among(len(uses), doubt)
    branches = cut_at(merges, height)
    groups = [[use for use in uses if branches[use] == k] for k in np.unique(branches)]
    senses = [group for group in groups if len(group) >= fewest] or [list(uses)]

    def apart(one: list[int], other: list[int]) -> float:
        return distances[np.ix_(one, other)].mean()

    def is_unproven(one: list[int], other: list[int]) -> bool:
        return apart(one, other) <= height + doubt / min(len(one), len(other))

    while unproven := [one for one, other in permutations(senses, 2) if is_unproven(one, other)]:
        smallest = min(unproven, key=len)
        senses.remove(smallest)
        min(senses, key=lambda sense: apart(smallest, sense)).extend(smallest)

    label = {use: k for k, sense in enumerate(senses) for use in sense}
    for leftover in set(uses) - set(label):
        label[leftover] = int(np.argmin([apart([leftover], sense) for sense in senses]))
    return np.array([label[use] for use in uses])


def fast_divide(
    distances: NDArray[Any], merges: Floats, height: float, doubt: float, fewest: int = 1
) -> Labels:
    """`divide`, with the sums of distances between groups kept from step to step."""
    branches = cut_at(merges, height)
    members = np.eye(branches.max() + 1)[branches]  # (uses, groups)
    members = members[:, members.sum(axis=0) >= fewest]
    if members.shape[1] < 2:
        return np.zeros(len(distances), np.intp)
    totals = members.T @ distances @ members
    doubt = doubt_among(len(distances), doubt)
    while len(sizes := members.sum(axis=0)) > 1:
        between = totals / np.outer(sizes, sizes) + np.diag(np.full(len(sizes), np.inf))
        unproven = (between - doubt / np.minimum.outer(sizes, sizes) <= height).any(axis=1)
        if not unproven.any():
            break
        small = np.where(unproven, sizes, np.inf).argmin()
        nearest, kept = between[small].argmin(), np.arange(len(sizes)) != small
        totals[nearest] += totals[small]
        totals[:, nearest] += totals[:, small]
        members[:, nearest] += members[:, small]
        members, totals = members[:, kept], totals[np.ix_(kept, kept)]
    closest = (distances @ members / sizes).argmin(axis=1)
    return np.where(members.any(axis=1), members.argmax(axis=1), closest)


def doubt_among(n_uses: int, doubt: float) -> float:
    """Among many uses a few odd ones always agree, so beyond `MANY` the doubt grows with them."""
    return min(doubt * max(n_uses / MANY, 1), max(doubt, MOST_DOUBT))


def cut_at(merges: Floats, height: float) -> Labels:
    """The groups that remain when every merge above `height` is undone."""
    return cut(merges, 1 + int((merges[:, 2] > height).sum()))


def membership(distances: Floats, labels: Labels, scale: float) -> Floats:
    """Graded membership, from each use's mean distance to each sense (uses, senses).

    A use has its own sense, and any other that is nearly as close. Rows sum to 1.

    >>> membership(np.array([[0.3, 0.6], [0.4, 0.41]]), np.array([0, 0]), 0.1).round(2).tolist()
    [[1.0, 0.0], [0.55, 0.45]]
    """
    own = labels[:, None] == np.arange(distances.shape[1])
    gap = np.maximum(distances - distances[own][:, None], 0) / scale
    weights = np.where(own, 1, np.minimum(np.exp(-2 * gap), 0.9) * (gap < SECOND_SENSE))
    return weights / weights.sum(axis=1, keepdims=True)


def chances(distances: Floats, shares: Floats, limit: float, scale: float) -> Floats:
    """The chance that each use has each sense. What a row lacks of 1 is for none of them.

    `distances` is (uses, senses). Near senses are likelier, and so are those with large `shares`
    of the uses, though only by the square root, or a large sense would claim every doubtful use.
    "None of them" competes as if it were a sense at the distance `limit`.

    >>> chances(np.array([[0.3, 0.6], [0.7, 0.7]]), np.array([0.5, 0.5]), 0.6, 0.1).round(2)
    array([[0.98, 0.01],
           [0.11, 0.11]])
    """
    nearness = (limit - distances) / (TEMPERATURE * scale)
    with np.errstate(divide="ignore"):  # a sense without uses has no chance
        for_senses = nearness + np.log(np.sqrt(shares))
    for_none = np.zeros((len(distances), 1))
    return softmax(np.hstack([for_senses, for_none]), axis=1)[:, :-1]
