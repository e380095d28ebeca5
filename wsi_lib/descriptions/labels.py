"""Labels and typical uses for senses."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from wsi_lib.cooccurrence.nearby import context_words
from wsi_lib.descriptions.collocates import Collocates
from wsi_lib.descriptions.phrases import Phrases
from wsi_lib.descriptions.projection import unit_rows
from wsi_lib.senses import Senses
from wsi_lib.text.tokens import tokenise
from wsi_lib.uses import Use, Uses

#: Opens a label that quotes a use, for lack of characteristic words.
QUOTE = "“"
_QUOTED_WORDS = 3  # on each side of the target


def describe(uses: Uses, senses: Senses) -> Senses:
    """Put each sense's phrase before the terms that a method gave it, and `complete` the rest."""
    if senses.terms:
        phrases = Phrases(uses)
        given = zip(senses.terms, _members(senses.labels, senses.n_senses), strict=True)
        terms = tuple(terms and led_by(phrases.of(rows), terms) for terms, rows in given)
        senses = replace(senses, terms=terms)
    return complete(uses, senses)


def complete(uses: Uses, senses: Senses) -> Senses:
    """Fill in the examples and terms that `senses` lacks.

    A sense without terms takes its phrase and collocates or, with nothing to say, a `quotation`.
    """
    labels, examples = senses.labels, senses.examples
    if not examples:
        vectors = context_words(uses)[0] if senses.vectors is None else senses.vectors
        examples = typical_uses(vectors, labels, senses.n_senses)
    terms = list(senses.terms or [()] * senses.n_senses)
    if lacking := [k for k, rows in enumerate(examples) if rows and not terms[k]]:
        phrases, collocates = Phrases(uses), Collocates(uses)
        for k in lacking:
            rows = examples[k]
            terms[k] = label_terms(uses[rows[0]], phrases.of(rows), collocates.of(rows))
    return replace(senses, terms=tuple(terms), examples=examples)


def label_terms(typical: Use, phrase: str, collocates: tuple[str, ...]) -> tuple[str, ...]:
    """A label for a sense from its texts alone."""
    return led_by(phrase, collocates) or (quotation(typical),)


def led_by(phrase: str, terms: tuple[str, ...]) -> tuple[str, ...]:
    """`terms` with `phrase` in front, and without what it makes needless.

    >>> led_by("hard drive", ("disk", "drive")), led_by("", ("disk",))
    (('hard drive', 'disk'), ('disk',))
    """
    if not phrase:
        return terms
    said = {phrase.casefold(), *tokenise(phrase)}
    return (phrase, *(t for t in terms if t.casefold() not in said and not t.startswith(QUOTE)))


def quotation(use: Use) -> str:
    """A few words around the target, in quotation marks.

    >>> quotation(Use("1", "At last we sat on the bank.", (22, 26)))
    '“…sat on the bank.”'
    """
    words = list(re.finditer(r"\S{1,20}", use.text))
    start, end = use.span or (0, 0)
    before, upto = sum(w.end() <= start for w in words), sum(w.start() < end for w in words)
    first, last = max(before - _QUOTED_WORDS, 0), upto + _QUOTED_WORDS * (1 if use.span else 2)
    shown = words[first:last]
    text = " ".join(use.text[shown[0].start() : shown[-1].end()].split()) if shown else ""
    return f"{QUOTE}{'…' * (first > 0)}{text}{'…' * (last < len(words))}”"


def characteristic_terms(
    matrix: Any,
    vocabulary: Sequence[str],
    labels: NDArray[np.intp],
    n_terms: int = 6,
    n_senses: int | None = None,
) -> tuple[tuple[str, ...], ...]:
    """For each sense, the terms that are common in it and rare in the word's other senses.

    `matrix` is (uses, terms), dense or sparse. A term with mean weight p inside the sense and q
    outside scores p * p / (p + q). Terms of one use alone come after those that recur. Where
    the list would end inside a tie, it ends before it: any choice would be arbitrary.

    >>> counts = np.array([[2, 1, 0], [2, 1, 0], [0, 1, 2]])
    >>> characteristic_terms(counts, ["shore", "place", "lender"], np.array([0, 0, 1]), 1)
    (('shore',), ('lender',))
    """
    matrix = sparse.csr_array(matrix, dtype=float)
    total, found = matrix.sum(axis=0), []
    for rows in _members(labels, n_senses or int(labels.max()) + 1):
        own = matrix[rows]
        columns, spread = np.unique(own.indices[own.data > 0], return_counts=True)
        mass = own.sum(axis=0)[columns]
        inside = mass / max(len(rows), 1)
        outside = (total[columns] - mass) / max(len(labels) - len(rows), 1)
        scores = inside**2 / (inside + outside)
        order = np.lexsort((-scores, spread < 2))
        best = order[:n_terms]
        if len(order) > n_terms:
            best = best[scores[best] != scores[order[n_terms]]]
        found.append(tuple(str(vocabulary[column]) for column in columns[best]))
    return tuple(found)


def typical_uses(
    vectors: Any, labels: NDArray[np.intp], n_senses: int
) -> tuple[tuple[int, ...], ...]:
    """The positions of each sense's uses, from the nearest to its centre to the farthest.

    >>> typical_uses(np.array([[1, 0], [1, 1], [0, 1]]), np.array([0, 0, 0]), 1)[0][0]
    1
    """
    unit = unit_rows(vectors)
    found = []
    for rows in _members(labels, n_senses):
        own = unit[rows]
        closeness = own @ np.asarray(own.sum(axis=0)).ravel()
        found.append(tuple(rows[np.argsort(-closeness, kind="stable")].tolist()))
    return tuple(found)


def _members(labels: NDArray[np.intp], n_senses: int) -> list[NDArray[np.intp]]:
    return [np.flatnonzero(labels == sense) for sense in range(n_senses)]
