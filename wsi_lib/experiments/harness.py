"""Carrying out an experiment's runs, so that an interrupted command picks up where it stopped."""

import hashlib
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from wsi_lib import datasets
from wsi_lib.answers.inducing import induce, make_method
from wsi_lib.errors import WsiError
from wsi_lib.experiments.records import Result, read_results, write_results
from wsi_lib.methods.base import Method
from wsi_lib.metrics import Scores, score
from wsi_lib.models.adapter import adapter_folder, load_adapter
from wsi_lib.models.encoder import load_encoder
from wsi_lib.models.one_sided import is_elmo
from wsi_lib.uses import Dataset

#: Several scores from one run, each with the tags that tell it from the others.
Tagged = Iterator[tuple[Mapping[str, Any], Scores]]
Evaluation = Callable[[Dataset, Any], Scores | Tagged]


@dataclass(frozen=True)
class Run:
    """One method with its `settings` on one data set, or on some of its `words`.

    `tags` name the run in tables. `keep` lists the measures to record, if not all. `evaluate`
    replaces inducing and scoring once: given the data set and the estimator, it returns the
    scores, or yields several that are `Tagged`, as when one tree is cut many times.
    """

    data: str
    method: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    seed: int = 0
    tags: Mapping[str, Any] = field(default_factory=dict)
    keep: Sequence[str] = ()
    words: Sequence[str] = ()
    evaluate: Evaluation | None = field(default=None, repr=False)

    def estimator(self) -> Method:
        """The method, unfitted."""
        return make_method(self.method, **{**self.settings, "random_state": self.seed})

    def with_model(self, model: str) -> Run:
        """The same run on `model`, unless it takes no model or is about a particular one."""
        if self.settings.get("model") or "model" not in self.estimator().get_params():
            return self
        return replace(self, settings={**self.settings, "model": model})


def carry_out(
    runs: Sequence[Run], journal: Path, tell: Callable[[str], object]
) -> Iterator[Result]:
    """The results of `runs`. Each is kept in the folder `journal`, and is reused if found there."""
    load = cache(datasets.load)
    for number, run in enumerate(runs, 1):
        dataset = load(run.data).select(run.words) if run.words else load(run.data)
        identity = repr((number, run, run.estimator().get_params(), dataset.checksum))
        entry = journal / f"{hashlib.sha256(identity.encode()).hexdigest()}.jsonl"
        step = f"{journal.name} {number}/{len(runs)}: {run.method} on {run.data}"
        if finished := _finished(entry):
            tell(f"{step}, kept from the interrupted command (--restart redoes it)")
        else:
            tell(step)
            write_results(_results(run, dataset), entry)
        yield from finished or read_results(entry)


def _finished(entry: Path) -> list[Result]:
    try:
        return read_results(entry)
    except WsiError:  # not begun, or cut short by a power failure
        return []


def _results(run: Run, dataset: Dataset) -> Iterator[Result]:
    estimator, start = run.estimator(), time.perf_counter()

    def result(tags: Mapping[str, Any], scores: Scores, seconds: float) -> Result:
        settings, model = estimator.get_params(), getattr(estimator, "model_", "")
        return Result(
            data=run.data,
            method=run.method,
            tags={**run.tags, **tags},
            model=str(model or settings.get("model") or ""),
            **versions(str(model)),
            seed=run.seed,
            settings=settings,
            checksum=dataset.checksum,
            seconds=round(seconds, 2),
            scores=scores.keep([*run.keep, "clusters"]) if run.keep else scores,
        )

    if run.evaluate is None:
        answer = induce(dataset, estimator)
        seconds = time.perf_counter() - start
        yield result({}, score(dataset, answer), seconds)
        return
    found = run.evaluate(dataset, estimator)
    for tags, scores in [({}, found)] if isinstance(found, Scores) else found:
        yield result(tags, scores, time.perf_counter() - start)
        start = time.perf_counter()


def versions(models: str) -> dict[str, str]:
    """The revision of each model in a list with commas, and the precision in which they ran."""
    if not models or is_elmo(models):
        return {"precision": "float32"} if models else {}
    used = [load_adapter(n) if adapter_folder(n) else load_encoder(n) for n in models.split(", ")]
    return {
        "revision": ", ".join(model.revision or "" for model in used),
        "precision": ", ".join(dict.fromkeys(model.precision for model in used)),
    }
