"""The word matrix of Pedersen (2013): a word is represented by the words that follow it."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import svds

from wsi_lib.cooccurrence.bigrams import count_bigrams, log_likelihood


@dataclass(frozen=True, eq=False)
class WordMatrix:
    """`scores` (rows, columns) holds G² for each kept pair: first word by second word."""

    rows: tuple[str, ...]
    columns: tuple[str, ...]
    scores: sparse.csr_array

    def __repr__(self) -> str:
        return f"WordMatrix({len(self.rows)} × {len(self.columns)}, {self.scores.nnz} pairs)"


def word_matrix(
    lines: Iterable[Sequence[str]],
    window: int = 2,
    min_count: int = 5,
    min_score: float = 3.84,
    stop_words: Collection[str] = (),
    count_rare: bool = True,
) -> WordMatrix:
    """The pairs seen at least `min_count` times whose G² is at least `min_score`.

    Rarer pairs stay in the totals behind G², as in the paper. SenseClusters does not `count_rare`.
    The matrix is neither symmetric nor normalised, and is 0 × 0 when no pair is kept.

    >>> word_matrix([["old", "age"], ["ice", "cream"]] * 5)
    WordMatrix(2 × 2, 2 pairs)
    """
    counts, words = count_bigrams(lines, window, stop_words)
    frequent = counts >= min_count
    scores = log_likelihood(counts if count_rare else counts * frequent) * frequent
    scores.data[scores.data < min_score] = 0
    scores.eliminate_zeros()
    rows, columns = (np.unique(positions) for positions in scores.nonzero())
    return WordMatrix(
        tuple(words[i] for i in rows), tuple(words[j] for j in columns), scores[rows][:, columns]
    )


def svd_rank(columns: int) -> int:
    """A tenth of the columns, at most 300; 0 (no reduction) for fewer than 100 columns.

    >>> svd_rank(99), svd_rank(952), svd_rank(10_995)
    (0, 96, 300)
    """
    return min(300, math.ceil(columns / 10)) if columns >= 100 else 0


def reduce_rank(scores: sparse.csr_array, rank: int, noise: float = 1e-8) -> NDArray[np.float64]:
    """Each word's row of U·S in the truncated SVD, uncentred: (rows, at most `rank`).

    A word outside the kept dimensions is left with rounding error, which a cosine would blow up
    into a direction, so rows shorter than `noise` become exactly zero.
    """
    if rank < min(scores.shape):
        _, _, axes = svds(scores, rank, random_state=0)
    else:  # more than the sparse solver can give
        _, _, axes = np.linalg.svd(scores.toarray(), full_matrices=False)
    vectors = scores @ axes.T
    vectors[np.linalg.norm(vectors, axis=1) < noise] = 0
    return vectors
