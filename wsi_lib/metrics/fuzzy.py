"""Fuzzy NMI and Fuzzy B-Cubed (Jurgens and Klapaftis 2013), for uses with several senses.

These follow the organisers' programs, on which published scores rest, quirks included. The plain
definitions come first. Scoring uses the fast versions after them, which tests hold equal.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wsi_lib.metrics.hard import entropy_terms

Floats = NDArray[np.float64]
#: A weight is rounded up to one of these. The first also stands for "no label".
LEVELS = np.arange(1, 11) / 10
_BLOCK = 1 << 17  # pairs of uses held at once: few enough to stay in the processor's cache


def agreement(this: Mapping[str, float], that: Mapping[str, float]) -> float:
    """How far two uses agree, from the weight that each gives to its labels."""
    return sum(1 - abs(this[label] - that[label]) for label in this.keys() & that.keys())


def entropy(*labels: Floats) -> float:
    """The joint entropy of some labels' levels, from each label's weight in every use."""
    levels = np.searchsorted(LEVELS, np.column_stack(labels))  # (uses, labels)
    counts = np.array(list(Counter(map(tuple, levels)).values()))
    return float(entropy_terms(counts / len(levels)).sum())


def opposites(sense: Floats, cluster: Floats) -> bool:
    """Whether two labels tell more about each other by where they differ than where they agree."""
    g, c = sense > 0, cluster > 0
    shares = np.mean([g & c, ~g & ~c, g & ~c, ~g & c], axis=1)
    both, neither, sense_only, cluster_only = entropy_terms(shares)
    return bool(both + neither < sense_only + cluster_only)


def fuzzy_nmi(senses: Floats, clusters: Floats, undefined: float = 1.0) -> float:
    """Credit each label with what it shares with its best match on the other side.

    The weights are (senses, uses) and (clusters, uses), and each use's largest is 1. The result
    is in [0, 1], or `undefined` when no label on either side varies between uses.
    """
    information = np.zeros((len(senses), len(clusters)))
    for g, sense in enumerate(senses):
        for c, cluster in enumerate(clusters):
            if not opposites(sense, cluster):
                information[g, c] = entropy(sense) + entropy(cluster) - entropy(sense, cluster)
    best_for_sense, best_for_cluster = information.max(axis=1), information.max(axis=0)
    shared = (best_for_sense.sum() + best_for_cluster.sum()) / 2
    most = max(sum(map(entropy, senses)), sum(map(entropy, clusters)))
    return shared / most if most else undefined


class Graded(NamedTuple):
    """The labels of `n` uses, as parallel arrays with one entry for each label that a use has.

    A use's heaviest label has weight 1. A label of weight 0 is not the same as none.
    """

    n: int
    use: NDArray[np.intp]
    sense: NDArray[np.intp]
    weight: Floats

    @classmethod
    def from_dicts(cls, uses: Sequence[Mapping[str, float]]) -> Self:
        """From one mapping of sense to weight for each use; it is empty for an unanswered use."""
        codes: dict[str, int] = {}
        sense = np.array([codes.setdefault(s, len(codes)) for use in uses for s in use], np.intp)
        use = np.repeat(np.arange(len(uses)), [len(labels) for labels in uses])
        weight = np.array([w for labels in uses for w in labels.values()], float)
        largest = np.array([max(labels.values(), default=0) or 1 for labels in uses])
        return cls(len(uses), use, sense, weight / largest[use])

    @classmethod
    def from_labels(cls, labels: ArrayLike) -> Self:
        """From one label for each use."""
        codes = np.unique(labels, return_inverse=True)[1]
        return cls(len(codes), np.arange(len(codes)), codes, np.ones(len(codes)))

    @property
    def n_senses(self) -> int:
        """The number of different labels."""
        return int(self.sense.max(initial=-1)) + 1


def fast_fuzzy_nmi(gold: Graded, answer: Graded, undefined: float = 1.0) -> float:
    """`fuzzy_nmi` for all pairs of labels at once, and 0 for an answer with none."""
    if not answer.n_senses:
        return 0.0
    levels = [np.searchsorted(LEVELS, side.weight) for side in (gold, answer)]
    joint = _joint_shares(gold, answer, *levels)
    h_gold = entropy_terms(joint[:, 0].sum(axis=2)).sum(axis=1)
    h_answer = entropy_terms(joint[0].sum(axis=1)).sum(axis=1)
    mutual = h_gold[:, None] + h_answer - entropy_terms(joint).sum(axis=(2, 3))
    h = entropy_terms(_joint_shares(gold, answer, gold.weight > 0, answer.weight > 0))
    mutual[h[..., 1, 1] + h[..., 0, 0] < h[..., 1, 0] + h[..., 0, 1]] = 0
    shared = (mutual.max(axis=1).sum() + mutual.max(axis=0).sum()) / 2
    most = max(h_gold.sum(), h_answer.sum())
    return float(np.clip(shared / most, 0, 1)) if most > 1e-12 else undefined


def _joint_shares(gold: Graded, answer: Graded, *levels: NDArray) -> Floats:
    """(gold senses, clusters, levels, levels): the share of uses at each pair of levels.

    `levels` has one array for each side. Empty levels above 0 are left out, to save room.
    """
    gold_level, answer_level = (np.searchsorted(np.union1d(0, x), x) for x in levels)
    rows, columns = gold_level.max() + 1, answer_level.max() + 1
    counts = np.empty((gold.n_senses, answer.n_senses, rows, columns))
    cell = answer.sense * rows * columns + answer_level
    for sense, table in enumerate(counts):
        level = np.zeros(gold.n, np.intp)
        level[gold.use[gold.sense == sense]] = gold_level[gold.sense == sense]
        table.flat = np.bincount(cell + columns * level[answer.use], minlength=table.size)
        # Uses that lack a cluster have no entry, and are at its level 0.
        table[:, :, 0] += np.bincount(level, minlength=rows) - table.sum(axis=2)
    return counts / gold.n


def _agreements(these: Floats, those: Floats) -> Floats:
    """`agreement` for each pair, from (senses, uses) weights with NaN where a use lacks a sense."""
    total = np.zeros((these.shape[1], those.shape[1]))
    for sense in np.flatnonzero(~np.isnan(these).all(axis=1)):
        total += np.fmax(1 - np.abs(these[sense, :, None] - those[sense]), 0)  # NaN gives 0
    return total


def fuzzy_bcubed(gold: Graded, answer: Graded) -> tuple[float, float]:
    """Precision and recall as the organisers name them, which is the reverse of the usual way.

    "Precision" is the share of a use's gold agreement with its partners that the answer keeps,
    and "recall" the mirror image. A use with no partner scores 0, even in a perfect answer.
    """
    g, s, copies = _distinct_uses(gold, answer)
    kept = np.zeros((2, len(copies)))
    has_gold = (~np.isnan(g)).astype(np.float32)
    for block in _blocks(len(copies)):
        # Only a pair that shares a gold sense can add anything.
        near = np.flatnonzero(has_gold[:, block].max(axis=1) @ has_gold)
        a_gold, a_answer = (_agreements(side[:, block], side[:, near]) for side in (g, s))
        both, itself = np.minimum(a_gold, a_answer), block[:, None] == near
        for side, a in enumerate((a_gold, a_answer)):
            ratio = both / np.maximum(a, np.finfo(float).tiny)
            kept[side, block] = ratio @ copies[near] - ratio.sum(axis=1, where=itself)
    means = kept / np.maximum([_partners(g, copies), _partners(s, copies)], 1)
    precision, recall = means @ copies / len(np.unique(gold.use))
    return float(precision), float(recall)


def _distinct_uses(gold: Graded, answer: Graded) -> tuple[Floats, Floats, Floats]:
    """Both sides' (senses, uses) weights with identical uses merged, and the copies of each."""
    sides = []
    for side in (gold, answer):
        shared = np.bincount(side.sense) > 1  # a label that one use has makes no partners
        entries = shared[side.sense]
        weights = np.full((side.n, shared.sum() + 1), np.nan)
        weights[side.use[entries], shared.cumsum()[side.sense[entries]]] = side.weight[entries]
        sides.append(weights)
    rows, _, copies = _unique_rows(np.hstack(sides))
    g, s = np.split(np.ascontiguousarray(rows.T), [sides[0].shape[1]])
    return g, s, copies.astype(float)


def _partners(weights: Floats, copies: Floats) -> Floats:
    """For each use, the number of other uses with which it has a label in common."""
    kinds, kind, _ = _unique_rows((~np.isnan(weights.T)).astype(np.float32))
    sizes = np.bincount(kind, copies)
    partners = [(kinds[block] @ kinds.T > 0) @ sizes for block in _blocks(len(kinds))]
    return np.concatenate(partners)[kind] - 1


def _unique_rows(matrix: NDArray) -> tuple[NDArray, NDArray[np.intp], NDArray[np.intp]]:
    # Comparing bytes treats NaN as equal to itself, and is much faster than `axis=0`.
    as_bytes = np.ascontiguousarray(matrix).view(f"V{matrix[0].nbytes}").ravel()
    _, first, inverse, counts = np.unique(as_bytes, True, True, True)
    return matrix[first], inverse, counts


def _blocks(n: int) -> list[NDArray[np.intp]]:
    return np.array_split(np.arange(n), min(n, 1 + n * n // _BLOCK))
