"""Choosing the reader for what a user brings: a file, a folder, a data frame or some strings."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from wsi_lib.errors import WsiError
from wsi_lib.formats.files import (
    MAX_BYTES,
    encoding,
    files_under,
    lines,
    read_text,
    suffix,
)
from wsi_lib.formats.guesses.grids import Record, find_grid
from wsi_lib.formats.guesses.placing import aligned
from wsi_lib.formats.readers import cells, concordances
from wsi_lib.formats.readers.conllu import is_conllu
from wsi_lib.formats.readers.corpus import is_wrapped, read_corpus
from wsi_lib.formats.readers.delimited import read_delimited, sniff
from wsi_lib.formats.readers.search import is_search_folder, read_search
from wsi_lib.formats.readers.senseval import read_xml
from wsi_lib.formats.readers.tables import read_table
from wsi_lib.formats.rows import Request, Row, Source, excerpt, split_word
from wsi_lib.text.language import detect
from wsi_lib.text.targets import find_target, find_targets, marked, spotter

_DELIMITED = (".csv", ".tsv")
_WORKBOOKS = (".xlsx", ".xlsm")
_JSON = (".jsonl", ".ndjson", ".json")
_STRUCTURED = (*_DELIMITED, *_WORKBOOKS, *_JSON, ".xml")
_UNREAD = (
    ".xls", ".xlsb", ".ods", ".numbers", ".parquet", ".doc", ".docx", ".odt", ".rtf", ".pdf",
    ".epub", ".html", ".zip", ".tar", ".tgz", ".png", ".jpg", ".key", ".wsi", ".dtd", ".vrt",
)  # fmt: skip


def read_objects(data: Any, request: Request) -> Source:
    """The rows of a data frame, or of a list of strings, mappings or paths."""
    if hasattr(data, "columns") and hasattr(data, "iloc"):
        return _table(cells.frame_records(data), "The data frame", request)
    if isinstance(data, Mapping | bytes) or not isinstance(data, Iterable):
        raise WsiError("Data must be a name, a path, a pandas DataFrame or a list of strings.")
    items = list(data)
    if items and all(isinstance(item, Path) for item in items):
        return _files([file for item in items for file in files_under(item)], request)
    records = cells.object_records(list(enumerate(items, 1)), "The list")
    if any(isinstance(item, Mapping) for item in items):
        return _table(records, "The list", request)
    source = Source([Row(number, text) for number, (text,) in records[1:]])
    concordances.clean(source)
    return source


def read_path(path: Path, request: Request) -> Source:
    """The rows of a file, or of the files in a folder."""
    folder = path.parent if path.name == "results.txt" else path
    if is_search_folder(folder):
        return read_search(folder)
    if not path.is_dir():
        source = replace(_file(path, request), files=[path])
        if suffix(path) not in (*_WORKBOOKS, ".xml") and "utf" not in encoding(path).lower():
            source.notes.append(f"Read as {encoding(path)}. If accents look wrong, save as UTF-8.")
        return source
    files = files_under(path)
    readable = [
        file
        for file in files
        if suffix(file) not in _UNREAD and not file.name.upper().startswith(("README", "LICEN"))
    ]
    structured = [file for file in readable if suffix(file) in _STRUCTURED]
    prose = [file for file in readable if suffix(file) not in _STRUCTURED]
    dwug = [file for file in structured if file.name == "uses.csv"]
    treebank = [file for file in prose if is_conllu(file, [])]
    if not (chosen := dwug or treebank or max(prose, structured, key=len)):
        raise WsiError(f"{path} holds no file that can be read as text or as a table.")
    source = _files(chosen, request)
    if dwug:
        _add_clusters(source, sorted(path.glob("clusters/opt/*.csv")))
    elif others := sorted(set(readable) - set(chosen)):
        source.notes.append(
            f"{len(others):,} of the {len(readable):,} files are of another kind and were not read,"
            f" such as {others[0].name}."
        )
    return source


def has_header(path: Path, columns: Mapping[str, str]) -> bool:
    """Whether a text file is a table or a concordance, and not prose or a key file."""
    found = not is_conllu(path, head := _head(path)) and sniff(head, columns, prose=True)
    return bool(found and len(found[0].roles) > 1)


def _files(files: Sequence[Path], request: Request) -> Source:
    """Text files as one corpus; tables, concordances and XML files as one table."""
    if not files:
        raise WsiError("The folders hold no files.")
    if suffix(files[0]) not in _STRUCTURED and not has_header(files[0], request.columns):
        return read_corpus(files, request)
    unique = len({file.name for file in files}) == len(files)
    names = [file.name if unique else "/".join(file.parts[-2:]) for file in files]
    parts = [(name, _file(file, request)) for name, file in zip(names, files, strict=True)]
    return replace(_merged(parts, "file"), files=files)


def _head(path: Path) -> list[str]:
    return [line[:20_000].rstrip("\n") for line in islice(lines(path), 1000)]


def _file(path: Path, request: Request) -> Source:
    kind, name = suffix(path), path.name
    if kind in (".key", ".wsi"):
        raise WsiError(f"{name} holds senses, and no texts.")
    if kind in _UNREAD:
        raise WsiError(f"{name}: {kind} files are not read. Save it as .xlsx, .csv or plain .txt.")
    if kind in _WORKBOOKS:
        return _workbook(path, request)
    head = _head(path)
    if not (first := next((line.strip() for line in head if line.strip()), "")):
        raise WsiError(f"{name} is empty.")
    if kind == ".xml" or first.startswith(("<?xml", "<corpus", "<lexelt", "<!DOCTYPE corpus")):
        return read_xml(read_text(path), name)
    if kind in _JSON or re.match(r'\[?\s*\{\s*"[^"]*"\s*:', first):
        return _table(cells.json_records(read_text(path), name), name, request)
    if is_conllu(path, head):
        return read_corpus([path], request)
    found = sniff(head, request.columns, prose=kind not in _DELIMITED)
    if kind in _DELIMITED or request.columns or (found and len(found[0].roles) > 1):
        if not found:
            raise _no_header(name, first, request)
    elif request.words and not _is_list(path, head, request):
        return read_corpus([path], request)
    if found:
        return read_table(read_delimited(read_text(path), *found, name), request.columns)
    return concordances.read_lines(read_text(path).split("\n"))


def _table(records: Sequence[Record], name: str, request: Request) -> Source:
    if not (grid := find_grid(records, request.columns)):
        raise _no_header(name, ", ".join(records[0][1]) if records else "", request)
    return read_table(grid, request.columns)


def _no_header(name: str, first: str, request: Request) -> WsiError:
    named = "".join(f" and one named {column!r}" for column in request.columns.values())
    return WsiError(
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
    source = _merged(
        [(t, read_table(grid, request.columns)) for t, grid in tables.items()], "sheet"
    )
    source.notes += [
        f"The sheet {title!r} was not read." for title in sheets if title not in tables
    ]
    return source


def _merged(parts: Sequence[tuple[str, Source]], column: str) -> Source:
    """Several files or sheets as one, with a column that says where each row is from."""
    if len(parts) == 1:
        return parts[0][1]
    for name, part in parts:
        for row in part.rows:
            row.part, row.language = name, row.language or part.language
            row.extra.setdefault(column, name)
    rows = [row for _, part in parts for row in part.rows]
    return Source(rows, notes=list({note: None for _, part in parts for note in part.notes}))


def _add_clusters(source: Source, files: Sequence[Path]) -> None:
    """DWUG's clusters as gold. Its annotators' noise, cluster -1, is no sense."""
    pairs = (line.split("\t")[:2] for file in files for line in read_text(file).split("\n"))
    clusters = {pair[0]: pair[1].strip() for pair in pairs if len(pair) == 2}
    for row in source.rows:
        if (cluster := clusters.get(row.id, "-1")) != "-1":
            row.gold, row.extra["gold"] = {cluster: 1.0}, cluster
    source.files = [*source.files, *files]


def _is_list(path: Path, head: Sequence[str], request: Request) -> bool:
    """Whether a text has one use per line, as against running text.

    At least half of its lines hold a word, and they mark it, align it, or hold it about once.
    """
    texts = [row.text for row in concordances.read_lines(head).rows]
    if path.stat().st_size > MAX_BYTES or max(map(len, head)) >= 20_000:
        return False
    language = request.language or detect(excerpt(texts[:200]))
    words = {word: split_word(word) for word in request.words}
    spot, first = spotter(words, language), words[request.words[0]][0]
    held = []
    for text in texts:
        lemma = next((words[word][0] for word in spot(text)), first)
        if span := find_target(text, lemma, language):
            held.append((text, list(find_targets(text, lemma, language)) or [span]))
    if not held or 2 * len(held) < len(texts):
        return False
    if aligned(held) or 2 * sum(any(map(spot, marked(text))) for text, _ in held) > len(held):
        return True
    wrapped = len(held) < 0.97 * len(texts) and is_wrapped(texts)
    return not wrapped and sum(len(spans) for _, spans in held) < 2 * len(held)
