"""Any corpus as a stream of sentences, whatever the format of each file."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from wsi_lib.formats.corpora import conllu, plain, tei, vertical
from wsi_lib.formats.corpora.sentence import Sentence, year_in
from wsi_lib.formats.files import head
from wsi_lib.formats.readers.concordances import tag_mark
from wsi_lib.formats.rows import excerpt, spread
from wsi_lib.progress import track

_READERS: dict[str, Callable[[Path, Mapping[str, str], str], Iterator[Sentence]]] = {
    "CoNLL-U": conllu.read,
    "TEI": tei.read,
    "vertical text": vertical.read,
    "tagged text": vertical.read_inline,
    "running text": plain.read,
}


def corpus_format(file: Path) -> str:
    """How the file is read, if it is a corpus: `CoNLL-U`, `vertical text`, `TEI` and so on."""
    first = head(file)
    if conllu.is_conllu(file, first):
        return "CoNLL-U"
    if tei.is_tei(first):
        return "TEI"
    if vertical.is_vertical(file, first):
        return "vertical text"
    return "tagged text" if tag_mark(first[:100])[0] else "running text"


def read_sentences(files: Sequence[Path], language: str) -> Iterator[Sentence]:
    """The sentences of the files, in order. Only a TEI file is held in memory whole."""
    root = os.path.commonpath([file.absolute().parent for file in files])
    for file in track(files, "Reading the corpus"):
        place = file.absolute().relative_to(root)
        about = {"file": place.as_posix(), "folder": "/".join(place.parts[:-1])}
        about["year"] = next(filter(None, map(year_in, reversed(place.parts))), "")
        known = {name: value for name, value in about.items() if value}
        yield from _READERS[corpus_format(file)](file, known, language)


def opening(files: Sequence[Path]) -> str:
    """The beginnings of a few files, far enough in to get past a preface in another language."""
    streams = (_READERS[corpus_format(file)](file, {"file": ""}, "") for file in spread(files, 5))
    return excerpt(sentence.text for stream in streams for sentence in islice(stream, 300))
