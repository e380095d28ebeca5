"""ELMo's network (Peters et al., 2018): a character CNN under two stacks of LSTMs.

Unlike AllenNLP, this runs one direction at a time, encodes each distinct token once, and starts
every sequence from the zero state, so that no result depends on what ran before.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain

import torch
from torch import Tensor

from wsi_lib.models.device import device
from wsi_lib.models.elmo_files import LSTM, Architecture, ElmoFiles, read_weights
from wsi_lib.models.sides import Direction

# Ids 0 to 255 are the bytes of UTF-8.
MARKERS = {"<S>": 256, "</S>": 257}
BEGIN_WORD, END_WORD, PADDING = 258, 259, 260

TOKENS_AT_ONCE = 64
SEQUENCES_AT_ONCE = 256
TOKENS_REMEMBERED = 100_000


def character_ids(token: str, length: int) -> list[int]:
    """A token's bytes between two markers, cut or padded to `length`.

    >>> character_ids("né", 6)
    [258, 110, 195, 169, 259, 260]
    """
    inside = [MARKERS[token]] if token in MARKERS else token.encode("utf-8", "ignore")
    ids = [BEGIN_WORD, *inside[: length - 2], END_WORD]
    return ids + [PADDING] * (length - len(ids))


def encode_characters(ids: Tensor, weights: Mapping[str, Tensor], sizes: Architecture) -> Tensor:
    """From (tokens, characters) ids to (tokens, dim) vectors, which ignore the context."""
    characters = weights["char_embed"][ids]
    strongest = []
    for i, (width, _) in enumerate(sizes.filters):
        ngrams = characters.unfold(1, width, 1).transpose(2, 3).flatten(2)
        matches = ngrams @ weights[f"CNN/W_cnn_{i}"].flatten(0, 2)
        strongest.append(matches.amax(dim=1) + weights[f"CNN/b_cnn_{i}"])
    x = getattr(torch, sizes.activation)(torch.cat(strongest, dim=1))

    for i in range(sizes.highways):
        w, b = f"CNN_high_{i}/W_", f"CNN_high_{i}/b_"
        gate = torch.sigmoid(x @ weights[w + "carry"] + weights[b + "carry"])
        new = torch.relu(x @ weights[w + "transform"] + weights[b + "transform"])
        x = gate * new + (1 - gate) * x
    return x @ weights["CNN_proj/W_proj"] + weights["CNN_proj/b_proj"]


def lstm_step(
    x: Tensor, h: Tensor, c: Tensor, weights: Mapping[str, Tensor], sizes: Architecture
) -> tuple[Tensor, Tensor]:
    """Read one token `x`: the new output `h` (rows, dim) and memory `c` (rows, cell_dim)."""
    gates = torch.addmm(weights["B"], torch.cat([x, h], dim=1), weights["W_0"])
    i, g, f, o = gates.chunk(4, dim=1)
    c = torch.sigmoid(f + 1) * c + torch.sigmoid(i) * torch.tanh(g)  # TensorFlow adds the 1
    c = c.clamp(-sizes.cell_clip, sizes.cell_clip)
    h = (torch.sigmoid(o) * torch.tanh(c)) @ weights["W_P_0"]
    return h.clamp(-sizes.projection_clip, sizes.projection_clip), c


class Network:
    """The weights of one model, and the loop over tokens."""

    def __init__(self, files: ElmoFiles, sizes: Architecture) -> None:
        self.files, self.sizes = files, sizes
        self._vectors: dict[str, Tensor] = {}

    @cached_property
    def weights(self) -> dict[str, Tensor]:
        """The arrays of the weights file, by their names there."""
        arrays = read_weights(self.files, list(self.sizes.shapes()))
        return {name: torch.from_numpy(array).to(device()) for name, array in arrays.items()}

    def lstm_weights(self, direction: Direction, layer: int) -> dict[str, Tensor]:
        """The arrays of one LSTM, for `lstm_step`."""
        group = LSTM.format(direction=int(direction == "backward"), layer=layer)
        return {name: self.weights[f"{group}/{name}"] for name in ("W_0", "B", "W_P_0")}

    def token_vectors(self, tokens: Sequence[str]) -> Tensor:
        """The character CNN's (tokens, dim) vectors. Each distinct token is encoded once."""
        if len(self._vectors) > TOKENS_REMEMBERED:
            self._vectors.clear()
        new = sorted(set(tokens) - self._vectors.keys())
        for start in range(0, len(new), TOKENS_AT_ONCE):
            block = new[start : start + TOKENS_AT_ONCE]
            # Blocks of one size round alike, so a remembered vector equals a fresh one.
            filled = block + [""] * (TOKENS_AT_ONCE - len(block))
            ids = [character_ids(token, self.sizes.token_length) for token in filled]
            found = encode_characters(torch.tensor(ids, device=device()), self.weights, self.sizes)
            self._vectors.update(zip(block, found[: len(block)].clone(), strict=True))
        return torch.stack([self._vectors[token] for token in tokens])

    def read(self, sequences: Sequence[Sequence[str]], direction: Direction) -> Tensor:
        """The top layer's output at the gap beside each sequence: (sequences, dim).

        Tokens come in reading order. A backward model starts from the end.
        """
        inputs = [("<S>", *s) if direction == "forward" else ("</S>", *s[::-1]) for s in sequences]
        # Sorting in full makes the batches, and so the rounding, the same for any row order.
        distinct = sorted(set(inputs), key=lambda tokens: (-len(tokens), tokens))
        states: dict[tuple[str, ...], Tensor] = {}
        for start in range(0, len(distinct), SEQUENCES_AT_ONCE):
            batch = distinct[start : start + SEQUENCES_AT_ONCE]
            states.update(zip(batch, self._read_batch(batch, direction), strict=True))
        if not states:
            return torch.zeros(0, self.sizes.dim, device=device())
        return torch.stack([states[tokens] for tokens in inputs])

    def _read_batch(self, batch: list[tuple[str, ...]], direction: Direction) -> Tensor:
        """The longest sequence comes first, so those still being read are the first rows."""
        sizes = self.sizes
        steps = [[s[t] for s in batch if len(s) > t] for t in range(len(batch[0]))]
        vectors = self.token_vectors(list(chain.from_iterable(steps)))
        lstms = [self.lstm_weights(direction, layer) for layer in range(sizes.layers)]
        last = vectors.new_zeros(len(batch), sizes.dim)
        h = [last.clone()] * sizes.layers
        c = [vectors.new_zeros(len(batch), sizes.cell_dim)] * sizes.layers
        for x in vectors.split([len(step) for step in steps]):
            rows = len(x)
            for k, weights in enumerate(lstms):
                h[k], c[k] = lstm_step(x, h[k][:rows], c[k][:rows], weights, sizes)
                x = x + h[k] if k and sizes.skip_connections else h[k]
            last[:rows] = x
        return last
