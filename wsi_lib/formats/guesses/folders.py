"""Which files of a folder are the data."""

import re
from contextlib import suppress
from pathlib import Path

from wsi_lib.errors import WsiError
from wsi_lib.formats.files import files_under, head, suffix
from wsi_lib.formats.guesses.columns import find_roles
from wsi_lib.formats.readers.cells import workbook_records
from wsi_lib.formats.writers.tagged import SIGNATURE

DELIMITED = (".csv", ".tsv")
WORKBOOKS = (".xlsx", ".xlsm")
JSON = (".jsonl", ".ndjson", ".json")
STRUCTURED = (*DELIMITED, *WORKBOOKS, *JSON, ".xml")
UNREAD = (
    ".xls", ".xlsb", ".ods", ".numbers", ".parquet", ".doc", ".docx", ".odt", ".rtf", ".pdf",
    ".epub", ".html", ".zip", ".tar", ".tgz", ".png", ".jpg", ".key", ".wsi", ".dtd",
)  # fmt: skip
_TAGGED = (".conllu", ".conll", ".vrt", ".vert")
_NOT_DATA = re.compile(
    r"README|LICEN[CS]E|(?:SOURCE|CITATION|CHANGELOG)\.(?:md|cff)", re.IGNORECASE
)
_OUR_TEXT = re.compile(rf"\AsubTopicID\t|\A.{{0,5}}{SIGNATURE}|[\t|]Sense=\S+$", re.MULTILINE)


def choose_files(folder: Path) -> tuple[list[Path], list[str]]:
    """The files of one kind, and a note on the rest. Our own outputs count only if they are all.

    DWUG's `uses` come first, then tagged corpora, then the more numerous of texts and tables.
    """
    found = [f for f in files_under(folder) if suffix(f) not in UNREAD]
    found = [file for file in found if not _NOT_DATA.match(file.name)]
    files = [file for file in found if not _is_ours(file)] or found
    tables = [file for file in files if suffix(file) in STRUCTURED]
    texts = [file for file in files if suffix(file) not in STRUCTURED]
    graphs = [file for file in tables if file.stem == "uses" and file.parts[-3:-2] == ("data",)]
    tagged = [file for file in texts if suffix(file) in _TAGGED]
    if not (chosen := graphs or tagged or max(texts, tables, key=len)):
        raise WsiError(f"{folder} holds no file that can be read as text or as a table.")
    others = [] if graphs else sorted(set(found) - set(chosen))
    return chosen, [
        f"{len(others):,} of the {len(found):,} files are of another kind, or earlier outputs, and"
        f" were not read, such as {file.name}."
        for file in others[:1]
    ]


def _is_ours(file: Path) -> bool:
    with suppress(WsiError):  # its reader will say what is wrong
        if suffix(file) in WORKBOOKS:
            headers = [records[0][1] for records in workbook_records(file).values()]
        else:
            first = head(file) or [""]
            if _OUR_TEXT.search("\n".join(first)):
                return True
            headers = [re.split("[,;\t]", first[0])] if suffix(file) in DELIMITED else []
        return any({"sense", "confidence"} <= find_roles(it, {}).keys() for it in headers)
    return False
