"""The words that a view can offer as substitutes."""

from functools import cache
from pathlib import Path

import numpy as np

from wsi_lib.models.cache import Arrays
from wsi_lib.models.masked import candidate_table
from wsi_lib.models.pieces import Pieces

#: A table takes a second to make, so the package carries that of the default English model.
SHIPPED = Path(__file__).with_name("vocabularies")


@cache
def substitutes_of(model: Pieces, language: str) -> Arrays:
    """The `words`, most frequent first, and the `pieces` that predict them."""
    if not (path := SHIPPED / f"{language}-{model.revision}.npz").is_file():
        return candidate_table(model, language, True)
    with np.load(path) as stored:
        return dict(stored)


def ship(model: Pieces, language: str) -> None:
    """Write a table into the package. A test fails when this is due."""
    table, path = candidate_table(model, language, True), f"{language}-{model.revision}.npz"
    np.savez_compressed(SHIPPED / path, words=table["words"], pieces=table["pieces"])
