"""Average-linkage clustering: one tree, cut wherever it is needed.

`cut` and `silhouette` equal SciPy's `cut_tree` and scikit-learn's `silhouette_score`, and are
several times faster: `make bench` compares them.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform


def cosine_distances(vectors: Any) -> NDArray[Any]:
    """scikit-learn's, which is slow to import and which the default method does not need."""
    from sklearn.metrics import pairwise

    return pairwise.cosine_distances(vectors)


def tree(distances: NDArray[Any]) -> NDArray[np.float64]:
    """The n - 1 merges of n items, as SciPy's linkage matrix, from (n, n) distances.

    Each step joins the two clusters whose members are closest on average.
    """
    if len(distances) < 2:
        return np.empty((0, 4))
    return linkage(squareform(distances, checks=False), method="average")


def cut(merges: NDArray[np.float64], n_clusters: int) -> NDArray[np.intp]:
    """Labels from 0 after undoing the last merges: `n_clusters` groups, or one per item.

    >>> cut(tree(np.array([[0, 1, 5], [1, 0, 4], [5, 4, 0]])), 2).tolist()
    [1, 1, 0]
    """
    n = len(merges) + 1
    root = np.arange(2 * n - 1)
    for step in reversed(range(n - min(n_clusters, n))):
        root[merges[step, :2].astype(int)] = root[n + step]
    return np.unique(root[:n], return_inverse=True)[1]


def silhouette(distances: NDArray[Any], labels: NDArray[np.intp]) -> float:
    """The mean of (b - a) / max(a, b) over items, with 0 for an item alone in its cluster.

    a is an item's mean distance to the rest of its cluster, and b to the nearest other cluster.
    """
    member = labels[:, None] == np.unique(labels)
    totals, sizes = distances @ member.astype(distances.dtype), member.sum(axis=0)
    others = member @ sizes - 1
    a = totals[member] / np.maximum(others, 1)
    b = np.where(member, np.inf, totals / sizes).min(axis=1)
    return float(np.mean((others > 0) * (b - a) / np.maximum(np.maximum(a, b), 1e-300)))


def by_silhouette(distances: NDArray[Any], merges: NDArray[Any]) -> tuple[int, dict[int, float]]:
    """The number of clusters, from 2 to 9, with the best mean silhouette, and each one's score.

    A silhouette needs from 2 to n - 1 clusters, so the answer is 1 only when there are under
    three items or all are alike.
    """
    if len(distances) < 3 or distances.max() < 1e-6:
        return 1, {}
    scores = {k: silhouette(distances, cut(merges, k)) for k in range(2, min(10, len(distances)))}
    return max(scores, key=lambda k: scores[k]), scores
