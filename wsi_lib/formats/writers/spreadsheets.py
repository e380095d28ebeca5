"""Writing a table for a spreadsheet program, so that text stays text."""

import io
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from wsi_lib.errors import WsiError
from wsi_lib.formats.readers.tables import FORMULA
from wsi_lib.paths import replacing

_MAX_ROWS, _MAX_CELL = 1_048_575, 32_767  # Excel's limits
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_SIGNED = re.compile(r"[-+][0-9.,]*")
# Numbers that read back exactly as they were typed, which 007 and 1.10 do not.
_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,9}|-?(?!0\.0000)(?:0|[1-9][0-9]{0,5})\.[0-9]{0,7}[1-9]")
_WIDTHS = {"text": 90, "examples": 90, "label": 40, "collocates": 40, "forms": 24, "phrase": 20}


def protect(cell: str) -> str:
    """`cell` with an apostrophe in front if a spreadsheet would run it. Our readers take it off.

    >>> protect("=1+1"), protect("-1.5")
    ("'=1+1", '-1.5')
    """
    return f"'{cell}" if FORMULA.match(cell) and not _SIGNED.fullmatch(cell) else cell


def write_table(table: pd.DataFrame, path: Path) -> None:
    """Write `.xlsx`, `.tsv` or `.csv`, by the extension."""
    (write_workbook if path.suffix.lower() == ".xlsx" else write_delimited)(table, path)


def write_delimited(table: pd.DataFrame, path: Path) -> None:
    """Write `.tsv`, or `.csv` with the byte-order mark without which Excel garbles UTF-8."""
    safe = table.rename(columns=protect)
    for name in safe.select_dtypes(exclude="number"):
        safe[name] = safe[name].map(protect)
    separator, encoding = ("\t", "utf-8") if path.suffix.lower() == ".tsv" else (",", "utf-8-sig")
    with replacing(path) as scratch:
        safe.to_csv(scratch, sep=separator, index=False, encoding=encoding, lineterminator="\r\n")


def check_workbook(rows: int, longest: int) -> None:
    """Refuse what Excel would cut short."""
    if rows > _MAX_ROWS or longest > _MAX_CELL:
        raise WsiError(
            f"A workbook holds {_MAX_ROWS:,} rows and {_MAX_CELL:,} characters in a cell, and this "
            f"data has {rows:,} and {longest:,}. Write a .csv file instead."
        )


def write_workbook(table: pd.DataFrame, path: Path) -> None:
    """Write `.xlsx`, with the header frozen and filterable."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    def cell(value: Any) -> Any:
        if not isinstance(value, str):
            return None if pd.isna(value) else value
        made = WriteOnlyCell(sheet, _NOT_XML.sub(" ", value))
        made.data_type = "s"
        if FORMULA.match(value):
            made.quotePrefix = True  # still text after the user edits it
        return made if value else None

    texts = table.select_dtypes(exclude="number")
    check_workbook(len(table), max(map(len, texts.to_numpy().ravel()), default=0))
    table = table.copy()
    for name in texts.columns.difference(["id", "word", "target", "text"]):
        if all(_NUMBER.fullmatch(value) for value in table[name] if value):  # years, say
            table[name] = [float(value or "nan") for value in table[name]]
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("senses")
    sheet.freeze_panes = "A2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(table.shape[1])}{len(table) + 1}"
    header = list(map(cell, table.columns))
    for number, (name, title) in enumerate(zip(table.columns, header, strict=True), 1):
        sheet.column_dimensions[get_column_letter(number)].width = _WIDTHS.get(name, 14)
        title.font = Font(bold=True)
    with replacing(path) as scratch:
        try:
            sheet.append(header)
            for row in table.itertuples(index=False):
                sheet.append(list(map(cell, row)))
            workbook.save(packed := io.BytesIO())
        finally:  # on a full disk, openpyxl would otherwise print tracebacks as Python exits
            with suppress(Exception):
                sheet.close()
        scratch.write_bytes(packed.getvalue())
