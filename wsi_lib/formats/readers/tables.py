"""Rows from a table: plain ones, concordances, RUSSE, DWUG, TWSI, SemCor-WSI and our own output."""

import re
from collections.abc import Mapping

from wsi_lib.formats.guesses.checks import check_roles
from wsi_lib.formats.guesses.columns import NAMES, kept_columns
from wsi_lib.formats.guesses.gold import parse_column
from wsi_lib.formats.guesses.grids import Faulty, Grid
from wsi_lib.formats.guesses.offsets import place_by_offsets
from wsi_lib.formats.readers import concordances
from wsi_lib.formats.readers.search import search_result
from wsi_lib.formats.rows import Row, Source
from wsi_lib.text.pos import coarse_pos
from wsi_lib.text.tokens import WORD

#: How a cell begins that a spreadsheet would run. Our tables put an apostrophe before it.
FORMULA = re.compile(r"'*[=+\-@\t\r]")
_OFFSETS = ("offsets", "start", "end")


def read_table(grid: Grid, chosen: Mapping[str, str]) -> Source:
    """The rows of a table. `chosen` are the roles that the user gave to columns."""
    faulty = [(number, cells) for number, cells in grid.records if isinstance(cells, Faulty)]
    grid.records = [record for record in grid.records if not isinstance(record[1], Faulty)]
    if "sense" in grid.roles and grid.delimited:
        grid.header = _unescaped(grid.header)
        grid.records = [(number, _unescaped(cells)) for number, cells in grid.records]
    if "sense" not in grid.roles and grid.records:
        check_roles(grid, chosen)
    source = _rows(grid, chosen)
    source.notes.insert(0, _decided(grid, chosen))
    source.rows += [Row(number, cells.text, fault=cells.reason) for number, cells in faulty]
    source.rows.sort(key=lambda row: row.number)
    return source


def _decided(grid: Grid, chosen: Mapping[str, str]) -> str:
    """Which column got which role."""
    roles = sorted((at, role) for role, at in grid.roles.items() if role in NAMES)
    if not grid.headed:
        guessed = ", ".join(f"{role} in column {at + 1}" for at, role in roles)
        return f"There is no header. Read from row {grid.top + 1}: {guessed}."
    names = {role: grid.header[at].strip()[:40] for at, role in roles}
    note = f"Columns: {', '.join(f'{role} = {name!r}' for role, name in names.items())}."
    if "gold" in names and "gold" not in chosen and not re.search("(?i)gold|sense", names["gold"]):
        note += f" If {names['gold']!r} does not hold senses, give --column gold= (with no name)."
    return note


def _rows(grid: Grid, chosen: Mapping[str, str]) -> Source:
    def column(role: str) -> list[str]:
        return grid.column(grid.roles.get(role))

    source, word = Source([]), ""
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
        offsets = map("{} {} {}".format, *map(column, _OFFSETS), strict=True)
        titles = " ".join(grid.header[grid.roles[role]] for role in _OFFSETS if role in grid.roles)
        published = "lexsn" in grid.header or titles == "positions"  # SemCor-WSI and RUSSE
        named = published or "target" in titles.lower() or bool(chosen.keys() & _OFFSETS)
        source.notes = place_by_offsets(source.rows, list(offsets), named)
        if not source.notes:
            grid.roles = {r: at for r, at in grid.roles.items() if r not in _OFFSETS}
    if "sense" not in grid.roles:
        concordances.clean(source)
        _apply_layout(set(grid.header), source)
        return source
    # An empty target is that of a search result, or of a row that was added by hand.
    targeted = any(row.target for row in source.rows)
    for row, sense, nth in zip(source.rows, column("sense"), column("occurrence"), strict=True):
        row.optional = "target" in grid.roles and bool(sense.strip()) and not row.target
        row.headless = row.optional and not targeted
        row.occurrence = int(nth) if re.fullmatch(r"[0-9]{1,6}", nth.strip()) else 1
        row.pos = row.pos if row.word.endswith(f".{row.pos}") else ""  # the words are settled
    source.notes.append("The column 'sense' is read as an earlier answer, not as gold.")
    return source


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
        elif header & {"indexes_target_token", "indices_target_token"}:  # DWUG's tags are guesses
            row.pos = ""
