"""Recorded results and other people's published figures, as tables that keep the two apart."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wsi_lib.errors import WsiError
from wsi_lib.experiments.records import FOLDER, Result, read_results
from wsi_lib.metrics import MEASURES, Scores
from wsi_lib.metrics.scores import SHAPES
from wsi_lib.paths import ROOT

_HEADINGS = MEASURES | {
    "clusters": "Clusters",
    "cluster_size": "Cluster size",
    "gold_senses": "Gold senses",
    "precision_at_10": "Precision at 10",
    "recall_at_10": "Recall at 10",
}


def read(*names: str, folder: str | Path = FOLDER, **wanted: Any) -> list[Result]:
    """The runs of the named experiments whose fields or tags have the `wanted` value or values.

    >>> [run.method for run in read("baselines", data="task11", method=["one-sense", "random"])]
    ['one-sense', 'random']
    """
    runs = [run for name in names for run in read_results(Path(folder) / f"{name}.jsonl")]
    found = [run for run in runs if _matches({**run.tags, **vars(run)}, wanted)]
    if not found:
        raise WsiError(f"No recorded run of {' or '.join(names)} has {wanted}.")
    return found


def pooled(results: Iterable[Result]) -> list[Result]:
    """One result for each set of runs that differ only in seed, with their mean for each word."""
    return [_mean(runs) for runs in _by_system(results)]


def recorded(*names: str, **wanted: Any) -> Result:
    """The one system that `read` finds, `pooled` over its seeds.

    >>> recorded("baselines", data="task11", method="one-sense").scores["ari"]
    0.0
    """
    if len(runs := pooled(read(*names, **wanted))) > 1:
        raise WsiError(f"{len(runs)} recorded systems have {wanted}. Say which you want.")
    return runs[0]


def tidy(results: Iterable[Result], measures: Sequence[str]) -> pd.DataFrame:
    """A row for each system and measure: its total, over seeds, and the 95% interval over words."""
    rows = []
    for runs in _by_system(results):
        run = _mean(runs)
        about = {"data": run.data, "method": run.method, "model": run.model, **run.tags}
        about |= {"seeds": len(runs), "seconds": run.seconds}
        for measure in measures:
            if measure in run.scores.totals:
                value, (low, high) = run.scores[measure], run.scores.interval(measure)
                rows.append(about | {"measure": measure, "value": value, "low": low, "high": high})
    return pd.DataFrame(rows)


def published(**wanted: Any) -> pd.DataFrame:
    """Rows of `data/published.csv`, chosen as in `read`.

    `printed` is the figure as its `source` gives it, and `value` is the same as a fraction.
    """
    table = pd.read_csv(ROOT / "data/published.csv", dtype=str, na_filter=False, encoding="utf-8")
    table["value"] = table["printed"].astype(float) / np.where(table["unit"] == "%", 100, 1)
    found = table[[_matches(row, wanted) for row in table.to_dict("records")]]
    if found.empty:
        raise WsiError(f"No published figure has {wanted}.")
    return found.reset_index(drop=True)


def side_by_side(
    results: Iterable[Result],
    measures: Sequence[str],
    published: pd.DataFrame | None = None,
    intervals: bool = True,
) -> pd.DataFrame:
    """A table to print, in points out of 100: our rows, then `published` rows under their source.

    A row is named by its method and by whatever else tells it from the others.
    """
    cells: dict[tuple[str, str], dict[str, str]] = {}
    runs = pooled(results)
    for run, name in zip(runs, _names(runs), strict=True):
        cells["ours", name] = {
            measure: formatted(run.scores, measure, intervals)
            for measure in measures
            if measure in run.scores.totals
        }
    if published is not None:
        several = published["data"].nunique() > 1
        for row in published[published["measure"].isin(measures)].itertuples():
            name = ", ".join(filter(None, [row.system, row.variant, several and row.data]))
            decimals = len(row.printed.partition(".")[2])  # as many digits as were printed
            points = f"{100 * row.value:.{max(decimals - 2, 0)}f}"
            cell = row.printed if row.unit == "%" or row.measure in SHAPES else points
            cells.setdefault((f"published: {row.source}", name), {})[row.measure] = cell
    table = pd.DataFrame(list(cells.values()), pd.MultiIndex.from_tuples(cells), list(measures))
    return table.fillna("").rename(columns=_HEADINGS)


def formatted(scores: Scores, measure: str, interval: bool = True) -> str:
    """A total in points out of 100, with its 95% interval; a count of clusters stays a count."""
    if measure in SHAPES:
        return f"{scores[measure]:.1f}"
    low, high = scores.interval(measure) if interval else (np.nan, np.nan)
    spread = "" if np.isnan(low) else f" ({100 * low:z.1f} to {100 * high:z.1f})"
    return f"{100 * scores[measure]:z.1f}{spread}"


def difference(first: Scores, second: Scores, measure: str) -> str:
    """By how many points `first` is ahead of `second`, with the 95% interval."""
    value, low, high, _ = (100 * x for x in first.compare(second, measure))
    return f"{value:+z.1f} ({low:+z.1f} to {high:+z.1f})"


def _matches(fields: Mapping[str, Any], wanted: Mapping[str, Any]) -> bool:
    return all(
        fields.get(name) in (values if isinstance(values, list | tuple | set | range) else [values])
        for name, values in wanted.items()
    )


def _settings(run: Result) -> dict[str, Any]:
    return {name: value for name, value in run.settings.items() if name != "random_state"}


def _by_system(results: Iterable[Result]) -> list[list[Result]]:
    groups: dict[str, list[Result]] = {}
    for run in results:
        system = run.data, run.method, run.model, run.tags, _settings(run), run.scores.words
        groups.setdefault(repr((system, list(run.scores.columns))), []).append(run)
    return list(groups.values())


def _mean(runs: Sequence[Result]) -> Result:
    if len(runs) == 1:
        return runs[0]
    seconds = float(np.mean([run.seconds for run in runs]))
    return replace(runs[0], seconds=seconds, scores=Scores.mean([run.scores for run in runs]))


def _names(runs: Sequence[Result]) -> list[str]:
    """A different name for each run: its method, and the facts in which the runs differ."""

    def extend(names: list[str], facts: list[dict[str, Any]], always: bool) -> list[str]:
        longer = []
        for name, own in zip(names, facts, strict=True):
            rivals = [f for n, f in zip(names, facts, strict=True) if always or n == name]
            differing = {k: v for k, v in own.items() if any(f.get(k) != v for f in rivals)}
            parts = [v if isinstance(v, str) else f"{k} {v}" for k, v in differing.items()]
            longer.append(", ".join(filter(None, [name, *parts])))
        return longer

    names = extend([r.method for r in runs], [{**r.tags, "data": r.data} for r in runs], True)
    names = extend(names, [{"model": run.model} for run in runs], False)
    names = extend(names, [_settings(run) for run in runs], False)
    return extend(names, [{"run": number} for number in range(1, len(runs) + 1)], False)
