"""Any corpus as a stream of sentences, whatever the format of each file."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from wsi_lib.formats.corpora import conllu, plain, tei, vertical
from wsi_lib.formats.corpora.sentence import Sentence, year_in
from wsi_lib.formats.files import head
from wsi_lib.formats.readers.concordances import tag_mark
from wsi_lib.formats.rows import excerpt, spread
from wsi_lib.methods.workers import Workers
from wsi_lib.progress import track

type Job[T] = Callable[[Iterable[Sentence]], Iterable[T]]
Stamp = tuple[int, int]  # a file's size and time

_LARGE = 5e6  # bytes; all that a worker finds in a file is held in memory and sent at once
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
    root = _root(files)
    for file in track(files, "Reading the corpus"):
        yield from _sentences(file, root, language)


def gather[T](
    job: Job[T], files: Sequence[Path], language: str, scheduler: str | None
) -> Iterator[T]:
    """All that `job` finds in the sentences, in order. On a cluster it is given one file at a time.

    A file is read here if it is large, or if its worker does not have it at the same path.
    """
    if not scheduler:
        yield from job(read_sentences(files, language))
        return
    root, items = _root(files), [(file.absolute(), _stamp(file)) for file in files]
    with Workers(scheduler, needs_model=False) as workers:
        done = workers.map(_on_worker, (job, root, language), items, "Files", len(files))
        for found, file in zip(done, files, strict=True):
            yield from job(_sentences(file, root, language)) if found is None else found


def _on_worker[T](shared: tuple[Job[T], str, str], item: tuple[Path, Stamp]) -> list[T] | None:
    (job, root, language), (file, stamp) = shared, item
    if not os.access(file, os.R_OK) or _stamp(file) != stamp or file.stat().st_size > _LARGE:
        return None
    return list(job(_sentences(file, root, language)))


def _sentences(file: Path, root: str, language: str) -> Iterator[Sentence]:
    place = file.absolute().relative_to(root)
    about = {"file": place.as_posix(), "folder": "/".join(place.parts[:-1])}
    about["year"] = next(filter(None, map(year_in, reversed(place.parts))), "")
    known = {name: value for name, value in about.items() if value}
    return _READERS[corpus_format(file)](file, known, language)


def _root(files: Sequence[Path]) -> str:
    return os.path.commonpath([file.absolute().parent for file in files])


def _stamp(file: Path) -> Stamp:
    return file.stat().st_size, int(file.stat().st_mtime)


def opening(files: Sequence[Path]) -> str:
    """The beginnings of a few files, far enough in to get past a preface in another language."""
    streams = (_READERS[corpus_format(file)](file, {"file": ""}, "") for file in spread(files, 5))
    return excerpt(sentence.text for stream in streams for sentence in islice(stream, 300))
