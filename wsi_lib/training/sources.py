"""The public sense labels that the shipped adapters learn from, less the held-out lemmas."""

import csv
import gzip
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import nltk
from defusedxml import ElementTree

from wsi_lib.errors import WsiError
from wsi_lib.models.adapter import SHIPPED
from wsi_lib.text.lemmas import lemmatise
from wsi_lib.text.targets import find_target, unmark
from wsi_lib.text.tokens import fold
from wsi_lib.training.downloads import am2ico_folder, wiktionary_file
from wsi_lib.training.examples import Example

HELD_OUT = SHIPPED / "held-out-lemmas.txt"
NLTK_CORPORA = ("wordnet", "omw-1.4", "semcor", "framenet_v17")

_WORDNETS = {"bul": "bg", "ita": "it", "jpn": "ja", "slv": "sl"}
_FRAMENET = "{http://framenet.icsi.berkeley.edu}"


def public_examples() -> Iterator[Example]:
    """Every example that may be trained on. A source that is absent is downloaded."""
    tables = wiktionary(wiktionary_file()), am2ico(am2ico_folder())
    for corpus in NLTK_CORPORA:
        if not (
            _has(f"corpora/{corpus}") or _has(f"corpora/{corpus}.zip") or nltk.download(corpus)
        ):
            raise WsiError(f"Cannot download NLTK's {corpus}. Set NLTK_DATA to a folder with it.")
    synsets = {_synset_id(synset): synset for synset in nltk.corpus.wordnet.all_synsets()}
    corpora = semcor(synsets), wordnet(synsets), other_wordnets(synsets), framenet()
    return allowed(chain(*corpora, *tables))


def allowed(examples: Iterable[Example]) -> Iterator[Example]:
    """Those whose lemma is not held out, and whose target is not spelt like a held-out lemma."""
    held_out = set(map(_spelling, HELD_OUT.read_text("utf-8").splitlines()))
    for example in examples:
        target = example.text[slice(*example.span)]
        if held_out.isdisjoint(map(_spelling, [*example.lemma.split("|"), target])):
            yield example


def semcor(synsets: dict[str, Any]) -> Iterator[Example]:
    """Running text with WordNet's senses."""
    senses = {lemma.key(): name for name, synset in synsets.items() for lemma in synset.lemmas()}
    for file in nltk.corpus.semcor.fileids():
        with nltk.corpus.semcor.abspath(file).open() as stream:
            sentences = ElementTree.parse(stream).iter("s")
        for sentence in sentences:
            tokens = [re.sub("``|''", '"', (t.text or "").replace("_", " ")) for t in sentence]
            text, start = " ".join(tokens), 0
            for token, element in zip(tokens, sentence, strict=True):
                lemma = element.get("lemma", "")
                sense = senses.get(f"{lemma}%{element.get('lexsn')}")
                if sense and "pn" not in element.attrib:  # a name is labelled only with its kind
                    gloss = _gloss(synsets[sense], lemma)
                    yield Example("wordnet", lemma, sense, gloss, text, (start, start + len(token)))
                start += len(token) + 1


def wordnet(synsets: dict[str, Any]) -> Iterator[Example]:
    """The examples in WordNet's own entries."""
    for sense, synset in synsets.items():
        for text in synset.examples():
            for lemma in map(str.lower, synset.lemma_names()):
                if span := find_target(text, lemma.replace("_", " "), "en"):
                    yield Example("wordnet", lemma, sense, _gloss(synset, lemma), text, span)
                    break


def other_wordnets(synsets: dict[str, Any]) -> Iterator[Example]:
    """The examples of the Open Multilingual Wordnet, whose senses are WordNet's."""
    for code, language in _WORDNETS.items():
        table = nltk.data.load(f"corpora/omw-1.4/{code}/wn-data-{code}.tab", format="text")
        entries: dict[tuple[str, str], list[str]] = defaultdict(list)
        for sense, kind, *rest in (row.split("\t") for row in table.splitlines() if "\t" in row):
            entries[sense, kind].append(rest[-1].strip())
        for sense, synset in synsets.items():
            lemmas = sorted(filter(None, entries[sense, f"{code}:lemma"]), key=len, reverse=True)
            for text in entries[sense, f"{code}:exe"]:
                for lemma in lemmas:
                    if span := find_target(text, lemma, language):
                        yield Example(f"omw-{language}", lemma, sense, _gloss(synset), text, span)
                        break


def framenet() -> Iterator[Example]:
    """Uses with the frame that they evoke, which is a coarse sense."""
    units = nltk.corpus.framenet.root.join("lu")
    for number in sorted(nltk.corpus.framenet.lu_ids_and_names()):
        try:
            file = units.join(f"lu{number}.xml")
        except OSError:  # the index also lists units that were withdrawn
            continue
        with file.open() as stream:
            unit = ElementTree.parse(stream).getroot()
        lemma = re.sub(r"\s*[(\[].*|\.\w+$", "", unit.get("name")).lower()
        definition = unit.findtext(f"{_FRAMENET}definition").split(":", 1)[-1].strip()
        gloss = f"{unit.get('frame').replace('_', ' ')}: {definition}"
        for sentence in unit.iter(f"{_FRAMENET}sentence"):
            text = sentence.findtext(f"{_FRAMENET}text")
            label = sentence.find(f".//{_FRAMENET}layer[@name='Target']/*[@start]")
            if label is not None:
                span = int(label.get("start")), int(label.get("end")) + 1
                if text[slice(*span)].strip():
                    yield Example("framenet", lemma, str(number), gloss, text, span)


def wiktionary(file: Path) -> Iterator[Example]:
    """Examples from the English Wiktionary, with their glosses."""
    for row in _rows(file):
        sense, span = f"{row['pos']} {row['sense']}", (int(row["start"]), int(row["end"]))
        yield Example("wiktionary", row["lemma"].lower(), sense, row["gloss"], row["text"], span)


def am2ico(folder: Path) -> Iterator[Example]:
    """Pairs of a use in another language and one in English, each pair as a word of its own.

    Its lemma lists the forms and lemmas of both targets, so that a held-out one drops the pair.
    """
    for file in sorted(folder.glob("*.tsv.gz")):
        for number, row in enumerate(_rows(file)):
            pair = _marked(row["context1"]), _marked(row["context2"])
            if len(uses := [use for use in pair if use]) < 2:
                continue
            targets = [text[slice(*span)] for text, span in uses]
            lemmas = map(lemmatise, targets, (file.name[:2], "en"), strict=True)
            lemma = "|".join([f"{file.name} {number}", *targets, *lemmas])
            for sense, (text, span) in zip(("T", row["label"]), uses, strict=True):
                yield Example("am2ico", lemma, sense, "", text, span)


def _has(resource: str) -> bool:
    try:
        return bool(nltk.data.find(resource))
    except LookupError:
        return False


def _marked(context: str) -> tuple[str, tuple[int, int]] | None:
    target = context.partition("<word>")[2].partition("</word>")[0].strip()
    return unmark(context, lambda inside: inside == target) if target else None


def _rows(file: Path) -> Iterator[dict[str, str]]:
    with gzip.open(file, "rt", encoding="utf-8", newline="") as lines:
        yield from csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)


def _synset_id(synset: Any) -> str:
    return f"{synset.offset():08d}-{synset.pos().replace('s', 'a')}"


def _gloss(synset: Any, without: str = "") -> str:
    synonyms = [name.replace("_", " ") for name in synset.lemma_names() if name.lower() != without]
    return f"{', '.join(synonyms[:4])}: {synset.definition()}".removeprefix(": ")


def _spelling(lemma: str) -> str:
    return re.sub(r"[\s_-]+", " ", fold(lemma)).strip()
