"""An output layer that predicts lemmas, for a model that knows few whole words of a language.

Such a model has one piece for only some of a word's forms. It would propose one set of words in
a genitive gap and another in a dative one, and the uses would be grouped by their case.
"""

import numpy as np
from numpy.typing import NDArray

from wsi_lib.models.cache import Arrays
from wsi_lib.text.lemmas import lemmatise

Floats = NDArray[np.float32]

DIRECTIONS_OF_INFLECTION = 30


def inflections(embeddings: Floats, lemmas: NDArray[np.intp]) -> Floats:
    """The directions in which forms differ most from their lemma's mean: (directions, dimensions).

    >>> found = inflections(np.array([[1.0, 2], [1, 4], [5, 3]]), np.array([0, 0, 1]))
    >>> abs(found).round(2).tolist()
    [[0.0, 1.0]]
    """
    differences = embeddings - _means(embeddings, lemmas)[lemmas]
    _, strengths, directions = np.linalg.svd(differences, full_matrices=False)
    return directions[strengths > 1e-4][:DIRECTIONS_OF_INFLECTION]


def lemma_layer(layer: Arrays, language: str) -> Arrays:
    """The arrays of `layer`, with a row for each lemma in place of each form, commonest first.

    A lemma's embedding is the mean of its forms', with the directions of inflection taken out.
    """
    spelt = [lemmatise(form, language) for form in layer["words"].tolist()]
    words, lemmas = np.unique(spelt, return_inverse=True)
    means = _means(layer["weights"], lemmas)
    directions = inflections(layer["weights"], lemmas)
    frequency = np.bincount(lemmas, np.exp(layer["log_frequency"]))
    found = {
        "words": words,
        "weights": means - means @ directions.T @ directions,
        "biases": _means(layer["biases"], lemmas),
        "log_frequency": np.log(frequency).astype(np.float32),
    }
    order = np.argsort(-frequency, kind="stable")
    return {name: array[order] for name, array in found.items()}


def _means(rows: Floats, lemmas: NDArray[np.intp]) -> Floats:
    sums = np.zeros((lemmas.max() + 1, *rows.shape[1:]), rows.dtype)
    np.add.at(sums, lemmas, rows)
    return (sums.T / np.bincount(lemmas)).T.astype(rows.dtype)
