"""Writing senses to a file whose extension picks the format. Nothing is ever half-written."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from wsi_lib.descriptions.vectors import vectors
from wsi_lib.errors import WsiError
from wsi_lib.formats import answers
from wsi_lib.formats.writers import keys, search, spreadsheets
from wsi_lib.paths import replacing, write_text
from wsi_lib.report.columns import shown_columns
from wsi_lib.report.entries import entries
from wsi_lib.senses import Senses
from wsi_lib.uses import Dataset

TABLES = (".csv", ".tsv", ".xlsx")
EXTENSIONS = (*TABLES, ".key", ".txt", ".html", ".wsi", ".npy")


def write(
    dataset: Dataset,
    senses: Mapping[str, Senses],
    path: str | Path,
    *,
    by: str | None = None,
    breaks: Sequence[float] = (),
    keep: Sequence[str] = (),
    word_columns: pd.DataFrame | None = None,
    origin: str = "",
    method: str = "auto",
    model: str | None = None,
) -> None:
    """Write a table (.csv, .tsv, .xlsx), a key (.key; .txt for Task 11), vectors (.npy), a report
    or saved senses.

    A report (.html) opens with the sentence `origin`, and compares shares over the column `by`,
    in periods that begin at any `breaks`. Of the user's other columns it holds only those to
    `keep`. `word_columns`, indexed by word, are added to its index of words, and give its order.
    Saved senses (.wsi) will be assigned to by `method` with `model`, by default the language's.
    """
    check_outputs([Path(path)], dataset)
    path = Path(path).expanduser()
    senses = _of(dataset, senses)
    match path.suffix.lower():
        case ".key":
            keys.write_key({word: found.as_key() for word, found in senses.items()}, path)
        case ".txt":
            search.write_answer(senses, path)
        case ".npy":
            table = vectors(dataset, senses)
            with replacing(path) as scratch, scratch.open("wb") as file:
                np.save(file, table)
        case ".html":
            from wsi_lib.report.page import page

            write_text(path, page(dataset, senses, by, breaks, keep, word_columns, origin))
        case ".wsi":
            from wsi_lib.answers.saving import inventories, write_saved

            write_saved(inventories(dataset, senses, method=method, model=model), path)
        case _:
            spreadsheets.write_table(answers.to_table(dataset, senses), path)


def write_entries(dataset: Dataset, senses: Mapping[str, Senses], path: str | Path) -> None:
    """Write the table of `entries`, as .csv, .tsv or .xlsx."""
    check_outputs([Path(path)], inputs=dataset.sources, extensions=TABLES)
    spreadsheets.write_table(entries(dataset, _of(dataset, senses)), Path(path).expanduser())


def check_outputs(
    paths: Iterable[Path],
    dataset: Dataset | None = None,
    inputs: Iterable[Path] = (),
    keep: Sequence[str] = (),
    extensions: Sequence[str] = EXTENSIONS,
) -> None:
    """Refuse now what writing would refuse later, so that no model runs in vain."""
    sources = [*inputs, *(dataset.sources if dataset else ())]
    for path in paths:
        _check_path(path, extensions, sources)
        if dataset and path.suffix.lower() == ".xlsx":
            texts = [use.text for u in dataset for use in u] + [it.text for it in dataset.skipped]
            spreadsheets.check_workbook(len(texts), max(map(len, texts)))
    if dataset and keep:
        shown_columns(dataset, keep)


def _check_path(path: Path, extensions: Sequence[str], inputs: Iterable[Path]) -> None:
    """Refuse a file that has none of the `extensions`, is an input, or cannot be written."""
    try:
        path = path.expanduser()
    except RuntimeError as error:
        raise WsiError(f"Cannot write {path}: there is no home folder {path.parts[0]}.") from error
    if path.exists() and any(map(path.samefile, filter(os.path.exists, inputs))):
        raise WsiError(f"{path} is an input, and is never overwritten. Choose another name.")
    if path.is_dir() or path.suffix.lower() not in extensions:
        raise WsiError(f"Cannot write {path}: name a file ending in {', '.join(extensions)}.")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir():
        raise WsiError(f"Cannot write {path}: {folder} is not a folder.")
    if not all(os.access(place, os.W_OK) for place in (folder, path) if place.exists()):
        raise WsiError(f"Cannot write {path}: permission denied.")
    try:
        if path.is_file():  # on Windows, Excel's lock shows only when the file is opened
            path.open("r+b").close()
    except OSError as error:
        raise WsiError(
            f"Cannot write {path}: it seems to be open in another program, such as Excel. "
            "Close it, or choose another name."
        ) from error


def _of(dataset: Dataset, senses: Mapping[str, Senses]) -> dict[str, Senses]:
    if missing := [u.word for u in dataset if u.word not in senses or senses[u.word].ids != u.ids]:
        raise WsiError(f"These senses were not found for the uses of {missing[0]!r} in this data.")
    return {uses.word: senses[uses.word] for uses in dataset}
