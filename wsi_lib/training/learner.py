"""An encoder with a LoRA adapter, and the loss of one batch of examples."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import peft
import torch
from safetensors.torch import save
from torch import Tensor
from torch.nn.functional import normalize

from wsi_lib.models.adapter import CONFIG, READING, VERSION, WEIGHTS, SenseEncoder
from wsi_lib.models.encoder import Encoder, load_encoder
from wsi_lib.models.inputs import Input
from wsi_lib.paths import replacing
from wsi_lib.training.examples import Example, Pool
from wsi_lib.training.losses import gloss_loss, pair_loss, ranking_loss
from wsi_lib.training.plans import Plan

GLOSS_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
RANK = 16
WINDOWS = (10, 20)  # the fewest and the most pieces that are read on each side of the target

_GLOSS_PIECES, _GLOSS_WIDTH = 32, 384


class Learner(torch.nn.Module):
    """The weights that `plan` trains on the examples in `pool`."""

    centre: Tensor
    spread: Tensor

    def __init__(self, plan: Plan, pool: Pool) -> None:
        super().__init__()
        self.encoder, self.layers, self.pool = Encoder(plan.model), plan.layers, pool
        self.network, self.device = self.encoder.network, self.encoder.network.device
        adapted = "|".join(str(layer) for layer in range(plan.first - 1, max(plan.layers)))
        modules = rf"encoder\.layer\.({adapted})\..*(query|key|value|dense)"
        config = peft.LoraConfig(r=RANK, lora_alpha=2 * RANK, target_modules=modules)
        self.lora = peft.get_peft_model(self.network.body, config)
        width = self.network.body.config.hidden_size
        self.register_buffer("centre", torch.zeros(width))
        self.register_buffer("spread", torch.ones(width))
        # Inventories differ in how finely they divide a word, so each has its own threshold.
        self.thresholds = torch.nn.Parameter(torch.full((len(pool.inventories),), 0.5))
        self.log_slope = torch.nn.Parameter(torch.tensor(8.0).log())
        self.to_gloss = torch.nn.Parameter(torch.zeros(width, _GLOSS_WIDTH))
        self._glosses = {"": torch.zeros(_GLOSS_WIDTH)}
        self.to(self.device)

    def start_from(self, adapter: SenseEncoder) -> None:
        """Take the weights of an adapter that was trained by the same plan."""
        weights = {name: torch.tensor(weight) for name, weight in adapter.weights.items()}
        peft.set_peft_model_state_dict(self.lora, weights)
        self.centre.copy_(torch.tensor(adapter.centre))
        self.spread.copy_(torch.tensor(adapter.spread))

    def save(self, folder: Path) -> None:
        """Write what `SenseEncoder` and peft read, in half precision."""
        weights = peft.get_peft_model_state_dict(self.lora, save_embedding_layers=False)
        config = self.lora.peft_config["default"].to_dict()
        config |= {"base_model_name_or_path": self.encoder.name, "revision": self.encoder.revision}
        reading = {name: getattr(self, name).tolist() for name in ("centre", "spread")}
        files = {
            WEIGHTS: save({name: weight.half().cpu() for name, weight in weights.items()}),
            CONFIG: json.dumps(config, indent=1).encode(),
            READING: json.dumps({"version": VERSION, "layers": self.layers, **reading}).encode(),
        }
        for name, data in files.items():
            with replacing(folder / name) as scratch:
                scratch.write_bytes(data)

    def standardise(self, examples: Sequence[Example], rng: np.random.Generator) -> None:
        """A few dimensions of a raw state dwarf the others, and would decide every cosine."""
        with torch.no_grad():
            states = torch.cat([self.read([example], rng)[1] for example in examples])
        self.centre, self.spread = states.mean(dim=0), states.std(dim=0)

    def read(
        self, batch: Sequence[Example], rng: np.random.Generator
    ) -> tuple[list[Example], Tensor]:
        """Every labelled word in a window round each of `batch`, and its standardised state."""
        passages = sorted((self._passage(e, rng) for e in batch), key=lambda p: len(p[0].pieces))
        states = self.network.run([given for given, _ in passages], self.layers)
        labelled = [pair for _, pairs in passages for pair in pairs]
        parts = states.float().mean(dim=1).split([n_pieces for _, n_pieces in labelled])
        pooled = torch.stack([part.mean(dim=0) for part in parts])
        return [example for example, _ in labelled], (pooled - self.centre) / self.spread

    def losses(self, examples: Sequence[Example], states: Tensor) -> dict[str, Tensor]:
        """The three parts of the loss, for what `read` gave."""
        cosines = normalize(states) @ normalize(states).T
        compared = self._compared(examples)
        same = self._equal([e.sense for e in examples])
        glosses = sorted({g for e in examples for g in self.pool.glosses(e.word)})
        meanings = self._embed(["", *glosses])
        column = {gloss: i for i, gloss in enumerate(["", *glosses])}
        own = torch.tensor([column[e.gloss] for e in examples], device=self.device)
        # Two senses whose glosses say nearly the same are not wholly different.
        akin = (meanings[own] @ meanings[own].T - 0.3).clamp(0, 0.5)
        inventories = [self.pool.inventories.index(e.inventory) for e in examples]
        logits = self.log_slope.exp() * (cosines - self.thresholds[inventories, None])
        own_word = torch.zeros(len(examples), len(column), dtype=torch.bool, device=self.device)
        for row, example in enumerate(examples):
            own_word[row, [column[gloss] for gloss in self.pool.glosses(example.word)]] = True
        right = torch.nn.functional.one_hot(own, len(column)).bool()
        scores, glossed = states @ self.to_gloss @ meanings.T, own > 0
        return {
            "pairs": pair_loss(logits, torch.where(same, 1, akin), compared),
            "ranking": ranking_loss(cosines, same, compared) / 2,
            "glosses": gloss_loss(scores[glossed], right[glossed], own_word[glossed]) / 2,
        }

    def _passage(
        self, example: Example, rng: np.random.Generator
    ) -> tuple[Input, list[tuple[Example, int]]]:
        """The window round `example`, and the labelled words in it with their numbers of pieces."""
        labelled = self.pool.in_text_of(example)
        ids, places = self.encoder.passage(example.text, [e.span for e in labelled], 200)
        target, width = places[labelled.index(example)], int(rng.integers(*WINDOWS, endpoint=True))
        first, last = max(target.start - width, 0), target.stop + width
        inside = {e: p for e, p in zip(labelled, places, strict=True) if p}
        inside = {e: p for e, p in inside.items() if first <= p.start and p.stop <= last}
        wanted = [1 + place - first for own in inside.values() for place in own]
        pieces = [self.encoder.start, *ids[first:last], self.encoder.end]
        return Input(pieces, wanted), [(e, len(own)) for e, own in inside.items()]

    def _embed(self, glosses: Sequence[str]) -> Tensor:
        """Frozen sentence embeddings, with zeros for no gloss."""
        if new := [gloss for gloss in glosses if gloss not in self._glosses]:
            encoder = load_encoder(GLOSS_MODEL)
            pieces = [[encoder.start, *encoder.pieces(g)[:_GLOSS_PIECES], encoder.end] for g in new]
            states = encoder.read([Input(p, range(len(p))) for p in pieces], [-1])
            for gloss, state in zip(new, states, strict=True):
                self._glosses[gloss] = normalize(torch.tensor(state).mean(dim=0))[0]
        return torch.stack([self._glosses[gloss] for gloss in glosses]).to(self.device)

    def _compared(self, examples: Sequence[Example]) -> Tensor:
        """The pairs that count: two different uses of one word."""
        return self._equal([e.word for e in examples]) & ~self._equal(examples)

    def _equal(self, values: Sequence[object]) -> Tensor:
        return torch.tensor([[a == b for b in values] for a in values], device=self.device)
