"""CoNLL-U: sentences of one word per line, with its lemma and part of speech."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from wsi_lib.errors import WsiError
from wsi_lib.formats.files import lines, suffix
from wsi_lib.text.targets import Span

Token = tuple[str, str, Span]  # lemma, tag and place in the sentence

_INDEX = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")


def is_conllu(path: Path, head: Sequence[str]) -> bool:
    """Whether the name says so, or the first lines that are not comments are single tokens."""
    rows = [line.split("\t") for line in head if line.strip() and not line.startswith("#")]
    tokens = (len(c) == 10 and _INDEX.fullmatch(c[0]) and "_" in c for c in rows[:20])
    return suffix(path) in (".conllu", ".conll") or (bool(rows) and all(tokens))


def sentences(file: Path) -> Iterator[tuple[int, str, list[Token]]]:
    """Each sentence's first line, its text and its words, in a stream."""
    text, first, fused, span = "", 0, 0, (0, 0)
    tokens: list[Token] = []
    for number, line in enumerate(chain(lines(file), [""]), 1):
        if not line.strip():
            if tokens:
                yield first, text, tokens
            text, first, fused, tokens = "", 0, 0, []
        elif not line.startswith("#"):
            cells = line.rstrip("\n").split("\t")
            index = _INDEX.fullmatch(cells[0])
            if len(cells) < 4 or not index or not (form := cells[1].strip()):
                raise WsiError(f"{file.name}, line {number} is not CoNLL-U: ten cells, with tabs.")
            first = first or number
            if index[2] == ".":  # an elided word, which the text does not have
                continue
            if int(index[1]) > fused or not text:  # a contraction's words (1-2 zum) share its span
                span = len(text), len(text) + len(form)
                text += form + ("" if "SpaceAfter=No" in cells[-1] else " ")
            if index[2]:
                fused = int(index[3])
            else:
                tokens.append((cells[2], cells[3], span))
