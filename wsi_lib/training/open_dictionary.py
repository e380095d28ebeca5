"""Extracting Wiktionary's examples from the JSON files of `mhollingshead/open-dictionary`."""

import html
import json
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any
from zipfile import ZipFile

from wsi_lib.progress import track
from wsi_lib.text.targets import find_target

_COLUMNS = ("lemma", "pos", "sense", "start", "end", "text", "gloss")
_POS = {"Noun": "n", "Verb": "v", "Adjective": "a", "Adverb": "r"}


def example_table(archive: Path) -> str:
    """The examples in the repository's zip `archive`, tab-separated and unquoted."""
    rows: list[tuple[str, ...]] = []
    with ZipFile(archive) as files:
        names = sorted(n for n in files.namelist() if PurePosixPath(n).match("api/*/*.json"))
        for name in track(names, "Reading Wiktionary"):
            for lemma, entry in json.loads(files.read(name)).items():
                if lemma.isalpha():  # the shipped adapters saw no phrase from this source
                    rows += _examples(lemma, entry)
    if not rows:
        raise ValueError("no examples under api/")
    return "".join(
        "\t".join(re.sub("[\t\r\n]", " ", cell) for cell in row) + "\n" for row in [_COLUMNS, *rows]
    )


def _examples(lemma: str, entry: dict[str, Any]) -> Iterator[tuple[str, ...]]:
    for number, pos, sense in _senses(entry):
        for example in sense["examples"]:
            text = html.unescape(re.sub("<[^>]+>", "", example))
            if span := find_target(text, lemma, "en"):
                yield lemma, pos, number, *map(str, span), text, sense["sense"]


def _senses(entry: dict[str, Any]) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """A content word's senses, numbered by etymology, part of speech and place."""
    for i, etymology in enumerate(entry["etymologies"]):
        for j, part in enumerate(etymology["partsOfSpeech"]):
            if pos := _POS.get(part["partOfSpeech"]):
                for k, sense in enumerate(part["senses"]):
                    yield f"{i}.{j}.{k}", pos, sense
