"""What fusion asks of a language model: to predict a word from one side of its context."""

from __future__ import annotations  # or inspect.signature would fail on the lazy imports

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import numpy as np
from numpy.typing import NDArray

from wsi_lib.models.masked import load_masked
from wsi_lib.models.sides import Direction

if TYPE_CHECKING:
    from torch import Tensor


class OneSidedModel(Protocol):
    """A forward and a backward language model over one vocabulary of whole words.

    Only `states` should need the network, so that a run whose states are cached never loads it.
    Tensors are float32, on the model's device.
    """

    @property
    def signature(self) -> object:
        """JSON values that change whenever `states` may, for cache keys."""

    @property
    def temperature(self) -> float:
        """The temperature of equation 4 that suits the scale of `embeddings`."""

    @property
    def words(self) -> Sequence[str]:
        """The candidate substitutes, most frequent first: a word's place is its rank."""

    @property
    def embeddings(self) -> Tensor:
        """The output embedding of each candidate: (words, dimensions)."""

    def embed(self, target: str) -> Tensor:
        """A (dimensions,) embedding like those, for any text, in the vocabulary or not."""

    def states(
        self, contexts: Sequence[str], direction: Direction, window: int
    ) -> NDArray[np.float32]:
        """The model's state at the gap beside each context: (contexts, features).

        A context is raw text in reading order, and may be empty. Only the `window` tokens next
        to the gap are read. A row depends on its own context alone.
        """

    def log_probs(
        self, states: NDArray[np.float32], direction: Direction, bias: bool = True
    ) -> Tensor:
        """log P(word | context) from `states`: (contexts, words), normalised over the words.

        The `bias` is the part of a word's score that no context changes. It favours common words.
        """


def is_elmo(name: str) -> bool:
    """Whether `name` is `elmo` or a folder of ELMo's files."""
    return name == "elmo" or any(Path(name).expanduser().glob("*.hdf5"))


def load_one_sided(name: str, language: str = "en") -> OneSidedModel:
    """`elmo`, a folder of ELMo's files, or any Hugging Face masked model."""
    if is_elmo(name):
        from wsi_lib.models.elmo import load_elmo

        return load_elmo(name, language)
    return load_masked(name, language)
