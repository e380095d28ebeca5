"""Tagged corpora with a token on each line (CWB, Sketch Engine, COCA), or as word/lemma/tag."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from statistics import fmean

from wsi_lib.formats.corpora.sentence import Sentence, Word, described, from_words, tagged
from wsi_lib.formats.files import head, lines, suffix
from wsi_lib.formats.readers.concordances import tag_mark, unescape
from wsi_lib.text.pos import coarse_pos

#: A line that is no token: a tag, or COCA's number of a text.
STRUCTURE = re.compile(r"\s*<(/?)([\w:!?-]+)([^<>]*)>|(?:##|@@)(\d+)(?:\s|$)")
_ATTRIBUTE = re.compile(r"""([\w.:-]+)=(["'])(.*?)\2""")
_HEADER = re.compile(r"(?i).*\b(?:word|token|form)\t(?:lemma|pos|tag)")
_SIGNS = {".", ",", "。", "NN", "NOUN"}  # cells that a list of words or numbers lacks
_DOCUMENTS = ("corpus", "doc", "text", "document", "article", "file")
_BREAKS = ("s", "sentence", "p", "paragraph", "u", "head", *_DOCUMENTS)
_LONGEST = 200  # tokens, in a sentence that nothing ends

Line = tuple[int, str]


def is_vertical(path: Path, first: Sequence[str]) -> bool:
    """Whether the name says so, or nearly every line is one token, alone or with its tags."""
    rows = [_cells(line) for line in first if line.strip() and not STRUCTURE.match(line)]
    among_tags = any(re.match(r"</?(?:s|p|doc|text)\b[^<>]*>\s*$", line) for line in first)
    # Where spaces part the cells, a line must not be a short sentence or a concordance line.
    most, looked_at = (20, 20) if any("\t" in line for line in first) else (4, 1)
    has_signs = among_tags or any(cell in _SIGNS for cells in rows for cell in cells[:looked_at])
    widths = Counter(len(it) for it in rows if len(it) <= most and " " not in "".join(it).strip())
    alike = len(rows) > 2 and max(widths.values(), default=0) > 0.9 * len(rows)
    return suffix(path) in (".vrt", ".vert") or (has_signs and alike)


def read(file: Path, about: Mapping[str, str], language: str) -> Iterator[Sentence]:
    """The sentences of a vertical file."""
    return _sentences(enumerate(lines(file), 1), head(file), about, language)


def read_inline(file: Path, about: Mapping[str, str], language: str) -> Iterator[Sentence]:
    """The sentences of a text whose words carry their tags, as in banks/bank/NNS."""
    mark, depth = tag_mark(head(file))

    def upright() -> Iterator[Line]:
        for number, line in enumerate(lines(file), 1):
            for token in re.findall(r"<[^<>]+>|\S+", re.sub(r" (?=/\S)", "", line)):
                cells = [token] if STRUCTURE.match(token) else token.rsplit(mark, depth)
                yield number, "\t".join(cells)
            yield number, ""

    return _sentences(upright(), [line for _, line in islice(upright(), 1000)], about, language)


def _sentences(
    numbered: Iterable[Line], first: Sequence[str], about: Mapping[str, str], language: str
) -> Iterator[Sentence]:
    """A sentence ends at its tag, at an empty line, or failing those at a full stop."""
    places = _columns(
        [_cells(line) for line in first if line.strip() and not STRUCTURE.match(line)]
    )
    has_ends = any(line.startswith(("</s>", "</sentence>")) for line in first)
    document, glued = about, False
    levels: dict[str, dict[str, str]] = {}
    words: list[Word] = []
    for number, line in chain(numbered, [(0, "")]):
        tag = STRUCTURE.match(line)
        stopped = words and not has_ends and words[-1][0] in (".", "!", "?")
        ends = not line.strip() or (tag and (tag[4] or tag[2] in _BREAKS))
        if words and (ends or stopped or len(words) >= _LONGEST * (1 + 4 * has_ends)):
            yield from_words(words, document, language)
            words = []
        if tag and (tag[4] or tag[2] in _DOCUMENTS):
            found = {name: unescape(value) for name, _, value in _ATTRIBUTE.findall(tag[3] or "")}
            levels[tag[2]] = {"id": tag[4]} if tag[4] else found
            document = described(about, {k: v for it in levels.values() for k, v in it.items()})
        elif line.strip() and not tag and not (number == 1 and _HEADER.match(line)):
            cells = _cells(unescape(line) if "&" in line else line)
            form, lemma, pos = ("".join(cells[at : at + 1]).strip() for at in places)
            lemma = re.sub(r"(?<=.)-[a-z]$", "", lemma)  # Sketch Engine's bank-n
            words += [(form, tagged(form, lemma, pos, language), number, glued)] if form else []
        glued = bool(tag and tag[2] == "g")


def _cells(line: str) -> list[str]:
    return line.split("\t" if "\t" in line else None)


def _columns(rows: Sequence[list[str]]) -> tuple[int, int, int]:
    """Where the form, the lemma and the tag are. One that is missing lies beyond any row.

    The form is the first column of words, the lemma begins as it does, and the tag is the column
    with most tags that we know.
    """
    width, missing = sorted(map(len, rows))[len(rows) // 2] if rows else 0, 1000
    columns = list(zip(*(row for row in rows if len(row) >= width), strict=False))
    wordy = [at for at, it in enumerate(columns) if fmean(c.strip().isalpha() for c in it) > 0.3]
    form = next(iter(wordy), 0)

    def alike(at: int) -> float:
        pairs = zip(columns[at], columns[form], strict=True)
        return fmean(a[:1].lower() == b[:1].lower() for a, b in pairs)

    later = range(form + 1, len(columns))
    lemmas = [at for at in later if alike(at) > 0.6]
    lemma = min(lemmas, key=lambda at: len(set(columns[at])), default=missing)
    known = {at: sum(bool(coarse_pos(c)) for c in columns[at]) for at in later if at not in lemmas}
    return form, lemma, max(known, key=known.__getitem__, default=missing)
