"""The phrase that most uses of a sense stand in, such as "hard drive" or "take office"."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

import regex

from wsi_lib.text.lemmas import lemmatise
from wsi_lib.text.stopwords import function_words
from wsi_lib.text.tokens import fold
from wsi_lib.uses import Use, Uses

_FEWEST = 3  # different texts that have the phrase
# A word of grammar is often next to the target by chance, so it takes more to end a phrase in one.
_FEWEST_WITH_GRAMMAR, _SHARE_WITH_GRAMMAR = 5, 0.8
_ARTICLES = """a an the this that his her its my our their your der die das den dem des ein eine
einen einem einer le la les un une el los las una il lo gli o os as um uma de het een en ett"""
_OF = "of", "de", "di", "von", "van", "av"
_WORD = r"(\p{L}[\p{L}\p{M}'’]*)"
# Up to three words on each side, the nearest first, with no punctuation but hyphens between.
_BEFORE = regex.compile(rf"(?r)(?:{_WORD}(?:\s+|-)){{0,3}}")
_AFTER = regex.compile(rf"(?:(?:\s+|-){_WORD}){{0,3}}")


class Phrases:
    """The words next to each use of a word. A repeated text counts once."""

    def __init__(self, uses: Uses) -> None:
        self._uses = uses
        first = {(use.text, use.span): i for i, use in reversed(list(enumerate(uses)))}
        self._sides = {i: _sides(uses[i]) for i in first.values() if uses[i].span}

    def of(self, rows: Iterable[int]) -> str:
        """The longest phrase that more than half of the uses at `rows` stand in, or nothing.

        Its words may be inflected. It grows from the target a word at a time.
        """
        having = [i for i in rows if i in self._sides]
        total, lengths, kept = len(having), [0, 0], [0, 0]
        grammar = function_words(self._uses.language)
        while having:
            words = [self._next_words(having, side, lengths[side]) for side in (0, 1)]
            votes = Counter((side, word) for side in (0, 1) for word in words[side] if word)
            (side, word), count = max(votes.items(), key=lambda it: it[1], default=((0, ""), 0))
            if count < _FEWEST or 2 * count <= total:
                break
            having = [i for i, theirs in zip(having, words[side], strict=True) if theirs == word]
            lengths[side] += 1
            firm = count >= max(_FEWEST_WITH_GRAMMAR, _SHARE_WITH_GRAMMAR * total)
            if word not in grammar or (firm and word not in _ARTICLES.split()):
                kept[side] = lengths[side]
        if sum(kept) == 1 and self._next_words(having[:1], kept.index(1), 0)[0] in _OF:
            return ""  # "in spite of" is a phrase, but any noun may be "of" something
        return self._spelling(having, *kept) if any(kept) else ""

    def _next_words(self, rows: list[int], side: int, passed: int) -> list[str]:
        found = (self._sides[i][side][passed : passed + 1] for i in rows)
        return [_lemma(words[0][0], self._uses.language) if words else "" for words in found]

    def _spelling(self, rows: list[int], n_before: int, n_after: int) -> str:
        """Of the phrase's common spellings, that which is most like a dictionary's."""
        spellings: Counter[str] = Counter()
        for i in rows:
            (before, after), use = self._sides[i], self._uses[i]
            start = before[n_before - 1][1] if n_before else len(use.left)
            end = after[n_after - 1][1] if n_after else len(use.text) - len(use.right)
            spellings[" ".join(use.text[start:end].split())] += 1

        def merit(phrase: str) -> tuple[bool, bool, int, int]:
            bare = sum(fold(w) == _lemma(w, self._uses.language) for w in phrase.split())
            cited = f" {fold(self._uses.lemma)} " in f" {fold(phrase)} "
            return 10 * spellings[phrase] >= len(rows), cited, bare, spellings[phrase]

        return max(spellings, key=merit)


def _sides(use: Use) -> tuple[list[tuple[str, int]], list[tuple[str, int]]]:
    """The words before and after the target, each with the place of its far end."""
    start, end = use.span or (0, 0)
    before, after = _BEFORE.match(use.text, 0, start), _AFTER.match(use.text, end)
    return (
        list(zip(before.captures(1), before.starts(1), strict=True)),
        list(zip(after.captures(1), after.ends(1), strict=True)),
    )


@lru_cache(maxsize=1 << 17)
def _lemma(word: str, language: str) -> str:
    if word.lower() in function_words(language):
        return word.lower()
    return fold(lemmatise(word, language, "v"))  # "taking" is a form of take, and not a noun
