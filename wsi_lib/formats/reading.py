"""Choosing the reader for what a user brings: a file, a folder, a data frame or some strings."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from wsi_lib.errors import WsiError
from wsi_lib.formats.corpora.collecting import read_corpus
from wsi_lib.formats.corpora.stream import corpus_format
from wsi_lib.formats.files import encoding, files_under, head, read_text, suffix
from wsi_lib.formats.guesses import folders
from wsi_lib.formats.guesses.grids import Record, find_grid
from wsi_lib.formats.guesses.lists import is_list
from wsi_lib.formats.readers import cells, concordances
from wsi_lib.formats.readers.benchmarks import add_clusters
from wsi_lib.formats.readers.delimited import check_size, read_delimited, sniff
from wsi_lib.formats.readers.search import is_search_folder, read_search
from wsi_lib.formats.readers.senseval import read_xml
from wsi_lib.formats.readers.tables import read_table
from wsi_lib.formats.rows import Request, Row, Source, some

_XML = re.compile(r"\s*(?:<\?xml|<corpus|<lexelt|<!DOCTYPE corpus)")
_JSON = re.compile(r'\s*\[?\s*\{\s*"[^"]*"\s*:')


class NoTableError(WsiError):
    """A file has no texts to give. In a folder, it is passed over with a note."""


def read_objects(data: Any, request: Request) -> Source:
    """The rows of a data frame, or of a list of strings, mappings or paths."""
    if hasattr(data, "columns") and hasattr(data, "iloc"):
        return _table(cells.frame_records(data), "The data frame", request)
    if isinstance(data, Mapping | bytes) or not isinstance(data, Iterable):
        raise WsiError("Data must be a name, a path, a pandas DataFrame or a list of strings.")
    items = list(data)
    if items and all(isinstance(item, Path) for item in items):
        return _files(files := data_files(items)[0], request, alone=files == items[:1])
    records = cells.object_records(list(enumerate(items, 1)), "The list")
    if any(isinstance(item, Mapping) for item in items):
        return _table(records, "The list", request)
    source = Source([Row(number, text) for number, (text,) in records[1:]])
    concordances.clean(source)
    return source


def read_path(path: Path, request: Request) -> Source:
    """The rows of a file, or of the files in a folder."""
    if is_search_folder(folder := path.parent if path.name == "results.txt" else path):
        return read_search(folder)
    files, notes = data_files([path])
    source = _files(files, request, alone=not path.is_dir())
    source.notes += notes
    if path.is_dir() and files[0].stem == "uses":  # DWUG's data/WORD/uses.csv, and its gold
        clusters = files_under(files[0].absolute().parent.parent.parent / "clusters" / "opt")
        add_clusters(source.rows, clusters := [file for file in clusters if file.is_file()])
        source.files = [*files, *clusters]
    return source


def data_files(paths: Sequence[Path]) -> tuple[list[Path], list[str]]:
    """The named files and those chosen from the named folders, with notes on the others."""
    found = [folders.choose_files(path) if path.is_dir() else ([path], []) for path in paths]
    return [file for files, _ in found for file in files], [n for _, notes in found for n in notes]


def has_header(path: Path, columns: Mapping[str, str]) -> bool:
    """Whether a text file is a table or a concordance, and not prose or a key file."""
    found = sniff(head(path), columns, prose=True)
    return bool(found and len(found[0].roles) > 1)


def _files(files: Sequence[Path], request: Request, alone: bool) -> Source:
    """The files as one corpus or as one table, in which each has its own header."""
    if _is_corpus(files, request, alone):
        source = read_corpus(files, request)
    else:
        parts, errors = {}, []
        unique = len({file.name for file in files}) == len(files)
        for file in files:
            try:
                parts[file.name if unique else "/".join(file.parts[-2:])] = _file(file, request)
            except NoTableError as error:
                errors.append((file.name, error))
        if not parts:
            raise errors[0][1]
        source = replace(_merged(parts, "file"), files=files)
        if errors:
            source.notes.append(f"No column of text is in {some([name for name, _ in errors])}.")
    legacy = defaultdict(list)
    for file in files:
        if suffix(file) not in folders.WORKBOOKS and "utf" not in encoding(file).lower():
            legacy[encoding(file)].append(file.name)
    source.notes += [
        f"Read as {codec}: {some(names)}. If accents look wrong, save as UTF-8."
        for codec, names in legacy.items()
    ]
    return source


def _is_corpus(files: Sequence[Path], request: Request, alone: bool) -> bool:
    """Going by the first file that has anything in it."""
    first = next((file for file in files if not file.is_file() or file.stat().st_size), files[0])
    if (kind := suffix(first)) in (*folders.UNREAD, *folders.WORKBOOKS, *folders.JSON, ".csv"):
        return False
    form, opening = corpus_format(first), "\n".join(head(first)[:50])
    if form in ("CoNLL-U", "TEI") or kind in (".vrt", ".vert"):
        return True
    if request.columns or not opening.strip() or (kind != ".xml" and has_header(first, {})):
        return False
    if form == "vertical text":
        return True
    if kind in folders.STRUCTURED or _XML.match(opening) or _JSON.match(opening):
        return False
    return bool(request.top or request.exact) or not is_list(files, request, alone)


def _file(path: Path, request: Request) -> Source:
    kind, name = suffix(path), path.name
    if kind in (".key", ".wsi"):
        raise WsiError(f"{name} holds senses, and no texts.")
    if kind in folders.UNREAD:
        raise WsiError(f"{name}: {kind} files are not read. Save it as .xlsx, .csv or plain .txt.")
    if kind in folders.WORKBOOKS:
        return _workbook(path, request)
    if not (first := next((line.strip() for line in head(path) if line.strip()), "")):
        raise NoTableError(f"{name} is empty.")
    if kind == ".xml" or _XML.match(first):
        return read_xml(read_text(path), name)
    if kind in folders.JSON or _JSON.match(first):
        check_size(path)
        return _table(cells.json_records(read_text(path), name), name, request)
    found = sniff(head(path), request.columns, prose=kind not in folders.DELIMITED)
    if not found and (kind in folders.DELIMITED or request.columns):
        raise _no_header(name, first, request)
    check_size(path, found)
    if found:
        return read_table(read_delimited(read_text(path), *found), request.columns)
    return concordances.read_lines(read_text(path).split("\n"))


def _table(records: Sequence[Record], name: str, request: Request) -> Source:
    if not (grid := find_grid(records, request.columns)):
        raise _no_header(name, ", ".join(records[0][1]) if records else "", request)
    return read_table(grid, request.columns)


def _no_header(name: str, first: str, request: Request) -> WsiError:
    named = "".join(f" and one named {it!r}" for it in request.columns.values() if it)
    return NoTableError(
        f"{name} has no header with a column of text{named}. It begins {first[:80]!r}.\n"
        "Head the columns 'word' and 'text', or name yours: --column text=NAME --column word=NAME."
    )


def _workbook(path: Path, request: Request) -> Source:
    """The sheets that have a header, as one table. If none has, the first."""
    sheets = cells.workbook_records(path)
    grids = {title: find_grid(records, request.columns) for title, records in sheets.items()}
    headed = {title: grid for title, grid in grids.items() if grid and grid.headed}
    # Beside our own table, other sheets are the user's sums and drafts.
    ours = [(title, grid) for title, grid in headed.items() if "sense" in grid.roles][:1]
    tables = dict(ours) or headed or {title: grid for title, grid in grids.items() if grid}
    if not tables:
        return _table(next(iter(sheets.values()), []), path.name, request)
    source = _merged({t: read_table(grid, request.columns) for t, grid in tables.items()}, "sheet")
    source.notes += [f"The sheet {t!r} was not read." for t in sheets if t not in tables]
    return source


def _merged(parts: Mapping[str, Source], column: str) -> Source:
    """Several files or sheets as one, with a column that says where each row is from."""
    if len(parts) == 1:
        return next(iter(parts.values()))
    origins = defaultdict(list)
    for name, part in parts.items():
        for note in part.notes:
            origins[note].append(name)
        for row in part.rows:
            row.part, row.language = name, row.language or part.language
            row.extra.setdefault(column, name)
    notes = [
        note if len(names) == len(parts) else f"{some(names, 2)}: {note}"
        for note, names in origins.items()
    ]
    return Source([row for part in parts.values() for row in part.rows], notes=notes)
