"""Telling a list of uses, one in each line, from running text."""

from collections.abc import Sequence
from pathlib import Path

from wsi_lib.formats.corpora.plain import is_wrapped
from wsi_lib.formats.files import MAX_BYTES, head
from wsi_lib.formats.guesses.placing import aligned
from wsi_lib.formats.readers.concordances import read_lines
from wsi_lib.formats.rows import Request, excerpt, split_word, spread
from wsi_lib.text.language import detect
from wsi_lib.text.sentences import split_sentences
from wsi_lib.text.targets import find_target, find_targets, marked, spotter


def is_list(files: Sequence[Path], request: Request, alone: bool) -> bool:
    """Whether most lines hold a word, and mark it, align it or, in a file `alone`, hold it once.

    Asking for a sample, by `max_uses`, settles the last case for running text.
    """
    texts = [row.text for file in spread(files, 5) for row in read_lines(head(file)).rows]
    if not request.words:
        return alone or 2 * sum(bool(marked(text)) for text in texts) > len(texts)
    if files[0].stat().st_size > MAX_BYTES or any(len(text) >= 19_000 for text in texts):
        return False
    language = request.language or detect(excerpt(texts[:200]))
    words = {word: split_word(word) for word in request.words}
    spot, first = spotter(words, language), words[request.words[0]][0]
    held = []
    for text in texts:
        lemma = next((words[word][0] for word in spot(text)), first)
        if span := find_target(text, lemma, language):
            held.append((text, list(find_targets(text, lemma, language)) or [span]))
    if not held or 2 * len(held) < len(texts):
        return False
    if aligned(held) or 2 * sum(any(map(spot, marked(text))) for text, _ in held) > len(held):
        return True
    if not alone or request.max_uses:
        return False
    sentences = sum(len(list(split_sentences(text, language))) for text, _ in held)
    is_prose = len(held) < 0.97 * len(texts) and (is_wrapped(texts) or sentences >= 2 * len(held))
    return not is_prose and sum(len(spans) for _, spans in held) < 2 * len(held)
