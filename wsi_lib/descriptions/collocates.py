"""The words that keep a sense company, ranked by log-likelihood."""

import math
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain

import regex

from wsi_lib.text.frequencies import zipf
from wsi_lib.text.lemmas import is_form, lemmatise
from wsi_lib.text.stopwords import function_words
from wsi_lib.text.tokens import plain
from wsi_lib.uses import Use, Uses

_WINDOW = 10  # words on each side of the target
_PRIOR = 1000  # the language at large counts for this many words of the other senses
_RARE = 1e-5  # added to every rate, so that a rare name is not a collocate for being rare
_SIGNIFICANT = 10.83  # the log-likelihood ratio that chance exceeds once in 1,000
_WORD = regex.compile(r"\W*(\p{L}[\p{L}\p{M}-]+[\p{L}\p{M}])(?:['’]s)?\W*")


class Collocates:
    """The content words near each use of a word. A repeated text counts once."""

    def __init__(self, uses: Uses) -> None:
        self._language = uses.language
        self._bags: list[dict[str, str]] = []  # lemma -> as written
        self._sizes: list[int] = []
        self._own = uses.lemma.split()
        seen = set()
        for use in uses:
            tokens = [] if (use.text, use.span) in seen else _window(use)
            seen.add((use.text, use.span))
            self._bags.append(dict(filter(None, (_content(t, uses.language) for t in tokens))))
            self._sizes.append(len(tokens))
        self._totals = Counter(chain.from_iterable(self._bags))
        self._size = sum(self._sizes)

    def of(self, rows: Iterable[int], n: int = 8) -> tuple[str, ...]:
        """The `n` best collocates of the uses at `rows`, as they are most often written there.

        Each stands near two of those uses at least, and more often than its rate in the word's
        other uses and in the language would have it.
        """
        rows = list(rows)
        bags, size = [self._bags[i] for i in rows], sum(self._sizes[i] for i in rows)
        rest, scores = self._size - size, {}
        for lemma, count in Counter(chain.from_iterable(bags)).items():
            if count > 1:
                elsewhere = self._totals[lemma] - count + _PRIOR * _rate(lemma, self._language)
                scores[lemma] = log_likelihood(count, size * elsewhere / (rest + _PRIOR))
        found: list[str] = []
        for lemma in sorted(scores, key=scores.__getitem__, reverse=True):
            if len(found) == n or scores[lemma] < _SIGNIFICANT:
                break
            [(written, _)] = Counter(bag[lemma] for bag in bags if lemma in bag).most_common(1)
            if not any(is_form(written, part, self._language) for part in self._own):
                found.append(written)
        return tuple(found)


def log_likelihood(observed: float, expected: float) -> float:
    """Dunning's G² for a count that is taken to be Poisson; 0 for one that is not in excess.

    >>> round(log_likelihood(5, 1), 2), log_likelihood(1, 5)
    (8.09, 0.0)
    """
    if observed <= expected:
        return 0.0
    return 2 * (observed * math.log(observed / expected) - (observed - expected))


def _window(use: Use) -> list[str]:
    if not use.span:
        return use.text.split()
    return use.left.rsplit(None, _WINDOW)[-_WINDOW:] + use.right.split(None, _WINDOW)[:_WINDOW]


@lru_cache(maxsize=1 << 18)
def _content(token: str, language: str) -> tuple[str, str] | None:
    """The lemma and the spelling of a content word, without the punctuation around it."""
    found = _WORD.fullmatch(token)
    if not found or plain(found[1]).lower() in function_words(language):
        return None
    return lemmatise(found[1], language), found[1]


@lru_cache(maxsize=1 << 16)
def _rate(lemma: str, language: str) -> float:
    return 10 ** (zipf(lemma, language) - 9) + _RARE
