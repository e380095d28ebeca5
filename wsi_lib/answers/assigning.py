"""Senses that were found earlier: read back from a corrected table or a `.wsi` file, and reused."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import pandas as pd

from wsi_lib.datasets import load
from wsi_lib.descriptions.labels import describe
from wsi_lib.errors import WsiError
from wsi_lib.formats.answers import senses_in
from wsi_lib.formats.writers.saved import read_saved, write_saved
from wsi_lib.methods.inventory import Inventory
from wsi_lib.methods.run import induce
from wsi_lib.progress import track
from wsi_lib.senses import Senses
from wsi_lib.text.language import language_name
from wsi_lib.text.tokens import fold
from wsi_lib.uses import Dataset, Skipped, Uses


def read_senses(table: Any, **options: Any) -> tuple[Dataset, dict[str, Senses]]:
    """The uses and senses in an output table, with whatever the user changed. Options: `load`'s.

    Any other table gives its gold senses, which then cease to be gold.
    """
    dataset = load(table, **options)
    cells = dataset.extra
    if cells is not None and "sense" in cells:
        own = cells.drop(columns=["sense", "confidence", "label"], errors="ignore")
        dataset = replace(dataset, extra=own)
    else:
        if not dataset.has_gold:
            raise WsiError(f"{dataset.name} has no column 'sense'. Make one with wsi induce --out.")
        uses = [use for uses in dataset for use in uses if use.gold]
        heaviest = {use.row: max(use.gold, key=use.gold.__getitem__) for use in uses}
        cells = pd.DataFrame({"sense": heaviest})
        plain = (replace(u, items=tuple(replace(use, gold={}) for use in u)) for u in dataset)
        dataset = replace(dataset, words=tuple(plain))
    return dataset, {uses.word: describe(uses, senses_in(uses, cells)) for uses in dataset}


def with_vectors(
    dataset: Dataset, senses: Mapping[str, Senses], model: str | None = None
) -> dict[str, Senses]:
    """The same senses in the default method's space, which gives them a map and typical uses."""
    spaces = induce(dataset, "auto", model=model, n_senses=1)
    placed = {w: replace(senses[w], vectors=it.vectors, examples=()) for w, it in spaces.items()}
    return {uses.word: describe(uses, placed[uses.word]) for uses in dataset}


def inventories(dataset: Dataset, senses: Mapping[str, Senses], **how: Any) -> list[Inventory]:
    """What must be kept of each word to assign to its senses. `how`: a `method` and a `model`."""
    return [Inventory.from_senses(uses, senses[uses.word], **how) for uses in dataset]


def save(saved: Iterable[Inventory], path: Path) -> None:
    """Write a `.wsi` file."""
    write_saved([asdict(inventory) for inventory in saved], path)


def read_inventories(path: str | Path) -> list[Inventory]:
    """The senses in a `.wsi` file or an output table."""
    path = Path(path).expanduser()
    if path.suffix.lower() != ".wsi":
        return inventories(*read_senses(path))
    return [Inventory(**record) for record in read_saved(path)]


def assign(
    senses: str | Path | Sequence[Inventory], data: Any, **options: Any
) -> tuple[Dataset, dict[str, Senses]]:
    """The uses in `data`, and which of the earlier `senses` each has. Options are `load`'s.

    `senses` is a `.wsi` file or an output table. A use that fits no sense has the label -1.
    Data that names no word is searched for the saved ones, and rows of other words are skipped.
    """
    saved = read_inventories(senses) if isinstance(senses, str | Path) else senses
    try:
        dataset = load(data, **options)
    except WsiError:
        if options.get("words"):
            raise
        options["words"] = [inventory.word for inventory in saved]
        dataset = load(data, **options)
    matched = {uses.word: _inventory_for(uses, saved) for uses in dataset}
    known = [(uses, inventory) for uses in dataset if (inventory := matched[uses.word])]
    if not known:
        have = ", ".join(inventory.word for inventory in saved[:8])
        raise WsiError(f"No senses were saved for {dataset.words[0].word!r}, only for: {have}.")
    unknown = [
        Skipped(use.row, 0, use.id, u.word, use.text, f"no senses were saved for {u.word!r}")
        for u in dataset
        if not matched[u.word]
        for use in u
    ]
    skipped = sorted([*dataset.skipped, *unknown], key=lambda row: row.row)
    dataset = replace(dataset, words=tuple(uses for uses, _ in known), skipped=tuple(skipped))
    return dataset, {uses.word: it.assign(uses) for uses, it in track(known, "Words")}


def _inventory_for(uses: Uses, saved: Sequence[Inventory]) -> Inventory | None:
    alike = [
        it
        for it in saved
        if fold(it.lemma) == fold(uses.lemma) and (it.pos == uses.pos or not (it.pos and uses.pos))
    ]
    alike = [it for it in alike if it.word == uses.word] or alike
    if alike[1:]:
        names = " and ".join(it.word for it in alike)
        raise WsiError(f"{uses.word!r} could be any of {names}. Write one of those as its word.")
    if alike and alike[0].language != uses.language:
        theirs, ours = language_name(alike[0].language), language_name(uses.language)
        raise WsiError(
            f"The senses of {uses.word!r} are {theirs}, but the new texts look {ours}. "
            f"If they are {theirs}, add --language {alike[0].language}."
        )
    return alike[0] if alike else None
