"""A masked language model made to stand in for a forward and a backward one.

A masked model expects to see both sides of a gap, so the side that it must not use is replaced
by something that says "the text goes on here": a second mask and an ellipsis.
"""

from __future__ import annotations  # or inspect.signature would fail on the lazy imports

import inspect
import math
from collections.abc import Sequence
from functools import cache, cached_property
from importlib.metadata import version
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

from wsi_lib.models import lemma_layer
from wsi_lib.models.cache import Arrays, cached
from wsi_lib.models.device import device
from wsi_lib.models.encoder import load_encoder, padded
from wsi_lib.models.pieces import Pieces
from wsi_lib.models.sides import DIRECTIONS, Direction
from wsi_lib.text.frequencies import commonest, ranks, zipf
from wsi_lib.uses import joined

if TYPE_CHECKING:
    from torch import Tensor

_LISTED = 100_000  # a rarer entry of a frequency list is more often a slip than a word
#: What the candidates depend on, besides the model.
LEXICON = version("wordfreq"), _LISTED
_SHORTEST_STEM = 3  # letters; a shorter piece begins too many unrelated words


def one_sided_input(
    vocabulary: Pieces, seen: list[int], hidden: list[int], direction: Direction
) -> tuple[list[int], int]:
    """The pieces that the model reads, and the place of the gap among them.

    forward:   [CLS] we sat on the [MASK] [MASK] . . . [SEP]
    backward:  [CLS] . . . [MASK] [MASK] of the river [SEP]
    """
    left, right = (seen, hidden) if direction == "forward" else (hidden[::-1], seen)
    return [vocabulary.start, *left, vocabulary.mask, *right, vocabulary.end], len(left) + 1


def calibrated(in_context: Tensor, no_context: Tensor, log_frequency: Tensor) -> Tensor:
    """A word's frequency, times how much likelier the context makes it.

    The ellipsis has tastes of its own, which `no_context` measures and the ratio removes.
    """
    return (in_context - no_context + log_frequency).log_softmax(dim=-1)


def candidates(vocabulary: Pieces, language: str, stems: bool) -> dict[str, int]:
    """Each word that can be a substitute, most frequent first, with the piece that predicts it.

    With `stems`, a piece stands for the commonest word that it begins, of however many pieces.
    """
    ids, spellings = vocabulary.whole_words()
    spelling = dict(zip(ids.tolist(), spellings, strict=True))
    listed = _listed(language)
    known = set(listed)
    word_of = {
        piece: word
        for piece, word in spelling.items()
        if len(word) > 1
        and (word == word.lower() or (language == "de" and word.istitle()))  # German nouns
        and (word.casefold() in known or not known)
    }
    if stems:
        for word, piece in zip(listed[::-1], _first_pieces(vocabulary, listed[::-1]), strict=True):
            if len(spelling.get(piece, "")) >= _SHORTEST_STEM:
                word_of[piece] = word  # the commonest comes last
    found = {word: piece for piece, word in word_of.items()}
    words = list(found)
    return {words[i]: found[words[i]] for i in ranks(words, language).argsort(kind="stable")}


@cache
def candidate_table(vocabulary: Pieces, language: str, stems: bool) -> Arrays:
    """`candidates` as arrays, kept on disk: `words`, `pieces` and `log_frequency`."""

    def compute() -> Arrays:
        found = candidates(vocabulary, language, stems)
        log_frequency = [zipf(word, language) * math.log(10) for word in found]
        return {
            "words": np.array(list(found)),
            "pieces": np.array(list(found.values())),
            "log_frequency": np.array(log_frequency, dtype=np.float32),
        }

    rule = inspect.getsource(candidates)  # so that an edited rule is never served an old table
    return cached(["candidates", vocabulary.identity, language, stems, LEXICON, rule], compute)


def _listed(language: str) -> list[str]:
    """The language's commonest words, without those in Latin letters if it uses others."""
    listed = [word for word in commonest(language, _LISTED) if word.isalpha()]
    latin = any(word.isascii() for word in listed[:10])
    return [word for word in listed if latin or not word.isascii()]


def _first_pieces(vocabulary: Pieces, words: Sequence[str]) -> list[int]:
    spaced = [f" {word}" for word in words]
    return [e.ids[0] for e in vocabulary.tokenizer.encode_batch(spaced, add_special_tokens=False)]


class MaskedModel:
    """A `OneSidedModel` made from any Hugging Face masked model.

    The hidden side is `masks` more masks and then `filler`. `calibrate` switches on `calibrated`,
    and `lemmas` the `lemma_layer`. The experiments vary all four. It can also read both sides.
    """

    #: The embeddings have unit length, so this suits any model. Chosen on TWSI.
    temperature = 0.1

    def __init__(
        self,
        name: str,
        language: str = "en",
        masks: int = 1,
        filler: str = "...",
        calibrate: bool = True,
        lemmas: bool = False,
    ) -> None:
        self.encoder, self.language = load_encoder(name), language
        self.masks, self.filler, self.calibrate, self.lemmas = masks, filler, calibrate, lemmas

    @cached_property
    def signature(self) -> object:
        """The encoder's, with an example of what it is given to read."""
        examples = [self.inputs("a b", direction, 2) for direction in DIRECTIONS]
        return ["masked", self.encoder.signature, examples]

    @cached_property
    def words(self) -> list[str]:
        """The candidate substitutes, most frequent first."""
        return self._layer["words"].tolist()

    @cached_property
    def embeddings(self) -> Tensor:
        """The candidates' output embeddings, centred and of unit length."""
        return self._direction(self._output[0])

    def embed(self, target: str) -> Tensor:
        """The same for the mean of the target's pieces."""
        pieces = self.encoder.pieces(f" {target}") or [self.encoder.mask]
        return self._direction(self._tensor(self._rows(pieces)["weights"]).mean(dim=0))

    def inputs(self, context: str, direction: Direction, window: int) -> tuple[list[int], int]:
        """`one_sided_input` for the `window` pieces of `context` next to the gap."""
        # A word holds the gap's place, so that the context is cut into pieces as in running text.
        forward = direction == "forward"
        use = joined(f"{context} ", "a", "") if forward else joined("", "a", f" {context}")
        left, _, right = self.encoder.window(use, window)
        hidden = [self.encoder.mask] * self.masks + self.encoder.pieces(self.filler)
        return one_sided_input(self.encoder, left if forward else right, hidden, direction)

    def states(
        self, contexts: Sequence[str], direction: Direction, window: int
    ) -> NDArray[np.float32]:
        """What the model's output layer is given at the gap beside each context."""
        return self._read([self.inputs(context, direction, window) for context in contexts])

    def joint_states(
        self, parts: Sequence[tuple[str, str, str]], window: int, hide: bool = True
    ) -> NDArray[np.float32]:
        """The same at the target of each (left, target, right), with both sides in view."""
        inputs, vocabulary = [], self.encoder
        for use in parts:
            left, target, right = vocabulary.window(joined(*use), window)
            gap = [vocabulary.mask] if hide or not target else target
            inputs.append(([vocabulary.start, *left, *gap, *right, vocabulary.end], len(left) + 1))
        return self._read(inputs)

    def log_probs(
        self, states: NDArray[np.float32], direction: Direction | Literal["both"], bias: bool = True
    ) -> Tensor:
        """log P(word | context) over the candidates. The `bias` is each word's own frequency."""
        in_context = self._predict(states)
        if not self.calibrate:
            return in_context if bias else (in_context - self._output[1]).log_softmax(dim=-1)
        log_frequency = self._tensor(self._layer["log_frequency"])
        return calibrated(in_context, self._no_context[direction], bias * log_frequency)

    def _read(self, inputs: Sequence[tuple[list[int], int]]) -> NDArray[np.float32]:
        sequences, gaps = [pieces for pieces, _ in inputs], [[gap] for _, gap in inputs]
        last = self.encoder.states(sequences, gaps)[:, 0]
        return self.encoder.features(last)[: len(inputs)].cpu().numpy()

    def _predict(self, states: NDArray[np.float32]) -> Tensor:
        weights, biases = self._output
        logits = biases.addmm(padded(states, weights.device), weights.T)
        return logits[: len(states)].log_softmax(dim=1)

    def _direction(self, embeddings: Tensor) -> Tensor:
        """Raw embeddings share a large offset, which would make rare words close to everything."""
        centred = embeddings - self._centre
        return centred / centred.norm(dim=-1, keepdim=True).clamp(min=1e-12)

    def _tensor(self, array: NDArray[np.float32]) -> Tensor:
        import torch

        place = "cpu" if device().type == "cpu" else self.encoder.network.device
        return torch.from_numpy(array).to(place)

    def _rows(self, pieces: list[int]) -> Arrays:
        """These pieces' output `weights` and `biases`, kept on disk to spare loading the model."""

        def compute() -> Arrays:
            weights, bias = self.encoder.output_layer(pieces)
            biases = np.zeros(len(pieces), np.float32) if bias is None else bias.cpu().numpy()
            return {"weights": weights.cpu().numpy(), "biases": biases}

        return cached(["output layer", self.encoder.identity, pieces], compute)

    @cached_property
    def _layer(self) -> Arrays:
        """The candidates' `words`, `log_frequency`, `weights` and `biases`."""
        table = candidate_table(self.encoder, self.language, False)
        forms = table | self._rows(table["pieces"].tolist())
        if not self.lemmas:
            return forms
        key = [self.encoder.identity, self.language, table["words"].tolist(), LEXICON]
        rule = inspect.getsource(lemma_layer)
        return cached([*key, rule], lambda: lemma_layer.lemma_layer(forms, self.language))

    @cached_property
    def _output(self) -> tuple[Tensor, Tensor]:
        return self._tensor(self._layer["weights"]), self._tensor(self._layer["biases"])

    @cached_property
    def _no_context(self) -> dict[str, Tensor]:
        stored = cached(self.signature, lambda: {d: self.states([""], d, 1) for d in DIRECTIONS})
        found = {direction: self._predict(states) for direction, states in stored.items()}
        return found | {"both": (found["forward"] + found["backward"]) / 2}

    @cached_property
    def _centre(self) -> Tensor:
        return self._output[0].mean(dim=0)


@cache
def load_masked(name: str, language: str) -> MaskedModel:
    """The masked model `name` with its default presentation, made once in each process."""
    return MaskedModel(name, language, lemmas=language != "en")
