"""An encoder that has learnt what counts as the same sense: a public model and a small adapter.

An adapter is a folder with peft's two files, and `senses.json`, which says how to read a use.
"""

from __future__ import annotations  # or inspect.signature would fail on the lazy imports

import hashlib
import json
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load

from wsi_lib.errors import WsiError
from wsi_lib.models.cache import digest
from wsi_lib.models.device import has_quick_integers
from wsi_lib.models.encoder import load_encoder
from wsi_lib.models.inputs import Input
from wsi_lib.models.pieces import LONGEST_TARGET

if TYPE_CHECKING:
    from wsi_lib.models.network import Network

SHIPPED = Path(__file__).parent.parent / "adapters"
ENGLISH, MULTILINGUAL = "wsi-english", "wsi-multilingual"
FILES = "senses.json", "adapter_config.json", "adapter_model.safetensors"
READING, CONFIG, WEIGHTS = FILES
VERSION = 1  # of senses.json

_BLOCK = 500  # passages whose states are in memory at once


def shipped_for(language: str) -> str:
    """The name of the shipped adapter for `language`."""
    return ENGLISH if language == "en" else MULTILINGUAL


def adapter_folder(name: str) -> Path | None:
    """The folder of a shipped adapter or of the user's own, or None if `name` is no adapter."""
    folder = SHIPPED / name if name in (ENGLISH, MULTILINGUAL) else Path(name).expanduser()
    return folder if (folder / READING).is_file() else None


class SenseEncoder:
    """Gives each use a unit vector whose direction is its sense."""

    def __init__(self, folder: Path) -> None:
        try:
            texts = [(folder / file).read_text("utf-8") for file in (READING, CONFIG)]
            reading, config = map(json.loads, texts)
            later = reading["version"] > VERSION
            stored = (folder / WEIGHTS).read_bytes()
            self.weights = load(stored)
            self.model, self.revision = config["base_model_name_or_path"], config["revision"]
            self.scaling = config["lora_alpha"] / config["r"]
            self.layers: list[int] = reading["layers"]
            self.centre, self.spread = (
                np.array(reading[name], np.float32) for name in ("centre", "spread")
            )
        except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
            raise WsiError(f"The adapter in {folder} is incomplete or damaged.") from error
        if later:
            raise WsiError(f"The adapter in {folder} is from a later release. Upgrade wsi-book.")
        self._identity = digest([texts, hashlib.sha256(stored).hexdigest()])
        self.base = load_encoder(self.model)
        if self.base.revision != self.revision:
            raise WsiError(f"The adapter in {folder} is for another revision of {self.model}.")

    @property
    def signature(self) -> list[object]:
        """What a cache key must hold to tell this encoder's outputs from any other's."""
        return [*self.base.identity, self.precision, self._identity]

    @property
    def precision(self) -> str:
        """The plain model's, or `int8` in place of float32 where that is quicker."""
        from wsi_lib.models.packing import BERT_LIKE

        slow = self.base.precision == "float32" and self.base.architecture in BERT_LIKE
        return "int8" if slow and has_quick_integers() else self.base.precision

    @cached_property
    def network(self) -> Network:
        """The model with the adapter merged in: each adapted weight W becomes W + sBA."""
        import torch

        from wsi_lib.models.int8 import quantise

        changes = {}
        for name in self.weights:
            if ".lora_A." in name:
                a, b = (torch.tensor(self.weights[n]) for n in (name, name.replace("_A.", "_B.")))
                merged = name.removeprefix("base_model.model.").replace(".lora_A", "")
                changes[merged] = self.scaling * b.float() @ a.float()
        network = self.base.network.adapted(changes)
        if self.precision == "int8":
            quantise(network, self.base, self.layers)
        return network

    def vectors(
        self, passages: Sequence[tuple[list[int], list[range]]], window: int
    ) -> NDArray[np.float32]:
        """(targets, 2, dim): a unit vector for each target, and one for its context.

        Each passage is its pieces, with the places of any number of targets. A context is the
        target with `window` pieces on each side.
        """
        means = []
        for start in range(0, len(passages), _BLOCK):
            block = passages[start : start + _BLOCK]
            texts = [[self.base.start, *pieces, self.base.end] for pieces, _ in block]
            found = self.network.states([Input(t, range(1, len(t))) for t in texts], self.layers)
            for (pieces, targets), layers in zip(block, found, strict=True):
                states = layers.numpy().mean(axis=1)
                for target in targets:
                    # A target that the tokenizer drops is read from the piece that follows it.
                    own = target[:LONGEST_TARGET] or range(target.start, target.start + 1)
                    last = max(min(own.stop + window, len(pieces)), own.stop)
                    context = states[max(own.start - window, 0) : last]
                    means.append([states[own].mean(axis=0), context.mean(axis=0)])
        standard = (np.array(means) - self.centre) / self.spread
        return standard / np.linalg.norm(standard, axis=2, keepdims=True)


@cache
def load_adapter(name: str) -> SenseEncoder:
    """The adapter `name` (shipped, or a folder), loaded once in each process."""
    if not (folder := adapter_folder(name)):
        raise WsiError(f"{name} is not an adapter: it has no {READING}. wsi train makes one.")
    return SenseEncoder(folder)
