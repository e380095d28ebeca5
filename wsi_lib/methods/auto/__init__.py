"""The default method: a learnt distance between uses, and a tree cut where the evidence ends.

It is this project's own, and is not in either paper. `views` reads a use, `space` makes one vector
of what was read, `terms` makes the labels, and `recipes` holds the settings.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal, NamedTuple, Self

import numpy as np
from annotated_types import Interval
from numpy.typing import NDArray

from wsi_lib.clustering.agglomerative import cut, tree
from wsi_lib.clustering.evidence import Floats, chances, membership
from wsi_lib.clustering.joining import fair_sample, mean_vectors
from wsi_lib.descriptions.labels import describe, typical_uses
from wsi_lib.methods.auto.recipes import Recipe, recipe_for
from wsi_lib.methods.auto.space import Space, Vectors
from wsi_lib.methods.auto.terms import Typical, sense_terms
from wsi_lib.methods.base import Method
from wsi_lib.senses import Senses
from wsi_lib.uses import Dataset, Use, Uses

#: The most uses in one tree, whose cost is quadratic. The rest join the nearest sense.
SAMPLE = 2000
TYPICAL = 4  # uses of each sense whose substitutes make its label

_BLOCK = 2000  # uses whose model outputs are in memory at once
_FARTHEST = 2.0  # the distance between opposite unit vectors


class Territory(NamedTuple):
    """All that it takes to place a new vector: the senses' `centres` and `sizes`, and a `limit`."""

    centres: Vectors
    sizes: NDArray[np.intp]
    limit: float

    def distances(self, vectors: Vectors) -> Floats:
        """Each vector's mean distance to the uses of each sense."""
        return np.where(self.sizes, 1 - vectors @ self.centres.T, _FARTHEST)

    def excess(self, distances: Floats) -> Floats:
        """How far beyond the limit each one's nearest sense is. Above 0, it has no sense."""
        return distances.min(axis=-1) - self.limit


@dataclass(eq=False, repr=False)
class Auto(Method):
    """Finds the senses of a word, and how many there are, with nothing to choose.

    `granularity` runs from -1 (fewer, broader senses) to 1 (more, finer ones), and `n_senses`
    overrules it. `recipe` is `auto`, `best` (more and larger models), `unsupervised` (no model
    that has seen sense labels) or a `Recipe` of your own. `model`, an adapter or a plain model,
    takes the place of a named recipe's models.

    After `fit`: the `sample_` that was clustered, its `space_`, `distances_` and tree `merges_`,
    the `height_` of the cut, each sense's mean vector in `centres_`, the distance `limit_` beyond
    which a new use has no sense, `recipe_` and `model_`.
    """

    granularity: Annotated[float, Interval(ge=-1, le=1)] = 0.0
    recipe: Literal["auto", "best", "unsupervised"] | Recipe = "auto"
    model: str | None = None

    def prepare(self, dataset: Dataset) -> Self:
        """Name in `model_` the models that the data set's words call for."""
        recipes = map(self.recipe_of, dataset)
        self.model_ = ", ".join({v.model: None for r in recipes for v in r.blend.views})
        return self

    def predict(self, uses: Uses) -> NDArray[np.intp]:
        """The fitted sense of each new use, or -1 for none of them."""
        return self.place(uses).labels

    def adopt(self, uses: Uses, labels: NDArray[np.intp], n_senses: int) -> Self:
        """Take `labels` as the senses of `uses`, so as to `place` other uses among them."""
        sample = self._represent(uses)
        self._settle(labels[sample], n_senses)
        return self

    def territory(self) -> Territory:
        """The fitted senses without their uses, which is small enough to keep for many words."""
        return Territory(self.centres_, self._sizes, self.limit_)

    def place(self, uses: Uses, must_fit: bool = False) -> Senses:
        """`uses` among the fitted senses, with their vectors and confidence.

        Unless it `must_fit`, a new use that is beyond `limit_` from every sense gets none.
        """
        sampled = {_key(use): row for row, use in enumerate(self.sample_)}
        rows = np.array([sampled.get(_key(use), -1) for use in uses])
        new, territory = rows < 0, self.territory()
        vectors, to_senses = self.space_.vectors[rows], self._own_distances[rows]
        for start in range(0, new.sum(), _BLOCK):
            block = np.flatnonzero(new)[start : start + _BLOCK]
            vectors[block] = self.space_.embed(uses.take(block))
            to_senses[block] = territory.distances(vectors[block])
        nearest = np.where(new, to_senses.argmin(axis=1), self._labels[rows])
        scale, shares = self.recipe_.rule.scale, self._sizes / self._sizes.sum()
        weights = membership(to_senses, nearest, scale)
        confidence = chances(to_senses, shares, self.limit_, scale)[np.arange(len(uses)), nearest]
        if not must_fit:
            too_far = new & (territory.excess(to_senses) > 0)
            weights[too_far], confidence[too_far] = 0, 0
        names = tuple(str(number) for number in range(1, len(shares) + 1))
        senses = Senses(uses.word, uses.ids, weights, names, confidence)
        return replace(senses, vectors=vectors, nearest=nearest)

    def _induce(self, uses: Uses) -> Senses:
        senses = self._divide(uses)
        return replace(senses, terms=sense_terms([self._typical()])[0])

    def _divide(self, uses: Uses) -> Senses:
        sample = self._represent(uses)
        self.merges_, rule = tree(self.distances_), self.recipe_.rule
        if self.n_senses:
            labels = cut(self.merges_, self.n_senses)
        else:
            labels = rule.senses(self.distances_, self.merges_, self.granularity)
        self._settle(labels, int(labels.max()) + 1)
        placed = self.place(uses, must_fit=True)
        senses = Senses.from_weights(uses.word, uses.ids, placed.weights)
        self._settle(senses.labels[sample], senses.n_senses)  # now numbered by size
        return replace(senses, confidence=placed.confidence, vectors=placed.vectors)

    def _typical(self) -> Typical:
        by_sense = typical_uses(self.space_.vectors, self._labels, len(self._sizes))
        rows = [row for typical in by_sense for row in typical[:TYPICAL]]
        return Typical(self.recipe_.labels, self.sample_.take(rows), self._labels[rows])

    def recipe_of(self, uses: Uses) -> Recipe:
        """The recipe that this word calls for."""
        if isinstance(self.recipe, Recipe):
            return self.recipe
        return recipe_for(uses, self.recipe, self.model)

    def _represent(self, uses: Uses) -> list[int]:
        """Choose the sample, and measure it."""
        self.prepare(Dataset("", (uses,)))
        self.recipe_: Recipe = self.recipe_of(uses)
        sample = fair_sample([_key(use) for use in uses], SAMPLE, self.random_state)
        self.sample_: Uses = uses.take(sample)
        self.space_: Space = Space(self.recipe_.blend, self.sample_)
        self.distances_: Floats = self.space_.distances()
        rule = self.recipe_.rule
        self.height_: float = rule.height(self.distances_, self.granularity)
        # Finer senses cover the same ground between them, so their reach does not shrink.
        widest = max(self.height_, rule.height(self.distances_))
        self.limit_: float = widest + rule.reach * rule.scale
        return sample

    def _settle(self, labels: NDArray[np.intp], n_senses: int) -> None:
        """Record the sample's senses, and each use's mean distance to the others of each sense."""
        members = labels[:, None] == np.arange(n_senses)
        self._labels: NDArray[np.intp] = labels
        self._sizes: NDArray[np.intp] = members.sum(axis=0)
        self.centres_: Vectors = mean_vectors(self.space_.vectors, labels, n_senses)
        others = self._sizes - members
        mean = self.distances_ @ members / np.maximum(others, 1)
        alone = np.where(members, self.height_, _FARTHEST)
        self._own_distances: Floats = np.where(others > 0, mean, alone)


def fit_together(methods: Sequence[Auto], words: Sequence[Uses]) -> None:
    """`fit` each method to its word. One batch of the model makes all the labels."""
    found = [method._divide(uses) for method, uses in zip(methods, words, strict=True)]
    terms = sense_terms([method._typical() for method in methods])
    for method, uses, senses, own in zip(methods, words, found, terms, strict=True):
        method.senses_ = describe(uses, replace(senses, terms=own))
        method.labels_, method.n_senses_ = senses.labels, senses.n_senses


def _key(use: Use) -> tuple[str, tuple[int, int] | None]:
    return use.text, use.span
