"""The report: one HTML page that needs no other file and no network."""

import base64
import hashlib
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
import pandas as pd

from wsi_lib.descriptions.groups import grouping
from wsi_lib.descriptions.projection import plane
from wsi_lib.metrics import MEASURES, score
from wsi_lib.progress import track
from wsi_lib.report.entries import Entry, count, entries, in_context, one_line, percent
from wsi_lib.report.summary import reading
from wsi_lib.senses import Senses
from wsi_lib.uses import Dataset, Uses

#: A use with less confidence than this is marked as doubtful.
DOUBTFUL = 0.6

_HERE = Path(__file__).parent
_MAX_SENSES, _MAX_DOTS, _CONTEXT, _COLOURS = 50, 2000, 400, 10
_BASELINES: dict[str, Callable[[int], Iterable[Any]]] = {
    "All in one sense": np.zeros,
    "Each use alone": range,
    "Three at random": lambda n: np.random.default_rng(n).integers(3, size=n),
}


def page(
    dataset: Dataset, senses: Mapping[str, Senses], by: str | None = None, origin: str = ""
) -> str:
    """The report's HTML. `by` names a column to compare shares over; `origin` is a sentence."""
    groups = grouping(dataset, by) if by else None
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE, encoding="utf-8"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters.update(colour=_colour, count_of=count, in_context=in_context)
    environment.filters.update(percent=percent)
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    script = (_HERE / "report.js").read_text(encoding="utf-8")
    scores, totals = _scores(dataset, senses) if dataset.has_gold else ({}, None)
    own = {} if dataset.extra is None else dataset.extra.to_dict("index")
    return environment.get_template("report.html").render(
        title=f"Senses of {dataset.words[0].word}"
        if len(dataset) == 1
        else f"Senses in {dataset.name}",
        origin=origin,
        reading=reading(dataset),
        skipped=len(dataset.skipped),
        words=[_word(u, senses[u.word], groups, own) for u in track(dataset.words, "Report")],
        by=by,
        scores=scores,
        totals=totals,
        doubtful=DOUBTFUL,
        max_dots=_MAX_DOTS,
        style=(_HERE / "report.css").read_text(encoding="utf-8"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _colour(index: int) -> str:
    return "none" if index < 0 else f"c{index}" if index < _COLOURS else "small"


def _word(
    uses: Uses, senses: Senses, groups: pd.Series | None, own: Mapping[Any, Mapping[Any, str]]
) -> dict[str, Any]:
    found, labels = entries(uses, senses), senses.labels
    rank = {entry.index: place for place, entry in enumerate(found)}
    places = _places(senses, found)
    lines = []
    for i, (use, k, sure) in enumerate(zip(uses, labels, senses.confidence.tolist(), strict=True)):
        about = {"id": use.id, "gold": ", ".join(use.gold), **own.get(use.row, {})}
        about |= {"sense": found[rank[k]].name, "confidence": f"{sure:.2f}", "label": ""}
        details = " · ".join(
            f"{name}: {cell[:200]}" for name, cell in about.items() if cell.strip()
        )
        numbers = rank[k], round(sure, 3), int(sure < DOUBTFUL), places.get(i)
        lines.append((*in_context(use, _CONTEXT), *numbers, one_line(details)))
    # Senses beyond those with a colour of their own share one column and one part of each bar.
    columns = {min(e.index, _COLOURS): e.name if e.index < _COLOURS else "smaller" for e in found}
    pooled = pd.Series(np.minimum(labels, _COLOURS))

    def sizes(part: pd.Series) -> list[tuple[int, int]]:
        return [(index, int((part == index).sum())) for index in columns]

    parts = (
        ()
        if groups is None
        else pooled.groupby(groups[[use.row for use in uses]].array, observed=True)
    )
    named = [{"name": e.name, "label": e.label, "colour": _colour(e.index)} for e in found]
    return {
        "name": uses.word,
        "language": uses.language,
        "n_senses": sum(entry.index >= 0 for entry in found),
        "n_uses": len(uses),
        "main": [entry for entry in found if entry.index < _COLOURS],
        "smaller": [entry for entry in found if _COLOURS <= entry.index < _MAX_SENSES],
        "n_smaller": sum(entry.index >= _COLOURS for entry in found),
        "columns": columns,
        "sizes": sizes(pooled),
        "mapped": bool(places),
        "shares": [(value, len(part), sizes(part)) for value, part in parts],
        "data": {"senses": named, "uses": lines},
    }


def _places(senses: Senses, found: list[Entry]) -> dict[int, list[int]]:
    """Use -> its place on a square of side 400. A sample leaves every sense some dots."""
    n, labels = len(senses.ids), senses.labels
    if senses.vectors is None or n < 3:
        return {}
    rng = np.random.default_rng(0)
    luck = rng.random(n)
    for entry in found[:_MAX_SENSES]:
        luck[np.flatnonzero(labels == entry.index)[:10]] = 0
    drawn = np.sort(np.argsort(luck)[:_MAX_DOTS])
    places = plane(senses.vectors[drawn])
    places -= (places.min(axis=0) + places.max(axis=0)) / 2
    places = 200 + 200 * places / (np.abs(places).max() or 1)
    return dict(zip(drawn.tolist(), places.round().astype(int).tolist(), strict=True))


def _scores(
    dataset: Dataset, senses: Mapping[str, Senses]
) -> tuple[dict[str, pd.DataFrame], pd.DataFrame]:
    """Tables of answers by measures: one for each word with gold senses, and one of the totals."""
    answers = {"These senses": score(dataset, senses)}
    for title, labels in _BASELINES.items():
        # As keys, since a matrix of weights for singletons would be uses by uses.
        key = {
            uses.word: {
                id_: {str(k): 1.0} for id_, k in zip(uses.ids, labels(len(uses)), strict=True)
            }
            for uses in dataset
        }
        answers[title] = score(dataset, key)
    rules = answers["These senses"].convention
    wanted = [
        rules.headline,
        "ari",
        "bcubed",
        "v_measure",
        *rules.avg_of * (rules.headline == "avg"),
    ]
    names = {measure: MEASURES[measure] for measure in wanted}
    rows = pd.concat({title: scores.by_word[list(names)] for title, scores in answers.items()})
    rows = rows.rename(columns=names)
    totals = pd.DataFrame({title: scores.totals for title, scores in answers.items()}).T
    by_word = {str(word): table.droplevel(1) for word, table in rows.groupby(level=1)}
    return by_word, totals[list(names)].rename(columns=names)
