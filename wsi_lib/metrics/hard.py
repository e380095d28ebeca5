"""Measures for one label per use. Each is a function of one word's contingency table.

All are at most 1, and at least 0 except the adjusted Rand index. Where two partitions leave a
measure nothing to count, they agree, and it is 1.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

#: (gold senses, clusters): how many uses each pair has in common.
Table = NDArray[np.intp]


def contingency(gold: ArrayLike, labels: ArrayLike) -> Table:
    """Count the uses of each gold sense (rows) in each cluster (columns), both sorted by name.

    >>> contingency(["money", "money", "river"], [1, 2, 2])
    array([[1, 1],
           [0, 1]])
    """
    senses, rows = np.unique(gold, return_inverse=True)
    clusters, columns = np.unique(labels, return_inverse=True)
    cells = np.bincount(rows * len(clusters) + columns, minlength=len(senses) * len(clusters))
    return cells.reshape(len(senses), len(clusters))


def pair_counts(table: Table) -> tuple[int, int, int, int]:
    """Pairs of uses together in both partitions, the answer only, the gold only, and neither."""

    def pairs(sizes: Table | np.int64) -> int:
        return int((sizes * (sizes - 1)).sum()) // 2

    tp = pairs(table)
    fp = pairs(table.sum(axis=0)) - tp
    fn = pairs(table.sum(axis=1)) - tp
    return tp, fp, fn, pairs(table.sum()) - tp - fp - fn


def rand(table: Table) -> float:
    """The Rand index: the share of pairs on which the partitions agree."""
    tp, fp, fn, tn = pair_counts(table)
    return (tp + tn) / (tp + fp + fn + tn) if fp + fn else 1.0


def ari(table: Table, undefined: float = 1.0) -> float:
    """The Rand index adjusted so that chance scores 0 (Hubert and Arabie 1985).

    It is 0/0 when both partitions are one group, or both all singletons: `undefined` then.
    """
    tp, fp, fn, tn = pair_counts(table)
    room = (tp + fn) * (fn + tn) + (tp + fp) * (fp + tn)
    return 2 * (tp * tn - fp * fn) / room if room else undefined


def jaccard(table: Table) -> float:
    """Of the pairs that are together in either partition, the share together in both."""
    tp, fp, fn, _ = pair_counts(table)
    return tp / (tp + fp + fn) if fp + fn else 1.0


def paired_f(table: Table, self_pairs: bool = False) -> float:
    """The F-score of the answer's pairs against the gold pairs (Pedersen's F-10).

    With `self_pairs`, a use that is alone in its group pairs with itself, as in SemEval-2010.
    """
    tp, fp, fn, _ = pair_counts(table)
    if self_pairs:
        lone_senses, lone_clusters = table.sum(axis=1) == 1, table.sum(axis=0) == 1
        both = int(table[lone_senses][:, lone_clusters].sum())
        tp += both
        fp += int(lone_clusters.sum()) - both
        fn += int(lone_senses.sum()) - both
    return float(2 * tp / (2 * tp + fp + fn)) if fp + fn else 1.0


def purity(table: Table) -> float:
    """The share of uses that have their cluster's commonest sense (Pedersen's F1-13)."""
    return float(table.max(axis=0).sum() / table.sum())


def f_sc(table: Table, unclustered: int = 0) -> float:
    """The SenseClusters F-measure: match clusters to senses one to one, and count the hits.

    Uses in surplus clusters were not attempted, nor were `unclustered` uses outside the table.
    Equally good matchings can attempt different numbers of uses. SenseClusters takes any one; we
    take the middle of the range, so that the names of the clusters never matter.
    """
    from scipy.optimize import linear_sum_assignment

    n, sizes, attempted = table.sum(), table.sum(axis=0), []
    for tie_break in (sizes, -sizes):  # the best matching that attempts most, and then fewest
        worth = (n + 1) * table + tie_break  # one hit outweighs all the sizes together
        senses, clusters = linear_sum_assignment(worth, maximize=True)
        attempted.append(sizes[clusters].sum())
    hits = table[senses, clusters].sum()
    return float(2 * hits / (np.mean(attempted) + n + unclustered))


def entropy_terms(shares: NDArray[np.float64]) -> NDArray[np.float64]:
    """-p log2 p for each share p, and 0 where p is 0."""
    return -shares * np.log2(np.where(shares > 0, shares, 1))


def v_measure(table: Table) -> float:
    """The harmonic mean of homogeneity and completeness: 2 I(G; S) / (H(G) + H(S))."""
    h_gold, h_answer, h_joint = (
        entropy_terms(counts / table.sum()).sum()
        for counts in (table.sum(axis=1), table.sum(axis=0), table)
    )
    mutual = max(h_gold + h_answer - h_joint, 0.0)
    return float(2 * mutual / (h_gold + h_answer)) if h_gold + h_answer else 1.0


def bcubed(table: Table) -> float:
    """B-Cubed F: the harmonic mean of precision and recall, each a mean over uses.

    A use's precision is the share of its cluster that has its sense, and its recall the share
    of its sense that is in its cluster. It counts itself.
    """
    precision = (table**2 / table.sum(axis=0)).sum() / table.sum()
    recall = (table**2 / table.sum(axis=1, keepdims=True)).sum() / table.sum()
    return float(2 * precision * recall / (precision + recall))
