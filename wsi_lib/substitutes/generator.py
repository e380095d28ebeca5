"""Generating substitutes: read both sides of each use, fuse, and keep the top of the result.

Only the model's states are cached. They are fused afresh in every run, so that a change to an
equation takes effect at once.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from wsi_lib.errors import WsiError
from wsi_lib.models.cache import cached_rows
from wsi_lib.models.masked import MaskedModel
from wsi_lib.models.one_sided import OneSidedModel
from wsi_lib.models.sides import DIRECTIONS, Direction
from wsi_lib.substitutes import fusion
from wsi_lib.substitutes.bags import likeliest
from wsi_lib.substitutes.contexts import one_sided_contexts
from wsi_lib.substitutes.languages import can_be

#: A use as (left, target, right).
Parts = tuple[str, str, str]
States = NDArray[np.float32]

_BLOCK = 256  # uses whose distributions over the whole vocabulary are in memory at once


@dataclass(frozen=True)
class Generator:
    """A model set up for one `lemma`. An empty `conjunction` means no pattern.

    If `pos` is not empty, only words of the `language` with that part of speech are listed.
    """

    model: OneSidedModel
    lemma: str
    language: str
    pos: str
    conjunction: str
    window: int
    bias: bool
    show_target: bool
    zipf_k: float
    zipf_s: float
    temperature: float

    @cached_property
    def prior(self) -> Tensor:
        """log P(word), for each of the model's words."""
        ranks = torch.arange(1.0, len(self.model.words) + 1, device=self.model.embeddings.device)
        return fusion.zipf_prior(ranks, self.zipf_k, self.zipf_s)

    @cached_property
    def similarity(self) -> Tensor:
        """log P(word | target), for each of the model's words."""
        target = self.model.embed(self.lemma)
        return fusion.target_similarity(self.model.embeddings, target, self.temperature)

    @cached_property
    def allowed(self) -> NDArray[np.intp]:
        """The places of the model's words that may be listed."""
        return _allowed(tuple(self.model.words), self.pos, self.language)

    def sides(self, parts: Sequence[Parts]) -> Iterator[list[Tensor]]:
        """The forward and the backward (uses, words) log-probabilities, for a block at a time."""
        contexts = zip(*(one_sided_contexts(*use, self.conjunction) for use in parts), strict=True)
        states = list(map(self._states, contexts, DIRECTIONS, strict=True))
        for start in range(0, len(parts), _BLOCK):
            block = (side[start : start + _BLOCK] for side in states)
            yield list(map(self.model.log_probs, block, DIRECTIONS, [self.bias] * 2, strict=True))

    def both(self, parts: Sequence[Parts]) -> Iterator[Tensor]:
        """The same from one reading of both sides, which only a masked model can give."""
        if not isinstance(model := self.model, MaskedModel):
            raise WsiError("joint reads both sides at once, so it needs a masked model, not ELMo.")
        if self.conjunction:
            parts = [(f"{left}{t} {self.conjunction} ", t, right) for left, t, right in parts]
        read = partial(model.joint_states, window=self.window)
        states = self._cached("both", parts, read)
        if self.show_target:  # the mean of two states gives the geometric mean of their predictions
            states = (states + self._cached("shown", parts, partial(read, hide=False))) / 2
        for start in range(0, len(parts), _BLOCK):
            yield model.log_probs(states[start : start + _BLOCK], "both", self.bias)

    def fuse(self, name: str, forward: Tensor, backward: Tensor) -> list[Tensor]:
        """The distributions that a fusion lists from: one, or under `union` one for each side."""
        if name == "avg":
            return [fusion.average(forward, backward)]
        if name == "bcomb-lms":
            return [fusion.bcomb_lms(forward, backward, self.prior)]
        if name == "bcomb-3":
            return [fusion.bcomb_3(forward, backward, self.similarity, self.prior)]
        return [forward, backward]

    def top(self, parts: Sequence[Parts], name: str, k: int) -> tuple[NDArray[Any], NDArray[Any]]:
        """The places among the model's words of the `k` likeliest, and their log-probabilities.

        Both are (uses, lists, k), best first.
        """
        allowed, tops = self.allowed, []
        for block in self._fused(parts, name):
            tops.append(likeliest(torch.stack([fused[:, allowed] for fused in block], dim=1), k))
        places, log_probs = map(np.concatenate, zip(*tops, strict=True))
        return allowed[places], log_probs

    def _fused(self, parts: Sequence[Parts], name: str) -> Iterator[list[Tensor]]:
        if name == "joint":
            return ([fusion.joint(both, self.similarity, self.prior)] for both in self.both(parts))
        return (self.fuse(name, *sides) for sides in self.sides(parts))

    def _states(self, contexts: Sequence[str], direction: Direction) -> States:
        return self._cached(
            direction, contexts, lambda new: self.model.states(new, direction, self.window)
        )

    def _cached[T](
        self, side: str, contexts: Sequence[T], read: Callable[[list[T]], States]
    ) -> States:
        key = ["one-sided", self.model.signature, self.lemma, side, int(self.window)]
        return cached_rows(key, contexts, lambda new: {"states": read(new)})["states"]


@cache
def _allowed(words: tuple[str, ...], pos: str, language: str) -> NDArray[np.intp]:
    """The places of the words that can have the part of speech; of all, if none can."""
    fitting = np.flatnonzero([bool(pos) and can_be(word, pos, language) for word in words])
    return fitting if len(fitting) else np.arange(len(words))
