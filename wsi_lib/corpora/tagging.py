"""Writing a corpus back with a sense on every use of a saved word."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from wsi_lib.answers.saving import read_inventories
from wsi_lib.corpora.reading import Stored, by_sentence, learnt_view, read_block, read_words
from wsi_lib.datasets import open_corpus
from wsi_lib.errors import WsiError
from wsi_lib.formats.writers.tagged import Occurrence, write_tagged
from wsi_lib.methods.auto import Auto, Territory
from wsi_lib.methods.auto.space import Frame
from wsi_lib.methods.auto.views import Learnt, sense_part
from wsi_lib.methods.inventory import Inventory
from wsi_lib.methods.workers import Workers
from wsi_lib.models.adapter import adapter_folder
from wsi_lib.progress import note, track
from wsi_lib.text.tokens import WORD, fold
from wsi_lib.uses import Use


class _Known(NamedTuple):
    """All that tagging needs of a saved word."""

    inventory: Inventory
    frame: Frame
    territory: Territory

    def nearest(self, vector: Stored) -> tuple[float, str]:
        """A use's `Territory.excess`, and the name of its nearest sense."""
        placed = self.frame.apply(sense_part(vector[None]), [""])[0]
        distances = self.territory.distances(placed)
        return float(self.territory.excess(distances)), self.inventory.names[distances.argmin()]


def tag(
    senses: str | Path | Sequence[Inventory], corpus: str | Path | Sequence[Path], out: str | Path
) -> int:
    """Write `corpus` to `out` (.conllu or .vrt) with the saved `senses`, and count the tags.

    Every use of a saved word gets its nearest sense, or `none`. Nothing else changes in a corpus
    that already has the format of `out`.
    """
    saved = read_inventories(senses) if isinstance(senses, str | Path) else senses
    files = open_corpus(corpus)
    if phrases := [it.word for it in saved if not WORD.fullmatch(it.lemma.replace("-", ""))]:
        note(f"A tag goes on one token, so these get none: {', '.join(phrases[:8])}.")
    saved = [it for it in saved if it.examples and it.word not in phrases]
    if len({(it.language, it.model) for it in saved}) != 1:
        raise WsiError("Tagging needs the senses of some single words, all in one language.")
    model = saved[0].model if saved[0].model and adapter_folder(saved[0].model) else None
    words, labels = zip(*(inventory.known() for inventory in saved), strict=True)
    view = learnt_view(words[0], model)
    by_lemma = defaultdict(list)
    read = read_words(words, view, Workers(None, True))
    for inventory, given, own in zip(saved, read, labels, strict=True):
        fitted = Auto(recipe=given.recipe()).adopt(given.uses, own, len(inventory.names))
        known = _Known(inventory, fitted.space_.frames[0], fitted.territory())
        by_lemma[fold(inventory.lemma)].append(known)
    batches = iter(track(count(), "Batches of sentences"))  # the corpus's length is unknown

    def tagger(occurrences: Sequence[Occurrence]) -> list[str | None]:
        next(batches)
        return _senses_of(occurrences, by_lemma, view)

    return write_tagged(files, saved[0].language, tagger, Path(out).expanduser())


def _senses_of(
    occurrences: Sequence[Occurrence], by_lemma: dict[str, list[_Known]], view: Learnt
) -> list[str | None]:
    fitting = [
        [k for k in by_lemma.get(fold(o.lemma), ()) if k.inventory.pos in ("", o.pos) or not o.pos]
        for o in occurrences
    ]
    wanted = [i for i, known in enumerate(fitting) if known]
    names: list[str | None] = [None] * len(occurrences)
    if wanted:
        sentences, order = by_sentence([Use("", *occurrences[i][:2]) for i in wanted])
        for vector, position in zip(read_block(view, sentences), order, strict=True):
            names[wanted[position]] = _nearest(vector, fitting[wanted[position]])
    return names


def _nearest(vector: Stored, candidates: Sequence[_Known]) -> str:
    """Where the corpus cannot tell bank.n from bank.v, the name says which was nearer."""
    measured = [(*known.nearest(vector), known) for known in candidates]
    excess, name, known = min(measured, key=lambda found: found[0])
    if excess > 0:
        return "none"
    return f"{known.inventory.word}:{name}" if candidates[1:] else name
