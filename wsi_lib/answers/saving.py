"""Saved senses: the `.wsi` file, which is JSON with a format version, or an output table."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from wsi_lib.answers.corrections import read_senses
from wsi_lib.errors import WsiError
from wsi_lib.formats.files import read_bytes
from wsi_lib.methods.inventory import Inventory
from wsi_lib.paths import write_text
from wsi_lib.senses import Senses
from wsi_lib.uses import Dataset

FORMAT, VERSION = "wsi-senses", 1


def inventories(dataset: Dataset, senses: Mapping[str, Senses], **how: Any) -> list[Inventory]:
    """What must be kept of each word to assign to its senses. `how`: a `method` and a `model`."""
    return [Inventory.from_senses(uses, senses[uses.word], **how) for uses in dataset]


def write_saved(words: Iterable[Inventory], path: Path) -> None:
    """Store a record for each word, one on each line."""
    records = ",\n".join(json.dumps(asdict(word), ensure_ascii=False) for word in words)
    write_text(path, f'{{"format": "{FORMAT}", "version": {VERSION}, "words": [\n{records}\n]}}\n')


def read_inventories(path: str | Path) -> list[Inventory]:
    """The senses in an output table, or in a `.wsi` file once its types and ranges are checked."""
    path = Path(path).expanduser()
    if path.suffix.lower() != ".wsi":
        return inventories(*read_senses(path))
    data = read_bytes(path)
    try:
        saved = json.loads(data)
        if saved["format"] != FORMAT:
            raise ValueError(FORMAT)
        if (version := saved["version"]) <= VERSION:
            return list(map(_checked, TypeAdapter(list[Inventory]).validate_python(saved["words"])))
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        raise WsiError(f"{path} is not a file of saved senses, or is damaged.") from error
    raise WsiError(
        f"{path} has format version {version}, and this release reads up to version {VERSION}. "
        "Upgrade wsi-book to open it."
    )


def _checked(word: Inventory) -> Inventory:
    if word.method not in ("auto", "best") or len(word.terms) not in (0, len(word.names)):
        raise ValueError(word.word)
    for text, span, sense in word.examples:
        start, end = span or (0, 0)
        if not (0 <= start <= end <= len(text) and 0 <= sense < len(word.names)):
            raise ValueError(text)
    return word
