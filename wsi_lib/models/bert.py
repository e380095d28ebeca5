"""BERT's kind of model as plain PyTorch modules, since importing transformers takes seconds.

The modules have the names that transformers gives them, so weights and adapters fit both. They
hold no attention of their own: `packing` runs them.
"""

import json
import re
from collections import OrderedDict
from dataclasses import dataclass, fields
from pathlib import Path
from types import SimpleNamespace

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor, nn

from wsi_lib.models.packing import BERT_LIKE

#: Patterns in the names of stored weights, and what they are called here.
_RENAMED = {
    r"^(bert|roberta)\.": "",
    r"^(cls\.predictions|lm_head)\.(transform\.)?": "head.",
    r"^head\.(decoder\.)?(?=weight|bias)": "decoder.",
    r"layer_norm": "LayerNorm",
    r"gamma$": "weight",
    r"beta$": "bias",
}


@dataclass(frozen=True)
class Config:
    """What `config.json` must say."""

    model_type: str
    vocab_size: int
    hidden_size: int
    intermediate_size: int
    num_hidden_layers: int
    num_attention_heads: int
    max_position_embeddings: int
    type_vocab_size: int
    pad_token_id: int
    layer_norm_eps: float
    hidden_act: str


class Linear(nn.Linear):
    """A linear map whose weights will come from a file."""

    def reset_parameters(self) -> None:
        """Draw no random weights: even on the meta device, that takes a slow import of SymPy."""


class Embeddings(nn.Module):
    """The sum of a piece's vector, its position's and that of the first segment."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        sizes = config.vocab_size, config.max_position_embeddings, config.type_vocab_size
        self.word_embeddings, self.position_embeddings, self.token_type_embeddings = (
            nn.Embedding.from_pretrained(torch.empty(size, config.hidden_size)) for size in sizes
        )
        self.LayerNorm = nn.LayerNorm(config.hidden_size, config.layer_norm_eps)
        #: RoBERTa counts positions from the one after this.
        self.padding_idx = -1 if config.model_type == "bert" else config.pad_token_id

    def forward(self, ids: Tensor, position_ids: Tensor | None) -> Tensor:
        """(sequences, pieces, dim)."""
        if position_ids is None:
            position_ids = torch.arange(ids.shape[1], device=ids.device) + self.padding_idx + 1
        pieces = self.word_embeddings(ids) + self.token_type_embeddings.weight[0]
        return self.LayerNorm(pieces + self.position_embeddings(position_ids))


class Projection(nn.Module):
    """A linear map from `width` to the model's own, and a layer norm."""

    def __init__(self, config: Config, width: int) -> None:
        super().__init__()
        self.dense = Linear(width, config.hidden_size)
        self.LayerNorm = nn.LayerNorm(config.hidden_size, config.layer_norm_eps)


class Output(Projection):
    """Ends each half of a layer."""

    def forward(self, x: Tensor, residual: Tensor) -> Tensor:
        """What the half adds to its input."""
        return self.LayerNorm(self.dense(x) + residual)


class Head(Projection):
    """Lies between the last layer and the decoder."""

    def forward(self, inputs_embeds: Tensor) -> SimpleNamespace:
        """The decoder's input, under the name that a model of transformers gives its output."""
        return SimpleNamespace(logits=self.LayerNorm(nn.functional.gelu(self.dense(inputs_embeds))))


class Body(nn.Module):
    """The embeddings and the layers."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config, self.embeddings = config, Embeddings(config)
        layers = nn.ModuleList(_layer(config) for _ in range(config.num_hidden_layers))
        self.encoder = nn.ModuleDict({"layer": layers})


def _layer(config: Config) -> nn.Module:
    width, inner = config.hidden_size, config.intermediate_size
    projections = nn.ModuleDict({n: Linear(width, width) for n in ("query", "key", "value")})
    widening = OrderedDict(dense=Linear(width, inner), activation=nn.GELU())
    parts = {
        "attention": nn.ModuleDict({"self": projections, "output": Output(config, width)}),
        "intermediate": nn.Sequential(widening),
        "output": Output(config, inner),
    }
    return nn.ModuleDict(parts)


def load_bert(folder: Path) -> tuple[Body, Head, nn.Linear] | None:
    """The body, head and decoder in `folder`, mapped from the file and not copied.

    None unless it holds a whole masked model in the usual form. transformers reads all others, or
    says what is wrong with them.
    """
    try:
        said = json.loads((folder / "config.json").read_bytes())
        config = Config(**{field.name: said[field.name] for field in fields(Config)})
        if config.model_type not in BERT_LIKE or config.hidden_act != "gelu":
            return None
        weights = load_file(folder / "model.safetensors")
        stored = {_own_name(name): nn.Parameter(it.float()) for name, it in weights.items()}
        stored.setdefault("decoder.weight", stored["embeddings.word_embeddings.weight"])
        with torch.device("meta"):  # takes no memory
            body, head = Body(config), Head(config, config.hidden_size)
            decoder = Linear(config.hidden_size, config.vocab_size)
        for prefix, part in ("", body), ("head.", head), ("decoder.", decoder):
            own = {name: stored[prefix + name] for name in part.state_dict()}
            part.load_state_dict(own, assign=True)
    except OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError:
        return None
    return body, head, decoder


def _own_name(name: str) -> str:
    for pattern, ours in _RENAMED.items():
        name = re.sub(pattern, ours, name)
    return name
