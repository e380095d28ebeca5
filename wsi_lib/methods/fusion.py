"""Clustering lexical substitutes: the seven methods of Arefyev, Sheludko and Panchenko (2019).

The paper reads each side of a use with ELMo (`model="elmo"`). The default here is a masked
model that is shown one side at a time.
"""

import hashlib
from dataclasses import replace
from itertools import chain
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.preprocessing import normalize

from wsi_lib.clustering import agglomerative
from wsi_lib.descriptions.labels import characteristic_terms
from wsi_lib.errors import WsiError
from wsi_lib.methods.base import Method
from wsi_lib.models.one_sided import OneSidedModel, load_one_sided
from wsi_lib.senses import Senses
from wsi_lib.substitutes import languages
from wsi_lib.substitutes.bags import as_substitutes, draw_representatives, soft_labels, tfidf
from wsi_lib.substitutes.contexts import around_target
from wsi_lib.substitutes.generator import FUSIONS, Generator, Parts
from wsi_lib.uses import Dataset, Uses

#: The most bags in one tree, whose cost is quadratic. The rest join the nearest cluster.
MOST_BAGS = 3000

_DEPTH = 200  # lists are cached in multiples of this, so that most values of K share an entry
_LEAST = {"top_k": 1, "n_representatives": 0, "n_draws": 1, "window": 1}


class Fusion(Method):
    """Describes each use by the words that could replace it, and clusters the descriptions.

    `fusion` is `union` (a list for each side), `avg`, `bcomb-lms` or `bcomb-3`. With `pattern`,
    each side also sees the target and a conjunction. A use's bag is its `top_k` substitutes or,
    if `n_representatives` is not 0, that many bags of `n_draws` from each list, which give `soft`
    labels. `zipf_k` and `zipf_s` shape the prior, and `temperature` (None: the model's own) the
    similarity to the target. With `same_pos`, an English word whose part of speech is given has
    only substitutes that can share it. `window` is the number of tokens read on each side.
    Without `n_senses`, the silhouette chooses from 2 to 9.

    After `fit`: `bags_` (for each use, its bags), `vocabulary_` (the columns of
    `senses_.vectors`), `silhouettes_` and `model_`. `cut` gives any other number of senses.
    """

    _word: str
    _ids: tuple[str, ...]
    _vectors: csr_matrix
    _n_distinct: int
    _chosen: NDArray[np.intp]
    _distances: NDArray[np.float64]
    _merges: NDArray[np.float64]

    def __init__(
        self,
        n_senses: int | None = None,
        random_state: int = 0,
        fusion: str = "bcomb-3",
        pattern: bool = False,
        top_k: int = 200,
        n_representatives: int = 0,
        n_draws: int = 4,
        soft: bool = True,
        zipf_k: float = 4,
        zipf_s: float = 1.3,
        temperature: float | None = None,
        lemmatise: bool = True,
        same_pos: bool = True,
        window: int = 20,
        model: str | OneSidedModel | None = None,
    ) -> None:
        super().__init__(n_senses, random_state)
        self.fusion, self.pattern, self.top_k = fusion, pattern, top_k
        self.n_representatives, self.n_draws, self.soft = n_representatives, n_draws, soft
        self.zipf_k, self.zipf_s, self.temperature = zipf_k, zipf_s, temperature
        self.lemmatise, self.same_pos, self.window, self.model = lemmatise, same_pos, window, model

    def prepare(self, dataset: Dataset) -> Self:
        """Settle `model_`, the model for the data set's language."""
        self.model_ = self.model or languages.default_model(dataset.language)
        return self

    def generator(self, uses: Uses) -> Generator:
        """The language model, set up for this word."""
        self._check()
        model = self.model or languages.default_model(uses.language)
        model = load_one_sided(model, uses.language) if isinstance(model, str) else model
        conjunction = languages.conjunction(uses.language) if self.pattern else ""
        prior = float(self.zipf_k), float(self.zipf_s)
        temperature = float(self.temperature or model.temperature)
        pos = uses.pos if self.same_pos and uses.language == "en" else ""
        return Generator(model, uses.lemma, pos, conjunction, int(self.window), *prior, temperature)

    def distributions(self, uses: Uses, index: int = 0) -> pd.DataFrame:
        """Log-probabilities for one use: a row for each candidate word, most frequent first.

        The columns are `forward`, `backward`, `prior`, `similarity` and the three fusions.
        """
        found = self.generator(uses).distributions(around_target(uses[index], uses))
        return pd.DataFrame(found).set_index("words")

    def substitutes(self, uses: Uses, n: int = 10) -> list[list[str]]:
        """Each use's `n` best different substitutes. Under `union` the two sides take turns."""
        words, _ = self._lists(uses, max(2 * n, _DEPTH))
        return [list(dict.fromkeys(filter(None, lists.T.flat)))[:n] for lists in words]

    def bags(self, uses: Uses) -> list[list[list[str]]]:
        """The bags of substitutes that stand for each use."""
        found = []
        for use, words, log_probs in zip(uses, *self._lists(uses, self.top_k), strict=True):
            if self.n_representatives:
                # Seeded by the text, so that a use's draws do not depend on the other uses.
                rng = np.random.default_rng([self.random_state, _digest(around_target(use, uses))])
                sizes = self.n_representatives, self.n_draws
                bags = draw_representatives(words, log_probs, *sizes, rng)
            else:
                bags = [list(dict.fromkeys(words.flat))]
            found.append([[word for word in bag if word] or [uses.lemma] for bag in bags])
        return found

    def cut(self, n_senses: int | None = None) -> Senses:
        """The fitted tree cut into `n_senses`, or where the silhouette is best."""
        if n_senses is None:
            n_senses, self.silhouettes_ = agglomerative.by_silhouette(self._distances, self._merges)
        in_tree = agglomerative.cut(self._merges, min(n_senses, self._n_distinct))
        # A bag's mean similarity to a cluster's members, as average linkage measures it.
        affinity = (self._vectors @ _means(self._vectors[self._chosen], in_tree).T).toarray()
        labels = affinity.argmax(axis=1)
        labels[self._chosen] = in_tree
        weights = soft_labels(labels.reshape(len(self.bags_), -1))
        if self.soft:
            senses = Senses.from_weights(self._word, self._ids, weights)
        else:
            senses = Senses.from_labels(self._word, self._ids, weights.argmax(axis=1))
        sure = weights.max(axis=1) if self.n_representatives else _margin(affinity, labels)
        return replace(senses, confidence=sure)

    def _induce(self, uses: Uses) -> Senses:
        self.model_ = self.model or languages.default_model(uses.language)
        self.bags_, self.silhouettes_ = self.bags(uses), {}
        self._word, self._ids = uses.word, uses.ids
        self._vectors, self.vocabulary_ = tfidf(list(chain.from_iterable(self.bags_)))

        # An order that the texts decide: a fair sample, whatever the order of the rows.
        digests = np.array([_digest(around_target(use, uses)) for use in uses], np.uint64)
        each, self._n_distinct = len(self.bags_[0]), len(set(digests))
        first = digests.argsort(kind="stable")[: max(MOST_BAGS // each, 1)]
        self._chosen = (first[:, None] * each + np.arange(each)).ravel()
        self._distances = agglomerative.cosine_distances(self._vectors[self._chosen])
        self._merges = agglomerative.tree(self._distances)

        senses = self.cut(self.n_senses)
        vectors = normalize(_means(self._vectors, np.arange(len(uses)).repeat(each)))
        terms = characteristic_terms(vectors, self.vocabulary_, senses.labels, 6, senses.n_senses)
        return replace(senses, vectors=vectors, terms=terms)

    def _lists(self, uses: Uses, k: int) -> tuple[NDArray[Any], NDArray[np.float32]]:
        """The top `k` substitutes and their log-probabilities: (uses, lists, k) each."""
        generator, parts = self.generator(uses), [around_target(use, uses) for use in uses]
        places = {use: place for place, use in enumerate(sorted(set(parts)))}
        top = generator.top(list(places), self.fusion, int(k + -k % _DEPTH))
        rows = [places[use] for use in parts]
        words = np.array(as_substitutes(top["words"].tolist(), uses, self.lemmatise), object)
        return words[top["index"][rows, :, :k]], top["log_probs"][rows, :, :k]

    def _check(self) -> None:
        def require(name: str, holds: bool, what: str) -> None:
            if not holds:
                raise WsiError(f"{name} must be {what}, not {getattr(self, name)!r}.")

        require("fusion", self.fusion in FUSIONS, f"one of {', '.join(FUSIONS)}")
        for name in ("pattern", "soft", "lemmatise", "same_pos"):
            require(name, getattr(self, name) in (True, False), "true or false")
        for name, least in (_LEAST | {"random_state": 0}).items():
            value = getattr(self, name)
            whole = isinstance(value, Integral)
            require(name, whole and value >= least, f"an integer from {least}")
        for name in ("zipf_k", "zipf_s"):
            value = getattr(self, name)
            require(name, isinstance(value, Real) and 0 <= float(value) < np.inf, "a number from 0")
        heat = self.temperature
        require("temperature", heat is None or (isinstance(heat, Real) and heat > 0), "above 0")


def _digest(parts: Parts) -> int:
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:8])


def _means(vectors: csr_matrix, groups: NDArray[np.intp]) -> csr_matrix:
    """The mean of each group's rows."""
    shares = 1 / np.bincount(groups)[groups]
    return csr_matrix((shares, (groups, np.arange(len(groups))))) @ vectors


def _margin(affinity: NDArray[np.float64], labels: NDArray[np.intp]) -> NDArray[np.float64]:
    """Affinity to a use's own cluster, as a share of that to its own and the best other."""
    own = labels[:, None] == np.arange(affinity.shape[1])
    return affinity[own] / np.maximum(affinity[own] + (affinity * ~own).max(axis=1), 1e-12)
