"""Rows from a table: plain ones, concordances, RUSSE, DWUG, TWSI, SemCor-WSI and our own output."""

import re
from collections.abc import Mapping
from statistics import fmean

from wsi_lib.formats.guesses.columns import NAMES, columns_named, kept_columns
from wsi_lib.formats.guesses.gold import parse_column
from wsi_lib.formats.guesses.grids import Grid, occur
from wsi_lib.formats.guesses.offsets import place_by_offsets
from wsi_lib.formats.readers import concordances
from wsi_lib.formats.readers.search import search_result
from wsi_lib.formats.rows import Row, Source, coarse_pos, spread
from wsi_lib.text.targets import is_whole, spellings
from wsi_lib.text.tokens import WORD

#: How a cell begins that a spreadsheet would run. Our tables put an apostrophe before it.
FORMULA = re.compile(r"'*[=+\-@\t\r]")


def read_table(grid: Grid, chosen: Mapping[str, str]) -> Source:
    """The rows of a table. `chosen` are the roles that the user gave to columns."""
    if "sense" in grid.roles and grid.delimited:
        grid.header = _unescaped(grid.header)
        grid.records = [(number, _unescaped(cells)) for number, cells in grid.records]
    if "text" in grid.roles and "sense" not in grid.roles and grid.records:
        _check_roles(grid, chosen)

    def column(role: str) -> list[str]:
        return grid.column(grid.roles.get(role))

    source, word = Source([]), ""
    if not grid.headed:
        guessed = ", ".join(f"{role} in column {at + 1}" for role, at in grid.roles.items())
        source.notes.append(f"There is no header. Read from row {grid.top + 1}: {guessed}.")
    cells = map(column, ("text", "word", "id", "pos", "language", "target"))
    for (number, _), gold, text, typed, id_, pos, language, target in zip(
        grid.records, parse_column(column("gold")), *cells, strict=True
    ):
        word = typed.strip() or word  # a list may name a word once, as in a merged cell
        row = Row(number, text, word, id_.strip(), coarse_pos(pos), language.strip())
        row.target, row.gold = target.strip(), gold
        source.rows.append(row)
    _keep_columns(grid, source)
    if "left" in grid.roles:
        for row, left, right in zip(source.rows, column("left"), column("right"), strict=True):
            if "target" not in grid.roles and (first := WORD.match(right := right.lstrip())):
                row.target, right = first[0], right[first.end() :]
            concordances.join(row, left, row.target, right)
    elif "snippet" in grid.roles:
        for row, title, text in zip(source.rows, column("title"), column("snippet"), strict=True):
            row.text, row.headless = search_result(title, text), True
    elif grid.roles.keys() & {"offsets", "start"}:
        offsets = map("{} {} {}".format, *map(column, ("offsets", "start", "end")))
        source.notes += place_by_offsets(source.rows, list(offsets))
    if "sense" not in grid.roles:
        concordances.clean(source)
        _apply_layout(set(grid.header), source)
        return source
    for row, sense, nth in zip(source.rows, column("sense"), column("occurrence"), strict=True):
        row.headless = "target" in grid.roles and bool(sense.strip()) and not row.target
        row.occurrence = int(nth) if re.fullmatch(r"[0-9]{1,6}", nth.strip()) else 1
        row.pos = row.pos if row.word.endswith(f".{row.pos}") else ""  # the words are settled
    source.notes.append("The column 'sense' is read as an earlier answer, not as gold.")
    return source


def _check_roles(grid: Grid, chosen: Mapping[str, str]) -> None:
    """Where a name can mean two things, let the cells decide."""
    roles, sample = grid.roles, Grid([], {}, records=list(spread(grid.records, 200)))

    def merit(at: int) -> tuple[bool, bool]:
        cells = sample.column(at)
        is_long = fmean(len(cell.split()) for cell in cells) >= 3
        return is_long and occur(sample.column(roles.get("word")), cells), is_long

    if "text" not in chosen:  # "text" or "context" may name the source, beside "sentence"
        roles["text"] = max([roles["text"], *columns_named(grid.header, NAMES["text"])], key=merit)
    texts = sample.column(roles["text"])

    def share_in_text(role: str) -> float:
        pairs = zip(sample.column(roles[role]), texts, strict=True)
        found = [
            any(is_whole(text, span) for span in spellings(text, cell.strip())[:1])
            for cell, text in pairs
            if cell.strip() and text
        ]
        return fmean(found or [0])

    for role in (roles.keys() & {"word", "target"}) - chosen.keys():
        if "".join(sample.column(roles[role])).isdigit() and share_in_text(role) < 0.5:
            del roles[role]  # the number of a hit or an entry
    alone = "target" in roles and "word" not in roles and "target" not in chosen
    if alone and share_in_text("target") < 0.95:  # lemmas, and not the forms as written
        roles["word"] = roles.pop("target")


def _keep_columns(grid: Grid, source: Source) -> None:
    unnamed = {at for at, name in enumerate(grid.header) if not name.strip()}
    if unnamed:
        unnamed -= {
            at for _, cells in grid.records for at, cell in enumerate(cells) if cell.strip()
        }
    for name, at in kept_columns(grid.header, grid.roles).items():
        if at not in unnamed:
            for row, cell in zip(source.rows, grid.column(at), strict=True):
                row.extra[name] = cell


def _unescaped(cells: list[str]) -> list[str]:
    return [cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell for cell in cells]


def _apply_layout(header: set[str], source: Source) -> None:
    """What the published layouts need beyond their column names."""
    for row in source.rows:
        if "golden_related" in header:  # TWSI escapes its quotes
            row.rewrite(lambda text: text.replace('\\"', '"'))
        elif "lexsn" in header:  # SemCor joins phrases, and its words are per part of speech
            row.rewrite(lambda text: text.replace("_", " "))
            if row.pos:
                row.word = row.extra["word"] = f"{row.word}.{row.pos}"
        elif "indexes_target_token" in header:  # DWUG's tags are per use, and a tagger's guess
            row.pos = ""
