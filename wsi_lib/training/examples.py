"""What training reads: uses with a known sense, drawn in groups that share a word."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

GROUP = 8  # uses of one word that are compared with each other
_MOST_GROUPS = 5  # a word's weight stops growing at this many groups' worth of uses
_ONE_SENSE = 0.2  # the weight of a word with one sense, which has nothing to tell apart


class Example(NamedTuple):
    """A use of `lemma` with its `sense` in the `inventory`, and maybe an English `gloss`."""

    inventory: str
    lemma: str
    sense: str
    gloss: str
    text: str
    span: tuple[int, int]

    @property
    def word(self) -> tuple[str, str]:
        """Senses can be compared only within one lemma of one inventory."""
        return self.inventory, self.lemma


class Pool:
    """Examples to draw from. `shares` gives each inventory's part of the groups."""

    def __init__(self, examples: Iterable[Example], shares: Mapping[str, float]) -> None:
        self.inventories = list(shares)
        self.by_word: dict[tuple[str, str], list[Example]] = defaultdict(list)
        self.by_text: dict[tuple[str, str], list[Example]] = defaultdict(list)
        for example in examples:
            if example.inventory in shares:
                self.by_word[example.word].append(example)
                self.by_text[example.inventory, example.text].append(example)
        self.words = list(self.by_word)
        weights = np.array([_weight(self.by_word[word]) for word in self.words], float)
        inventories = np.array([inventory for inventory, _ in self.words])
        for inventory, share in shares.items():
            own = inventories == inventory
            weights[own] *= share / max(weights[own].sum(), 1e-9)
        self.chances = weights / weights.sum()

    def draw(self, size: int, rng: np.random.Generator) -> list[Example]:
        """`size` examples, in groups of one word each. Rare senses get more than their share."""
        drawn: list[Example] = []
        n_words = min(size, int(np.count_nonzero(self.chances)))
        for index in rng.choice(len(self.words), n_words, replace=False, p=self.chances):
            examples = self.by_word[self.words[index]]
            sizes = Counter(example.sense for example in examples)
            weights = np.array([sizes[example.sense] ** -0.5 for example in examples])
            wanted = min(GROUP, len(examples), size - len(drawn))
            chosen = rng.choice(len(examples), wanted, replace=False, p=weights / weights.sum())
            drawn += [examples[i] for i in chosen]
            if len(drawn) == size:
                break
        return drawn

    def in_text_of(self, example: Example) -> list[Example]:
        """`example` and the other labelled words of its text: one pass reads them all."""
        found = [example]
        for other in self.by_text[example.inventory, example.text]:
            if all(other.span[1] <= e.span[0] or e.span[1] <= other.span[0] for e in found):
                found.append(other)
        return sorted(found, key=lambda one: one.span)

    def glosses(self, word: tuple[str, str]) -> list[str]:
        """The gloss of each sense of `word`."""
        return sorted({example.gloss for example in self.by_word[word]} - {""})


def _weight(examples: list[Example]) -> float:
    if len(examples) < 2:
        return 0.0
    groups = min(max(len(examples) / GROUP, 1), _MOST_GROUPS)
    one_sense = len({example.sense for example in examples}) == 1
    return groups * (_ONE_SENSE if one_sense else 1)
