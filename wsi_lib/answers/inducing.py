"""Making a method by its name, and running it over every word of a data set.

Here the files that its settings name are turned into data, since a method opens none.
"""

import copy
from collections.abc import Mapping
from dataclasses import replace
from importlib import import_module
from typing import Any

from wsi_lib.datasets.outside import supplied
from wsi_lib.descriptions.projection import sketch
from wsi_lib.errors import WsiError
from wsi_lib.methods import METHODS
from wsi_lib.methods.base import Method
from wsi_lib.methods.workers import Workers
from wsi_lib.senses import Senses
from wsi_lib.uses import Dataset, Uses


def make_method(name: str = "auto", **settings: Any) -> Method:
    """The estimator called `name`. A setting that is None keeps the method's default.

    >>> make_method("random", n_senses=2)
    RandomSenses(n_senses=2)
    """
    if name not in METHODS:
        raise WsiError(f"There is no method {name!r}. Choose from: {', '.join(METHODS)}.")
    module, cls, preset = METHODS[name]
    method = getattr(import_module(f"wsi_lib.methods.{module}"), cls)(**preset)
    return varied(method, {key: value for key, value in settings.items() if value is not None})


def varied(method: Method, settings: Mapping[str, Any]) -> Method:
    """A copy of `method` with other `settings`, which may name files."""
    return copy.copy(method).set_params(**supplied(settings))


def induce(
    dataset: Dataset,
    method: str | Method = "auto",
    *,
    scheduler: str | None = None,
    whole_vectors: bool = False,
    **settings: Any,
) -> dict[str, Senses]:
    """The senses of each word. `method` is an estimator, or a name with its `settings`.

    `scheduler` is the address of a running Dask cluster to spread the words over. Unless
    `whole_vectors`, only a sketch of each word's `vectors` is kept, so that memory depends on the
    largest word and not on how many there are.
    """
    if isinstance(method, str):
        method = make_method(method, **settings)
    elif settings:
        method = varied(method, settings)
    with Workers(scheduler, needs_model="model" in method.get_params()) as workers:
        shared = method.prepare(dataset), whole_vectors
        found = workers.map(_induce_word, shared, dataset.words, "Words", len(dataset))
        return {senses.word: senses for senses in found}


def _induce_word(shared: tuple[Method, bool], uses: Uses) -> Senses:
    method, whole_vectors = shared
    senses = copy.copy(method).fit(uses).senses_  # what the copy learns goes with it
    return senses if whole_vectors else sketched(senses)


def sketched(senses: Senses) -> Senses:
    """The same senses with only a sketch of their vectors, which is enough for a map."""
    return senses if senses.vectors is None else replace(senses, vectors=sketch(senses.vectors))
