"""TEI: the running text of each document, with the title, author and date of its header."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from xml.etree.ElementTree import Element

from wsi_lib.errors import WsiError
from wsi_lib.formats.corpora.plain import sentences_of
from wsi_lib.formats.corpora.sentence import Sentence, Word, described, from_words, tagged, year_in
from wsi_lib.formats.files import read_text
from wsi_lib.formats.readers.senseval import parse_xml

_BLOCKS = {"p", "s", "u", "ab", "lg", "sp", "div", "head", "item", "cell", "speaker", "stage"}
#: What is not the author's running text: notes, page headings, deletions and uncorrected errors.
_APART = {"note", "fw", "del", "sic", "figDesc", "rdg", "teiHeader"}
_BREAK, _JOIN = "\0", "\1"  # XML can hold neither


def is_tei(head: Sequence[str]) -> bool:
    """Whether the root element is TEI's."""
    opening = "\n".join(head[:30]).lstrip()
    return opening.startswith("<") and bool(re.search(r"<(?:\w+:)?(?:TEI|teiCorpus)\b", opening))


def read(file: Path, about: Mapping[str, str], language: str) -> Iterator[Sentence]:
    """The sentences, each with the number of its paragraph as its line. `<w>` tokens are kept."""
    root = parse_xml(read_text(file), file.name)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    for tei in (element for element in root.iter() if element.tag in ("TEI", "TEI.2")):
        document = described(about, _header(tei))
        try:
            pieces = [piece for text in tei.iterfind("text") for piece in _pieces(text)]
        except RecursionError as error:
            raise WsiError(f"{file.name} is nested too deeply to be read.") from error
        parts = groupby(pieces, lambda piece: piece == _BREAK)
        blocks = (list(block) for is_break, block in parts if not is_break)
        for number, block in enumerate(filter(_has_text, blocks), 1):
            yield from _sentences(block, number, document, language)


def _header(tei: Element) -> dict[str, str]:
    found = {"id": tei.get("{http://www.w3.org/XML/1998/namespace}id", "")}
    for name in ("title", "author"):
        element = tei.find(f"teiHeader//{name}")
        found[name] = "" if element is None else " ".join(" ".join(element.itertext()).split())
    # The earliest date of the source or the work. The others are those of the digital edition.
    paths = (f"teiHeader//{part}//date" for part in ("sourceDesc", "profileDesc"))
    dates = (date.get("when") or date.text or "" for path in paths for date in tei.iterfind(path))
    found["year"] = min(filter(None, map(year_in, dates)), default="")
    return {name: value for name, value in found.items() if value}


def _pieces(element: Element) -> Iterator[str | Element]:
    """The text and the lemmatised tokens under an element, with a break around each block."""
    edge = _BREAK if element.tag in _BLOCKS else " " * (element.tag == "l")
    if element.tag in ("lb", "pb", "cb"):
        yield _JOIN if element.get("break") == "no" else "\n"
    yield edge
    if element.tag in ("w", "pc", "c") and element.attrib.keys() & {"lemma", "pos"}:
        yield element
    elif element.tag not in _APART:
        yield element.text or ""
        sound = [child for child in element if child.tag not in _APART]
        for child in sound[:1] if element.tag == "choice" else element:
            yield from _pieces(child)
            yield child.tail or ""
    yield edge


def _has_text(block: Sequence[str | Element]) -> bool:
    return any(not isinstance(piece, str) or piece.strip() for piece in block)


def _sentences(
    block: Sequence[str | Element], number: int, about: Mapping[str, str], language: str
) -> Iterator[Sentence]:
    if all(isinstance(piece, str) for piece in block):
        text = re.sub(rf"[-¬]?\s*{_JOIN}\s*|[-¬]\n\s*(?=[^\W\dA-Z])", "", "".join(map(str, block)))
        yield from sentences_of(" ".join(text.split()), number, about, language)
        return
    words: list[Word] = []
    for piece in block:
        given = {} if isinstance(piece, str) else piece.attrib
        text = piece if isinstance(piece, str) else "".join(piece.itertext())
        if form := " ".join(text.replace(_JOIN, "").split()):
            reading = tagged(form, given.get("lemma", ""), given.get("pos", ""), language)
            words.append((form, reading, number, False))
        if words and (form in (".", "!", "?") or len(words) > 500):
            yield from_words(words, about, language)
            words = []
    yield from [from_words(words, about, language)] if words else []
