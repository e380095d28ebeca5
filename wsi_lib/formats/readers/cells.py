"""The records of tables whose cells have types: Excel workbooks, JSON and data frames."""

import datetime
import io
import json
import re
import warnings
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wsi_lib.errors import WsiError
from wsi_lib.formats.files import MAX_BYTES, read_bytes, too_large
from wsi_lib.formats.guesses.columns import NAMES, columns_named
from wsi_lib.formats.guesses.gold import format_gold
from wsi_lib.formats.guesses.grids import Faulty, Record

if TYPE_CHECKING:
    import pandas as pd


def workbook_records(path: Path) -> dict[str, list[Record]]:
    """The records of each sheet that is neither hidden nor empty. A formula gives its result."""
    from openpyxl.utils.escape import unescape

    data = io.BytesIO(read_bytes(path))
    try:
        if sum(part.file_size for part in zipfile.ZipFile(data).infolist()) > MAX_BYTES:
            raise too_large(path)
        sheets = _sheets(data, results=False)
        if any(_is_formula(c) for rows in sheets.values() for row in rows.values() for c in row):
            for title, rows in _sheets(data, results=True).items():
                for number, row in rows.items():
                    # One with no result was never run: it is a text that begins with "=".
                    sheets[title][number][: len(row)] = [
                        typed if result is None else result
                        for typed, result in zip(sheets[title][number], row, strict=False)
                    ]
    except WsiError:
        raise
    except Exception as error:  # a damaged workbook fails in a dozen ways
        reason = " ".join(str(error).split())[:100]
        raise WsiError(f"{path.name} is not a readable Excel workbook: {reason}") from error
    return {
        title: [(n, [unescape(_text(cell)) for cell in row]) for n, row in rows.items()]
        for title, rows in sheets.items()
        if rows
    }


def json_records(text: str, name: str) -> list[Record]:
    """The records of JSON Lines, or of one JSON list or object, as pandas can write them."""
    values, end, line = [], 0, 1
    # Numbers stay as typed: the id 1.10 is not 1.1.
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: None)
    last, faults = 0, []
    while (start := json.decoder.WHITESPACE.match(text, end).end()) < len(text):  # type: ignore[attr-defined]
        line, last = line + text.count("\n", last, start), start
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            end = len(text) if (stop := text.find("\n", start)) < 0 else stop
            value = Faulty(text[start:end], "it is not JSON")
            faults.append(getattr(error, "lineno", line))
            # One bad line of JSON Lines costs that line. A document is sound or it is not.
            if len(faults) > 100 or value.text.strip() == "{" or value.text[0] == "[":
                break
        values.append((line, value))
    if faults and (end < len(text.rstrip()) or 2 * len(faults) >= len(values)):
        raise WsiError(f"{name}, line {faults[0]} is not JSON.")
    if len(values) == 1:
        values = list(enumerate(_items(values[0][1]), 1))
    bad = [(number, value) for number, value in values if isinstance(value, Faulty)]
    good = object_records([pair for pair in values if not isinstance(pair[1], Faulty)], name)
    return sorted(good + bad, key=lambda record: record[0])


def object_records(numbered: Sequence[tuple[int, Any]], name: str) -> list[Record]:
    """A header and a record for each mapping, or for each string, which is a text."""
    objects = []
    for number, value in numbered:
        if isinstance(value, list | tuple):
            raise WsiError(f'{name}, row {number} is not an object such as {{"text": "..."}}.')
        objects.append((number, _flat(value) if isinstance(value, Mapping) else {"text": value}))
    keys = list({key: None for _, value in objects for key in value})
    if len(keys) > 1000:
        raise WsiError(f"{name} has {len(keys):,} different keys, so it is not a table of uses.")
    return _records(keys, [(n, [value.get(key) for key in keys]) for n, value in objects])


def frame_records(frame: pd.DataFrame) -> list[Record]:
    """The header and rows of a pandas data frame. A named index is a column like the others."""
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    rows = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    unnamed = list(frame.columns) == list(range(frame.shape[1]))
    return _records(list(frame.columns), list(enumerate(rows, 1)))[unnamed:]


def _sheets(data: io.BytesIO, results: bool) -> dict[str, dict[int, list[Any]]]:
    import openpyxl

    sheets: dict[str, dict[int, list[Any]]] = {}
    with warnings.catch_warnings(action="ignore"):  # about styles, which we do not read
        for sheet in openpyxl.load_workbook(data, read_only=True, data_only=results).worksheets:
            sheet.reset_dimensions()  # some programs record the wrong size
            rows = sheet.iter_rows(values_only=True) if sheet.sheet_state == "visible" else ()
            sheets[sheet.title] = {
                number: list(row[: filled[-1] + 1])
                for number, row in enumerate(rows, 1)
                if (filled := [at for at, cell in enumerate(row) if cell is not None])
            }
    return sheets


def _is_formula(cell: Any) -> bool:
    return cell.startswith("=") if isinstance(cell, str) else hasattr(cell, "ref")


def _flat(row: Mapping) -> dict[Any, Any]:
    """A column for each key of an inner object, such as `meta.year`. Graded senses stay whole."""
    flat: dict[Any, Any] = {}
    for key, value in row.items():
        if isinstance(value, dict) and not columns_named([str(key)], NAMES["gold"]):
            flat |= {f"{key}.{inner}": item for inner, item in value.items()}
        else:
            flat[key] = value
    return flat


def _items(value: Any) -> list[Any]:
    """The rows in a whole JSON document: a list, an object around one, or columns by name."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    parts = list(value.values())
    if parts and all(isinstance(part, dict) for part in parts):
        if not columns_named(list(value), NAMES["text"] + NAMES["left"]):
            return parts
        rows = {row: None for part in parts for row in part}
        return [{key: part.get(row) for key, part in value.items()} for row in rows]
    lists = [part for part in parts if isinstance(part, list) and part]
    if inner := [part for part in lists if isinstance(part[0], dict)]:
        return max(inner, key=len)
    if len(lists) == len(parts) and len({len(part) for part in lists}) == 1:
        return [dict(zip(value, row, strict=True)) for row in zip(*lists, strict=True)]
    return [value]


def _records(keys: list[Any], rows: list[tuple[int, list[Any]]]) -> list[Record]:
    header = list(map(_text, keys))
    for at in columns_named(header, NAMES["gold"]):  # a list of senses, unlike one of tokens
        for _, cells in rows:
            if isinstance(cells[at], list | tuple):
                cells[at] = format_gold(dict.fromkeys(map(_text, cells[at]), 1))
            elif isinstance(cells[at], dict) and len(cells[at]) == 1:  # a weight, even if whole
                cells[at] = re.sub(r"(?<=/)\d+$", r"\g<0>.0", _text(cells[at]))
    return [(0, header), *((number, list(map(_text, cells))) for number, cells in rows)]


def _text(value: Any, depth: int = 0) -> str:
    """A cell as a person would have typed it."""
    if isinstance(value, str):
        return value if value.isascii() else value.encode(errors="replace").decode()
    if isinstance(value, float):
        return "" if value != value else str(value).removesuffix(".0")
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, dict) and depth < 9:
        return " ".join(f"{_text(key)}/{_text(item, depth + 1)}" for key, item in value.items())
    if isinstance(value, list | tuple) and depth < 9:
        return " ".join(_text(item, depth + 1) for item in value)
    return "" if value is None or depth == 9 else str(value)
