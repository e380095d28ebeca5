"""The views of a use: what one pass of one model shows of it.

- `sense`: the target's vector from a model that has learnt what counts as the same sense, and the
  vector of its context.
- `state`: the target's hidden state in the upper layers of a plain model.
- `substitutes`: the words that could take its place.
- `topic`: the mean state of the whole passage, from a sentence encoder.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import softmax

from wsi_lib.descriptions.projection import unit_rows
from wsi_lib.methods.auto.vocabulary import substitutes_of
from wsi_lib.models.adapter import load_adapter
from wsi_lib.models.cache import Arrays, cached_rows
from wsi_lib.models.encoder import Encoder, load_encoder
from wsi_lib.models.inputs import Input
from wsi_lib.models.masked import LEXICON
from wsi_lib.substitutes.bags import likeliest, spelt_out
from wsi_lib.substitutes.contexts import around_target
from wsi_lib.uses import Use, Uses, joined

TOP_K = 200
TEMPERATURE = 2.0  # flattens the substitutes, so that the first few do not decide alone

_OR = {
    "ru": "или", "de": "oder", "fr": "ou", "es": "o", "it": "o", "pt": "ou", "nl": "of",
    "pl": "lub", "cs": "nebo", "uk": "або", "bg": "или", "sv": "eller", "da": "eller",
    "fi": "tai", "hu": "vagy", "ro": "sau", "el": "ή", "tr": "veya", "id": "atau", "zh": "或",
    "no": "eller",
}  # fmt: skip


class Part(NamedTuple):
    """One `kind` of evidence: a row for each use. A sparse `matrix` has `names` for columns.

    A sense vector comes with a row of `context`, in the same space.
    """

    kind: str
    weight: float
    matrix: Any
    names: tuple[str, ...] = ()
    context: Any = None


@runtime_checkable
class AnyView(Protocol):
    """What a `Space` asks of a view."""

    @property
    def model(self) -> str:
        """The model or adapter that reads the uses."""

    def parts(self, uses: Uses) -> Iterator[Part]:
        """What it shows of `uses`."""


@dataclass(frozen=True)
class Learnt:
    """How the adapter `model` reads a use, from `window` pieces on each side, and its `weight`."""

    model: str
    weight: float = 1.0
    window: int = 20

    def parts(self, uses: Uses) -> Iterator[Part]:
        """The sense vectors, from the cache if they are there."""
        encoder = load_adapter(self.model)

        def compute(texts: list[tuple[str, str, str]]) -> Arrays:
            windows = [encoder.base.window(joined(*text), self.window) for text in texts]
            passages = [(a + b + c, [range(len(a), len(a + b))]) for a, b, c in windows]
            return {"sense": encoder.vectors(passages, self.window).astype(np.float16)}

        key = ["sense and context", encoder.signature, self.window, uses.lemma]
        found = cached_rows(key, [around_target(use, uses) for use in uses], compute)
        yield sense_part(found["sense"], self.weight)


@dataclass(frozen=True)
class View:
    """How a plain `model` reads a use, and the weights of its `state`, `substitutes` and `topic`.

    It reads `window` pieces on each side, and the state is the mean of the last `layers` layers.
    With `as_lemma` the target is shown in its dictionary form. Substitutes are predicted at two
    places, the target and a `mask`. That mask is the target's `twin` (see `Input.layout`), follows
    it `inline` ("bank or [MASK]"), or is absent (`none`). A model that takes no twin gets `inline`.
    """

    model: str
    state: float = 0.0
    substitutes: float = 0.0
    topic: float = 0.0
    window: int = 20
    layers: int = 1
    as_lemma: bool = False
    mask: str = "twin"

    def parts(self, uses: Uses) -> Iterator[Part]:
        """Those of the three that have any weight."""
        reading = self.read(uses)
        for kind, weight in ("state", self.state), ("topic", self.topic):
            if weight:
                yield Part(kind, weight, reading[kind].astype(np.float32))
        if self.substitutes:
            matrix, lemmas = substitute_vectors(reading, uses)
            yield Part("substitutes", self.substitutes, matrix, tuple(lemmas))

    def read(self, uses: Uses) -> Arrays:
        """Arrays with a row for each use, from the cache if they are there.

        `state` and `topic` are (uses, dim). Substitutes come as `index` into `words`, with
        `log_probs`, both (uses, `TOP_K`).
        """
        return self.read_together([uses])[0]

    def read_together(self, words: Sequence[Uses]) -> list[Arrays]:
        """`read` for several words of one language, whose uses then share batches."""
        encoder, language = load_encoder(self.model), words[0].language
        mask = self.mask if self.substitutes else "none"
        mask = "inline" if mask == "twin" and not encoder.takes_twins else mask
        layers = range(-min(self.layers, encoder.depth), 0)

        def compute(shown: list[tuple[str, tuple[int, int] | None]]) -> Arrays:
            inputs = [self._input(encoder, Use("", *one), mask, language) for one in shown]
            rows = list(map(self._pool, inputs, encoder.read(inputs, layers), strict=True))
            found = {name: np.stack([row[name] for row in rows]) for name in rows[0]}
            top = _top(encoder, found.pop("predictors"), language) if self.substitutes else {}
            return {name: array.astype(np.float16) for name, array in found.items()} | top

        how = self.window, self.layers, mask, bool(self.topic), bool(self.substitutes)
        lemmas = " ".join(uses.lemma for uses in words)
        key = ["view", encoder.signature, language, lemmas, how, TOP_K, LEXICON]
        shown = [self._shown(use, uses, mask) for uses in words for use in uses]
        found = cached_rows(key, [(use.text, use.span) for use in shown], compute)
        shared = {"words": substitutes_of(encoder, language)["words"]} if self.substitutes else {}
        ends = pairwise(accumulate(map(len, words), initial=0))
        return [{name: rows[a:b] for name, rows in found.items()} | shared for a, b in ends]

    def _shown(self, use: Use, uses: Uses, mask: str) -> Use:
        if not (self.state or self.substitutes):
            return use
        left, target, right = around_target(use, uses)
        if mask == "twin" and not right.strip():
            right = "."  # or the twin would offer ways to go on: and, to, with
        return joined(left, uses.lemma if self.as_lemma else target, right)

    def _input(self, encoder: Encoder, use: Use, mask: str, language: str) -> Input:
        """The places wanted are the target's, the mask's, and then all those of the passage."""
        left, target, right = encoder.window(use, self.window)
        pieces = [encoder.start, *left, *target]
        places = range(len(left) + 1, len(left) + 1 + max(len(target), 1))
        masked = places[0]
        if mask == "inline":
            before, after = map(encoder.pieces, pattern(language).split("{}"))
            pieces, masked = [*pieces, *before, encoder.mask, *after], len(pieces) + len(before)
        pieces += [*right, encoder.end]
        if mask == "twin":
            pieces, masked = [*pieces, encoder.mask], len(pieces)
        wanted = [*places, masked, *(range(len(pieces)) if self.topic else ())]
        return Input(pieces, wanted, places if mask == "twin" else ())

    def _pool(self, given: Input, states: NDArray[np.float32]) -> Arrays:
        masked = len(states) - 1 - (len(given.pieces) if self.topic else 0)
        target = states[:masked].mean(axis=0)
        found = {"state": unit_rows(unit_rows(target).mean(axis=0))}
        if self.substitutes:
            found["predictors"] = np.stack([target[-1], states[masked, -1]])
        if self.topic:
            found["topic"] = unit_rows(states[masked + 1 :, -1].mean(axis=0))
        return found


def sense_part(vectors: NDArray[Any], weight: float = 1.0) -> Part:
    """What `SenseEncoder.vectors` gave, as a part."""
    targets, contexts = vectors.astype(np.float32).transpose(1, 0, 2)
    return Part("sense", weight, targets, context=contexts)


def substitute_vectors(reading: Arrays, uses: Uses) -> tuple[sparse.csr_array, list[str]]:
    """The square root of each use's distribution over lemmas, and those lemmas.

    The dot product of two rows is the overlap of the distributions (Bhattacharyya 1943).
    """
    lemmas, columns = spelt_out(reading["index"], reading["words"], uses)
    shares = softmax(reading["log_probs"].astype(np.float32) / TEMPERATURE, axis=1)
    rows = np.arange(len(columns)).repeat(columns.shape[1])
    matrix = sparse.csr_array((shares.ravel(), (rows, columns.ravel())), (len(uses), len(lemmas)))
    return unit_rows(matrix[:, 1:].sqrt()), lemmas[1:]  # column 0 is the target itself


def pattern(language: str) -> str:
    """What follows the target when the mask is inline. English is Amrami and Goldberg's (2019).

    >>> pattern("en"), pattern("de"), pattern("sw")
    (' (or even{})', ' oder{}', ' /{}')
    """
    return " (or even{})" if language == "en" else f" {_OR.get(language, '/')}{{}}"


def _top(encoder: Encoder, predictors: NDArray[np.float32], language: str) -> Arrays:
    """The best candidates, by the mean of the target's and the mask's log-probabilities.

    The output bias is left out, or frequent words would lead every list.
    """
    pieces = substitutes_of(encoder, language)["pieces"]
    log_probs = encoder.log_probs(predictors.reshape(2 * len(predictors), -1), pieces, bias=False)
    index, best = likeliest(log_probs.unflatten(0, (-1, 2)).mean(dim=1), TOP_K)
    return {"index": index.astype(np.int32), "log_probs": best.astype(np.float16)}
