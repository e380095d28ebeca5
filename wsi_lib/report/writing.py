"""Writing senses to a file whose extension picks the format. Nothing is ever half-written."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from wsi_lib.errors import WsiError
from wsi_lib.formats import answers
from wsi_lib.formats.writers import keys, search, spreadsheets
from wsi_lib.paths import replacing
from wsi_lib.senses import Senses
from wsi_lib.uses import Dataset

EXTENSIONS = (".csv", ".tsv", ".xlsx", ".key", ".txt", ".html", ".wsi")


def write(
    dataset: Dataset,
    senses: Mapping[str, Senses],
    path: str | Path,
    *,
    by: str | None = None,
    origin: str = "",
    method: str = "auto",
    model: str | None = None,
) -> None:
    """Write a table (.csv, .tsv, .xlsx), a key (.key; .txt for Task 11), a report or saved senses.

    A report (.html) compares shares over the column `by` and opens with the sentence `origin`.
    Saved senses (.wsi) will be assigned to by `method` with `model`, by default the language's.
    """
    path = Path(path).expanduser()
    check_outputs([path], dataset=dataset)
    if missing := [u.word for u in dataset if u.word not in senses or senses[u.word].ids != u.ids]:
        raise WsiError(f"These senses were not found for the uses of {missing[0]!r} in this data.")
    senses = {uses.word: senses[uses.word] for uses in dataset}
    match path.suffix.lower():
        case ".csv" | ".tsv":
            spreadsheets.write_delimited(answers.to_table(dataset, senses), path)
        case ".xlsx":
            spreadsheets.write_workbook(answers.to_table(dataset, senses), path)
        case ".key":
            keys.write_key({word: found.as_key() for word, found in senses.items()}, path)
        case ".txt":
            search.write_answer(senses, path)
        case ".html":
            from wsi_lib.report.page import page

            markup = page(dataset, senses, by, origin)
            with replacing(path) as scratch:
                scratch.write_text(markup, encoding="utf-8")
        case ".wsi":
            from wsi_lib.answers.assigning import inventories, save

            save(inventories(dataset, senses, method=method, model=model), path)


def check_outputs(
    paths: Iterable[Path],
    by: str | None = None,
    dataset: Dataset | None = None,
    inputs: Iterable[Path] = (),
) -> None:
    """Refuse now what writing would refuse later, so that no model runs in vain."""
    paths = [path.expanduser() for path in paths]
    sources = list(filter(os.path.exists, [*inputs, *(dataset.sources if dataset else ())]))
    for path in paths:
        if path.exists() and any(map(path.samefile, sources)):
            raise WsiError(f"{path} is an input, and is never overwritten. Choose another name.")
        if path.is_dir() or path.suffix.lower() not in EXTENSIONS:
            raise WsiError(f"Cannot write {path}: name a file ending in {', '.join(EXTENSIONS)}.")
        folder = next(parent for parent in path.absolute().parents if parent.exists())
        if not folder.is_dir():
            raise WsiError(f"Cannot write {path}: {folder} is not a folder.")
        if not all(os.access(place, os.W_OK) for place in (folder, path) if place.exists()):
            raise WsiError(f"Cannot write {path}: permission denied.")
    kinds = {path.suffix.lower() for path in paths}
    if by and ".html" not in kinds:
        raise WsiError("Shares by a column appear in the report. Add --out NAME.html.")
    if dataset and by:
        from wsi_lib.descriptions.groups import grouping

        grouping(dataset, by)
    if dataset and ".xlsx" in kinds:
        texts = [use.text for uses in dataset for use in uses] + [r.text for r in dataset.skipped]
        spreadsheets.check_workbook(len(texts), max(map(len, texts)))
