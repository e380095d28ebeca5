"""Clustering lexical substitutes: the seven methods of Arefyev, Sheludko and Panchenko (2019).

The paper reads each side of a use with ELMo (`model="elmo"`). The default here is a masked
model that is shown one side at a time. `joint`, which is not in the paper, shows it both.
"""

from dataclasses import dataclass, replace
from itertools import chain
from typing import Annotated, Any, Literal, Self

import numpy as np
import pandas as pd
from annotated_types import Ge, Gt
from numpy.typing import NDArray
from sklearn.preprocessing import normalize

from wsi_lib.clustering import agglomerative
from wsi_lib.clustering.joining import mean_vectors
from wsi_lib.clustering.sampled import confidence, digest, joined, to_cluster
from wsi_lib.descriptions.labels import characteristic_terms
from wsi_lib.methods.base import Method
from wsi_lib.models.one_sided import load_one_sided
from wsi_lib.senses import Senses
from wsi_lib.substitutes import languages
from wsi_lib.substitutes.bags import (
    draw_representatives,
    soft_labels,
    spelt_out,
    tfidf,
    without_rare,
)
from wsi_lib.substitutes.contexts import around_target
from wsi_lib.substitutes.generator import Generator
from wsi_lib.uses import Dataset, Uses

#: The most bags in one tree, whose cost is quadratic. The rest join the nearest cluster.
MOST_BAGS = 3000

FUSED = ("avg", "bcomb-lms", "bcomb-3")


@dataclass(eq=False, repr=False)
class Fusion(Method):
    """Describes each use by the words that could replace it, and clusters the descriptions.

    `fusion` is `union` (a list for each side), `avg`, `bcomb-lms`, `bcomb-3` or `joint`. With
    `pattern`, the model also sees the target and a conjunction. Without `bias`, it does not favour
    common words. A use's bag is its `top_k` substitutes or, if `n_representatives` is not 0, that
    many bags of `n_draws` from each list, which give graded senses. A substitute counts if it is
    in `min_bags` bags (None: 1 in English, else up to 3). `zipf_k` and `zipf_s` shape the prior,
    and `temperature` (None: the model's own) the similarity to the target. With `same_pos`, the
    substitutes share the word's part of speech, where it is known. `window` is the number of tokens
    read on each side. `model` is a name or a `OneSidedModel`. Without `n_senses`, the silhouette
    chooses from 2 to 9. With `show_target`, `joint` reads the use once more, unmasked.

    After `fit`: `bags_` (for each use, its bags), `vocabulary_` (the columns of
    `senses_.vectors`), `silhouettes_` and `model_`. `cut` gives any other number of senses.
    """

    fusion: Literal["union", "avg", "bcomb-lms", "bcomb-3", "joint"] = "bcomb-3"
    pattern: bool = False
    top_k: Annotated[int, Ge(1)] = 200
    n_representatives: Annotated[int, Ge(0)] = 0
    n_draws: Annotated[int, Ge(1)] = 4
    zipf_k: Annotated[float, Ge(0)] = 4
    zipf_s: Annotated[float, Ge(0)] = 1.3
    temperature: Annotated[float, Gt(0)] | None = None
    bias: bool = True
    show_target: bool = False
    min_bags: Annotated[int, Ge(1)] | None = None
    lemmatise: bool = True
    same_pos: bool = True
    window: Annotated[int, Ge(1)] = 20
    model: Any = None

    def prepare(self, dataset: Dataset) -> Self:
        """Settle `model_`, the model for the data set's language."""
        self.model_ = self.model or languages.default_model(dataset.language)
        return self

    def generator(self, uses: Uses) -> Generator:
        """The language model, set up for this word."""
        self.check()
        model = self.model or languages.default_model(uses.language)
        model = load_one_sided(model, uses.language) if isinstance(model, str) else model
        conjunction = languages.conjunction(uses.language) if self.pattern else ""
        pos = languages.part_of_speech(uses) if self.same_pos else ""
        reading = conjunction, self.window, self.bias, self.show_target
        numbers = self.zipf_k, self.zipf_s, self.temperature or model.temperature
        return Generator(model, uses.lemma, uses.language, pos, *reading, *numbers)

    def distributions(self, uses: Uses, index: int = 0) -> pd.DataFrame:
        """Log-probabilities for one use: a row for each candidate word, most frequent first.

        The columns are `forward`, `backward`, `prior`, `similarity` and the three fusions.
        """
        generator = self.generator(uses)
        (forward,), (backward,) = next(generator.sides([around_target(uses[index], uses)]))
        found = {"forward": forward, "backward": backward}
        found |= {"prior": generator.prior, "similarity": generator.similarity}
        found |= {name: generator.fuse(name, forward, backward)[0] for name in FUSED}
        columns = {name: column.cpu().numpy() for name, column in found.items()}
        return pd.DataFrame(columns, pd.Index(generator.model.words, name="words"))

    def substitutes(self, uses: Uses, n: int = 10) -> list[list[str]]:
        """Each use's `n` best different substitutes. Under `union` the two sides take turns."""
        words, _ = self._lists(uses, 2 * n + 200)  # many are forms of another, or of the target
        return [list(dict.fromkeys(filter(None, lists.T.flat)))[:n] for lists in words]

    def bags(self, uses: Uses) -> list[list[list[str]]]:
        """The bags of substitutes that stand for each use."""
        found = []
        for use, words, log_probs in zip(uses, *self._lists(uses, self.top_k), strict=True):
            if self.n_representatives:
                # Seeded by the text, so that a use's draws do not depend on the other uses.
                rng = np.random.default_rng([self.random_state, digest(around_target(use, uses))])
                sizes = self.n_representatives, self.n_draws
                bags = draw_representatives(words, log_probs, *sizes, rng)
            else:
                bags = [list(words.flat)]
            found.append([[word for word in bag if word] or [uses.lemma] for bag in bags])
        return found

    def _induce(self, uses: Uses) -> Senses:
        self.model_ = self.model or languages.default_model(uses.language)
        self.bags_ = self.bags(uses)
        self.silhouettes_: dict[int, float] = {}
        self._uses, self._texts = uses, [around_target(use, uses) for use in uses]
        bags = list(chain.from_iterable(self.bags_))
        fewest = self.min_bags or languages.min_bags(uses.language, len(bags))
        self._bag_vectors, self.vocabulary_ = tfidf(without_rare(bags, fewest))
        each = len(self.bags_[0])
        owners = np.arange(len(uses)).repeat(each)
        self._vectors = normalize(mean_vectors(self._bag_vectors, owners))

        self._sample = to_cluster(self._texts, max(MOST_BAGS // each, 1), self.random_state)
        rows = np.arange(len(owners)).reshape(len(uses), each)[self._sample].ravel()
        self._in_tree = self._bag_vectors[rows]
        self._distances = agglomerative.cosine_distances(self._in_tree)
        self._merges = agglomerative.tree(self._distances)

        senses = self.cut(self.n_senses)
        terms = characteristic_terms(
            self._vectors, self.vocabulary_, senses.labels, n_senses=senses.n_senses
        )
        return replace(senses, vectors=self._vectors, terms=terms)

    def cut(self, n_senses: int | None = None) -> Senses:
        """The fitted tree cut into `n_senses`, or where the silhouette is best."""
        if n_senses is None:
            n_senses, self.silhouettes_ = agglomerative.by_silhouette(self._distances, self._merges)
        found = agglomerative.cut(self._merges, min(n_senses, len(set(self._texts))))
        nearest = _closeness(self._bag_vectors, self._in_tree, found).argmax(axis=1)
        by_use = (labels.reshape(-1, len(self.bags_[0])) for labels in (found, nearest))
        weights = soft_labels(joined(self._texts, self._sample, *by_use))
        senses = Senses.from_weights(self._uses.word, self._uses.ids, weights)
        closeness = _closeness(self._vectors, self._vectors, senses.labels)
        return replace(senses, confidence=confidence(closeness, senses.labels))

    def _lists(self, uses: Uses, k: int) -> tuple[NDArray[Any], NDArray[np.float32]]:
        """The top `k` substitutes and their log-probabilities: (uses, lists, k) each."""
        generator, parts = self.generator(uses), [around_target(use, uses) for use in uses]
        places, log_probs = generator.top(parts, self.fusion, k)
        words, which = spelt_out(places, generator.model.words, uses, self.lemmatise)
        return np.array(words, object)[which], log_probs


def _closeness(vectors: Any, members: Any, labels: NDArray[np.intp]) -> NDArray[np.float64]:
    """(vectors, clusters): the mean cosine with each cluster of `members`."""
    return (vectors @ mean_vectors(members, labels).T).toarray()
