"""A Hugging Face encoder's weights, on a device, run in batches."""

import copy
from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from wsi_lib.errors import WsiError
from wsi_lib.models.bert import load_bert
from wsi_lib.models.device import device, is_out_of_memory, product_type
from wsi_lib.models.inputs import Input
from wsi_lib.models.packing import BERT_LIKE, Run, packed
from wsi_lib.progress import note

_PROBE = Input([2, 7, 9, 3], wanted=range(4))


class _Given(torch.nn.Module):
    """Stands in for the encoder, so that a model's output head runs on stored states."""

    def forward(self, *_: Any, inputs_embeds: Any, **__: Any) -> Any:
        from transformers.modeling_outputs import BaseModelOutputWithPoolingAndCrossAttentions

        return BaseModelOutputWithPoolingAndCrossAttentions(last_hidden_state=inputs_embeds)


class Network:
    """A model's weights, cut into `body` (the encoder), `head` and `decoder` (one row a piece).

    `has_head` is false for a sentence encoder, and for a model whose head cannot be run apart.
    """

    body: Any
    head: Any
    decoder: Any

    def __init__(self, name: str, folder: Path) -> None:
        wanted = device()
        try:
            self._load(name, folder, wanted)
        except (RuntimeError, AssertionError) as error:  # the second: a build without that device
            if wanted.type == "cpu":
                raise WsiError(f"Cannot run {name!r}: {_reason(error)}") from error
            note(f"{wanted} cannot run {name}, so the CPU does: {_reason(error)}")
            self._load(name, folder, torch.device("cpu"))

    def _load(self, name: str, folder: Path, place: torch.device) -> None:
        self.device, self.dtype = place, product_type(place)
        self.batch_pieces = 1024 if place.type == "cpu" else 65536
        if parts := load_bert(folder):
            self.body, self.head, self.decoder = (p.requires_grad_(False).to(place) for p in parts)
            self.has_head = True
        else:
            self._load_any(name, folder)
        for module in self.body.modules():
            if isinstance(module, torch.nn.Linear):  # sums and norms stay in full precision
                module.to(self.dtype)
        if place.type != "cpu" or self.body.config.model_type not in BERT_LIKE:
            self.states([_PROBE], [-1])  # so that it fails now, if it is going to

    def _load_any(self, name: str, folder: Path) -> None:
        model, self.has_head = _pretrained(name, folder)
        self.head, self.body = model.requires_grad_(False).to(self.device), model.base_model
        self.decoder = model.get_output_embeddings()
        if self.body.config.model_type in BERT_LIKE:
            self._behead()
        else:
            self.has_head = self.has_head and self._beheads_alike()

    def _behead(self) -> None:
        """Leave `head` with only what lies between the body and the decoder."""
        names = {module: name for name, module in self.head.named_modules()}
        self.head.set_submodule(names[self.decoder], torch.nn.Identity())
        self.head.set_submodule(names[self.body], _Given())

    def _beheads_alike(self) -> bool:
        """`_behead`, and whether the three parts then still give what the whole model gave."""
        ids = torch.tensor([_PROBE.pieces], device=self.device)
        try:
            whole, states = self.head(ids).logits, self.body(ids)[0]
            self._behead()
            parts = self.decoder(self.head(inputs_embeds=states).logits)
            return torch.allclose(parts, whole, atol=1e-3)
        except AttributeError, KeyError, RuntimeError, TypeError:
            return False

    def adapted(self, changes: Mapping[str, Tensor]) -> Network:
        """A network with `changes` added to the body's named weights. It shares all the others."""
        weights = dict(self.body.named_parameters())
        other = copy.copy(self)
        other.body = copy.deepcopy(self.body, {id(weight): weight for weight in weights.values()})
        for name, change in changes.items():
            merged = (weights[name] + change.to(self.device)).to(self.dtype)
            module = other.body.get_submodule(name.removesuffix(".weight"))
            module.weight = torch.nn.Parameter(merged, requires_grad=False)
        return other

    def states(self, inputs: Sequence[Input], layers: Sequence[int]) -> list[Tensor]:
        """For each input, its (wanted, layers, dim) hidden states."""
        layers = [layer % (self.body.config.num_hidden_layers + 1) for layer in layers]
        waiting = sorted(range(len(inputs)), key=lambda i: len(inputs[i].pieces), reverse=True)
        found: dict[int, Tensor] = {}
        while waiting:
            batch = waiting[: max(self.batch_pieces // len(inputs[waiting[0]].pieces), 1)]
            try:
                with torch.inference_mode():
                    out = self.run([inputs[i] for i in batch], layers)
            except RuntimeError as error:
                if len(batch) == 1 or not is_out_of_memory(error):
                    raise
                self.batch_pieces //= 2
                continue
            parts = out.float().cpu().split([len(inputs[i].wanted) for i in batch])
            found.update(zip(batch, parts, strict=True))
            del waiting[: len(batch)]
        return [found[i] for i in range(len(inputs))]

    def run(self, inputs: Sequence[Input], layers: Sequence[int]) -> Tensor:
        """The (all wanted places, layers, dim) states of one batch, which is never padded."""
        equally_long = [list(run) for _, run in groupby(inputs, lambda one: len(one.pieces))]
        with torch.autocast(self.device.type, self.dtype, enabled=self.dtype != torch.float32):
            if self.body.config.model_type in BERT_LIKE:
                return packed(self.body, inputs, list(map(self._tensors, equally_long)), layers)
            return torch.cat([self._plain(run, layers) for run in equally_long])

    def _plain(self, run: Sequence[Input], layers: Sequence[int]) -> Tensor:
        """The library's own forward pass."""
        ids, places, visible = self._tensors(run)
        given = {} if visible is None else {"position_ids": places, "attention_mask": visible}
        result = self.body(ids, output_hidden_states=True, **given)
        hidden = [*result.hidden_states[:-1], result.last_hidden_state]
        stacked = torch.stack([hidden[layer] for layer in layers], dim=2)
        return torch.cat([stacked[i, list(one.wanted)] for i, one in enumerate(run)])

    def _tensors(self, run: Sequence[Input]) -> Run:
        ids = torch.tensor([one.pieces for one in run], device=self.device)
        if not any(one.twin_of for one in run):
            return ids, None, None
        places, visible = (
            torch.from_numpy(np.stack(parts)).to(self.device)
            for parts in zip(*(one.layout() for one in run), strict=True)
        )
        first = getattr(self.body.embeddings, "padding_idx", -1) + 1  # RoBERTa counts from 2
        return ids, places + first, visible[:, None]


def _pretrained(name: str, folder: Path) -> tuple[Any, bool]:
    """The masked model in `folder`, and whether the weights of its head were there."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        model, report = transformers.AutoModelForMaskedLM.from_pretrained(
            folder, dtype=torch.float32, output_loading_info=True
        )
    except Exception as error:  # each format of weights has errors of its own
        raise WsiError(f"Cannot load {name!r} as a masked model: {_reason(error)}") from error
    missing = sorted(report["missing_keys"])
    in_body = [key for key in missing if key.startswith(f"{model.base_model_prefix}.")]
    if lacking := [key for key in in_body if ".pooler." not in key]:
        raise WsiError(f"{name} lacks {len(lacking)} of its encoder's weights, e.g. {lacking[0]}.")
    return model, missing == in_body


def _reason(error: Exception) -> str:
    return (str(error) or type(error).__name__).splitlines()[0]
