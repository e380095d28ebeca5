"""Running text: paragraphs, wrapped at a margin or not, or a sentence on each line."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path

from wsi_lib.formats.corpora.sentence import Sentence
from wsi_lib.formats.files import head, lines
from wsi_lib.text.sentences import split_sentences


def read(file: Path, about: Mapping[str, str], language: str) -> Iterator[Sentence]:
    """The sentences of each line, or of each paragraph if lines are wrapped."""
    first = head(file)
    wrapped = is_wrapped(first)
    numbered = all(re.match(r"\d+\t", line) for line in first)  # as in the Leipzig corpora
    held: list[str] = []
    for number, line in enumerate(chain(lines(file), [""]), 1):
        held.append(line.partition("\t")[2] if numbered else line)
        long = held[999:] or (held[100:] and line.endswith(".\n"))
        if not wrapped or not line.strip() or long:
            yield from sentences_of("".join(held), number + 1 - len(held), about, language)
            held = []


def sentences_of(
    passage: str, line: int, about: Mapping[str, str], language: str
) -> Iterator[Sentence]:
    """The sentences of a passage that begins in `line`, with single spaces."""
    for sentence in split_sentences(unicodedata.normalize("NFC", passage), language):
        if text := " ".join(sentence.split()):
            yield Sentence(text, line, about, language)
        line += sentence.count("\n")


def is_wrapped(first: Sequence[str]) -> bool:
    """Whether most lines end at a margin, in the middle of a sentence."""
    texts = [line.rstrip() for line in first if line.strip()]
    margin = sorted(map(len, texts))[len(texts) * 9 // 10] if texts else 0
    broken = [
        text.rstrip("\"”’»')")[-1:] not in ".!?…" and len(text) + len(after.split()[0]) > margin - 8
        for text, after in zip(texts, texts[1:], strict=False)
    ]
    return 30 <= margin <= 130 and 5 * sum(broken) > 2 * len(texts)
