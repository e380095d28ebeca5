"""One pass of one model over a use, and the three things that it can show.

- `state`: the target's hidden state in the upper layers.
- `substitutes`: the words that could take its place.
- `topic`: the mean state of the whole passage, from a sentence encoder.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wsi_lib.models.cache import Arrays, cached
from wsi_lib.models.encoder import Encoder, load_encoder
from wsi_lib.models.inputs import Input
from wsi_lib.models.masked import candidates
from wsi_lib.progress import track
from wsi_lib.substitutes.contexts import around_target
from wsi_lib.uses import Use, Uses

TOP_K = 200

_CHUNK = 250  # uses between two steps of the progress bar

_OR = {
    "ru": "или", "de": "oder", "fr": "ou", "es": "o", "it": "o", "pt": "ou", "nl": "of",
    "pl": "lub", "cs": "nebo", "uk": "або", "bg": "или", "sv": "eller", "da": "eller",
    "fi": "tai", "hu": "vagy", "ro": "sau", "el": "ή", "tr": "veya", "id": "atau", "zh": "或",
    "no": "eller",
}  # fmt: skip


@dataclass(frozen=True)
class View:
    """How `model` reads a use, and the weights of its `state`, `substitutes` and `topic`.

    It reads `window` pieces on each side, and the state is the mean of the last `layers` layers.
    With `as_lemma` the target is shown in its dictionary form. Substitutes are voted on by the
    target and by a `mask`, which is its `twin`, follows it `inline` ("bank or [MASK]"), or is
    absent (`none`).
    """

    model: str
    state: float = 0.0
    substitutes: float = 0.0
    topic: float = 0.0
    window: int = 20
    layers: int = 1
    as_lemma: bool = False
    mask: str = "twin"

    def read(self, uses: Uses) -> Arrays:
        """Arrays with a row for each use, from the cache if they are there.

        `state` and `topic` are (uses, dim). Substitutes come as `index` into `words`, with
        `log_probs`, both (uses, `TOP_K`).
        """
        encoder = load_encoder(self.model)
        shown = [self._shown(use, uses) for use in uses]
        mask = self.mask if self.substitutes else "none"
        joint = pattern(uses.language) if mask == "inline" else ""

        def compute() -> Arrays:
            rows: list[Arrays] = []
            starts = range(0, len(shown), _CHUNK)
            for start in track(starts, uses.word) if starts[1:] else starts:
                inputs = [self._input(encoder, u, mask, joint) for u in shown[start:][:_CHUNK]]
                rows += map(self._pool, inputs, encoder.read(inputs, range(-self.layers, 0)))
            found = {name: np.stack([row[name] for row in rows]) for name in rows[0]}
            if self.substitutes:
                found |= _top(encoder, found.pop("voters"), *_lexicon(self.model, uses.language))
            return {name: _halved(array) for name, array in found.items()}

        how = self.window, self.layers, mask, joint, bool(self.topic), bool(self.substitutes)
        texts = [(use.text, use.span) for use in shown]
        return cached(["view", encoder.signature, uses.language, how, TOP_K, texts], compute)

    def _shown(self, use: Use, uses: Uses) -> Use:
        if not (self.state or self.substitutes):
            return use
        left, target, right = around_target(use, uses)
        target = uses.lemma if self.as_lemma else target
        if self.substitutes and self.mask == "twin" and not right.strip():
            right = "."  # or the twin would offer ways to go on: and, to, with
        return Use(use.id, left + target + right, (len(left), len(left) + len(target)))

    def _input(self, encoder: Encoder, use: Use, mask: str, joint: str) -> Input:
        """The places wanted are the target's, the mask's, and then all those of the passage."""
        left, target, right = encoder.window(use, self.window)
        pieces = [encoder.start, *left, *target]
        places = range(len(left) + 1, len(left) + 1 + max(len(target), 1))
        voter = places[0]
        if mask == "inline":
            before, after = map(encoder.pieces, joint.split("{}"))
            pieces, voter = [*pieces, *before, encoder.mask, *after], len(pieces) + len(before)
        pieces += [*right, encoder.end]
        if mask == "twin":
            pieces, voter = [*pieces, encoder.mask], len(pieces)
        wanted = [*places, voter, *(range(len(pieces)) if self.topic else ())]
        return Input(pieces, wanted, places if mask == "twin" else ())

    def _pool(self, given: Input, states: NDArray[np.float32]) -> Arrays:
        voter = len(states) - 1 - (len(given.pieces) if self.topic else 0)
        target = states[:voter].mean(axis=0)
        found = {"state": unit(unit(target).mean(axis=0))}
        if self.substitutes:
            found["voters"] = np.stack([target[-1], states[voter, -1]])
        if self.topic:
            found["topic"] = unit(states[voter + 1 :, -1].mean(axis=0))
        return found


def pattern(language: str) -> str:
    """What follows the target when the mask is inline. English is Amrami and Goldberg's (2019).

    >>> pattern("en"), pattern("de"), pattern("sw")
    (' (or even{})', ' oder{}', ' /{}')
    """
    return " (or even{})" if language == "en" else f" {_OR.get(language, '/')}{{}}"


def unit(vectors: NDArray[Any]) -> NDArray[Any]:
    """Each vector (the last axis) scaled to length 1. Zeros stay zeros."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def _top(
    encoder: Encoder, voters: NDArray[np.float32], pieces: NDArray[np.int64], words: Sequence[str]
) -> Arrays:
    """The best substitutes, by the mean of the target's and the mask's log-probabilities.

    The output bias is left out, or frequent words would lead every list.
    """
    index, log_probs = [], []
    for block in np.array_split(voters, len(voters) // 256 + 1):
        votes = encoder.log_probs(block.reshape(2 * len(block), -1), pieces, bias=False)
        best = votes.unflatten(0, (-1, 2)).mean(dim=1).topk(min(TOP_K, len(pieces)))
        index.append(best.indices.cpu().numpy())
        log_probs.append(best.values.cpu().numpy())
    used, places = np.unique(np.concatenate(index), return_inverse=True)
    return {
        "words": np.array([words[i] for i in used]),
        "index": places.astype(np.int32),
        "log_probs": np.concatenate(log_probs),
    }


@cache
def _lexicon(model: str, language: str) -> tuple[NDArray[np.int64], list[str]]:
    found = candidates(load_encoder(model), language, True)
    return np.array(list(found.values())), list(found)


def _halved(array: NDArray[Any]) -> NDArray[Any]:
    return array.astype(np.float16) if array.dtype == np.float32 else array
