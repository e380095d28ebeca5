"""Giving new uses the senses that were found earlier."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from wsi_lib.answers.corrections import only_words
from wsi_lib.answers.saving import read_inventories
from wsi_lib.datasets import load
from wsi_lib.descriptions.labels import complete
from wsi_lib.errors import WsiError
from wsi_lib.methods.inventory import Inventory
from wsi_lib.progress import track
from wsi_lib.senses import Senses
from wsi_lib.text.language import language_name
from wsi_lib.text.tokens import fold
from wsi_lib.uses import Dataset, Uses

_MANY = 0.2  # of a word's uses, for so many without a sense to be worth a warning


def assign(
    senses: str | Path | Sequence[Inventory], data: Any, **options: Any
) -> tuple[Dataset, dict[str, Senses]]:
    """The uses in `data`, and which of the earlier `senses` each has. Options are `load`'s.

    `senses` is a `.wsi` file or an output table. A use that fits no sense has the label -1.
    Data that names no word is searched for the saved ones, and rows of other words are skipped.
    """
    saved = read_inventories(senses) if isinstance(senses, str | Path) else senses
    dataset = new_uses(saved, data, **options)
    pairs = [(uses, inventory) for uses in dataset if (inventory := _inventory_for(uses, saved))]
    found = {uses.word: complete(uses, it.assign(uses)) for uses, it in track(pairs, "Words")}
    return replace(dataset, notes=(*dataset.notes, *_misfits(found))), found


def new_uses(saved: Sequence[Inventory], data: Any, **options: Any) -> Dataset:
    """The uses in `data` of the words that were `saved`. Rows of other words are skipped."""
    try:
        dataset = load(data, **options)
    except WsiError:
        if options.get("words"):
            raise
        options["words"] = [inventory.word for inventory in saved]
        dataset = load(data, **options)
    known = {uses.word for uses in dataset if _inventory_for(uses, saved)}
    if not known:
        have = ", ".join(inventory.word for inventory in saved[:8])
        raise WsiError(f"No senses were saved for {dataset.words[0].word!r}, only for: {have}.")
    return only_words(dataset, known, "no senses were saved for {!r}")


def _misfits(found: Mapping[str, Senses]) -> list[str]:
    """A note on the words whose new uses often fit no sense."""
    counts = {word: (int((it.labels < 0).sum()), len(it.ids)) for word, it in found.items()}
    many = [
        f"{n:,} of {total:,} for {w!r}" for w, (n, total) in counts.items() if n > _MANY * total
    ]
    if not many:
        return []
    listed = ", ".join(many[:5]) + (f" and {len(many) - 5:,} more words" if many[5:] else "")
    return [
        f"Many uses fit none of the saved senses, and get 'none': {listed}. They may be of a new"
        " sense, or from another kind of text."
    ]


def _inventory_for(uses: Uses, saved: Sequence[Inventory]) -> Inventory | None:
    lemma = fold(uses.lemma)
    alike = [it for it in saved if fold(it.lemma) == lemma]
    alike = [it for it in alike if it.pos == uses.pos or not (it.pos and uses.pos)]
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
