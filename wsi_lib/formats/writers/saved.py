"""The `.wsi` file of saved senses: JSON with a format version."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from wsi_lib.errors import WsiError
from wsi_lib.formats.files import read_bytes
from wsi_lib.paths import replacing

FORMAT, VERSION = "wsi-senses", 1


def write_saved(words: Sequence[Mapping[str, Any]], path: Path) -> None:
    """Store a record for each word, one on each line."""
    records = ",\n".join(json.dumps(word, ensure_ascii=False) for word in words)
    with replacing(path) as scratch:
        text = f'{{"format": "{FORMAT}", "version": {VERSION}, "words": [\n{records}\n]}}\n'
        scratch.write_text(text, encoding="utf-8")


def read_saved(path: Path) -> list[dict[str, Any]]:
    """The records that `write_saved` stored, once their shape is checked, with tuples for lists."""
    data = read_bytes(path)
    try:
        saved = json.loads(data)
        if saved["format"] != FORMAT:
            raise ValueError(FORMAT)
        if (version := saved["version"]) <= VERSION:
            return [_record(**word) for word in saved["words"]]
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        raise WsiError(f"{path} is not a file of saved senses, or is damaged.") from error
    raise WsiError(
        f"{path} has format version {version}, and this release reads up to version {VERSION}. "
        "Upgrade wsi-book to open it."
    )


def _record(
    word: str, lemma: str, pos: str, language: str, names: list, terms: list, examples: list,
    method: str, model: str | None,
) -> dict[str, Any]:  # fmt: skip
    """Version 1's fields. Each example is its text, its target's span or null, and its sense."""
    texts = [word, lemma, pos, language, model or "", *names, *(t for ts in terms for t in ts)]
    sound = method in ("auto", "best") and len(terms) in (0, len(names))
    for text, span, sense in examples:
        start, end = span or (0, 0)
        sound &= all(type(n) is int for n in (start, end, sense)) and 0 <= sense < len(names)
        sound &= 0 <= start <= end <= len(text)
        texts.append(text)
    if not (sound and all(isinstance(text, str) for text in texts)):
        raise ValueError(word)
    about = {"word": word, "lemma": lemma, "pos": pos, "language": language}
    return about | {
        "names": tuple(names),
        "terms": tuple(map(tuple, terms)),
        "examples": tuple((text, span and tuple(span), sense) for text, span, sense in examples),
        "method": method,
        "model": model,
    }
