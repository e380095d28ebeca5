"""Scoring one file against another: telling keys from tables, and matching their rows."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from wsi_lib import datasets
from wsi_lib.errors import WsiError
from wsi_lib.formats.files import lines, suffix
from wsi_lib.formats.guesses.folders import STRUCTURED
from wsi_lib.formats.guesses.gold import parse_column
from wsi_lib.formats.guesses.naming import is_asked
from wsi_lib.formats.readers import search
from wsi_lib.formats.reading import has_header, read_path
from wsi_lib.formats.rows import Request, split_word
from wsi_lib.formats.writers.keys import read_key
from wsi_lib.metrics import Scores, score
from wsi_lib.senses import Key
from wsi_lib.text.tokens import fold
from wsi_lib.uses import Dataset

#: Where a table holds its answer, best first. Failing these, in its column of senses.
_ANSWERS = ("sense", "predict_sense_id", "predict_sense_ids", "prediction", "predicted", "cluster")


class Entry(NamedTuple):
    """A row of the gold or of an answer, with the senses that an answer gives it."""

    number: int
    text: str
    word: str
    id: str
    answer: Mapping[str, float] = {}


def score_files(
    gold: str | Path,
    answer: str | Path,
    convention: str | None = None,
    *,
    keep_extra: bool = False,
    words: Sequence[str] = (),
    columns: Mapping[str, str] | None = None,
) -> Scores:
    """Score `answer`, a table or key file, against `gold`, a data set or key file.

    Rows are matched by word and id. Tables without ids are matched by row, if their texts agree.
    `words` and `columns` are as for `load`, and describe `gold`.
    """
    truth: Dataset | Key
    if gold not in datasets.NAMES and Path(gold).is_file() and not _is_table(Path(gold), columns):
        truth = _selected(read_key(gold), words)
    else:
        truth = datasets.load(gold, words=words, columns=columns)
        if not truth.has_gold and truth.extra is not None and "sense" in truth.extra:
            raise WsiError(
                f"The column 'sense' of {truth.name} is an answer, and is never taken for gold.\n"
                "If you have checked it, rename it 'gold'."
            )
    given = _read_answer(Path(answer), truth, words, columns)
    scores = score(truth, _selected(given, words), convention, keep_extra=keep_extra)
    read = truth.notes if isinstance(truth, Dataset) else ()  # which column is the gold, above all
    return replace(scores, notes=(*(note for note in read if "gold" in note), *scores.notes))


def _is_table(path: Path, columns: Mapping[str, str] | None) -> bool:
    if suffix(path) in (".wsi", ".html"):
        raise WsiError(f"{path.name} cannot be scored. Give a table or a .key file.")
    if suffix(path) in (*STRUCTURED, ".key"):
        return suffix(path) != ".key"
    return any(has_header(path, chosen or {}) for chosen in (columns, None))


def _selected(key: Key, words: Sequence[str]) -> Key:
    kept = {word: uses for word, uses in key.items() if not words or is_asked(word, words)}
    if words and not kept:
        raise WsiError(f"No use of {words[0]!r} has a sense in both files.")
    return kept


def _read_answer(
    path: Path, gold: Dataset | Key, words: Sequence[str], columns: Mapping[str, str] | None
) -> Key:
    if not path.is_file():
        raise WsiError(f"There is no file {str(path)!r}.")
    if not _is_table(path, columns):
        fields = {len(line.split()) for line in islice(lines(path), 50)} - {0}
        if fields == {2} and isinstance(gold, Dataset):
            return search.read_answer(path, gold)
        return read_key(path)
    rows = _entries(path, columns)
    rows = [row for row in rows if not (words and row.word) or is_asked(row.word, words)]
    key: Key = {}
    for row, match in zip(rows, _matches(rows, gold, path.name), strict=True):
        key.setdefault(match.word, {})[match.id] = dict(row.answer)
    return key


def _entries(path: Path, columns: Mapping[str, str] | None) -> list[Entry]:
    """The rows of a table of answers."""
    only_ids = False
    try:
        rows = read_path(path, Request()).rows
    except WsiError as error:
        try:  # a copy of the gold table with its odd column names, or a table of ids without texts
            rows = read_path(path, Request(columns=columns or {"text": "id"})).rows
        except WsiError:
            raise error from None
        only_ids = not columns
    answers = [row.gold for row in rows]
    names = {name.strip().casefold(): name for row in rows[:50] for name in row.extra}
    if column := next((names[name] for name in _ANSWERS if name in names), None):
        cells = [" ".join(row.extra.get(column, "").split()).casefold() for row in rows]
        named = [{cell: 1.0} if cell not in ("", "none") else {} for cell in cells]
        answers = named if column == "sense" else parse_column(cells)
    found = [Entry(r.number, r.text, r.word, r.id, it) for r, it in zip(rows, answers, strict=True)]
    return [entry._replace(id=entry.text, text="") for entry in found] if only_ids else found


def _matches(rows: list[Entry], gold: Dataset | Key, name: str) -> list[Entry]:
    """The gold row that each of `rows` answers, or else the row itself."""
    if isinstance(gold, Dataset):
        known = [Entry(use.row + 1, use.text, u.word, use.id) for u in gold for use in u]
        known += [Entry(row.row + 1, row.text, row.word, row.id) for row in gold.skipped]
        known.sort(key=lambda row: row.number)
    else:
        known = [Entry(0, "", word, id_) for word in gold for id_ in gold[word]]
    found = _by_id(rows, known)
    pairs = [(row, match) for row, match in zip(rows, found, strict=True) if match]
    # Ids that only count the rows are trusted as far as the texts bear them out.
    numbered = all(row.id == str(row.number) for row in known)
    allowed = 0 if numbered else len(pairs) // 2
    distinct = len({(match.word, match.id) for _, match in pairs}) == len(pairs)
    if pairs and distinct and sum(_differ(*pair) for pair in pairs) <= allowed:
        return [match or row for row, match in zip(rows, found, strict=True)]
    if not (any(row.text for row in rows) and any(row.text for row in known)):
        if pairs or not any(row.id for row in rows):
            raise WsiError(f"{name} needs an id for each row, as there are no texts to match by.")
        return rows
    return _by_row(rows, known, name)


def _by_id(rows: list[Entry], known: list[Entry]) -> list[Entry | None]:
    """Matches by word and id, or by an id alone where no other word has it."""
    times = Counter(row.id for row in known)
    index = {("", row.id): row for row in known if times[row.id] == 1}
    for name in (_lemma, str):
        index |= {(name(row.word), row.id): row for row in known}
    words = {word for word, _ in index}
    return [
        index.get(
            (next(n for n in (row.word, _lemma(row.word), "") if not n or n in words), row.id)
        )
        for row in rows
    ]


def _by_row(rows: list[Entry], known: list[Entry], name: str) -> list[Entry]:
    answered = {_lemma(row.word) for row in rows}
    if "" not in answered:  # an answer may leave whole words out
        known = [row for row in known if _lemma(row.word) in answered] or known
    why = f"{name} and the gold do not share ids, so they are matched by row, but"
    for row, match in zip(rows, known, strict=False):
        if _differ(row, match):
            raise WsiError(
                f"{why} the texts differ:\n"
                f"row {row.number} has {row.text[:50]!r}, and the gold has {match.text[:50]!r}."
            )
    if len(rows) != len(known):
        raise WsiError(f"{why} it has {len(rows):,} rows and the gold has {len(known):,}.")
    return known


def _differ(row: Entry, other: Entry) -> bool:
    """Whether both have texts, and those differ in more than case, punctuation and marks."""
    if row.text == other.text or not (row.text and other.text):
        return False
    first, second = (re.sub(r"</?head>|[\W_]", "", fold(it.text)) for it in (row, other))
    return first != second


@cache
def _lemma(word: str) -> str:
    return fold(split_word(word.strip())[0])
