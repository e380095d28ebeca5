"""Choosing the uses that a dictionary would print: typical, whole, readable and different."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import regex

from wsi_lib.text.sentences import split_sentences
from wsi_lib.text.tokens import tokenise
from wsi_lib.uses import Use, Uses

_FEWEST_TRIED, _MOST_TRIED = 8, 24
_WORDS = range(6, 36)  # the length of a sentence that is easy to read
_WHOLE = regex.compile(
    r"[\p{Pi}\"'¿¡„(]* ?[\p{Lu}\p{Lo}].*[^.][.!?。][\p{Pi}\p{Pf}\"') ]*", regex.S
)
_CLUTTER = regex.compile(r"[\d<>\[\]{}|@#*_=/\\]")


def best_examples(uses: Uses, ranked: Sequence[int], n: int) -> dict[int, Use]:
    """Position -> use, cut down to its sentence, for the best `n` of a sense's `ranked` uses.

    Of the more typical half, those with the fewest faults come first, after GDEX (Kilgarriff et
    al. 2008). None shares most of its words with another.
    """
    distinct = list({uses[i].text: i for i in reversed(ranked)}.values())
    place = {i: rank for rank, i in enumerate(ranked)}
    distinct.sort(key=place.__getitem__)
    tried = distinct[: min(max(len(distinct) // 2, _FEWEST_TRIED), _MOST_TRIED)]
    sentences = {i: sentence_of(uses[i], uses.language) for i in tried}
    chosen: dict[int, set[str]] = {}
    for i in sorted(tried, key=lambda i: faults(sentences[i].text)):
        words = set(tokenise(sentences[i].text))
        if all(2 * len(words & other) <= len(words | other) for other in chosen.values()):
            chosen[i] = words
        if len(chosen) == n:
            break
    return {i: sentences[i] for i in chosen}


def faults(text: str) -> int:
    """How unfit `text` is for an example: a fragment, too short or long, or full of symbols.

    >>> faults("We sat on the bank of the river."), faults("on the bank [12], and")
    (0, 4)
    """
    length = len(text.split())
    unwieldy = (length not in _WORDS) + (length > 2 * _WORDS.stop)
    return 2 * (not _WHOLE.fullmatch(text)) + unwieldy + (len(_CLUTTER.findall(text)) > 2)


def sentence_of(use: Use, language: str) -> Use:
    """`use` without the sentences before and after its target's, unless it reads better whole."""
    if not use.span:
        return use
    cuts = [0, *accumulate(map(len, split_sentences(use.text, language)))]
    start = max(cut for cut in cuts if cut <= use.span[0])
    text = use.text[start : min(cut for cut in cuts if cut >= use.span[1])].rstrip()
    if text == use.text or faults(text) > faults(use.text):
        return use
    return replace(use, text=text, span=(use.span[0] - start, use.span[1] - start))
