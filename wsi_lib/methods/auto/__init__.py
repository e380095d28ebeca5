"""The default method: hidden states and substitutes in one distance, cut where evidence ends.

It is this project's own, and is not in either paper. Its settings are in `recipes`.
"""

import hashlib
from dataclasses import replace
from numbers import Real
from typing import Self

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.extmath import randomized_svd

from wsi_lib.clustering.agglomerative import cut, tree
from wsi_lib.clustering.evidence import Floats, chances, divide, membership
from wsi_lib.descriptions.labels import characteristic_terms
from wsi_lib.errors import WsiError
from wsi_lib.methods.auto.recipes import Recipe, recipe_for
from wsi_lib.methods.auto.space import Space, Vectors
from wsi_lib.methods.base import Method
from wsi_lib.progress import track
from wsi_lib.senses import Senses, heaviest
from wsi_lib.text.frequencies import commonest
from wsi_lib.uses import Dataset, Use, Uses

#: The most uses in one tree, whose cost is quadratic. The rest join the nearest sense.
SAMPLE = 2000

_BLOCK = 1000  # uses in one cache entry, and in memory at once
_DIMENSIONS = 32  # of the vectors that are kept for maps and typical uses


class Auto(Method):
    """Finds the senses of a word, and how many there are, with nothing to choose.

    `granularity` runs from -1 (fewer, broader senses) to 1 (more, finer ones), and `n_senses`
    overrules it. `recipe` is `auto`, `best` (more and larger models) or a `Recipe` of your own.
    `model` takes the place of a named recipe's models.

    After `fit`: the `sample_` that was clustered, its `space_`, `distances_` and tree `merges_`,
    the `height_` of the cut, `recipe_` and `model_`.
    """

    recipe_: Recipe
    sample_: Uses
    space_: Space
    distances_: Floats
    height_: float
    _places: dict[tuple[str, tuple[int, int] | None], int]
    _labels: NDArray[np.intp]
    _axes: Vectors
    _centres: Vectors
    _own_distances: Floats

    def __init__(
        self,
        n_senses: int | None = None,
        random_state: int = 0,
        granularity: float = 0.0,
        recipe: str | Recipe = "auto",
        model: str | None = None,
    ) -> None:
        super().__init__(n_senses, random_state)
        self.granularity, self.recipe, self.model = granularity, recipe, model

    def prepare(self, dataset: Dataset) -> Self:
        """Name in `model_` the models that the data set's words call for."""
        recipes = map(self._recipe, dataset)
        self.model_ = ", ".join({v.model: None for r in recipes for v in r.blend.views})
        return self

    def predict(self, uses: Uses) -> NDArray[np.intp]:
        """The fitted sense of each new use, or -1 for none of them."""
        return heaviest(self.place(uses)[0])

    def adopt(self, uses: Uses, labels: NDArray[np.intp], n_senses: int) -> Self:
        """Take `labels` as the senses of `uses`, so as to `place` other uses among them."""
        sample = self._represent(uses)
        self._settle(labels[sample], n_senses)
        return self

    def place(self, uses: Uses, must_fit: bool = False) -> tuple[Floats, Floats, Vectors]:
        """Each use's weights over the senses, the confidence in its best one, and a short vector.

        Unless it `must_fit`, a use that is far from every sense has weights of zero.
        """
        places = dict(self._places)
        distances, short = [self._own_distances], [self.space_.vectors @ self._axes]
        new = [i for i in _distinct(uses) if _key(uses[i]) not in places]
        for start in track(range(0, len(new), _BLOCK), uses.word) if new else ():
            block = uses.take(new[start : start + _BLOCK])
            vectors = self.space_.embed(block)
            distances.append(1 - vectors @ self._centres.T)
            short.append(vectors @ self._axes)
            places |= {_key(use): row for row, use in enumerate(block, len(places))}
        to_senses = np.vstack(distances)
        labels = to_senses.argmin(axis=1)
        labels[: len(self._labels)] = self._labels
        scale = self.recipe_.rule.scale
        limit = self.height_ + scale / 2
        shares = np.bincount(self._labels, minlength=len(self._centres)) / len(self._labels)
        weights = membership(to_senses, labels, scale)
        confidence = chances(to_senses, shares, limit, scale)[np.arange(len(labels)), labels]
        if not must_fit:
            strangers = to_senses.min(axis=1) > limit
            strangers[: len(self._labels)] = False
            weights[strangers], confidence[strangers] = 0, 0
        rows = [places[_key(use)] for use in uses]
        return weights[rows], confidence[rows], np.vstack(short)[rows]

    def _induce(self, uses: Uses) -> Senses:
        sample = self._represent(uses)
        self.merges_ = tree(self.distances_)
        if self.n_senses:
            labels = cut(self.merges_, self.n_senses)
        else:
            labels = divide(self.distances_, self.merges_, self.height_, self.recipe_.rule.doubt)
        self._settle(labels, labels.max() + 1)
        weights, confidence, vectors = self.place(uses, must_fit=True)
        senses = Senses.from_weights(uses.word, uses.ids, weights)
        self._settle(senses.labels[sample], senses.n_senses)  # now numbered by size
        return replace(senses, confidence=confidence, vectors=vectors, terms=self._terms())

    def _terms(self) -> tuple[tuple[str, ...], ...]:
        """Labels from the substitutes. Without them, `describe` takes the words around."""
        if self.space_.terms is None:
            return ()
        matrix, words = self.space_.terms
        dull = set(commonest(self.sample_.language, 40))
        kept = [i for i, word in enumerate(words) if len(word) > 2 and word not in dull]
        return characteristic_terms(matrix[:, kept], [words[i] for i in kept], self._labels)

    def _recipe(self, uses: Uses) -> Recipe:
        if isinstance(self.recipe, Recipe):
            return self.recipe
        return recipe_for(uses, self.recipe, self.model)

    def _represent(self, uses: Uses) -> list[int]:
        """Choose the sample, and measure it. A repeated text counts once: it is no new evidence."""
        if not (isinstance(self.granularity, Real) and -1 <= float(self.granularity) <= 1):
            raise WsiError(f"The granularity must be from -1 to 1, not {self.granularity!r}.")
        self.prepare(Dataset("", (uses,)))
        self.recipe_ = self._recipe(uses)
        distinct = _distinct(uses)
        drawn = np.random.default_rng(self.random_state).permutation(len(distinct))[:SAMPLE]
        sample = [distinct[i] for i in sorted(drawn)]
        self.sample_ = uses.take(sample)
        self._places = {_key(use): row for row, use in enumerate(self.sample_)}
        self.space_ = Space(self.recipe_.blend, self.sample_)
        vectors = self.space_.vectors
        self.distances_ = np.maximum(1 - vectors @ vectors.T, 0) * (1 - np.eye(len(sample)))
        self.height_ = self.recipe_.rule.height(self.distances_, self.granularity)
        self._axes = randomized_svd(vectors, _DIMENSIONS, n_iter=1, random_state=0)[2].T
        return sample

    def _settle(self, labels: NDArray[np.intp], n_senses: int) -> None:
        """The dot product with a sense's mean vector is the mean similarity to its members."""
        members = labels[:, None] == np.arange(n_senses)
        sizes = members.sum(axis=0)
        self._labels = labels
        self._centres = (members / np.maximum(sizes, 1)).T.astype(np.float32) @ self.space_.vectors
        others = sizes - members
        mean = self.distances_ @ members / np.maximum(others, 1)
        self._own_distances = np.where(others > 0, mean, np.where(members, self.height_, 2))


def _key(use: Use) -> tuple[str, tuple[int, int] | None]:
    return use.text, use.span


def _distinct(uses: Uses) -> list[int]:
    """One position for each text, in a random order that the order of the rows does not affect."""
    first = {_key(uses[i]): i for i in reversed(range(len(uses)))}
    order = sorted(first, key=lambda key: hashlib.sha256(repr((0, key)).encode()).digest())
    return [first[key] for key in order]
