"""Generating substitutes: read both sides of each use, fuse, and keep the top of the result.

Only the model's states are cached. They are fused afresh in every run, so that a change to an
equation takes effect at once.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from wsi_lib.models.cache import cached_rows
from wsi_lib.models.one_sided import OneSidedModel
from wsi_lib.models.sides import DIRECTIONS, Direction
from wsi_lib.substitutes import fusion
from wsi_lib.substitutes.contexts import one_sided_contexts
from wsi_lib.substitutes.languages import can_be

#: A use as (left, target, right).
Parts = tuple[str, str, str]

_BLOCK = 256  # uses whose distributions over the whole vocabulary are in memory at once


@dataclass(frozen=True)
class Generator:
    """A model set up for one `lemma`. An empty `conjunction` means no pattern.

    If `pos` is not empty, only English words of that part of speech are listed.
    """

    model: OneSidedModel
    lemma: str
    pos: str
    conjunction: str
    window: int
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

    def sides(self, parts: Sequence[Parts]) -> Iterator[list[Tensor]]:
        """The forward and the backward (uses, words) log-probabilities, for a block at a time."""
        contexts = zip(*(one_sided_contexts(*use, self.conjunction) for use in parts), strict=True)
        states = list(map(self._states, contexts, DIRECTIONS))
        for start in range(0, len(parts), _BLOCK):
            block = (side[start : start + _BLOCK] for side in states)
            yield list(map(self.model.log_probs, block, DIRECTIONS))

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
        allowed = _allowed(tuple(self.model.words), self.pos)
        places, log_probs = [], []
        for sides in self.sides(parts):
            lists = torch.stack([fused[:, allowed] for fused in self.fuse(name, *sides)], dim=1)
            best = lists.topk(min(k, len(allowed)))
            places.append(allowed[best.indices.cpu().numpy()])
            log_probs.append(best.values.cpu().numpy())
        return np.concatenate(places), np.concatenate(log_probs)

    def _states(self, contexts: Sequence[str], direction: Direction) -> NDArray[np.float32]:
        def compute(new: list[str]) -> dict[str, NDArray[np.float32]]:
            return {"states": self.model.states(new, direction, self.window)}

        key = ["one-sided", self.model.signature, self.lemma, direction, int(self.window)]
        return cached_rows(key, contexts, compute)["states"]


@cache
def _allowed(words: tuple[str, ...], pos: str) -> NDArray[np.intp]:
    """The places of the words that can have the part of speech; of all, if none can."""
    fitting = np.flatnonzero([bool(pos) and can_be(word, pos) for word in words])
    return fitting if len(fitting) else np.arange(len(words))
