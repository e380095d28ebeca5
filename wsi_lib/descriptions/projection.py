"""Fewer dimensions for the vectors of a word's uses: a small sketch to keep, a plane to draw."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

_SAMPLE = 600  # the most uses that t-SNE lays out
_FEWEST = 25  # with fewer, t-SNE invents groups, and principal components suffice


def unit_rows(matrix: Any) -> Any:
    """`matrix`, dense or sparse, with each row scaled to length 1. A row of zeros stays.

    >>> unit_rows(np.array([[3, 4], [0, 0]])).tolist()
    [[0.6, 0.8], [0.0, 0.0]]
    """
    if sparse.issparse(matrix):
        lengths = np.sqrt(np.ravel(matrix.power(2).sum(axis=1)))
        return sparse.diags_array(1 / np.maximum(lengths, 1e-9)) @ sparse.csr_array(matrix)
    return matrix / np.maximum(np.linalg.norm(matrix, axis=-1, keepdims=True), 1e-9)


def sketch(vectors: Any, dimensions: int = 16) -> NDArray[np.float32]:
    """The main directions of (uses, features), dense or sparse, which keep most of the cosines.

    It is a randomised SVD: products with the matrix turn random directions towards the main ones.
    """
    unit = unit_rows(vectors).astype(np.float32)
    if unit.shape[1] <= dimensions:
        return dense(unit)
    basis = np.random.default_rng(0).standard_normal((unit.shape[1], dimensions + 10), np.float32)
    for _ in range(3):
        basis = np.linalg.qr(unit.T @ (unit @ basis))[0]
    reduced = unit @ basis
    return reduced @ np.linalg.svd(reduced, full_matrices=False)[2][:dimensions].T


def principal_plane(points: NDArray[Any]) -> NDArray[np.float64]:
    """The first two principal components of dense `points`: a rougher map than `plane`'s."""
    centred = points - points.mean(axis=0)
    axes = np.linalg.svd(centred, full_matrices=False)[2][:2]
    places = np.zeros((len(points), 2))
    places[:, : len(axes)] = centred @ axes.T
    return places


def plane(vectors: Any) -> NDArray[np.float64]:
    """A place (uses, 2) for each use, near the uses most like it. Only nearness has meaning.

    t-SNE lays out a sample, and every other use joins its nearest neighbours in the sample.

    >>> plane(np.eye(3)).shape
    (3, 2)
    """
    from sklearn.manifold import TSNE
    from sklearn.neighbors import KNeighborsRegressor

    points, twin = np.unique(sketch(vectors).round(4), axis=0, return_inverse=True)
    places = principal_plane(points)
    chosen = np.sort(np.random.default_rng(0).permutation(len(points))[:_SAMPLE])
    if len(chosen) >= _FEWEST:
        start = places[chosen] * 1e-4 / places[chosen].std()
        perplexity = min(30, len(chosen) / 4)
        rate = len(chosen) / 12  # the default is at least 50, which flings out one of few points
        tsne = TSNE(init=start, perplexity=perplexity, learning_rate=rate, max_iter=400, angle=0.8)
        layout = tsne.set_params(random_state=0).fit_transform(points[chosen])
        neighbours = KNeighborsRegressor(3, weights=lambda distance: (distance + 1e-4) ** -2.0)
        places = neighbours.fit(points[chosen], layout).predict(points)
    return places[twin]


def dense(matrix: Any) -> NDArray[Any]:
    """`matrix` as an array, if it is sparse."""
    return matrix.toarray() if sparse.issparse(matrix) else matrix
