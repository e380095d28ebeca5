"""Settling each row's word and language, and which rows belong together."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from itertools import islice

from wsi_lib.errors import WsiError
from wsi_lib.formats.rows import Row, excerpt, split_word, spread
from wsi_lib.text.language import detect, language_code
from wsi_lib.text.lemmas import capital_matters, lemmatise
from wsi_lib.text.targets import find_target, find_targets, marked, spotter, unmark
from wsi_lib.text.tokens import WORD, fold, plain

Rows = dict[int, Row]  # by position in the input


def name_rows(rows: list[Row], words: Sequence[str], language: str, name: str) -> None:
    """Give a word to rows that name none: one that was asked for, or that of their target.

    A text that holds several of the words, and marks none, becomes a row for each.
    """
    if not (unnamed := [row for row in rows if not row.word and not row.fault]):
        return
    guessed: list[str] = []
    if not words:
        words = list({row.word: None for row in rows if row.word})
        naming = {row.part for row in rows if row.word}  # each file has its own header
        _use_marks(silent := [row for row in unnamed if row.part not in naming])
        if not words and 2 * sum(bool(row.written) for row in silent) < len(silent):
            raise WsiError(f"{name} does not say which word to look at. Name it with --word.")
        guessed = _lemmas((row.written for row in silent), language)
    lemmas = {word: split_word(word) for word in words}
    lemmas |= {word: (word, "") for word in guessed if word not in lemmas}
    spot, rank = spotter(lemmas, language), {word: at for at, word in enumerate(lemmas)}

    @cache
    def words_in(text: str) -> list[str]:
        likely = sorted(set(spot(text)), key=rank.__getitem__)
        exact = [word for word in likely if any(find_targets(text, lemmas[word][0], language))]
        loose = (w for w in likely or words[:20] if find_target(text, lemmas[w][0], language))
        return exact or list(islice(loose, 1))

    others: dict[int, list[str]] = {}
    for row in unnamed:
        if row.written:
            row.word = next(iter(words_in(row.written)), "")
            inner = row.word and find_target(row.written, lemmas[row.word][0], language)
            if row.span and inner:  # the hit "river bank," for the word bank
                row.span = row.span[0] + inner[0], row.span[0] + inner[1]
            elif row.near is not None and len(lemmas) == 1:  # offsets that missed
                row.word = next(iter(lemmas))
        elif len(lemmas) == 1:
            row.word = next(iter(lemmas))
        else:
            in_marks = [word for inside in marked(row.text) for word in words_in(inside)]
            found = {lemmas[word][0]: word for word in reversed(in_marks[:1] or words_in(row.text))}
            row.word, *others[id(row)] = list(reversed(found.values())) or [""]
    if any(others.values()):
        numbered = [replace(row, id=row.id or str(at)) for at, row in enumerate(rows, 1)]
        rows[:] = [
            replace(copy, word=word)
            for row, copy in zip(rows, numbered, strict=True)
            for word in [row.word, *others.get(id(row), ())]
        ]


@lru_cache(maxsize=1 << 12)
def tidy_word(word: str) -> str:
    """A word without the stray spaces, stress marks and punctuation that it was typed with.

    >>> tidy_word(" give  up."), tidy_word("U.S.")
    ('give up', 'U.S.')
    """
    word = " ".join(unicodedata.normalize("NFKC", plain(word)).split())
    return re.sub(r"^(\w[\w -]*\w)[.,:;]$", r"\1", word)


def names(word: str) -> set[str]:
    """The spellings by which a word can be asked for: `book.n` as `Book` too."""
    return {fold(word), fold(split_word(word)[0])}


def is_asked(word: str, words: Sequence[str]) -> bool:
    """Whether `word` is among `words`, by any of its `names`."""
    return not names(word).isdisjoint(map(fold, words))


def groups(rows: Rows, language: str, sure: bool) -> Iterator[tuple[str, str, str, Rows]]:
    """Divide the rows of one spelling into words: a name, a lemma, a language and their rows.

    Letter case divides only German words such as Essen and essen. Unless `language` is `sure`,
    each language that the rows declare, or else `language`, is checked against their texts.
    """
    declared: dict[str, Rows] = defaultdict(dict)
    for position, row in rows.items():
        declared["" if sure else row.language][position] = row
    spoken: dict[str, Rows] = defaultdict(dict)
    for typed, members in declared.items():
        code = language
        with suppress(WsiError):  # the column may be about something else
            code = language_code(typed) if typed else code
        spoken[code if sure else _language(spread(list(members.values()), 8), code)] |= members
    for code, members in spoken.items():
        for word, part in _spelled(dict(sorted(members.items())), code).items():
            yield f"{word} ({code})" if len(spoken) > 1 else word, word, code, part


def _language(rows: Sequence[Row], expected: str) -> str:
    """The language of the rows, leaving out stray ones that cannot hold the word."""
    likely = [row for row in rows if fold(row.word)[:2] in row.text.casefold()]
    return detect(excerpt(row.text for row in likely or rows), expected)


def _spelled(rows: Rows, language: str) -> dict[str, Rows]:
    counts = Counter(row.word for row in rows.values())
    usual = counts.most_common(1)[0][0]
    cased = language == "de" and capital_matters(split_word(usual)[0])
    if language != "de":
        usual = next((word for word in counts if word.islower()), usual)
    tagged = len({row.pos for row in rows.values() if row.pos}) > 1 and not split_word(usual)[1]
    parts: dict[str, Rows] = defaultdict(dict)
    for position, row in rows.items():
        word = row.word.capitalize() if row.word[:1].isupper() else row.word
        word = word if cased else usual
        parts[f"{word}.{row.pos}" if tagged and row.pos else word][position] = row
    return parts


def _use_marks(rows: Sequence[Row]) -> None:
    """Take each text's target from a mark: that most like the other rows', and so not [sic]."""
    bare = [row for row in rows if not row.written]
    insides = [[inside for inside in marked(row.text) if _is_wordy(inside)] for row in bare]
    votes = Counter(start for found in insides for start in {fold(i)[:2] for i in found})
    for row, found in zip(bare, insides, strict=True):
        if found:
            best = max(found, key=lambda i: (f"<head>{i}<" in row.text, votes[fold(i)[:2]]))  # noqa: B023
            row.text, row.span = unmark(row.text, best.__eq__) or (row.text, None)


def _is_wordy(inside: str) -> bool:
    return 0 < len(WORD.findall(inside)) < 6 and any(map(str.isalpha, inside))


def _lemmas(targets: Iterable[str], language: str) -> list[str]:
    """Lemmas for the targets, those that cover most first: `left` joins `leaves` under `leave`."""
    votes: Counter[str] = Counter()
    for form, count in Counter(filter(None, targets)).most_common():
        first, *rest = form.strip("\"“”'‘’,.;:!?()").split() or [form]
        guesses = (lemmatise(first, language, pos) for pos in ("", "v"))
        votes.update({" ".join([guess, *map(str.lower, rest)]): count for guess in guesses})
    return [lemma for lemma, _ in votes.most_common() if lemma.strip()]
