"""What is kept of senses, and getting it back from a `.wsi` file or from a table."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from wsi_lib.answers.corrections import read_senses
from wsi_lib.formats.writers.saved import read_saved
from wsi_lib.methods.inventory import Inventory
from wsi_lib.senses import Senses
from wsi_lib.uses import Dataset


def inventories(dataset: Dataset, senses: Mapping[str, Senses], **how: Any) -> list[Inventory]:
    """What must be kept of each word to assign to its senses. `how`: a `method` and a `model`."""
    return [Inventory.from_senses(uses, senses[uses.word], **how) for uses in dataset]


def read_inventories(path: str | Path) -> list[Inventory]:
    """The senses in a `.wsi` file or an output table."""
    path = Path(path).expanduser()
    if path.suffix.lower() != ".wsi":
        return inventories(*read_senses(path))
    return read_saved(path)
