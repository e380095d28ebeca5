"""The files in `data/results/`: JSON Lines, with one run's settings and per-word scores a line."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np

from wsi_lib.errors import WsiError
from wsi_lib.metrics.conventions import CONVENTIONS, SUBSTITUTES
from wsi_lib.metrics.scores import Scores
from wsi_lib.paths import ROOT, write_text

FOLDER = ROOT / "data" / "results"
_CONVENTIONS = CONVENTIONS | {SUBSTITUTES.name: SUBSTITUTES}
_DECIMALS = 4  # for each word; the errors mostly cancel in a total


@dataclass(frozen=True)
class Result:
    """What was run, on which version of the data, and how it scored.

    `settings` are all of the estimator's, defaults included. `tags` tell apart the runs of one
    method. `seconds` is the time to induce the senses, with the cache as the run found it.
    `revision` and `precision` are the model's, and empty if it has none or the line is older.
    """

    data: str
    method: str
    tags: Mapping[str, Any]
    model: str
    seed: int
    settings: Mapping[str, Any]
    checksum: str
    seconds: float
    scores: Scores
    revision: str = ""
    precision: str = ""


def write_results(results: Iterable[Result], path: Path) -> None:
    """Replace `path`. A line omits the words if they are those of its data set's last line."""
    lines = []
    last: dict[str, dict[str, Any]] = {}
    for result in results:
        scores = result.scores
        line = {f.name: getattr(result, f.name) for f in fields(Result) if f.name != "scores"}
        line["convention"] = scores.convention.name
        line["totals"] = dict(zip(scores.totals, _short(scores.totals.values(), 6), strict=True))
        line["dropped"] = scores.dropped
        by_word = {name: _short(column, _DECIMALS) for name, column in scores.columns.items()}
        words = {"words": scores.words, "uses": by_word.pop("uses")}
        if last.get(result.data) != words:
            last[result.data] = words
            line |= words
        line["by_word"] = by_word
        lines.append(json.dumps(line, ensure_ascii=False, separators=(",", ":"), default=_plain))
    write_text(path, "".join(f"{line}\n" for line in lines))


def read_results(path: Path) -> list[Result]:
    """The runs in one file. Totals are computed afresh from the scores by word."""
    results, last = [], {}
    try:
        for line in map(json.loads, path.read_bytes().splitlines()):
            if "words" in line:
                last[line["data"]] = line
            words = last[line["data"]]
            values = {"uses": words["uses"], **line["by_word"]}
            columns = {name: np.array(column, float) for name, column in values.items()}
            convention = _CONVENTIONS[line["convention"]]
            line["scores"] = Scores(tuple(words["words"]), columns, convention, line["dropped"])
            given = line.keys() & {field.name for field in fields(Result)}
            results.append(Result(**{name: line[name] for name in given}))
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise WsiError(f"{path} is missing or damaged. `wsi reproduce` writes it.") from error
    return results


def _short(values: Iterable[float], decimals: int) -> list[float | None]:
    rounded = (round(float(value), decimals) for value in values)
    return [None if np.isnan(v) else int(v) if v.is_integer() else v for v in rounded]


def _plain(value: object) -> object:
    return value.item() if isinstance(value, np.generic) else str(value)
