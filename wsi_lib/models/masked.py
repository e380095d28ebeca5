"""A masked language model made to stand in for a forward and a backward one.

A masked model expects to see both sides of a gap, so the side that it must not use is replaced
by something that says "the text goes on here": a second mask and an ellipsis.
"""

from __future__ import annotations

import inspect
import math
from collections.abc import Sequence
from functools import cache, cached_property
from importlib.metadata import version
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from wsi_lib.errors import WsiError
from wsi_lib.models.cache import Arrays, cached
from wsi_lib.models.device import device
from wsi_lib.models.encoder import load_encoder
from wsi_lib.models.pieces import Pieces
from wsi_lib.models.sides import DIRECTIONS, Direction
from wsi_lib.text.frequencies import commonest, ranks, zipf
from wsi_lib.uses import Use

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

    The hidden side is `masks` more masks and then `filler`. `calibrate` and `stems` switch on
    `calibrated` and the stems of `candidates`. The experiments vary all four.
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
        stems: bool = False,
    ) -> None:
        self.encoder, self.language = load_encoder(name), language
        self.masks, self.filler, self.calibrate, self.stems = masks, filler, calibrate, stems

    @cached_property
    def signature(self) -> object:
        """The encoder's, with an example of what it is given to read."""
        examples = [self.inputs("a b", direction, 2) for direction in DIRECTIONS]
        return ["masked", self.encoder.signature, examples]

    @cached_property
    def words(self) -> list[str]:
        """The candidate substitutes, most frequent first."""
        return self._candidates["words"].tolist()

    @cached_property
    def embeddings(self) -> Tensor:
        """The candidates' output embeddings, centred and of unit length."""
        return self._direction(self._output[0])

    def embed(self, target: str) -> Tensor:
        """The same for the mean of the target's pieces."""
        pieces = self.encoder.pieces(f" {target}") or [self.encoder.mask]
        return self._direction(self._output_layer(pieces)[0].mean(dim=0))

    def inputs(self, context: str, direction: Direction, window: int) -> tuple[list[int], int]:
        """`one_sided_input` for the `window` pieces of `context` next to the gap."""
        # A word holds the gap's place, so that the context is cut into pieces as in running text.
        forward = direction == "forward"
        text, gap = (f"{context} a", len(context) + 1) if forward else (f"a {context}", 0)
        left, _, right = self.encoder.window(Use("", text, (gap, gap + 1)), window)
        hidden = [self.encoder.mask] * self.masks + self.encoder.pieces(self.filler)
        return one_sided_input(self.encoder, left if forward else right, hidden, direction)

    def states(
        self, contexts: Sequence[str], direction: Direction, window: int
    ) -> NDArray[np.float32]:
        """What the model's output layer is given at the gap beside each context."""
        inputs = [self.inputs(context, direction, window) for context in contexts]
        sequences, gaps = [pieces for pieces, _ in inputs], [[gap] for _, gap in inputs]
        last = self._padded(self.encoder.states(sequences, gaps)[:, 0])
        features = self.encoder.network.head(inputs_embeds=last[None]).logits[0]
        return features[: len(contexts)].cpu().numpy()

    def log_probs(self, states: NDArray[np.float32], direction: Direction) -> Tensor:
        """log P(word | context) over the candidates."""
        in_context = self._predict(states)
        if not self.calibrate:
            return in_context
        log_frequency = in_context.new_tensor(self._candidates["log_frequency"])
        return calibrated(in_context, self._no_context[direction], log_frequency)

    def _predict(self, states: NDArray[np.float32]) -> Tensor:
        weights, biases = self._output
        return biases.addmm(self._padded(states), weights.T)[: len(states)].log_softmax(dim=1)

    def _padded(self, rows: NDArray[np.float32]) -> Tensor:
        """A product of very few rows takes another kernel, which rounds differently."""
        return self._output[0].new_tensor(np.pad(rows, ((0, -len(rows) % 16), (0, 0))))

    def _direction(self, embeddings: Tensor) -> Tensor:
        """Raw embeddings share a large offset, which would make rare words close to everything."""
        centred = embeddings - self._centre
        return centred / centred.norm(dim=-1, keepdim=True).clamp(min=1e-12)

    def _output_layer(self, pieces: list[int]) -> tuple[Tensor, Tensor]:
        """These pieces' output embeddings and biases, kept on disk to spare loading the network."""
        import torch

        def compute() -> Arrays:
            network = self.encoder.network
            if not network.has_head:
                raise WsiError(f"{self.encoder.name} cannot predict words: choose a masked model.")
            weights, bias = network.decoder.weight[pieces].cpu(), network.decoder.bias
            biases = torch.zeros(len(pieces)) if bias is None else bias[pieces].cpu()
            return {"weights": weights.numpy(), "biases": biases.numpy()}

        found = cached(["output layer", self.encoder.identity, pieces], compute)
        place = "cpu" if device().type == "cpu" else self.encoder.network.decoder.weight.device
        weights, biases = (torch.from_numpy(found[name]) for name in ("weights", "biases"))
        return weights.to(place), biases.to(place)

    @cached_property
    def _output(self) -> tuple[Tensor, Tensor]:
        return self._output_layer(self._candidates["pieces"].tolist())

    @cached_property
    def _no_context(self) -> dict[str, Tensor]:
        found = cached(self.signature, lambda: {d: self.states([""], d, 1) for d in DIRECTIONS})
        return {direction: self._predict(states) for direction, states in found.items()}

    @cached_property
    def _centre(self) -> Tensor:
        return self._output[0].mean(dim=0)

    @cached_property
    def _candidates(self) -> Arrays:
        return candidate_table(self.encoder, self.language, self.stems)


@cache
def load_masked(name: str, language: str) -> MaskedModel:
    """The masked model `name` with its default presentation, made once in each process."""
    return MaskedModel(name, language, stems=language != "en")
