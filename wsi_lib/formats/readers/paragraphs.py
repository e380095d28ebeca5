"""Running text to count words in: plain files, or the SGML of English Gigaword."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from wsi_lib.formats.files import files_under, lines

#: Pedersen (2013) reads this many of Gigaword's Associated Press paragraphs.
APW_PARAGRAPHS = 10_000

_DOCUMENT = re.compile(r'\s*<DOC id="([A-Z]{3})')
_PARAGRAPH = re.compile(r"<P>(.*?)</P>", re.DOTALL)


def paragraphs(paths: Iterable[Path]) -> Iterator[str]:
    """Each line of the files at or under `paths`, gzipped or not, in a stream.

    Gigaword's files give instead their first `APW_PARAGRAPHS` Associated Press paragraphs.
    """
    wanted = APW_PARAGRAPHS
    for file in chain.from_iterable(map(files_under, paths)):
        rest = lines(file)
        first = next((line for line in rest if line.strip()), "")
        if not _DOCUMENT.match(first):
            yield from chain([first], rest)
            continue
        for paragraph in islice(_apw_paragraphs(chain([first], rest)), wanted):
            wanted -= 1
            yield paragraph


def _apw_paragraphs(sgml: Iterable[str]) -> Iterator[str]:
    agency = ""
    held: list[str] = []
    for line in sgml:
        if document := _DOCUMENT.match(line):
            agency, held = document[1], []
        if agency == "APW":
            held.append(line)
            if "</DOC>" in line:
                for text in _PARAGRAPH.findall("".join(held)):
                    yield html.unescape(" ".join(text.split()))
