"""Cutting running text into sentences, by Wikimedia's sentencex."""

import re
from collections.abc import Iterator
from itertools import accumulate

_QUOTES = re.compile('["“”„«»]')
_CLOSING = re.compile(r'["“”«»]*\s*')


def split_sentences(text: str, language: str) -> Iterator[str]:
    """The sentences of `text`, each with the white space after it.

    >>> list(split_sentences("Am 3. Mai kam er. »Komm!« rief sie.", "de"))
    ['Am 3. Mai kam er. ', '»Komm!« rief sie.']
    """
    from sentencex import segment

    # It never cuts inside a quotation, so one unmatched mark would swallow a paragraph.
    parts = segment(language, _QUOTES.sub(" ", text).replace("\n", " "))
    start = 0
    for part, end in zip(parts, accumulate(map(len, parts)), strict=True):
        stop = end - len(part) + len(part.rstrip())
        end = next(_CLOSING.finditer(text, stop)).end()
        goes_on = text[end : end + 1].islower() and text[stop:end].strip()  # "Stop!" he said.
        if part.strip() and start < end < len(text) and not goes_on:
            yield text[start:end]
            start = end
    yield text[start:]
