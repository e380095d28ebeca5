"""A tree around a word's senses: how they would merge if coarser, and split if finer."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wsi_lib.clustering.agglomerative import tree
from wsi_lib.descriptions.projection import unit_rows

_MOST_SENSES = 100  # that are worth merging a step at a time
_MOST_SPLITS = 8
_SAMPLE = 500  # uses of one sense in its tree; the others follow the nearest of them
_SMALLEST = 0.05  # of a sense, for a part to be more than a few stray uses


class Branch(NamedTuple):
    """The uses at `rows` stand apart from the branch `parent` at `level` and above.

    The senses as they are have level 0. The root has no parent, and is always there.
    """

    parent: int | None
    level: int
    rows: list[int]


def outline(vectors: Any, labels: NDArray[np.intp], n_senses: int) -> list[Branch]:
    """A branch for each sense, and then one for each part that would split off, in that order.

    Both ways it is average linkage on the cosines of the dense `vectors`, if there are any.
    """
    senses = [np.flatnonzero(labels == sense).tolist() for sense in range(n_senses)]
    branches = [Branch(None, 0, rows) for rows in senses]
    if vectors is None or not vectors.shape[1] or n_senses > _MOST_SENSES:
        return branches
    unit = unit_rows(vectors)
    for step, (smaller, larger) in enumerate(_merges(unit, senses)):
        branches[smaller] = Branch(larger, -step, senses[smaller])
    splits = sorted((split for rows in senses for split in _splits(unit, rows)), reverse=True)
    owner = labels.copy()
    for level, (_, rows) in enumerate(splits[:_MOST_SPLITS], 1):
        branches.append(Branch(int(owner[rows[0]]), level, rows))
        owner[rows] = len(branches) - 1
    return branches


def _merges(unit: NDArray[Any], senses: list[list[int]]) -> list[tuple[int, int]]:
    """The (smaller, larger) of each merge. The dot product of two means is their mean cosine."""
    left, merges = {sense: rows for sense, rows in enumerate(senses) if rows}, []
    while len(left) > 1:
        names, means = list(left), np.array([unit[rows].mean(axis=0) for rows in left.values()])
        cosines = means @ means.T
        np.fill_diagonal(cosines, -np.inf)
        pair = [names[k] for k in divmod(int(cosines.argmax()), len(names))]
        larger, smaller = sorted(pair, key=lambda sense: (-len(left[sense]), sense))
        left[larger] = left[larger] + left.pop(smaller)
        merges.append((smaller, larger))
    return merges


def _splits(unit: NDArray[Any], rows: list[int]) -> list[tuple[float, list[int]]]:
    """The height of each fork in one sense's tree, and the rows on its smaller side."""
    if not rows:
        return []
    sample = rows[:: -(-len(rows) // _SAMPLE)]
    cosines = unit[rows] @ unit[sample].T
    members: list[list[int]] = [[] for _ in sample]
    for row, nearest in zip(rows, cosines.argmax(axis=1).tolist(), strict=True):
        members[nearest].append(row)
    splits = []
    for a, b, height, _ in tree(np.maximum(1 - unit[sample] @ unit[sample].T, 0)).tolist():
        smaller, larger = sorted((members[int(a)], members[int(b)]), key=len)
        members.append(larger + smaller)
        if len(smaller) >= max(2, _SMALLEST * len(rows)):
            splits.append((height, sorted(smaller)))
    return splits
