"""Settling each row's target: by its offsets, its spelling, a mark, or the forms of its word."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from wsi_lib.formats.rows import Row
from wsi_lib.text.targets import find_target, find_targets, is_whole, spellings, unmark
from wsi_lib.text.tokens import WORD, Span, fold

Measure = Callable[[str, Span], int]

_MOST = 20  # occurrences in one text that are tried for alignment
_MEASURES: tuple[Measure, ...] = (
    lambda text, span: span[0],
    lambda text, span: len(text[: span[0]].split()),
)


def place(rows: Iterable[Row], lemma: str, language: str, pos: str) -> list[Row]:
    """Set the span of each row that holds the word, and return those where we chose among several.

    The first form counts, unless offsets or the alignment of a concordance point to another.
    """
    searched = []
    for row in rows:
        if (
            row.headless
            or row.fault
            or (row.span and row.near is None)
            or _is_given(row, lemma, language)
        ):
            continue
        spans = list(find_targets(row.text, lemma, language, pos))
        spans = spans or list(filter(None, [find_target(row.text, lemma, language, pos)]))
        if row.near is not None:
            _correct(row, spans, lemma, language)
        elif spans:
            row.span = spans[0]
            searched.append((row, spans))
        else:  # a spelling that we do not know, such as colour for color
            _unmark(row, lambda inside, text=row.text: _resembles(inside, text, lemma))
    several = [(row, spans) for row, spans in searched if len(spans) > 1]
    if not several or not (found := aligned([(row.text, spans) for row, spans in searched])):
        return [row for row, _ in several]
    measure, column = found
    for row, spans in several:
        row.span = min((abs(measure(row.text, span) - column), span) for span in spans[:_MOST])[1]
    return []


def aligned(lines: Sequence[tuple[str, list[Span]]]) -> tuple[Measure, int] | None:
    """The count of characters or words at which nearly every line has a form, if there is one."""
    distinct = {text: spans[:_MOST] for text, spans in lines[:500]}
    for measure, least in zip(_MEASURES, (10, 3), strict=True):
        counts = Counter(measure(text, span) for text in distinct for span in distinct[text])
        for column, count in counts.most_common(1):
            if column >= least and count >= max(4, 0.8 * len(distinct)):
                return measure, column
    return None


def _is_given(row: Row, lemma: str, language: str) -> bool:
    """Place the target by its spelling or by a mark, if the row has either."""
    if row.span:
        return False
    places = spellings(row.text, row.target) if row.target else []
    if places and row.near is not None:
        places.sort(key=lambda span: abs(span[0] - (row.near or 0)))
    if places and is_whole(row.text, span := places[min(row.occurrence or 1, len(places)) - 1]):
        row.span = span
        return True
    # Brackets and tags are also ordinary text, so a mark counts only around the word itself.
    return _unmark(row, lambda inside: _is_all(inside, lemma, language))


def _correct(row: Row, spans: list[Span], lemma: str, language: str) -> None:
    """Move doubtful offsets to the nearest form, unless they hold the target after all."""
    if not (row.span and (row.written == row.target or _is_all(row.written, lemma, language))):
        given = None if row.doubtful else row.span
        row.span = min(spans, key=lambda span: abs(span[0] - (row.near or 0)), default=given)


def _unmark(row: Row, accept: Callable[..., object]) -> bool:
    if not (found := unmark(row.text, accept)):
        return False
    row.text, (start, end) = found
    if not is_whole(row.text, (start, end)) and (word := WORD.match(row.text, end - 1)):
        end = word.end()  # [bank]s
    row.span = start, end
    return True


def _is_all(text: str, lemma: str, language: str) -> bool:
    return find_target(text, lemma, language) == (0, len(text))


def _resembles(inside: str, text: str, lemma: str) -> bool:
    return f"<head>{inside}</head>" in text or fold(inside)[:3] == fold(lemma)[:3]
