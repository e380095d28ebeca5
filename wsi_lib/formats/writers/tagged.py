"""A corpus written back with a sense on its words, as CoNLL-U or as vertical text."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import batched, chain
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote
from xml.sax.saxutils import escape

from wsi_lib.errors import WsiError
from wsi_lib.formats.corpora.sentence import Sentence
from wsi_lib.formats.corpora.stream import corpus_format, read_sentences
from wsi_lib.formats.corpora.vertical import STRUCTURE
from wsi_lib.formats.files import encoding, lines
from wsi_lib.paths import replacing
from wsi_lib.text.pos import UNIVERSAL
from wsi_lib.text.tokens import Span

_FORMATS = {".conllu": "CoNLL-U", ".vrt": "vertical text", ".vert": "vertical text"}
#: Opens a file that we tokenised, so that it is not later read as part of its own corpus.
SIGNATURE = "tagged by wsi"


class Occurrence(NamedTuple):
    """A content word in its sentence. `pos` is `n`, `v`, `j`, `r`, or empty if unknown."""

    text: str
    span: Span
    lemma: str
    pos: str


#: Gives each occurrence the name of its sense, or nothing.
Tagger = Callable[[Sequence[Occurrence]], Sequence[str | None]]
Tagged = tuple[Sentence, list[str]]  # with a sense, or nothing, for each token


def write_tagged(
    files: Sequence[Path], language: str, tagger: Tagger, path: Path, batch: int = 2000
) -> int:
    """Write the corpus in the format of `path`, and return how many tokens got a sense.

    `tagger` is given the content words of `batch` sentences at a time. If the corpus already has
    that format, only the senses are added: `Sense=` in MISC, or one more column.
    """
    if not (wanted := _FORMATS.get(path.suffix.lower())):
        raise WsiError(f"A tagged corpus is written as .conllu or .vrt, not as {path.name}.")
    if any(file.resolve() == path.resolve() for file in files):
        raise WsiError(f"{path.name} is part of the corpus. Write to another file.")
    count = 0

    def tag(sentences: Iterator[Sentence]) -> Iterator[Tagged]:
        nonlocal count
        for some in batched(sentences, batch, strict=False):
            for sentence, senses in _ask(tagger, some):
                count += sum(map(bool, senses))
                yield sentence, senses

    codec, conllu = "utf-8", wanted == "CoNLL-U"
    if all(corpus_format(file) == wanted for file in files):
        codec = encoding(files[0]) if len(files) == 1 else codec
        copies = (_copy(file, tag(read_sentences([file], language)), conllu) for file in files)
        text = _joined(copies, blank=conllu)
    else:
        text = (_conllu if conllu else _vertical)(tag(read_sentences(files, language)))
    with replacing(path) as scratch:
        try:
            with scratch.open("w", encoding=codec, errors="surrogateescape", newline="") as out:
                out.writelines(text)
        except UnicodeEncodeError as error:
            raise WsiError(f"A sense's name has no spelling in {codec}. Use UTF-8.") from error
    return count


def _ask(tagger: Tagger, sentences: Sequence[Sentence]) -> Iterator[Tagged]:
    asked = [
        Occurrence(sentence.text, span, reading.lemma, reading.pos)
        for sentence in sentences
        for span, reading, _ in sentence.tokens
        if reading.content
    ]
    answers = (sense or "" for _, sense in zip(asked, tagger(asked) if asked else (), strict=True))
    for sentence in sentences:
        yield sentence, [next(answers) if it.reading.content else "" for it in sentence.tokens]


def _copy(file: Path, tagged: Iterable[Tagged], conllu: bool) -> Iterator[str]:
    """The file's own lines, with the senses added."""
    pairs = (zip(sentence.tokens, own, strict=True) for sentence, own in tagged)
    senses = ((token.line, sense) for token, sense in chain.from_iterable(pairs))
    due, sense = next(senses, (0, ""))
    for number, line in enumerate(lines(file, verbatim=True), 1):
        body = line.rstrip("\r\n")
        ending, own = line[len(body) :], sense if number == due else ""
        if conllu and own:
            cells = body.split("\t")
            cells += ["_"] * (10 - len(cells))
            body = "\t".join([*cells[:9], _misc(cells[9].split("|"), own), *cells[10:]])
        elif not conllu and body.strip() and not STRUCTURE.match(body):
            spaced = "\t" not in body and " " in body.strip()
            body += f" {_cell(own).replace(' ', '_')}" if spaced else f"\t{_cell(own)}"
        yield body + ending
        if number == due:
            due, sense = next(senses, (0, ""))


def _joined(copies: Iterable[Iterable[str]], blank: bool) -> Iterator[str]:
    """One file after another, where the last line or sentence of one must not run on."""
    last = ""
    for copy in copies:
        yield "\n" * (bool(last) and last[-1] not in "\r\n") + "\n" * (blank and bool(last.strip()))
        for last in copy:  # noqa: UP028
            yield last


def _conllu(tagged: Iterable[Tagged]) -> Iterator[str]:
    yield f"# {SIGNATURE}\n"
    about = None
    for number, (sentence, senses) in enumerate(tagged, 1):
        if sentence.about is not about:
            about = sentence.about
            yield f"# newdoc id = {_line(about.get('document', about['file']))}\n"
            yield from (f"# meta::{k} = {_line(v)}\n" for k, v in about.items() if k != "document")
        yield f"# sent_id = {number}\n# text = {sentence.text}\n"
        for at, (form, lemma, pos, glued, sense) in enumerate(_tokens(sentence, senses), 1):
            misc = _misc(["SpaceAfter=No"] * glued, sense)
            yield "\t".join([str(at), form, lemma, pos, *"_____", misc]) + "\n"
        yield "\n"


def _vertical(tagged: Iterable[Tagged]) -> Iterator[str]:
    yield f"<!-- {SIGNATURE}: word, lemma, part of speech, sense -->\n"
    about = None
    for sentence, senses in tagged:
        if sentence.about is not about:
            yield "</text>\n" if about else ""
            about = sentence.about
            names = ("id" if name == "document" else name for name in about)
            values = (escape(_line(value), {'"': "&quot;"}) for value in about.values())
            yield "<text" + "".join(map(' {}="{}"'.format, names, values, strict=True)) + ">\n"
        yield "<s>\n"
        for *cells, glued, sense in _tokens(sentence, senses):
            yield "\t".join(map(_cell, [*cells, sense])) + "\n" + "<g/>\n" * glued
        yield "</s>\n"
    yield "</text>\n" if about else ""


def _tokens(sentence: Sentence, senses: list[str]) -> Iterator[tuple[str, str, str, bool, str]]:
    """Form, lemma, tag, whether the next token is glued on, and sense. A contraction is one."""
    done = 0
    for ((start, end), reading, _), sense in zip(sentence.tokens, senses, strict=True):
        if end > done:
            glued = bool(sentence.text[end : end + 1].strip())
            tag = UNIVERSAL.get(reading.pos, "_")
            yield sentence.text[start:end], reading.lemma, tag, glued, sense
        done = end


def _misc(items: Iterable[str], sense: str) -> str:
    kept = [item for item in items if item not in ("", "_") and not item.startswith("Sense=")]
    safe = re.sub(r"[\s|%=]", lambda char: quote(char[0]), sense)
    return "|".join(chain(kept, [f"Sense={safe}"] if sense else [])) or "_"


def _cell(text: str) -> str:
    return escape(_line(text)) or "_"


def _line(text: str) -> str:
    return " ".join(text.split())
