"""A fast path for BERT's kind of encoder: no padding, and only as far as needed."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad, scaled_dot_product_attention

from wsi_lib.models.inputs import Input

#: Equally long inputs: their pieces and, if they have twins, positions and visibility.
Run = tuple[Tensor, Tensor | None, Tensor | None]

#: The architectures on which a test shows that `packed` equals the library's own forward pass.
BERT_LIKE = ("bert", "roberta", "xlm-roberta", "camembert")


def packed(
    body: Any, inputs: Sequence[Input], runs: Sequence[Run], layers: Sequence[int]
) -> Tensor:
    """The wanted states, with all sequences in one matrix: only attention keeps them apart."""
    starts = accumulate((len(one.pieces) for one in inputs), initial=0)
    wanted = [start + p for one, start in zip(inputs, starts, strict=False) for p in one.wanted]
    embedded = [body.embeddings(ids, position_ids=places) for ids, places, _ in runs]
    x = _rounded(torch.cat([run.flatten(0, 1) for run in embedded]))
    hidden = [x[wanted]]
    for depth, layer in enumerate(body.encoder.layer[: max(layers)], start=1):
        mixed = _attend(layer.attention.self, body.config.num_attention_heads, x, runs)
        if depth == max(layers):  # nothing reads the other positions after this layer
            x, mixed = _rounded(x[wanted]), mixed[wanted]
            wanted = list(range(len(wanted)))
        x = layer.attention.output(_rounded(mixed), x)
        x = layer.output(layer.intermediate(x), x)
        hidden.append(x[wanted])
    return torch.stack([hidden[layer] for layer in layers], dim=1)


def _rounded(rows: Tensor) -> Tensor:
    """Zero rows up to a multiple of 32: a kernel is compiled and kept for every new shape."""
    return pad(rows, (0, 0, 0, -len(rows) % 32))


def _attend(attention: Any, heads: int, x: Tensor, runs: Sequence[Run]) -> Tensor:
    """Self-attention within each sequence of `x`, which holds `runs` of equal length."""
    x = x.to(attention.query.bias.dtype)
    projected = [attention.query(x), attention.key(x), attention.value(x)]
    out, start = [], 0
    for ids, _, visible in runs:
        shape, end = (*ids.shape, heads, -1), start + ids.numel()
        q, k, v = (rows[start:end].view(shape).transpose(1, 2) for rows in projected)
        mixed = scaled_dot_product_attention(q, k, v, visible)
        out.append(mixed.transpose(1, 2).reshape(end - start, -1))
        start = end
    return torch.cat(out)
