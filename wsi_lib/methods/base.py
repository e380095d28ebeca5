"""The estimator convention that every method follows."""

from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator

from wsi_lib.descriptions.labels import describe
from wsi_lib.errors import WsiError
from wsi_lib.senses import Senses
from wsi_lib.uses import Dataset, Uses


class Method(BaseEstimator):
    """Induces the senses of one word. A subclass stores its settings and writes `_induce`.

    After `fit`: `senses_`, `labels_` (uses,) and `n_senses_`. Every method takes `n_senses`
    (None lets it choose) and `random_state`.
    """

    def __init__(self, n_senses: int | None = None, random_state: int = 0) -> None:
        self.n_senses = n_senses
        self.random_state = random_state

    def prepare(self, dataset: Dataset) -> Self:
        """Learn what all the words share. After it, words are independent."""
        return self

    def fit(self, uses: Uses) -> Self:
        """Induce and describe the senses of `uses`."""
        if not len(uses):
            raise WsiError(f"There is no use of {uses.word!r} to cluster.")
        wanted = self.n_senses
        if wanted is not None and not (isinstance(wanted, Integral) and wanted >= 1):
            raise WsiError(f"The number of senses must be a whole number from 1, not {wanted!r}.")
        self.senses_ = describe(uses, self._induce(uses))
        self.labels_ = self.senses_.labels
        self.n_senses_ = self.senses_.n_senses
        return self

    def fit_predict(self, uses: Uses) -> NDArray[np.intp]:
        """The sense of each use, from 0 for the most frequent."""
        return self.fit(uses).labels_

    def _induce(self, uses: Uses) -> Senses:
        raise NotImplementedError
