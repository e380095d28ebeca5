"""The Duluth systems (Pedersen 2013): second-order context vectors, repeated bisection and PK2.

Details that the paper leaves open follow SenseClusters, the program that it ran. Unlike that
program, this one never refuses a small matrix, and gives every use a sense.
"""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from numbers import Integral, Real
from pathlib import Path
from string import ascii_lowercase
from typing import Any, Self

import numpy as np
from scipy import sparse

from wsi_lib import datasets
from wsi_lib.clustering.partition import RULES, partition, unit_rows
from wsi_lib.cooccurrence.contexts import first_order, second_order
from wsi_lib.cooccurrence.words import WordMatrix, reduce_rank, svd_rank, word_matrix
from wsi_lib.errors import WsiError
from wsi_lib.formats.readers.paragraphs import paragraphs
from wsi_lib.methods.base import Method
from wsi_lib.senses import Senses, heaviest
from wsi_lib.text.stopwords import stop_words
from wsi_lib.text.tokens import tokenise
from wsi_lib.uses import Dataset, Use, Uses

#: The most contexts that are held as vectors at once. Of more, a sample of this size is bisected.
MAX_CONTEXTS = 2000

Contexts = list[list[str]]

_CHOICES: dict[str, tuple[Any, ...]] = {
    "source": ("word", "dataset", "corpus"),
    "order": (1, 2),
    "rule": RULES,
    "unknown": ("largest", "apart"),
    **dict.fromkeys(("titles", "count_rare", "svd", "low_side", "fresh_runs"), (True, False)),
}
_LEAST = {"window": 2, "min_count": 1, "min_score": 0.0, "noise": 0.0}
_READ_BY_FIT = ("n_senses", "rule", "low_side", "fresh_runs", "unknown", "random_state")


@dataclass(frozen=True, eq=False)
class _Counted:
    matrix: WordMatrix
    vectors: Any  # a row for each of the matrix's rows: its scores, or what SVD leaves of them


def stop_list(language: str) -> frozenset[str]:
    """The language's stop words and, as in SenseClusters' list, the single letters."""
    return stop_words(language) | set(ascii_lowercase)


class Duluth(Method):
    """Clusters uses by the company that their words keep. The target is a word like any other.

    - `source`: where pairs are counted: the uses of the `word` (sys7), all the `dataset` given to
      `prepare` (sys1), or the `corpus` (sys9): files, folders, or a data set's name.
    - `titles`: whether a search result is read with its title, which is its first line.
    - `window`, `min_count`, `min_score`, `count_rare`: see `word_matrix`.
    - `svd`, `noise`: whether the matrix is reduced; see `reduce_rank`.
    - `order`: 1 uses no matrix, only the words that these uses hold `min_count` times.
    - `rule`, `low_side`, `fresh_runs`: see `partition`.
    - `unknown`: uses with no known word join the `largest` sense, or form one more, `apart`.
    - `extra`: data with more uses of the same words, clustered along and then dropped.

    After `fit`: `matrix_` (None for `order` 1), `curve_`, and `known_`: which uses had a known
    word. A use's confidence is its cosine to its sense's centroid, and 0 if it had none.
    """

    def __init__(
        self,
        n_senses: int | None = None,
        source: str = "word",
        corpus: str | Path | Sequence[str | Path] | None = None,
        titles: bool = True,
        window: int = 5,
        min_count: int = 2,
        min_score: float = 3.84,
        count_rare: bool = False,
        svd: bool = False,
        noise: float = 1e-8,
        order: int = 2,
        rule: str = "pk2",
        low_side: bool = True,
        fresh_runs: bool = False,
        unknown: str = "largest",
        extra: Dataset | str | Path | None = None,
        random_state: int = 0,
    ) -> None:
        super().__init__(n_senses, random_state)
        self.source, self.corpus, self.titles, self.extra = source, corpus, titles, extra
        self.window, self.min_count, self.min_score = window, min_count, min_score
        self.count_rare, self.svd, self.noise, self.order = count_rare, svd, noise, order
        self.rule, self.low_side, self.fresh_runs = rule, low_side, fresh_runs
        self.unknown = unknown

    def prepare(self, dataset: Dataset) -> Self:
        """Read the extra uses, and build the matrix that all words share, if they share one."""
        self._check()
        self._prepared = self._learn(dataset), self._counting_settings()
        return self

    def _induce(self, uses: Uses) -> Senses:
        self._check()
        extra, shared = self._learnt(uses)
        contexts = [*map(self._tokens, uses), *extra.get(uses.word, [])]
        represent = self._representation(contexts, shared.get(uses.language), uses.language)

        # In alphabetical order, so that the order of the rows cannot matter.
        rng = np.random.default_rng(self.random_state)
        order = np.array(sorted(range(len(contexts)), key=contexts.__getitem__))
        sample = order[np.sort(rng.permutation(len(order))[:MAX_CONTEXTS])]
        vectors = represent([contexts[i] for i in sample])
        found = partition(vectors, rng, self.n_senses, self.rule, self.low_side, self.fresh_runs)

        if len(sample) == len(contexts):
            space = unit_rows(vectors[sample.argsort()])
            near = found.cosines(space)
        else:  # the others join the nearest centroid, and those cosines stand in for the vectors
            blocks = (contexts[i : i + MAX_CONTEXTS] for i in range(0, len(order), MAX_CONTEXTS))
            space = near = np.vstack([found.cosines(represent(block)) for block in blocks])
        labels = heaviest(near)
        labels[sample] = found.labels

        own = np.arange(len(uses))
        labels, self.known_, self.curve_ = labels[own], labels[own] >= 0, found.curve
        if self.unknown == "largest" and self.known_.any():
            labels[~self.known_] = np.bincount(labels[self.known_]).argmax()
        return replace(
            Senses.from_labels(uses.word, uses.ids, labels),
            confidence=near[own, labels].clip(0, 1),
            vectors=space[own] if self.known_.any() else None,
        )

    def _representation(
        self, contexts: Contexts, shared: _Counted | None, language: str
    ) -> Callable[[Contexts], sparse.csr_array]:
        self.matrix_: WordMatrix | None = None
        if self.order == 1:
            counts = Counter(token for tokens in contexts for token in tokens)
            frequent = {word for word, n in counts.items() if n >= self.min_count}
            return partial(first_order, words=sorted(frequent - stop_list(language)))
        counted = shared or self._count(contexts, language)
        self.matrix_ = counted.matrix
        return partial(second_order, words=counted.matrix.rows, vectors=counted.vectors)

    def _count(self, lines: Iterable[list[str]], language: str) -> _Counted:
        thresholds = self.window, self.min_count, self.min_score
        matrix = word_matrix(lines, *thresholds, stop_list(language), self.count_rare)
        rank = svd_rank(len(matrix.columns)) if self.svd else 0
        reduced = reduce_rank(matrix.scores, rank, self.noise) if rank else matrix.scores
        return _Counted(matrix, reduced)

    def _tokens(self, use: Use) -> list[str]:
        return tokenise(use.text if self.titles or use.span else use.text.split("\n", 1)[-1])

    def _learnt(self, uses: Uses) -> tuple[dict[str, Contexts], dict[str, _Counted]]:
        if not hasattr(self, "_prepared"):  # so this word is all the data
            return self._learn(Dataset(uses.word, (uses,), uses.language))
        learnt, settings = self._prepared
        if settings != self._counting_settings() or (learnt[1] and uses.language not in learnt[1]):
            raise WsiError("The pairs were counted for other settings or data: prepare again.")
        return learnt

    def _counting_settings(self) -> str:
        return repr([item for item in self.get_params().items() if item[0] not in _READ_BY_FIT])

    def _learn(self, dataset: Dataset) -> tuple[dict[str, Contexts], dict[str, _Counted]]:
        """The extra contexts of each word, and the shared matrix of each language."""
        extra = self._extra_contexts(dataset)
        if self.source == "word" or self.order == 1:
            return extra, {}
        pooled: dict[str, Contexts] = {}
        for uses in dataset:
            contexts = [*map(self._tokens, uses), *extra.get(uses.word, [])]
            pooled.setdefault(uses.language, []).extend(contexts)
        count = self._count if self.source == "dataset" else self._count_outside
        return extra, {language: count(pool, language) for language, pool in pooled.items()}

    def _count_outside(self, contexts: Contexts, language: str) -> _Counted:
        counted = self._count(map(tokenise, _corpus_texts(self.corpus, language)), language)
        if not first_order(contexts, counted.matrix.rows).nnz:
            raise WsiError(
                f"No word of the data begins a frequent pair in the corpus {self.corpus}. Give "
                "more text in the data's language (of Gigaword, the APW files), or lower min_count."
            )
        return counted

    def _extra_contexts(self, dataset: Dataset) -> dict[str, Contexts]:
        if self.extra is None:
            return {}
        read = partial(datasets.load, self.extra, language=dataset.language)
        try:
            loaded = read()
        except WsiError:  # running text does not say which words it is about
            loaded = read(words=[uses.lemma for uses in dataset])
        more = {uses.word.casefold(): uses for uses in loaded}
        extra = {
            uses.word: [self._tokens(use) for use in found]
            for uses in dataset
            if (found := more.get(uses.word.casefold()) or more.get(uses.lemma.casefold()))
        }
        if not extra:
            example = dataset.words[0].word
            raise WsiError(f"extra has no use of any word in the data, such as {example!r}.")
        return extra

    def _check(self) -> None:
        for name, choices in _CHOICES.items():
            if (value := getattr(self, name)) not in choices:
                raise WsiError(f"{name} is one of {', '.join(map(str, choices))}, not {value!r}.")
        for name, least in _LEAST.items():
            kind, noun = (Integral, "whole number") if isinstance(least, int) else (Real, "number")
            value = getattr(self, name)
            if not isinstance(value, kind) or not float(value) >= least:
                raise WsiError(f"{name} must be a {noun} from {least:g}, not {value!r}.")
        if self.corpus and (self.source != "corpus" or self.order == 1):
            raise WsiError("Only duluth-sys9, at order 2, reads a corpus: leave corpus out.")


def _corpus_texts(corpus: Any, language: str) -> Iterable[str]:
    if not corpus:
        raise WsiError(
            "duluth-sys9 counts word pairs in outside text: give it with -p corpus FILE_OR_FOLDER."
            "\nThe recorded runs use -p corpus semeval2010. duluth-sys1 and duluth-sys7 need none."
        )
    if isinstance(corpus, str) and corpus in datasets.NAMES:
        outside = datasets.load(corpus)
        if outside.language != language:
            raise WsiError(f"The corpus {corpus} is in {outside.language}, the data in {language}.")
        return (use.text for uses in outside for use in uses)
    paths = corpus if isinstance(corpus, list | tuple) else [corpus]
    if not all(isinstance(path, str | os.PathLike) for path in paths):
        raise WsiError(f"corpus must be a path or a list of paths, not {corpus!r}.")
    return paragraphs(Path(path).expanduser() for path in paths)
