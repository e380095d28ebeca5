"""What goes in: the uses of a word, and a data set of several words."""

from __future__ import annotations  # or inspect.signature would fail on the lazy imports

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, SupportsIndex

from wsi_lib.errors import WsiError

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Use:
    """One occurrence of a word in context.

    `span` is the target's place in `text` (characters, end excluded), or None for a headless
    use such as a search result. `gold` maps each true sense to its weight, and is empty when
    unknown. `row` is the use's position in its data set's table, from 0.

    >>> Use("1", "We sat on the bank.", (14, 18)).target
    'bank'
    """

    id: str
    text: str
    span: tuple[int, int] | None = None
    gold: Mapping[str, float] = field(default_factory=dict)
    row: int = -1

    @property
    def left(self) -> str:
        """The text before the target; all of it for a headless use."""
        return self.text[: self.span[0]] if self.span else self.text

    @property
    def target(self) -> str:
        """The target as written; empty for a headless use."""
        return self.text[self.span[0] : self.span[1]] if self.span else ""

    @property
    def right(self) -> str:
        """The text after the target; empty for a headless use."""
        return self.text[self.span[1] :] if self.span else ""

    @property
    def main_gold(self) -> str:
        """The true sense with the most weight; empty when unknown."""
        return max(self.gold, key=self.gold.__getitem__, default="")


def joined(left: str, target: str, right: str) -> Use:
    """The use with these three parts, and no id."""
    return Use("", left + target + right, (len(left), len(left) + len(target)))


@dataclass(frozen=True)
class Uses:
    """The uses of one word, in input order, with distinct ids.

    `word` is the name in tables and keys (`add.v`), `lemma` the dictionary form (`add`),
    `pos` one of `n`, `v`, `j`, `r` or empty, and `language` an ISO 639-1 code. `frequency` is
    the word's count in the corpus that the uses were drawn from, or None if there is none.
    """

    word: str
    lemma: str
    items: tuple[Use, ...]
    language: str = "en"
    pos: str = ""
    frequency: int | None = None

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self) -> Iterator[Use]:
        return iter(self.items)

    def __getitem__(self, index: SupportsIndex) -> Use:
        return self.items[index]

    def __repr__(self) -> str:
        return f"Uses({self.word!r}, {len(self)} uses)"

    @property
    def ids(self) -> tuple[str, ...]:
        """The id of each use."""
        return tuple(use.id for use in self)

    @property
    def headless(self) -> bool:
        """Whether most uses have no marked target, as with search results."""
        return 2 * sum(use.span is None for use in self) > len(self)

    @property
    def has_gold(self) -> bool:
        """Whether any use has a true sense."""
        return any(use.gold for use in self)

    def take(self, indices: Iterable[int]) -> Uses:
        """The same word with only the uses at `indices`."""
        return replace(self, items=tuple(self.items[i] for i in indices))


@dataclass(frozen=True)
class Skipped:
    """An input row that cannot be used: `row` as in `Use`, and `number` as the user counts."""

    row: int
    number: int
    id: str
    word: str
    text: str
    reason: str


@dataclass(frozen=True, eq=False)
class Dataset:
    """The uses of several words, with what is needed to give the user's rows back.

    Every input row is one `Use` or one `Skipped`. `extra` holds the user's own columns as text,
    indexed by `row`. `convention` names the way of scoring. `notes` are sentences for the user
    about how the input was read, and `sources` the files that it came from.
    """

    name: str
    words: tuple[Uses, ...]
    language: str = "en"
    convention: str = "textbook"
    checksum: str = ""
    skipped: tuple[Skipped, ...] = ()
    extra: pd.DataFrame | None = None
    notes: tuple[str, ...] = ()
    sources: tuple[Path, ...] = ()

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[Uses]:
        return iter(self.words)

    def __getitem__(self, word: str) -> Uses:
        return self.select([word]).words[0]

    def __repr__(self) -> str:
        return f"Dataset({self.name!r}, {len(self)} words, {sum(map(len, self))} uses)"

    @property
    def has_gold(self) -> bool:
        """Whether any use has a true sense."""
        return any(uses.has_gold for uses in self)

    def select(self, words: Iterable[str]) -> Dataset:
        """Only the named words; `book` selects `book.n` and `book.v`.

        Letter case matters only where it tells two words apart, as German *Essen* and *essen*.
        """
        exact, chosen = {uses.word for uses in self}, set()
        for word in words:
            alike = (u for u in self if word.casefold() in (u.word.casefold(), u.lemma.casefold()))
            if not (matches := {word} if word in exact else {uses.word for uses in alike}):
                known = ", ".join(uses.word for uses in self.words[:8])
                raise WsiError(f"No use of {word!r} is in {self.name}. It has, e.g.: {known}.")
            chosen |= matches
        kept = tuple(uses for uses in self if uses.word in chosen)
        found = {name.casefold() for uses in kept for name in (uses.word, uses.lemma)}
        skipped = tuple(row for row in self.skipped if row.word.casefold() in found)
        return replace(self, words=kept, skipped=skipped)
