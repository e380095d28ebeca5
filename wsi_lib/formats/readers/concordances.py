"""What corpus tools leave in a concordance: cuts, structure tags, and a tag on each word."""

import html
import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import dropwhile

from wsi_lib.formats.rows import Row, Source, spliced, spread
from wsi_lib.text.targets import marked
from wsi_lib.text.tokens import WORD

_STRUCTURE = re.compile(r" ?<g/> ?|((?:\s*</?(?:s|p|u|doc|text)(?: [^<>]{0,500})?/?>)+\s*)")
_REFERENCE = re.compile(r" {0,20}(?:\w{0,9}#\d+|\(?\d+[.):]|[-*•])\s")
_SHOWN = re.compile(r"\s*(?:\d+:\s)?(?:<\w+\s[^<>]*>\s*)+:\s")  # CQP's structures: <text_id a0>:
_SPACED_TAG = re.compile(r" (?=/[^\s/])")


def read_lines(lines: Sequence[str]) -> Source:
    """One use per line, without opening comments, or the number or bullet that lines begin with."""
    rows = [Row(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    source = Source(list(dropwhile(lambda row: re.match(r"#(?!\w)", row.text), rows)))
    if len(source.rows) < len(rows):
        source.notes.append("The opening lines that begin with '#' were read as comments.")
    found = [(row, start) for row in source.rows if (start := _REFERENCE.match(row.text))]
    if len(found) > max(1, 0.8 * len(source.rows)):
        for row, start in found:
            row.text, row.extra = row.text[start.end() :], {"reference": start[0].strip()}
    for row in source.rows:
        if shown := _SHOWN.match(row.text):
            row.text = row.text[shown.end() :]
            row.extra |= dict(re.findall(r"<(\w+)\s([^<>]*)>", shown[0]))
    clean(source)
    source.notes.append("Read as a list, with one use in each line.")
    return source


def join(row: Row, left: str, target: str, right: str) -> None:
    """Give `row` the text and span of a concordance line, with a space at a cut if one belongs.

    >>> join(row := Row(1, ""), "<s> on the far", "<<< bank >>>", ", watching")
    >>> row.text, row.span
    ('on the far bank, watching', (11, 15))
    """
    left, target, right = (
        " ".join(unescape(_without_structure(cell)).split()) for cell in (left, target, right)
    )
    target = " ".join(marked(target)) or target
    if left and not re.search(r"(?:[(\[“„«]|(?<!\S)\"|\w-)$", left[-2:]):
        left += " "
    if right and not re.match(r"[,.;:!?)\]”»…]|['’]s\b|-\w", right):
        right = " " + right
    row.text, row.span = spliced(left, target, right)


def clean(source: Source) -> None:
    """Remove the tags of sentences and of words, if the texts are written with them."""
    sample = spread(source.rows, 300)
    if 3 * sum("<s>" in row.text or "</s>" in row.text for row in sample) > len(sample):
        for row in source.rows:
            row.rewrite(_without_structure)
    # A tool may tag every word, or only the target.
    tags = tag_pattern([row.text for row in sample])
    only = None if tags else tag_pattern([row.written for row in sample], alone=True)
    for row in source.rows:
        if tags:
            row.rewrite(partial(tags.sub, ""))
        elif only and row.span:
            left, right = row.text[: row.span[0]], row.text[row.span[1] :]
            row.text, row.span = spliced(left, only.sub("", row.written), right)
        if pattern := tags or only:
            row.target = pattern.sub("", row.target)
    if tags or only:
        source.notes.append("The words carry tags, as in word/TAG. The tags were removed.")


def tag_pattern(texts: Sequence[str], alone: bool = False) -> re.Pattern[str] | None:
    """What to remove from `texts`, if nearly all their words are written as word/tag or word_TAG.

    >>> tag_pattern(["The/DT bank/NN ./."]).sub("", "1/2/CD banks/NNS")
    '1/2 banks'
    """
    mark, depth = tag_mark(texts, alone)
    tag = rf"{re.escape(mark)}[^\s{re.escape(mark)}<>\]]+"
    spaced = " ?" * (mark == "/")
    return re.compile(rf"(?:{spaced}{tag}){{1,{depth}}}(?=[\s<>\]]|$)") if mark else None


def tag_mark(texts: Sequence[str], alone: bool = False) -> tuple[str, int]:
    """The character that joins tags to nearly every word, if any, and how many tags each has."""
    cut = (_SPACED_TAG.sub("", _without_structure(text[:500])) for text in texts)
    words = [token for text in cut for token in text.split() if WORD.match(token)]
    for mark in "/_|":
        tagged = [word for word in words if mark in word.strip(mark)]
        if alone and mark == "_":  # which also joins the words of a phrase
            tagged = [word for word in tagged if not re.search(r"_[a-z]+$", word)]
        if len(tagged) > 0.8 * len(words):
            return mark, Counter(word.count(mark) for word in tagged).most_common(1)[0][0]
    return "", 0


def unescape(text: str) -> str:
    """`text` without HTML's entities. Unlike `html.unescape`, it leaves `&copy=1` alone."""
    return re.sub(r"&#?\w{2,10};", lambda entity: html.unescape(entity[0]), text)


def _without_structure(text: str) -> str:
    """`<g/>` glues two tokens together; the other tags stand for a space."""
    return _STRUCTURE.sub(lambda tag: " " if tag[1] else "", text) if "<" in text else text
