"""The vectors that senses were found from, as one array in the order of the input."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from wsi_lib.descriptions.projection import dense
from wsi_lib.errors import WsiError
from wsi_lib.senses import Senses
from wsi_lib.uses import Dataset


def vectors(dataset: Dataset, senses: Mapping[str, Senses]) -> NDArray[np.float32]:
    """(rows, features): a vector for each row of the output table, and NaN for a skipped row.

    Find the senses with `whole_vectors=True`, or these are only sketches. Where words differ in
    their number of features, the shorter vectors end in zeros.
    """
    found = [senses[uses.word].vectors for uses in dataset]
    if any(matrix is None for matrix in found):
        raise WsiError("These senses were not found from vectors. Try the default method.")
    rows = np.sort([*(use.row for u in dataset for use in u), *(it.row for it in dataset.skipped)])
    table = np.full((len(rows), max(matrix.shape[1] for matrix in found)), np.nan, np.float32)
    for uses, matrix in zip(dataset, found, strict=True):
        places = np.searchsorted(rows, [use.row for use in uses])
        table[places] = 0
        table[places, : matrix.shape[1]] = dense(matrix)
    return table
