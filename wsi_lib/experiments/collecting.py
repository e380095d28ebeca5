"""How well uses are collected from raw text: our hits against a treebank's lemmas."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from wsi_lib.datasets import load
from wsi_lib.experiments.harness import Run, Tagged
from wsi_lib.formats.corpora.stream import read_sentences
from wsi_lib.formats.rows import MAX_USES
from wsi_lib.metrics.conventions import CONVENTIONS
from wsi_lib.metrics.scores import Scores
from wsi_lib.uses import Dataset

_PARAGRAPH = 10  # sentences, so that their ends must be found too

Places = dict[str, set[tuple[int, int]]]  # word -> the paragraph and character of each use


def from_raw_text() -> Iterator[Run]:
    """The 200 commonest content words of each Parallel UD treebank. No method is run."""
    for language in ("en", "de", "ru"):
        yield Run(f"ud-pud-{language}", "one-sense", evaluate=against_lemmas)


def against_lemmas(treebank: Dataset, _: object = None) -> Tagged:
    """Each word's precision and recall, in the whole text and in its second half.

    The rules were written with the errors of the first half in view, and without the second.
    """
    texts = [it.text for it in read_sentences(treebank.sources, treebank.language)]
    texts = [" ".join(text.split()) for text in texts]
    paragraphs = [" ".join(texts[at : at + _PARAGRAPH]) for at in range(0, len(texts), _PARAGRAPH)]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "text.txt").write_text("\n".join(paragraphs), encoding="utf-8")
        words = [uses.word for uses in treebank]
        ours = load(folder, words=words, language=treebank.language, max_uses=MAX_USES)
    gold, hits = _places(treebank, paragraphs), _places(ours, paragraphs)
    yield {"part": "whole"}, _scores(gold, hits, 0)
    yield {"part": "second half"}, _scores(gold, hits, len(paragraphs) // 2)


def _places(dataset: Dataset, paragraphs: list[str]) -> Places:
    places: Places = {}
    for uses in dataset:
        places[uses.word] = set()
        for use in uses:
            text, left = " ".join(use.text.split()), len(" ".join(f"{use.left}|".split())) - 1
            at = next(at for at, paragraph in enumerate(paragraphs) if text in paragraph)
            places[uses.word].add((at, paragraphs[at].index(text) + left))
    return places


def _scores(gold: Places, hits: Places, first: int) -> Scores:
    """The totals are means over words. `right` over `hits`, or over `uses`, pools the words."""
    rows: dict[str, dict[str, float]] = {}
    for word in gold:
        true, ours = ({p for p in it.get(word, ()) if p[0] >= first} for it in (gold, hits))
        if true:
            right = len(true & ours)
            rows[word] = {"uses": len(true), "hits": len(ours), "right": right}
            rows[word] |= {"precision": right / max(len(ours), 1), "recall": right / len(true)}
    return Scores.from_rows(rows, CONVENTIONS["textbook"])
