"""The commands that give uses their senses."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import wsi_lib
from wsi_lib.cli.options import (
    Columns,
    Exact,
    Files,
    Granularity,
    Language,
    MaxUses,
    Model,
    Number,
    Pairs,
    Scheduler,
    Seed,
    Words,
    given,
    pairs,
    parse_settings,
    source,
)
from wsi_lib.cli.outputs import Breaks, By, Entries, Keep, Out, Outputs
from wsi_lib.errors import WsiError
from wsi_lib.methods import METHODS
from wsi_lib.progress import note

if TYPE_CHECKING:
    from wsi_lib.methods.inventory import Inventory

_CORPORA = (".conllu", ".vrt")


def induce(
    data: Files,
    out: Out = None,
    entries: Entries = None,
    word: Words = None,
    method: Annotated[str, Option(metavar="NAME", help=f"One of: {', '.join(METHODS)}.")] = "auto",
    senses: Number = None,
    granularity: Granularity = None,
    model: Model = None,
    language: Language = None,
    seed: Seed = None,
    setting: Pairs = None,
    by: By = None,
    breaks: Breaks = None,
    keep: Keep = None,
    column: Columns = None,
    max_uses: MaxUses = None,
    exact: Exact = False,
    scheduler: Scheduler = None,
) -> None:
    """Find the senses of the words in DATA."""
    outputs = Outputs(out or (), entries, by, breaks, keep or ())
    outputs.check()
    if senses and granularity:
        raise WsiError("--senses fixes the number of senses, so leave out --granularity.")
    named = given(n_senses=senses, granularity=granularity, model=model, random_state=seed)
    if "random_state" in (settings := parse_settings(setting)):
        raise WsiError("Set random_state with --seed.")
    estimator = wsi_lib.make_method(method, **settings | named)
    options = given(words=word, language=language, seed=seed, max_uses=max_uses)
    options |= outputs.grouping()
    dataset = wsi_lib.load(source(data), columns=pairs(column, "--column"), exact=exact, **options)
    outputs.accept(dataset)
    if dataset.extra is not None and "sense" in dataset.extra:
        note("The senses are found afresh. To keep those in the table, use wsi report.")
    whole = outputs.has(".npy")
    found = wsi_lib.induce(dataset, estimator, scheduler=scheduler, whole_vectors=whole)
    if blind := [word for word, it in found.items() if not it.confidence.any()]:
        note(f"{method} found nothing to tell uses apart by, for: {', '.join(blind[:10])}.")
    origin = f"Senses found automatically by the method {method}."
    outputs.deliver(dataset, found, origin=origin, method=method, model=model)


def report(
    table: Annotated[Path, Argument(help="An output table, with any corrections.")],
    out: Out = None,
    entries: Entries = None,
    word: Words = None,
    language: Language = None,
    model: Model = None,
    by: By = None,
    breaks: Breaks = None,
    keep: Keep = None,
) -> None:
    """Show or save the senses in a table that you corrected."""
    from wsi_lib.answers.corrections import read_senses, with_vectors

    outputs = Outputs(out or (), entries, by, breaks, keep or ())
    outputs.check()
    dataset, found = read_senses(table, words=word, language=language)
    outputs.accept(dataset)
    if outputs.has(".html") or outputs.has(".npy") or entries:
        found = with_vectors(dataset, found, model, whole=outputs.has(".npy"))
    outputs.deliver(dataset, found, origin="Senses as the table gives them.", model=model)


def assign(
    senses: Annotated[Path, Argument(help="A .wsi file, or an output table.")],
    data: Files,
    out: Out = None,
    entries: Entries = None,
    word: Words = None,
    language: Language = None,
    seed: Seed = None,
    by: By = None,
    breaks: Breaks = None,
    keep: Keep = None,
    column: Columns = None,
    max_uses: MaxUses = None,
) -> None:
    """Give the new uses in DATA the senses found earlier.

    An --out that ends in .conllu or .vrt is the whole corpus, with a sense on each use.
    """
    from wsi_lib.answers.assigning import new_uses
    from wsi_lib.answers.saving import read_inventories

    tagged = [path for path in out or () if path.suffix.lower() in _CORPORA]
    others = [path for path in out or () if path not in tagged]
    outputs = Outputs(others, entries, by, breaks, keep or ())
    outputs.check([senses, *map(Path, data)])
    saved = read_inventories(senses)
    if tagged:
        _tag(saved, data, word, tagged)
        if not (others or entries):
            return
    options = given(words=word, language=language, seed=seed, max_uses=max_uses)
    options |= outputs.grouping()
    read = new_uses(saved, source(data), columns=pairs(column, "--column"), **options)
    outputs.accept(read)
    dataset, found = wsi_lib.assign(saved, read)
    note(*dataset.notes[len(read.notes) :])
    outputs.deliver(dataset, found, origin=f"Uses assigned to the senses in {senses.name}.")


def _tag(
    saved: list[Inventory], data: list[str], words: list[str] | None, paths: list[Path]
) -> None:
    from wsi_lib.datasets import open_corpus
    from wsi_lib.formats.guesses.naming import is_asked
    from wsi_lib.report.wording import count
    from wsi_lib.report.writing import check_outputs

    check_outputs(paths, inputs=open_corpus(source(data)), extensions=_CORPORA)
    asked = [it for it in saved if not words or is_asked(it.word, words)]
    if words and not asked:
        raise WsiError(f"No senses were saved for {words[0]!r}.")
    for path in paths:
        number = wsi_lib.tag(asked, source(data), path)
        note(f"Wrote {path}, with a sense on {count(number, 'word')}.")
