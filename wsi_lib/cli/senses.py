"""The commands that give uses their senses."""

import json
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import wsi_lib
from wsi_lib.cli.options import (
    By,
    Columns,
    Files,
    Granularity,
    Language,
    MaxUses,
    Model,
    Number,
    Out,
    Pairs,
    Seed,
    Words,
    given,
    pairs,
    parse_settings,
    source,
    tell,
)
from wsi_lib.errors import WsiError
from wsi_lib.methods import METHODS

if TYPE_CHECKING:
    from wsi_lib.methods.base import Method
    from wsi_lib.senses import Senses
    from wsi_lib.uses import Dataset


def induce(
    data: Files,
    out: Out = None,
    word: Words = None,
    method: Annotated[str, Option(metavar="NAME", help=f"One of: {', '.join(METHODS)}.")] = "auto",
    senses: Number = None,
    granularity: Granularity = None,
    model: Model = None,
    language: Language = None,
    seed: Seed = None,
    setting: Pairs = None,
    by: By = None,
    column: Columns = None,
    max_uses: MaxUses = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="A Dask cluster.")] = None,
) -> None:
    """Find the senses of the words in DATA."""
    from wsi_lib.report.writing import check_outputs

    check_outputs(out or [], by)
    if senses and granularity:
        raise WsiError("--senses fixes the number of senses, so leave out --granularity.")
    named = given(n_senses=senses, granularity=granularity, model=model, random_state=seed)
    if "random_state" in (settings := parse_settings(setting)):
        raise WsiError("Set random_state with --seed.")
    estimator = _estimator(method, settings | named)
    options = given(words=word, language=language, seed=seed, max_uses=max_uses)
    dataset = wsi_lib.load(source(data), columns=pairs(column, "--column"), **options)
    _announce(dataset, out, by)
    if dataset.extra is not None and "sense" in dataset.extra:
        tell("The senses are found afresh. To keep those in the table, use wsi report.")
    found = wsi_lib.induce(dataset, estimator, scheduler=scheduler)
    if blind := [word for word, it in found.items() if not it.confidence.any()]:
        tell(f"{method} found nothing to tell uses apart by, for: {', '.join(blind[:10])}.")
    origin = f"Senses found automatically by the method {method}."
    _deliver(dataset, found, out, by=by, origin=origin, method=method, model=model)


def report(
    table: Annotated[Path, Argument(help="An output table, with any corrections.")],
    out: Out = None,
    word: Words = None,
    language: Language = None,
    model: Model = None,
    by: By = None,
) -> None:
    """Show or save the senses in a table that you corrected."""
    from wsi_lib.answers.assigning import with_vectors
    from wsi_lib.report.writing import check_outputs

    check_outputs(out or [], by)
    dataset, found = wsi_lib.read_senses(table, words=word, language=language)
    _announce(dataset, out, by)
    if any(path.suffix.lower() == ".html" for path in out or []):
        found = with_vectors(dataset, found, model)
    _deliver(dataset, found, out, by=by, origin="Senses as the table gives them.", model=model)


def assign(
    senses: Annotated[Path, Argument(help="A .wsi file, or an output table.")],
    data: Files,
    out: Out = None,
    word: Words = None,
    language: Language = None,
    seed: Seed = None,
    by: By = None,
    column: Columns = None,
    max_uses: MaxUses = None,
) -> None:
    """Give the new uses in DATA the senses found earlier."""
    from wsi_lib.report.writing import check_outputs

    check_outputs(out or [], by, inputs=[senses, *map(Path, data)])
    options = given(words=word, language=language, seed=seed, max_uses=max_uses)
    dataset, found = wsi_lib.assign(
        senses, source(data), columns=pairs(column, "--column"), **options
    )
    _announce(dataset, out, by)
    _deliver(dataset, found, out, by=by, origin=f"Uses assigned to the senses in {senses.name}.")


def _estimator(method: str, settings: Mapping[str, Any]) -> "Method":
    """The method, once each setting has the type of its default."""
    for name, default in wsi_lib.make_method(method).get_params().items():
        value = settings.get(name)
        kinds = (int, float) if type(default) is float else (type(default),)
        if type(default) in (bool, int, float, str) and type(value) not in (*kinds, type(None)):
            raise WsiError(f"{name} takes a value like {json.dumps(default)}, not {value!r}.")
    return wsi_lib.make_method(method, **settings)


def _announce(dataset: "Dataset", paths: list[Path] | None, by: str | None) -> None:
    from wsi_lib.report.summary import reading
    from wsi_lib.report.writing import check_outputs

    check_outputs(paths or [], by, dataset)
    tell(*reading(dataset))


def _deliver(
    dataset: "Dataset", senses: Mapping[str, "Senses"], paths: list[Path] | None, **options: Any
) -> None:
    from wsi_lib.report.summary import summary

    for path in paths or ():
        wsi_lib.write(dataset, senses, path, **options)
        tell(f"Wrote {path}.")
    if not paths:
        print(summary(dataset, senses, shutil.get_terminal_size((100, 24)).columns))
