"""What passes between the readers: the user's request, and the rows of a file as it has them."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from wsi_lib.errors import WsiError
from wsi_lib.text.pos import coarse_pos
from wsi_lib.text.tokens import Span

#: The most uses of one word, and the most rows of one input.
MAX_USES, MAX_ROWS = 500_000, 2_000_000

_TAGGED = re.compile(
    r"(..+?|[^A-Z])(?:(?:[.#]([nvjar]))+|-([nvj])|[._/](nn|vb|jj|N|V|NN|VB|JJ|NOUN|VERB|ADJ|ADV)"
    r"|,? \(?(n\.|v\.|adj\.|adv\.)\)?| ?\((n|v|adj|adv|noun|verb|adjective|adverb)\))"
)


@dataclass(frozen=True)
class Request:
    """What the user asked for; see `datasets.load`."""

    words: Sequence[str] = ()
    language: str = ""
    columns: Mapping[str, str] = field(default_factory=dict)
    max_uses: int | None = None
    seed: int = 0
    by: str = ""
    top: int = 0
    exact: bool = False
    #: From the values of `by` to the group of each, where a group has several.
    groups: Callable[[set[str]], Mapping[str, str]] = lambda values: {}
    scheduler: str | None = None


@dataclass(slots=True)
class Row:
    """One input row. `number` is its line or spreadsheet row; the rest is empty where unknown.

    The target is at `span`, or else is the `occurrence`-th spelling of `target`, or else is found
    by a mark or by `word`. Offsets that may be wrong are taken only to be `near` the target,
    and `doubtful` ones are dropped where the text has no form of the word.
    """

    number: int
    text: str
    word: str = ""
    id: str = ""
    pos: str = ""
    language: str = ""
    span: Span | None = None
    near: int | None = None
    doubtful: bool = False
    target: str = ""
    occurrence: int = 1
    headless: bool = False  # no target is sought
    optional: bool = False  # it is a use even if no target is found
    gold: dict[str, float] = field(default_factory=dict)
    extra: dict[str, str] = field(default_factory=dict)
    part: str = ""  # the file or sheet, if there are several
    fault: str = ""  # why the row cannot be read

    @property
    def written(self) -> str:
        """The target as written, if the file gives it."""
        return self.text[slice(*self.span)] if self.span else self.target

    def rewrite(self, change: Callable[[str], str]) -> None:
        """Apply `change` to the text, keeping the span on the target."""
        if not self.span:
            self.text = change(self.text)
            return
        left, right = self.text[: self.span[0]], self.text[self.span[1] :]
        self.text, self.span = spliced(change(left), change(self.written), change(right))


@dataclass
class Source:
    """The rows of an input, with what it says about itself and notes on how it was read."""

    rows: list[Row]
    language: str = ""
    convention: str = "textbook"
    notes: list[str] = field(default_factory=list)
    files: Sequence[Path] = ()
    frequencies: Mapping[str, int] = field(default_factory=dict)  # in a corpus, by word


def spliced(left: str, target: str, right: str) -> tuple[str, Span | None]:
    """The text with these three parts, and the target's span unless it is empty."""
    return left + target + right, (len(left), len(left) + len(target)) if target else None


def split_word(word: str) -> tuple[str, str]:
    """The lemma and part of speech in a word's name.

    >>> split_word("give_up.v"), split_word("plane (noun)"), split_word("St. Louis")
    (('give up', 'v'), ('plane', 'n'), ('St. Louis', ''))
    """
    named = _TAGGED.fullmatch(word) if len(word) < 200 else None
    lemma, tag = (named[1], named[named.lastindex or 0]) if named else (word, "")
    return lemma.replace("_", " ").strip() or word, coarse_pos(tag)


def spread[T](items: Sequence[T], most: int) -> Sequence[T]:
    """At most `most` items, evenly spaced."""
    return items[:: -(-len(items) // most) or 1]


def too_many(name: str) -> WsiError:
    """The refusal of an input beyond `MAX_USES` or `MAX_ROWS`."""
    return WsiError(
        f"{name} is beyond the limit of {MAX_USES:,} uses of one word, or {MAX_ROWS:,} rows in all."
        " Split it, or give its texts as a corpus."
    )


def some(items: Sequence[str], most: int = 5) -> str:
    """The first few items, for a message."""
    return ", ".join(items[:most]) + (" and others" if items[most:] else "")


def excerpt(texts: Iterable[str]) -> str:
    """Enough of some texts to tell their language."""
    return " ".join(text[:200] for text in texts)
