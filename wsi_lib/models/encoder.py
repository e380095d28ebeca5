"""Any Hugging Face encoder behind three calls: states, log-probabilities and embeddings."""

from __future__ import annotations  # or inspect.signature would fail on the lazy imports

import json
from collections.abc import Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from wsi_lib.errors import WsiError
from wsi_lib.models.device import device, precision
from wsi_lib.models.inputs import Input
from wsi_lib.models.pieces import Pieces

if TYPE_CHECKING:
    import torch
    from torch import Tensor

    from wsi_lib.models.network import Network

Rows = Sequence[Sequence[int]]

#: The architectures that a test shows to obey our positions and masks. Others may ignore them.
TAKE_TWINS = ("bert", "roberta", "xlm-roberta", "camembert", "distilbert", "modernbert")


class Encoder(Pieces):
    """A masked language model or sentence encoder. Its weights load when first needed."""

    _restricted: tuple[bytes, Tensor, Tensor | None] | None = None

    @cached_property
    def network(self) -> Network:
        """The weights."""
        from wsi_lib.models.network import Network

        return Network(self.name, self.folder)

    @property
    def signature(self) -> list[object]:
        """What a cache key must hold to tell this model's outputs from any other's."""
        return [*self.identity, self.precision]

    @property
    def precision(self) -> str:
        """The type of its matrix products."""
        place = device()
        # Only loading the weights shows whether a GPU can run them.
        return precision(place if place.type == "cpu" else self.network.device)

    @cached_property
    def takes_twins(self) -> bool:
        """Whether it can read an `Input` that has a twin."""
        return self.architecture in TAKE_TWINS

    @property
    def architecture(self) -> str | None:
        """Its kind, such as `bert`."""
        return self._config.get("model_type")

    @property
    def depth(self) -> int:
        """The number of layers."""
        return self._config.get("num_hidden_layers") or self.network.body.config.num_hidden_layers

    @cached_property
    def _config(self) -> dict[str, Any]:
        return json.loads((self.folder / "config.json").read_bytes())

    def states(
        self, sequences: Rows, positions: Rows, layers: Sequence[int] = (-1,)
    ) -> NDArray[np.float32]:
        """Hidden states (all positions, layers, dim), at the `positions` of each sequence.

        Layer 0 is the input embedding and -1 the last. Sequences are never padded, so a
        sequence's states do not depend on the others.
        """
        return np.concatenate(
            self.read(list(map(Input, sequences, positions, strict=True)), layers)
        )

    def read(self, inputs: Sequence[Input], layers: Sequence[int]) -> list[NDArray[np.float32]]:
        """The same for inputs that may have a twin, with an array for each."""
        if any(one.twin_of for one in inputs) and not self.takes_twins:
            raise WsiError(f"{self.name} cannot hide one piece from another, as a twin needs.")
        return [part.numpy() for part in self.network.states(inputs, layers)]

    def log_probs(self, states: NDArray[Any], ids: NDArray[np.int64], bias: bool = True) -> Tensor:
        """Log P(piece) over `ids`, (n, ids), from last-layer `states` (n, dim), on the device.

        The output `bias` mostly holds how frequent each piece is.
        """
        from torch.nn.functional import linear

        weight, offsets = self._decoder(ids)
        logits = linear(self.features(states), weight, offsets if bias else None)
        return logits[: len(states)].log_softmax(dim=1)

    def features(self, states: NDArray[Any]) -> Tensor:
        """What the output layer is given for last-layer `states`, with rows added by `padded`."""
        given = padded(states, self.network.device)
        return self.network.head(inputs_embeds=given[None]).logits[0]

    def embeddings(self, ids: Sequence[int] | NDArray[np.int64]) -> Tensor:
        """The output embeddings (ids, dim), on the device."""
        return self.network.decoder.weight[np.asarray(ids)]

    def output_layer(self, ids: Sequence[int] | NDArray[np.int64]) -> tuple[Tensor, Tensor | None]:
        """The `embeddings` of `ids` and their biases, if the model has any."""
        if not self.network.has_head:
            raise WsiError(f"{self.name} cannot predict words: choose a masked model like BERT.")
        bias = self.network.decoder.bias
        return self.embeddings(ids), None if bias is None else bias[np.asarray(ids)]

    def _decoder(self, ids: NDArray[np.int64]) -> tuple[Tensor, Tensor | None]:
        """`output_layer`, kept for the next call."""
        if self._restricted is None or self._restricted[0] != ids.tobytes():
            self._restricted = (ids.tobytes(), *self.output_layer(ids))
        return self._restricted[1:]


def padded(rows: NDArray[Any], place: torch.device) -> Tensor:
    """`rows`, and zeros up to a multiple of 16: a product of very few rows rounds differently."""
    import torch

    filled = np.pad(rows, ((0, -len(rows) % 16), (0, 0)))
    return torch.tensor(filled, dtype=torch.float32, device=place)


@cache
def load_encoder(name: str) -> Encoder:
    """The encoder `name` (a hub id or a folder), loaded once in each process."""
    return Encoder(name)
