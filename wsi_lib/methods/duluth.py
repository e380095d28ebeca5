"""The Duluth systems (Pedersen 2013): second-order context vectors, repeated bisection and PK2.

Details that the paper leaves open follow SenseClusters, the program that it ran. Unlike that
program, this one never refuses a small matrix, and gives every use a sense.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from string import ascii_lowercase
from typing import Annotated, Any, Literal, Self

import numpy as np
from annotated_types import Ge
from scipy import sparse

from wsi_lib.clustering.joining import mean_vectors
from wsi_lib.clustering.partition import StoppingRule, partition, unit_rows
from wsi_lib.clustering.sampled import confidence, joined, to_cluster
from wsi_lib.cooccurrence.contexts import first_order, second_order
from wsi_lib.cooccurrence.words import WordMatrix, reduce_rank, svd_rank, word_matrix
from wsi_lib.errors import WsiError
from wsi_lib.methods.base import Method
from wsi_lib.senses import Senses, heaviest
from wsi_lib.text.frequencies import commonest
from wsi_lib.text.stopwords import stop_words
from wsi_lib.text.tokens import tokenise
from wsi_lib.uses import Dataset, Use, Uses

#: The most contexts that are held as vectors at once. Of more, a sample of this size is bisected.
MAX_CONTEXTS = 2000

Contexts = list[tuple[str, ...]]
#: A matrix, and a vector for each of its rows: its scores, or what SVD leaves of them.
Counted = tuple[WordMatrix, Any]
StopWords = Annotated[int, Ge(0)] | Literal["standard"] | list[str] | set[str] | frozenset[str]

_READ_BY_FIT = ("n_senses", "rule", "low_side", "fresh_runs", "unknown", "random_state")


def stop_list(language: str, choice: StopWords = "standard") -> frozenset[str]:
    """So many of the commonest words, or these words, or the `standard` list and single letters.

    >>> sorted(stop_list("en", 3)), sorted(stop_list("en", ["The"]))
    (['and', 'the', 'to'], ['the'])
    """
    if choice == "standard":
        return stop_words(language) | set(ascii_lowercase)
    if isinstance(choice, int | np.integer):
        return frozenset(commonest(language, choice))
    return frozenset(word.lower() for word in choice)


@dataclass(eq=False, repr=False)
class Duluth(Method):
    """Clusters uses by the company that their words keep. The target is a word like any other.

    - `source`: where pairs are counted: the uses of the `word` (sys7), all the `dataset` given to
      `prepare` (sys1), or the `corpus` (sys9), a function from a language to lines of text.
    - `titles`: whether a search result is read with its title, which is its first line.
    - `stop_words`: see `stop_list`. The default comes nearest to the paper's sizes of matrix.
    - `window`, `min_count`, `min_score`, `count_rare`: see `word_matrix`.
    - `svd`, `noise`: whether the matrix is reduced; see `reduce_rank`.
    - `order`: 1 uses no matrix, only the words that these uses hold `min_count` times.
    - `rule`, `low_side`, `fresh_runs`: see `partition`.
    - `unknown`: uses with no known word join the `largest` sense, or form one more, `apart`.
    - `extra`: a function from the data to more uses of its words, clustered along and dropped.

    `make_method` and `induce` make those two functions from paths or a data set's name. After
    `fit`: `matrix_` (None for `order` 1), `curve_`, and `known_`: which uses had a known word.
    The others have a confidence of 0.
    """

    source: Literal["word", "dataset", "corpus"] = "word"
    corpus: Callable[[str], Iterable[str]] | None = None
    titles: bool = True
    stop_words: StopWords = 10
    window: Annotated[int, Ge(2)] = 5
    min_count: Annotated[int, Ge(1)] = 2
    min_score: Annotated[float, Ge(0)] = 3.84
    count_rare: bool = True
    svd: bool = False
    noise: Annotated[float, Ge(0)] = 1e-8
    order: Literal[1, 2] = 2
    rule: StoppingRule = "pk2"
    low_side: bool = True
    fresh_runs: bool = False
    unknown: Literal["largest", "apart"] = "largest"
    extra: Callable[[Dataset], Dataset] | None = None

    def check(self) -> None:
        """Also refuse a corpus that would not be read."""
        super().check()
        if self.corpus and (self.source != "corpus" or self.order == 1):
            raise WsiError("Only duluth-sys9, at order 2, reads a corpus: leave corpus out.")

    def prepare(self, dataset: Dataset) -> Self:
        """Take the extra uses, and build the matrix that all words share, if they share one."""
        self.check()
        self._prepared = self._learn(dataset), self._counting_settings()
        return self

    def _induce(self, uses: Uses) -> Senses:
        extra, shared = self._learnt(uses)
        contexts = [*map(self._tokens, uses), *extra.get(uses.word, [])]
        represent = self._representation(contexts, shared.get(uses.language), uses.language)

        sample = to_cluster(contexts, MAX_CONTEXTS, self.random_state)
        vectors = unit_rows(represent([contexts[i] for i in sample]))
        rng = np.random.default_rng(self.random_state)
        found = partition(vectors, rng, self.n_senses, self.rule, self.low_side, self.fresh_runs)
        means = mean_vectors(vectors[found.labels >= 0], found.labels[found.labels >= 0], 1)

        if len(sample) == len(contexts):
            space = vectors[np.argsort(sample)]
            closeness = (space @ means.T).toarray()
        else:  # too many to keep, so their closeness to each sense stands in for the vectors
            blocks = (contexts[i : i + MAX_CONTEXTS] for i in range(0, len(contexts), MAX_CONTEXTS))
            products = (unit_rows(represent(block)) @ means.T for block in blocks)
            space = closeness = sparse.vstack(list(products)).toarray()
        labels = joined(contexts, sample, found.labels, heaviest(closeness))
        known, sure = np.flatnonzero(labels >= 0), np.zeros(len(labels))
        sure[known] = confidence(closeness[known], labels[known], np.isin(known, sample))

        own = np.arange(len(uses))
        labels, self.known_, self.curve_ = labels[own], labels[own] >= 0, found.curve
        if self.unknown == "largest" and self.known_.any():
            labels[~self.known_] = np.bincount(labels[self.known_]).argmax()
        senses = Senses.from_labels(uses.word, uses.ids, labels)
        kept = space[own] if self.known_.any() else None
        return replace(senses, confidence=sure[own], vectors=kept)

    def _representation(
        self, contexts: Contexts, shared: Counted | None, language: str
    ) -> Callable[[Contexts], sparse.csr_array]:
        self.matrix_: WordMatrix | None = None
        if self.order == 1:
            counts = Counter(token for tokens in contexts for token in tokens)
            frequent = {word for word, n in counts.items() if n >= self.min_count}
            words = sorted(frequent - stop_list(language, self.stop_words))
            return partial(first_order, words=words)
        self.matrix_, vectors = shared or self._count(contexts, language)
        return partial(second_order, words=self.matrix_.rows, vectors=vectors)

    def _count(self, lines: Iterable[Sequence[str]], language: str) -> Counted:
        cuts = self.window, self.min_count, self.min_score
        matrix = word_matrix(lines, *cuts, stop_list(language, self.stop_words), self.count_rare)
        rank = svd_rank(len(matrix.columns)) if self.svd else 0
        return matrix, reduce_rank(matrix.scores, rank, self.noise) if rank else matrix.scores

    def _tokens(self, use: Use) -> tuple[str, ...]:
        return tuple(tokenise(use.text if self.titles or use.span else use.text.split("\n", 1)[-1]))

    def _learnt(self, uses: Uses) -> tuple[dict[str, Contexts], dict[str, Counted]]:
        if not hasattr(self, "_prepared"):  # so this word is all the data
            return self._learn(Dataset(uses.word, (uses,), uses.language))
        learnt, settings = self._prepared
        if settings != self._counting_settings() or (learnt[1] and uses.language not in learnt[1]):
            raise WsiError("The pairs were counted for other settings or data: prepare again.")
        return learnt

    def _counting_settings(self) -> dict[str, Any]:
        return {k: v for k, v in self.get_params().items() if k not in _READ_BY_FIT}

    def _learn(self, dataset: Dataset) -> tuple[dict[str, Contexts], dict[str, Counted]]:
        """The extra contexts of each word, and the shared matrix of each language."""
        extra = self._extra_contexts(dataset, self.extra(dataset)) if self.extra else {}
        if self.source == "word" or self.order == 1:
            return extra, {}
        pooled: dict[str, Contexts] = {}
        for uses in dataset:
            contexts = [*map(self._tokens, uses), *extra.get(uses.word, [])]
            pooled.setdefault(uses.language, []).extend(contexts)
        count = self._count if self.source == "dataset" else self._count_outside
        return extra, {language: count(pool, language) for language, pool in pooled.items()}

    def _count_outside(self, contexts: Contexts, language: str) -> Counted:
        if not self.corpus:
            raise WsiError(
                "duluth-sys9 counts word pairs in outside text: give -p corpus FILE_OR_FOLDER.\n"
                "The recorded runs use -p corpus semeval2010. duluth-sys1 and sys7 need none."
            )
        matrix, vectors = self._count(map(tokenise, self.corpus(language)), language)
        if not first_order(contexts, matrix.rows).nnz:
            raise WsiError(
                f"No word of the data begins a frequent pair in the corpus {self.corpus}. Give "
                "more text in the data's language (of Gigaword, the APW files), or lower min_count."
            )
        return matrix, vectors

    def _extra_contexts(self, dataset: Dataset, more: Dataset) -> dict[str, Contexts]:
        named = {uses.word.casefold(): uses for uses in more}
        extra = {
            uses.word: [self._tokens(use) for use in found]
            for uses in dataset
            if (found := named.get(uses.word.casefold()) or named.get(uses.lemma.casefold()))
        }
        if not extra:
            example = dataset.words[0].word
            raise WsiError(f"extra has no use of any word in the data, such as {example!r}.")
        return extra
