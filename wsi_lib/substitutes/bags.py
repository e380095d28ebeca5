"""From lists of substitutes to vectors that can be clustered, and from clusters back to uses."""

from __future__ import annotations  # or inspect.signature would fail on the lazy imports

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from scipy.special import softmax

from wsi_lib.text.lemmas import is_form, lemmatise
from wsi_lib.uses import Uses

if TYPE_CHECKING:
    from torch import Tensor


def likeliest(log_probs: Tensor, k: int) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """The places of the top `k` words along the last axis, best first, and their `log_probs`."""
    top = log_probs.topk(min(k, log_probs.shape[-1]))
    return top.indices.cpu().numpy(), top.values.cpu().numpy()


def as_substitutes(words: Iterable[str], uses: Uses, lemmas: bool = True) -> list[str]:
    """The lemma of each word, or an empty string for a form of the target itself.

    Inflections would group the uses by number or tense, and the target fits every sense.

    >>> as_substitutes(["rivers", "banks", "shore"], Uses("bank", "bank", ()))
    ['river', '', 'shore']
    """
    found = []
    for word in words:
        if is_form(word, uses.lemma, uses.language):
            found.append("")
        else:
            found.append(lemmatise(word, uses.language, uses.pos) if lemmas else word)
    return found


def spelt_out(
    places: NDArray[Any], words: Sequence[str] | NDArray[Any], uses: Uses, lemmas: bool = True
) -> tuple[list[str], NDArray[np.intp]]:
    """The different substitutes at `places` among `words`, and which of them each place holds.

    They are in alphabetical order, so the first is the empty string that stands for the target.

    >>> spelt_out(np.array([2, 0, 1]), ["river", "banks", "rivers"], Uses("bank", "bank", ()))
    (['', 'river'], array([1, 1, 0]))
    """
    listed, index = np.unique(places, return_inverse=True)
    spelt = as_substitutes([str(words[place]) for place in listed], uses, lemmas)
    substitutes, which = np.unique(["", *spelt], return_inverse=True)
    return substitutes.tolist(), which[1:][index]


def draw_representatives(
    words: NDArray[Any],
    log_probs: NDArray[np.float32],
    n_representatives: int,
    n_draws: int,
    rng: np.random.Generator,
) -> list[list[str]]:
    """S bags for one use, each of L draws, with replacement, from every side's top K.

    `words` and `log_probs` are (sides, K).
    """
    draws = [
        rng.choice(side, size=(n_representatives, n_draws), p=softmax(scores.astype(float)))
        for side, scores in zip(words, log_probs, strict=True)
    ]
    return np.hstack(draws).tolist()


def tfidf(bags: Sequence[Sequence[str]]) -> tuple[csr_matrix, list[str]]:
    """One unit-length row for each bag, and the word of each column.

    A substitute that turns up in every bag says little about the sense, and weighs least.

    >>> matrix, vocabulary = tfidf([["shore", "side"], ["lender", "side"]])
    >>> vocabulary, matrix.toarray().round(2).tolist()
    (['lender', 'shore', 'side'], [[0.0, 0.81, 0.58], [0.81, 0.0, 0.58]])
    """
    from sklearn.feature_extraction.text import TfidfVectorizer

    vectoriser = TfidfVectorizer(analyzer=list)
    return vectoriser.fit_transform(bags), vectoriser.get_feature_names_out().tolist()


def soft_labels(labels: NDArray[np.intp]) -> NDArray[np.float64]:
    """The share of each use's bags in each cluster, from (uses, bags) cluster labels.

    >>> soft_labels(np.array([[0, 0, 0, 1], [1, 1, 1, 1]])).tolist()
    [[0.75, 0.25], [0.0, 1.0]]
    """
    clusters = np.arange(labels.max() + 1)
    return (labels[:, :, None] == clusters).mean(axis=1)


def without_rare(bags: Sequence[Sequence[str]], fewest: int) -> list[list[str]]:
    """The bags without the words that under `fewest` of them hold. No bag is left empty.

    Such a word cannot make a group, and only sets its bag apart from all the others.

    >>> without_rare([["shore", "brink"], ["shore"], ["lender"]], 2)
    [['shore'], ['shore'], ['lender']]
    """
    holders = Counter(word for bag in bags for word in set(bag))
    return [[word for word in bag if holders[word] >= fewest] or list(bag) for bag in bags]
