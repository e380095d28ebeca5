"""The `.wsi` file of saved senses: JSON with a format version."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

from pydantic import TypeAdapter

from wsi_lib.errors import WsiError
from wsi_lib.formats.files import read_bytes
from wsi_lib.methods.inventory import Inventory
from wsi_lib.paths import replacing

FORMAT, VERSION = "wsi-senses", 1


def write_saved(words: Iterable[Inventory], path: Path) -> None:
    """Store a record for each word, one on each line."""
    records = ",\n".join(json.dumps(asdict(word), ensure_ascii=False) for word in words)
    with replacing(path) as scratch:
        text = f'{{"format": "{FORMAT}", "version": {VERSION}, "words": [\n{records}\n]}}\n'
        scratch.write_text(text, encoding="utf-8")


def read_saved(path: Path) -> list[Inventory]:
    """What `write_saved` stored, once its types and ranges are checked."""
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
