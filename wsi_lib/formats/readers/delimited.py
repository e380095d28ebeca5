"""CSV, TSV and the like, whether quoted by the rules, unquoted or typed by hand."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from wsi_lib.formats import files
from wsi_lib.formats.guesses.grids import (
    HEADER_ROWS,
    Faulty,
    Grid,
    Record,
    find_header,
    guess_columns,
)
from wsi_lib.formats.rows import MAX_ROWS, MAX_USES, too_many

_DELIMITERS = ",;\t|"
_QUOTED = re.compile(r'"(?:[^"]|"")*+"|"(?:[^"\\]|\\.)*+"')
_PHRASE = re.compile(r"\w \w+ \w")
_MOST_LINES = 1000  # in one quoted cell


def sniff(head: Sequence[str], columns: Mapping[str, str], prose: bool) -> tuple[Grid, str] | None:
    """The empty grid and the delimiter under which a file's first lines read best, if any.

    A file that may be `prose` needs more evidence, as sentences have commas and headings.
    """
    headed = [
        (grid, delimiter)
        for delimiter in _DELIMITERS
        if (grid := find_header(_by_line(head[:HEADER_ROWS], delimiter), columns))
        and (not prose or columns or len(grid.roles) > 1 or (delimiter == "\t" and grid.header[1:]))
    ]
    if headed or columns:
        return max(headed, key=lambda pair: (len(pair[0].roles), len(pair[0].header)), default=None)
    for delimiter in "\t|" if prose else "\t|;,":
        records = _by_line(head, delimiter)
        later = [cell for _, cells in records for cell in cells[1:]]
        punctuation = delimiter in ",;" and 2 * sum(c[:1] == " " for c in later) > len(later)
        grid = None if punctuation else guess_columns(records)
        if grid and len(grid.header) > 1:
            return grid, delimiter
    if prose or 2 * sum("\t" in line for line in head) > len(head):
        return None
    grid = guess_columns([(n, [line]) for n, line in enumerate(head, 1)])
    return (grid, "\n") if grid and len(head[grid.top].split()) > 3 else None


def check_size(path: Path, table: tuple[Grid, str] | None = None) -> None:
    """Refuse a file as soon as it passes a limit, before its rows take any memory."""
    at, delimiter = (table[0].roles.get("word"), table[1]) if table else (None, "")
    counts: Counter[str] = Counter()
    for number, line in enumerate(filter(str.strip, files.lines(path))):
        if at is not None and (word := "".join(line.split(delimiter, at + 1)[at : at + 1])).strip():
            counts[word] += 1
            if counts[word] > MAX_USES:
                raise too_many(path.name)
        if number > MAX_ROWS:
            raise too_many(path.name)


def read_delimited(text: str, grid: Grid, delimiter: str) -> Grid:
    """Fill the grid that `sniff` gave. Rows are numbered as in a spreadsheet."""
    lines, width = text.split("\n"), len(grid.header)
    spaced = grid.headed and f"{delimiter} " in "".join(lines[grid.top - 1 : grid.top])
    above, lines = _by_line(lines[: grid.top], delimiter), lines[grid.top :]
    if delimiter in "\t|" and _is_unquoted(lines, delimiter, width):
        rows = [(line.split(delimiter), line) for line in lines]
    else:
        rows = list(_quoted(lines, delimiter, spaced, width))
    if _has_row_names(rows, width):
        grid.header, width = ["", *grid.header], width + 1
        grid.roles = {role: at + 1 for role, at in grid.roles.items()}
    grid.delimited = True
    below = [
        (n, _overflow(cells, line, delimiter, grid) if cells[width:] else cells)
        for n, (cells, line) in enumerate(rows, grid.top + 1)
    ]
    return grid.filled(above + below)


def _by_line(lines: Sequence[str], delimiter: str) -> list[Record]:
    return [(n, next(_quoted([line], delimiter, True))[0]) for n, line in enumerate(lines, 1)]


def _quoted(
    lines: Sequence[str], delimiter: str, spaced: bool, width: int = 0
) -> Iterator[tuple[list[str], str]]:
    """Each record's cells and first line. Quotes that break the rules of CSV are text."""
    csv.field_size_limit(files.MAX_BYTES)
    at = 0
    while at < len(lines):
        parsed = _parse(lines, at, delimiter, spaced, width) if '"' in lines[at] else None
        cells, length = parsed or (lines[at].split(delimiter), 1)
        yield cells, lines[at]
        at += length


def _parse(
    lines: Sequence[str], at: int, delimiter: str, spaced: bool, width: int
) -> tuple[list[str], int] | None:
    """The record that begins at a line and its number of lines, if its quotes follow the rules."""
    separator = delimiter.replace("\n", "\0")  # a single column
    for escape in (None, "\\"):  # R writes a quote as \"
        ahead = (lines[i] + "\n" for i in range(at, min(at + _MOST_LINES, len(lines))))
        reader = csv.reader(
            ahead, delimiter=separator, escapechar=escape, skipinitialspace=spaced, strict=True
        )
        with suppress(csv.Error):
            cells = next(reader)
            taken = [line for line in lines[at : at + reader.line_num] if line.strip()]
            # An unmatched quote must not swallow the rows up to the next one.
            cut = re.escape(delimiter) + ("" if spaced or delimiter == "\t" else "(?! )")
            split = [re.split(cut, line) for line in taken]
            are_rows = all(len(it) == width > 1 for it in split) and _PHRASE.search("".join(taken))
            if len(taken) < 2 or not are_rows:
                return cells, reader.line_num
    return None


def _is_unquoted(lines: Sequence[str], delimiter: str, width: int) -> bool:
    """Whether each line is a whole row, with quotes that no CSV writer would leave."""
    rows = [line.split(delimiter) for line in lines if '"' in line]
    stray = ('"' in cell and not _QUOTED.fullmatch(cell) for cells in rows for cell in cells)
    return all(len(cells) == width for cells in rows) and any(stray)


def _has_row_names(rows: Sequence[tuple[list[str], str]], width: int) -> bool:
    """Whether rows begin with a number that the header has no cell for, as R writes them."""
    filled = [cells for cells, line in rows if line.strip()]
    return bool(filled) and all(len(c) == width + 1 and c[0].isdigit() and c[-1] for c in filled)


def _overflow(cells: list[str], line: str, delimiter: str, grid: Grid) -> list[str]:
    """A row with more cells than the header, which is clear only if they are pieces of the text."""
    width, at = len(grid.header), grid.roles.get("text", len(cells))
    typed = line.split(delimiter)
    typed = typed if len(typed) == len(cells) else cells
    end = at + 1
    # In a sentence, a comma is followed by a space, a closing quote or the rest of a number.
    while end <= at + len(cells) - width and end < len(cells):
        if not re.match(r"\s|[\"”’]\s|\d{3}\b.", typed[end]):
            break
        end += 1
    if end > at + 1:
        cells = [*cells[:at], delimiter.join(typed[at:end]), *cells[end:]]
    if "".join(cells[width:]).strip():
        advice = f"put double quotes around a text that holds {delimiter!r}"
        return Faulty(line, f"it has {len(cells)} cells, but the header has {width}: {advice}")
    return cells[:width]
