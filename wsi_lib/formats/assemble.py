"""From rows to a data set, in which each row is a use or is skipped for a reason."""

import hashlib
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from wsi_lib.errors import WsiError
from wsi_lib.formats.guesses import naming
from wsi_lib.formats.guesses.naming import Rows
from wsi_lib.formats.guesses.placing import place
from wsi_lib.formats.rows import MAX_USES, Row, Source, excerpt, some, split_word, spread, too_many
from wsi_lib.text.language import detect, guess_language, language_name
from wsi_lib.text.tokens import fold
from wsi_lib.uses import Dataset, Skipped, Use, Uses

if TYPE_CHECKING:
    import pandas as pd

MAX_CHARACTERS = 100_000

_compose = partial(unicodedata.normalize, "NFC")


def assemble(name: str, source: Source, words: Sequence[str], *, keep_all: bool = False) -> Dataset:
    """The data set of `source`, or of its `words` alone.

    With `keep_all`, a row without its target is a headless use, as benchmarks score every row.
    """
    if not source.rows:
        raise WsiError(f"{name} holds no uses.")
    for row in source.rows:
        _tidy(row)
    language, notes = source.language, list(source.notes)
    if not language:
        language, doubts = guess_language(excerpt(row.text for row in spread(source.rows, 200)))
        notes += doubts
    naming.name_rows(source.rows, words, language, name)
    found: list[Uses] = []
    skipped: list[Skipped] = []
    repeats: list[Row] = []
    for spelling in _by_spelling(source.rows, words, name):
        parts = list(naming.groups(spelling, language, sure=bool(source.language)))
        for word, base, spoken, rows in _asked(parts, words):
            lemma, pos = split_word(base)
            pos = pos or next((row.pos for row in rows.values() if row.pos), "")
            repeats += place(rows.values(), lemma, spoken, pos) if word else []
            items, lost = _uses(word, lemma, rows, keep_all)
            count = sum(source.frequencies.get(w, 0) for w in {row.word for row in rows.values()})
            found += [Uses(word, lemma, items, spoken, pos, count or None)] if items else []
            skipped += lost
    skipped.sort(key=lambda row: row.row)
    notes += _missing(words, found, skipped, name)
    languages = Counter(uses.language for uses in found for _ in uses)
    language = languages.most_common(1)[0][0]
    if repeats and not keep_all:
        notes.append(
            f"The word occurs more than once in {len(repeats):,} of the texts (the first is row"
            f" {min(row.number for row in repeats)}). Its first occurrence counts: put [brackets]"
            " around another to choose it."
        )
    if damaged := [str(row.number) for row in source.rows if "\ufffd" in row.text and not keep_all]:
        notes.append(f"Some characters cannot be decoded, and are \ufffd: rows {some(damaged)}.")
    notes += [] if source.language else _other_languages(found, language, source.rows)
    return Dataset(
        name, tuple(found), language, source.convention, _checksum(found), tuple(skipped),
        _extra(source.rows), tuple(notes), tuple(file.resolve() for file in source.files),
    )  # fmt: skip


def _tidy(row: Row) -> None:
    if len(row.text) > MAX_CHARACTERS:
        row.fault = f"the text is beyond the limit of {MAX_CHARACTERS:,} characters"
        row.text, row.span = row.text[:1000] + " …", None
    if not unicodedata.is_normalized("NFC", row.text + row.target):
        row.rewrite(_compose)
        row.target = _compose(row.target)
    row.word = naming.tidy_word(row.word)


def _by_spelling(rows: list[Row], words: Sequence[str], name: str) -> list[Rows]:
    """The rows of each wanted word, whatever its letter case, and those without a word."""
    found: dict[str, Rows] = defaultdict(dict)
    for position, row in enumerate(rows):
        found[fold(row.word)][position] = row
    if max(map(len, found.values())) > MAX_USES:
        raise too_many(name)
    wanted = set().union(*map(naming.names, words))
    typed = {next(iter(part.values())).word: part for part in found.values()}
    kept = [part for w, part in typed.items() if not (words and w) or naming.names(w) & wanted]
    if not kept:
        known = ", ".join(word[:30] for word in list(typed)[:8])
        raise WsiError(f"No use of {words[0]!r} is in {name}. It has, e.g.: {known}.")
    return kept


def _asked(parts: list[tuple[str, str, str, Rows]], words: Sequence[str]) -> list:
    """Of the words of one spelling, `essen` or `book.n` selects itself, and `book` every part."""
    if not words or not parts[0][0]:
        return parts
    return [p for p in parts if p[0] in words and p[2] == "de"] or [
        p for p in parts if naming.is_asked(p[1], words)
    ]


def _uses(
    word: str, lemma: str, rows: Rows, keep_all: bool
) -> tuple[tuple[Use, ...], list[Skipped]]:
    uses, skipped, ids = [], [], set()
    senses: dict[str, str] = {}  # as first written, whatever the letter case
    for position, row in rows.items():
        id_ = row.id or str(position + 1)
        while id_ in ids:
            id_ += f"#{position + 1}"
        ids.add(id_)
        text, cut = row.text.strip(), len(row.text) - len(row.text.lstrip())
        span = row.span and (row.span[0] - cut, row.span[1] - cut)
        if keep_all or (word and text and not row.fault and (span or row.headless or row.optional)):
            gold = {senses.setdefault(fold(s), s): weight for s, weight in row.gold.items()}
            uses.append(Use(id_, text, span, gold, position))
        else:
            reason = _reason(row, lemma) + (f", in {row.part}" if row.part else "")
            skipped.append(Skipped(position, row.number, id_, word, text, reason))
    return tuple(uses), skipped


def _reason(row: Row, lemma: str) -> str:
    if row.fault or not row.text.strip():
        return row.fault or "the text is empty"
    if lemma:
        return f"no form of {lemma[:40]!r} is in the text"
    return f"its target {row.written[:40]!r} is another word" if row.written else "it names no word"


def _missing(
    words: Sequence[str], found: list[Uses], skipped: list[Skipped], name: str
) -> list[str]:
    """Refuse data without a use, and note the words that were asked for in vain."""
    if not found and words:
        raise WsiError(f"No use of {words[0]!r} is in {name}.")
    if not found:
        raise WsiError(
            f"No row of {name} can be used. Row {skipped[0].number}: {skipped[0].reason}."
        )
    present = {spelling for uses in found for spelling in (fold(uses.word), fold(uses.lemma))}
    absent = [repr(word) for word in words if fold(word) not in present]
    return [f"No use was found of {some(absent)}."] if absent else []


def _other_languages(found: list[Uses], language: str, rows: list[Row]) -> list[str]:
    """Notes on words that are not in the main language, and on rows in another than their word."""
    others = defaultdict(list)
    for uses in found:
        if uses.language != language:
            others[uses.language].append(uses.word)
    notes = [f"Read as {language_name(code)}: {some(words)}." for code, words in others.items()]
    for code in (language, *others):
        texts = spread([use for uses in found if uses.language == code for use in uses], 1000)
        guesses = ((rows[use.row].number, detect(use.text[:200], code)) for use in texts)
        foreign = sorted((number, other) for number, other in guesses if other != code)
        # Close languages are confused now and then, but none is close to English.
        if 20 * len(foreign) > len(texts) or any("en" in (code, other) for _, other in foreign):
            notes.append(
                f"Some texts are read as {language_name(code)} but look"
                f" {language_name(foreign[0][1])}: rows {some([str(n) for n, _ in foreign])}."
                " Name each row's language in a column 'language', or give --language."
            )
    return notes


def _checksum(found: list[Uses]) -> str:
    """SHA-256 of what was read, so that it does not depend on the file's format."""
    digest = hashlib.sha256()
    for uses in found:
        for use in uses:
            digest.update(repr((uses.word, use.id, use.text, use.span, use.gold)).encode())
    return digest.hexdigest()


def _extra(rows: list[Row]) -> pd.DataFrame | None:
    if not (columns := {name: None for row in rows for name in row.extra}):
        return None
    import pandas as pd

    return pd.DataFrame({name: [row.extra.get(name, "") for row in rows] for name in columns})
