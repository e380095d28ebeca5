"""Running a Hugging Face encoder without padding, and only as far as needed."""

from collections.abc import Sequence
from itertools import accumulate, groupby
from typing import Any

import numpy as np
import torch
import transformers
from torch import Tensor
from torch.nn.functional import pad, scaled_dot_product_attention
from transformers.modeling_outputs import BaseModelOutputWithPoolingAndCrossAttentions

from wsi_lib.errors import WsiError
from wsi_lib.models.device import device, product_type
from wsi_lib.models.inputs import Input

Run = tuple[Tensor, Tensor | None, Tensor | None]

#: Architectures with BERT's layers, which `packed` runs. All others go through `plain`.
BERT_LIKE = ("bert", "roberta", "xlm-roberta", "camembert")


class _Given(torch.nn.Module):
    """Stands in for the encoder, so that any model's output head runs on stored states."""

    def forward(self, *_: Any, inputs_embeds: Any, **__: Any) -> Any:
        return BaseModelOutputWithPoolingAndCrossAttentions(last_hidden_state=inputs_embeds)


class Network:
    """A model's weights, cut into `body` (the encoder), `head` and `decoder` (one row a piece)."""

    def __init__(self, name: str, revision: str | None) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            model, report = transformers.AutoModelForMaskedLM.from_pretrained(
                name, revision=revision, dtype=torch.float32, output_loading_info=True
            )
        except (OSError, ValueError) as error:
            reason = str(error).splitlines()[0]
            raise WsiError(
                f"Cannot load {name!r} as an encoder of BERT's kind: {reason}"
            ) from error
        model.requires_grad_(False).to(device())
        self.has_head = not report["missing_keys"]
        self.body, self.decoder = model.base_model, model.get_output_embeddings()
        decoder_name = next(n for n, module in model.named_modules() if module is self.decoder)
        model.set_submodule(decoder_name, torch.nn.Identity())
        model.set_submodule(model.base_model_prefix, _Given())
        self.head = model
        self.dtype = product_type()
        for module in self.body.modules():
            if isinstance(module, torch.nn.Linear):  # sums and norms stay in full precision
                module.to(self.dtype)
        self.batch_pieces = 1024 if device().type == "cpu" else 65536

    def states(self, inputs: Sequence[Input], layers: Sequence[int]) -> list[Tensor]:
        """For each input, its (wanted, layers, dim) hidden states."""
        layers = [layer % (self.body.config.num_hidden_layers + 1) for layer in layers]
        waiting = sorted(range(len(inputs)), key=lambda i: len(inputs[i].pieces), reverse=True)
        found: dict[int, Tensor] = {}
        while waiting:
            batch = waiting[: max(self.batch_pieces // len(inputs[waiting[0]].pieces), 1)]
            try:
                with torch.inference_mode(), self.autocast():
                    out = self.run([inputs[i] for i in batch], layers)
            except torch.OutOfMemoryError:
                if len(batch) == 1:
                    raise
                self.batch_pieces //= 2
                continue
            parts = out.float().cpu().split([len(inputs[i].wanted) for i in batch])
            found.update(zip(batch, parts, strict=True))
            del waiting[: len(batch)]
        return [found[i] for i in range(len(inputs))]

    def autocast(self) -> torch.autocast:
        """The context in which the body runs."""
        return torch.autocast(device().type, self.dtype, enabled=self.dtype != torch.float32)

    def run(self, inputs: Sequence[Input], layers: Sequence[int]) -> Tensor:
        """The (all wanted places, layers, dim) states of one batch."""
        run = self.packed if self.body.config.model_type in BERT_LIKE else self.plain
        return run(inputs, layers)

    def plain(self, inputs: Sequence[Input], layers: Sequence[int]) -> Tensor:
        """The library's own forward pass, on runs of equally long sequences."""
        out = []
        for run in _runs(inputs):
            ids, places, visible = self._tensors(run)
            given = {} if visible is None else {"position_ids": places, "attention_mask": visible}
            result = self.body(ids, output_hidden_states=True, **given)
            hidden = [*result.hidden_states[:-1], result.last_hidden_state]
            stacked = torch.stack([hidden[layer] for layer in layers], dim=2)
            out += [stacked[i, list(one.wanted)] for i, one in enumerate(run)]
        return torch.cat(out)

    def packed(self, inputs: Sequence[Input], layers: Sequence[int]) -> Tensor:
        """`plain`, with all sequences in one matrix: only attention needs to keep them apart."""
        starts = accumulate((len(one.pieces) for one in inputs), initial=0)
        wanted = [start + p for one, start in zip(inputs, starts, strict=False) for p in one.wanted]
        runs = [self._tensors(run) for run in _runs(inputs)]
        embedded = [self.body.embeddings(ids, position_ids=places) for ids, places, _ in runs]
        x = _rounded(torch.cat([run.flatten(0, 1) for run in embedded]))
        hidden = [x[wanted]]
        for depth, layer in enumerate(self.body.encoder.layer[: max(layers)], start=1):
            mixed = _attend(layer.attention.self, x.to(self.dtype), runs)
            if depth == max(layers):  # nothing reads the other positions after this layer
                x, mixed = _rounded(x[wanted]), mixed[wanted]
                wanted = list(range(len(wanted)))
            x = layer.attention.output(_rounded(mixed), x)
            x = layer.output(layer.intermediate(x), x)
            hidden.append(x[wanted])
        return torch.stack([hidden[layer] for layer in layers], dim=1)

    def _tensors(self, run: Sequence[Input]) -> Run:
        """The pieces of equally long inputs and, if they have twins, positions and visibility."""
        ids = torch.tensor([one.pieces for one in run], device=device())
        if not any(one.twin_of for one in run):
            return ids, None, None
        places, visible = (
            torch.from_numpy(np.stack(parts)).to(device())
            for parts in zip(*(one.layout() for one in run), strict=True)
        )
        first = getattr(self.body.embeddings, "padding_idx", -1) + 1  # RoBERTa counts from 2
        return ids, places + first, visible[:, None]


def _runs(inputs: Sequence[Input]) -> list[list[Input]]:
    return [list(run) for _, run in groupby(inputs, lambda one: len(one.pieces))]


def _rounded(rows: Tensor) -> Tensor:
    """Zero rows up to a multiple of 32: a kernel is compiled and kept for every new shape."""
    return pad(rows, (0, 0, 0, -len(rows) % 32))


def _attend(attention: Any, x: Tensor, runs: Sequence[Run]) -> Tensor:
    """Self-attention within each sequence of `x`, which holds `runs` of equal length."""
    projected = [attention.query(x), attention.key(x), attention.value(x)]
    out, start = [], 0
    for ids, _, visible in runs:
        shape, end = (*ids.shape, attention.num_attention_heads, -1), start + ids.numel()
        q, k, v = (rows[start:end].view(shape).transpose(1, 2) for rows in projected)
        mixed = scaled_dot_product_attention(q, k, v, visible)
        out.append(mixed.transpose(1, 2).reshape(end - start, -1))
        start = end
    return torch.cat(out)
