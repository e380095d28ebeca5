"""CoNLL-U: sentences of one word per line, with its lemma and part of speech."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path

from wsi_lib.errors import WsiError
from wsi_lib.formats.corpora.sentence import Sentence, described, tagged
from wsi_lib.formats.files import lines, suffix
from wsi_lib.text.analysis import Token

_INDEX = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")
_ATTRIBUTE = re.compile(r"# *(?:newdoc |meta::)?(?!sent_|text\b|text_|newpar)(\w+) *= *(.*)")

Line = tuple[int, list[str]]  # its number and its cells


def is_conllu(path: Path, head: Sequence[str]) -> bool:
    """Whether the name says so, or the first lines that are not comments are single tokens."""
    rows = [line.split("\t") for line in head if line.strip() and not line.startswith("#")]
    tokens = (len(c) == 10 and _INDEX.fullmatch(c[0]) and "_" in c for c in rows[:20])
    return suffix(path) in (".conllu", ".conll") or (bool(rows) and all(tokens))


def read(file: Path, about: Mapping[str, str], language: str) -> Iterator[Sentence]:
    """The sentences. The comments that come with a `# newdoc` describe its document."""
    document = about
    comments: list[str] = []
    rows: list[Line] = []
    for number, line in enumerate(chain(lines(file), [""]), 1):
        if line.startswith("#"):
            comments.append(line.strip())
        elif line.strip():
            cells = line.rstrip("\n").split("\t")
            if len(cells) < 4 or not _INDEX.fullmatch(cells[0]) or not cells[1].strip():
                raise WsiError(f"{file.name}, line {number} is not CoNLL-U: ten cells, with tabs.")
            if "." not in cells[0]:  # an elided word is not in the text
                rows.append((number, cells))
        elif rows:
            if any(comment.lstrip("# ").startswith("newdoc") for comment in comments):
                found = filter(None, map(_ATTRIBUTE.fullmatch, comments))
                document = described(about, {pair[1]: pair[2] for pair in found})
            yield _sentence(rows, document, language)
            comments, rows = [], []


def _sentence(rows: Sequence[Line], about: Mapping[str, str], language: str) -> Sentence:
    # The lemma of a separated verb takes in its particle: nimmt … auf is aufnehmen.
    separated = (cells for _, cells in rows if cells[7:8] == ["compound:prt"])
    particles = {cells[6]: cells[1].lower() for cells in separated if language in ("de", "nl")}
    text, fused, span, tokens = "", 0, (0, 0), []
    for number, cells in rows:
        index, form, lemma, tag = cells[:4]
        first, _, last = index.partition("-")
        if int(first) > fused or not text:  # a contraction's words (1-2 zum) share its span
            span = len(text), len(text) + len(form.strip())
            text += form.strip() + ("" if "SpaceAfter=No" in cells[-1] else " ")
        if last:
            fused = int(last)
            continue
        reading = tagged(form, lemma, cells[4] if tag == "_" and cells[4:] else tag, language)
        if index in particles and not reading.lemma.startswith(particles[index]):
            reading = reading._replace(lemma=particles[index] + reading.lemma)
        tokens.append(Token(span, reading, number))
    return Sentence(text.rstrip(), rows[0][0], about, language, tokens)
