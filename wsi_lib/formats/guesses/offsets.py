"""Offsets of targets. Makers count in different ways, so the data must show which is meant."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher

from wsi_lib.formats.rows import Row, split_word, spread
from wsi_lib.text.targets import is_whole
from wsi_lib.text.tokens import WORD, Span, fold


def _bytes(text: str, start: int, end: int) -> Span:
    data = text.encode(errors="replace")
    return len(data[:start].decode(errors="ignore")), len(data[:end].decode(errors="ignore"))


def _tokens(text: str, first: int, last: int) -> Span:
    tokens = [token.span() for token in re.finditer(r"\S+", text)]
    if not 0 <= first <= last < len(tokens):
        return 0, 0
    words = list(WORD.finditer(text, tokens[first][0], tokens[last][1]))
    return (words[0].start(), words[-1].end()) if words else (0, 0)


def _word_at(text: str, start: int) -> Span:
    word = WORD.match(text, start) if 0 <= start < len(text) else None
    return word.span() if word else (0, 0)


#: Ways to read the two numbers of an offset, or one number given twice. The first wins a tie.
CONVENTIONS: dict[str, Callable[[str, int, int], Span]] = {
    "characters from 0, end excluded": lambda text, a, b: (a, b),
    "characters from 0, end included": lambda text, a, b: (a, b + 1),
    "characters from 0, end excluded, plus one": lambda text, a, b: (a, b - 1),
    "characters from 1, end included": lambda text, a, b: (a - 1, b),
    "UTF-8 bytes from 0, end excluded": _bytes,
    "the first character, from 0": lambda text, a, b: _word_at(text, a),
    "the first character, from 1": lambda text, a, b: _word_at(text, a - 1),
    "tokens from 0": _tokens,
    "tokens from 0, end excluded": lambda text, a, b: _tokens(text, a, b - 1),
    "tokens from 1": lambda text, a, b: _tokens(text, a - 1, b - 1),
}


def place_by_offsets(rows: Sequence[Row], cells: Sequence[str], named: bool = True) -> list[str]:
    """Set each row's span from the first offsets in its cell, and say how they were read.

    Offsets that are `named` as the target's are trusted, however the word is spelled there. Other
    numbers may be anything, so they must point at the word. Nothing is said if most do not.
    """
    given = []
    for row, cell in zip(rows, cells, strict=True):
        if numbers := [int(n) for n in re.findall(r"(?<![\d.])[0-9]{1,9}", cell)[:2]]:
            given.append((row, numbers[0], numbers[-1]))
    sample = spread(given, 200)
    single = all(a == b for _, a, b in sample)
    fits = {
        name: _agreement([(row, read(row.text, a, b)) for row, a, b in sample])
        for name, read in CONVENTIONS.items()
    }
    best = max(fits, key=fits.__getitem__)
    if not given or fits[best] < (0.5 if named and not single else 1.5) * len(sample):
        return []
    misfits = []
    for row, a, b in given:
        span = CONVENTIONS[best](row.text, a, b)
        likeness = _likeness(row, span)
        if is_whole(row.text, span):
            row.span = span
        else:
            misfits.append(row.number)
            if named and likeness > 0.6:  # part of a compound, perhaps
                words = (word.span() for word in WORD.finditer(row.text))
                row.span = next((at for at in words if at[0] <= span[0] < span[1] <= at[1]), None)
        is_variant = likeness > 0.6 and row.written.isalpha()
        is_alike = is_variant or _begins(row, span) == _expected(row)
        if not (_is_words(row.text, span) and (is_alike if named else likeness > 0.75)):
            row.near, row.doubtful = span[0], not named
    return [f"Offsets were read as {best}."] + [
        f"The offsets of {len(misfits):,} of the rows (the first is row {first}) do not fit their"
        " text, so the target was looked for by its lemma."
        for first in misfits[:1]
    ]


def _agreement(placed: Sequence[tuple[Row, Span]]) -> int:
    """A point for each span of whole words, and one more if it begins like the word.

    Where rows name no word, that is the commonest beginning.
    """
    found = [(_begins(row, at), _expected(row)) for row, at in placed if _is_words(row.text, at)]
    usual = max(Counter(begins for begins, expected in found if not expected).values(), default=0)
    return len(found) + usual + sum(begins == expected for begins, expected in found)


def _is_words(text: str, span: Span) -> bool:
    """Whether the span holds whole words and no punctuation around them."""
    if not is_whole(text, span):
        return False
    return text[span[0]].isalnum() and bool(WORD.fullmatch("a" + text[span[1] - 1]))


def _likeness(row: Row, span: Span) -> float:
    """From 0 to 1: 0.67 for vse and use, 0.75 for back and bank, 0.8 for bancks and bank."""
    written, word = fold(row.text[slice(*span)][:80]), fold(row.target or split_word(row.word)[0])
    return 1.0 if written == word else SequenceMatcher(None, written, word[:80]).ratio()


def _begins(row: Row, span: Span) -> str:
    return fold(row.text[span[0] : span[0] + 4])[:2]


def _expected(row: Row) -> str:
    return fold(row.target or row.word)[:2]
