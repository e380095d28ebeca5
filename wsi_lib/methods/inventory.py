"""The senses of a word, kept so that new uses can be assigned to them later.

An inventory holds example uses and no vectors. It therefore serves senses from any method or
from a person, and outlives any change of model.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from wsi_lib.methods.auto import Auto
from wsi_lib.senses import Senses
from wsi_lib.uses import Use, Uses

MOST_EXAMPLES = 200  # of one sense


@dataclass(frozen=True)
class Inventory:
    """A word's sense `names` and `terms`. Its fields are the `.wsi` format: plain JSON values.

    Each of `examples` is (text, the target's span or None, the position of its sense).
    `method` (`auto` or `best`) and `model` say how new uses are compared with them.
    """

    word: str
    lemma: str
    pos: str
    language: str
    names: tuple[str, ...]
    terms: tuple[tuple[str, ...], ...]
    examples: tuple[tuple[str, tuple[int, int] | None, int], ...]
    method: str = "auto"
    model: str | None = None

    @classmethod
    def from_senses(
        cls, uses: Uses, senses: Senses, method: str = "auto", model: str | None = None
    ) -> Inventory:
        """Keep `senses`, which `method` found with `model`, with a fair sample of each one."""
        if method not in ("auto", "best"):
            method, model = "auto", None
        labels, rng = senses.labels, np.random.default_rng(0)
        examples = tuple(
            (uses[i].text, uses[i].span, sense)
            for sense in range(senses.n_senses)
            for i in np.sort(rng.permutation(np.flatnonzero(labels == sense))[:MOST_EXAMPLES])
        )
        about = uses.word, uses.lemma, uses.pos, uses.language
        return cls(*about, senses.names, senses.terms, examples, method, model)

    def known(self) -> tuple[Uses, NDArray[np.intp]]:
        """The examples as uses, and the position of each one's sense."""
        uses = tuple(Use(str(i), text, span) for i, (text, span, _) in enumerate(self.examples))
        labels = np.array([sense for _, _, sense in self.examples], dtype=np.intp)
        return Uses(self.word, self.lemma, uses, self.language, self.pos), labels

    def assign(self, uses: Uses) -> Senses:
        """The sense of each of `uses`. One that fits none has a row of zeros."""
        if not self.examples:
            weights = np.zeros((len(uses), len(self.names)))
            return Senses(uses.word, uses.ids, weights, self.names, np.zeros(len(uses)), self.terms)
        method = Auto(recipe="best" if self.method == "best" else "auto", model=self.model)
        placed = method.adopt(*self.known(), len(self.names)).place(uses)
        return replace(placed, names=self.names, terms=self.terms)
