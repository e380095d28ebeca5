"""The report: one HTML page that needs no other file and no network."""

import base64
import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
import pandas as pd

from wsi_lib.datasets.groups import OTHER, UNKNOWN, grouping
from wsi_lib.progress import track
from wsi_lib.report.columns import shown_columns
from wsi_lib.report.contents import MOST_DOTS, Contents
from wsi_lib.report.scores import score_tables
from wsi_lib.report.summary import extent, summary
from wsi_lib.report.wording import count
from wsi_lib.senses import Senses
from wsi_lib.uses import Dataset, Uses

#: A use with less confidence than this is marked as doubtful.
DOUBTFUL = 0.6

_HERE = Path(__file__).parent
_FEW_WORDS = 12  # with more, the report opens on its index
_MANY_WORDS = 100  # with more, each word gets less work
_INDEXED_SENSES = 10


def page(
    dataset: Dataset,
    senses: Mapping[str, Senses],
    by: str | None = None,
    breaks: Sequence[float] = (),
    keep: Sequence[str] = (),
    word_columns: pd.DataFrame | None = None,
    origin: str = "",
) -> str:
    """The report's HTML. The options are `write`'s.

    The notes on how the input was read stay out of it, as they may name files and columns.
    """
    groups = grouping(dataset, by, breaks) if by else None
    columns = shown_columns(dataset, [by, *keep] if by else keep)
    contents = Contents(columns, groups, quick=len(dataset) > _MANY_WORDS)
    scores, totals = score_tables(dataset, senses) if dataset.has_gold else ({}, None)
    facts = _facts(word_columns)
    by_name = {uses.word: uses for uses in dataset}
    words = [by_name[word] for word in dict.fromkeys([*facts, *by_name]) if word in by_name]
    blocks = {
        f"word-{n}": _json(
            contents.word(uses, senses[uses.word]) | {"scores": scores.get(uses.word)}
        )
        for n, uses in enumerate(track(words, "Report"))
    }
    skipped = [
        (r.row, r.id, r.word, r.text, r.reason, contents.cells(r.row)) for r in dataset.skipped
    ]
    blocks |= {"skipped": _json(skipped), "strings": _json(list(contents.strings))}
    report = {
        # Corrections in a browser's storage belong to these uses and senses, and to no others.
        "id": _digest(*blocks.values()),
        "words": [_listing(u, senses[u.word]) | {"facts": facts.get(u.word, {})} for u in words],
        "facts": list(next(iter(facts.values()), ())),
        "opensOnIndex": len(words) > _FEW_WORDS or bool(facts),
        "columns": list(columns),
        "groups": None if groups is None else _groups(groups),
        "totals": totals,
        "doubtful": DOUBTFUL,
        "mostDots": MOST_DOTS,
    }
    script = _script()
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE, encoding="utf-8"),
        autoescape=True,
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    unused = f"{count(len(skipped), 'row')} could not be used." if skipped else ""
    return environment.get_template("report.html").render(
        title=f"Senses in {dataset.name}" if words[1:] else f"Senses of {words[0].word}",
        about=" ".join(filter(None, [origin, extent(dataset), unused])),
        summary=summary(replace(dataset, words=tuple(words[:_FEW_WORDS])), senses),
        blocks={"report": _json(report), **blocks},
        style=(_HERE / "report.css").read_text(encoding="utf-8"),
        script=script,
        script_hash=_digest(script),
    )


def _listing(uses: Uses, senses: Senses) -> dict[str, Any]:
    """A word's row in the index, which the script shows without reading the word."""
    sizes = np.bincount(senses.labels + 1, minlength=senses.n_senses + 1)[1:]
    terms = senses.terms or [()] * senses.n_senses
    present = np.flatnonzero(sizes).tolist()
    return {
        "name": uses.word,
        "language": uses.language,
        "frequency": uses.frequency or len(uses),
        "size": len(uses),
        "count": len(present),
        "senses": [
            {"id": k, "name": senses.names[k], "size": int(sizes[k]), "terms": terms[k][:3]}
            for k in present[:_INDEXED_SENSES]
        ],
    }


def _facts(table: pd.DataFrame | None) -> dict[Any, dict[Any, Any]]:
    """Word -> column -> value, for the columns that the index lacks."""
    if table is None:
        return {}
    table = table.set_index("word") if "word" in table else table
    table = table.drop(columns=["frequency", "uses", "senses", "labels"], errors="ignore")
    table = table.replace([np.inf, -np.inf], np.nan)
    return table.astype(object).where(table.notna(), None).to_dict("index")


def _groups(groups: pd.Series) -> dict[str, Any]:
    names = list(groups.cat.categories)
    periods = sum(name not in (UNKNOWN, OTHER) for name in names) if groups.cat.ordered else 0
    return {"by": groups.name, "names": names, "periods": periods}


def _script() -> str:
    """The files in `script/` as one, with `main.js` last. Their imports are for the linter."""
    paths = sorted((_HERE / "script").glob("*.js"), key=lambda path: (path.stem == "main", path))
    joined = "\n".join(path.read_text(encoding="utf-8") for path in paths)
    return re.sub(r"^import [^;]*;\n|^export ", "", joined, flags=re.MULTILINE)


def _json(value: Any) -> str:
    """JSON that cannot end the element that holds it."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)
    return text.replace("<", "\\u003c")


def _digest(*texts: str) -> str:
    digest = hashlib.sha256()
    for text in texts:
        digest.update(text.encode())
    return base64.b64encode(digest.digest()).decode()
