"""Labels and typical uses for senses."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize

from wsi_lib.cooccurrence.nearby import context_words
from wsi_lib.senses import Senses
from wsi_lib.uses import Uses


def describe(uses: Uses, senses: Senses) -> Senses:
    """Fill in the terms and examples that `senses` lacks, from the words around each use."""
    labels, n_senses = senses.labels, senses.n_senses
    terms, vectors = senses.terms, senses.vectors
    if not terms or (vectors is None and not senses.examples):
        matrix, vocabulary = context_words(uses)
        terms = terms or characteristic_terms(matrix, vocabulary, labels, n_senses=n_senses)
        vectors = matrix if vectors is None else vectors
    return replace(
        senses, terms=terms, examples=senses.examples or typical_uses(vectors, labels, n_senses)
    )


def characteristic_terms(
    matrix: Any,
    vocabulary: Sequence[str],
    labels: NDArray[np.intp],
    n_terms: int = 6,
    n_senses: int | None = None,
) -> tuple[tuple[str, ...], ...]:
    """For each sense, the terms that are common in it and rare in the word's other senses.

    `matrix` is (uses, terms), dense or sparse. A term with mean weight p inside the sense and q
    outside scores p * p / (p + q). Terms of one use alone come after those that recur.

    >>> counts = np.array([[2, 1, 0], [2, 1, 0], [0, 1, 2]])
    >>> characteristic_terms(counts, ["shore", "place", "lender"], np.array([0, 0, 1]), 1)
    (('shore',), ('lender',))
    """
    matrix = sparse.csr_array(matrix, dtype=float)
    total, found = matrix.sum(axis=0), []
    for rows in _members(labels, n_senses or labels.max() + 1):
        own = matrix[rows]
        columns, spread = np.unique(own.indices[own.data > 0], return_counts=True)
        mass = own.sum(axis=0)[columns]
        inside = mass / max(len(rows), 1)
        outside = (total[columns] - mass) / max(len(labels) - len(rows), 1)
        order = np.lexsort((-(inside**2) / (inside + outside), spread < 2))
        found.append(tuple(str(vocabulary[column]) for column in columns[order[:n_terms]]))
    return tuple(found)


def typical_uses(
    vectors: Any, labels: NDArray[np.intp], n_senses: int
) -> tuple[tuple[int, ...], ...]:
    """The positions of each sense's uses, from the nearest to its centre to the farthest.

    >>> typical_uses(np.array([[1, 0], [1, 1], [0, 1]]), np.array([0, 0, 0]), 1)[0][0]
    1
    """
    unit = normalize(vectors) if vectors.shape[1] else vectors
    found = []
    for rows in _members(labels, n_senses):
        own = unit[rows]
        closeness = own @ np.asarray(own.sum(axis=0)).ravel()
        found.append(tuple(rows[np.argsort(-closeness, kind="stable")].tolist()))
    return tuple(found)


def _members(labels: NDArray[np.intp], n_senses: int) -> list[NDArray[np.intp]]:
    return [np.flatnonzero(labels == sense) for sense in range(n_senses)]
