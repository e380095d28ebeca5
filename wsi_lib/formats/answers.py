"""Our output table: one row per input row, which a user may correct and give back."""

from collections import Counter
from collections.abc import Mapping

import numpy as np
import pandas as pd

from wsi_lib.formats.guesses.columns import OURS, find_roles
from wsi_lib.formats.guesses.gold import format_gold
from wsi_lib.senses import Senses
from wsi_lib.text.targets import occurrence
from wsi_lib.uses import Dataset

#: The `sense` of a use that fits none of its word's senses. A skipped row's is empty.
NONE = "none"
#: The `label` of such a use, with the name of the closest sense.
NEAREST = "(nearest: {})"
LABEL_TERMS = 5


def labels(senses: Senses) -> list[str]:
    """Each sense's characteristic terms as one short string.

    No two are alike, because its label tells where a row was before the user moved it.
    """
    found, times = [], Counter[str]()
    for terms in senses.terms or [()] * senses.n_senses:
        label = ", ".join(terms[:LABEL_TERMS])
        times[label] += 1
        found.append(f"{label} ({times[label]})" if label and times[label] > 1 else label)
    return found


def row_labels(senses: Senses) -> list[str]:
    """The `label` of each use: that of its sense or, if it has none, the name of the nearest."""
    own, notes = labels(senses), [*map(NEAREST.format, senses.names), ""]
    nearest = np.full(len(senses.ids), -1) if senses.nearest is None else senses.nearest
    return [own[k] if k >= 0 else notes[n] for k, n in zip(senses.labels, nearest, strict=True)]


def to_table(dataset: Dataset, senses: Mapping[str, Senses]) -> pd.DataFrame:
    """Every row of `dataset` in input order: our columns, then the user's own and any gold.

    `occurrence` is there only if some target is not the first of its spelling in its text.
    A column that has one of our names and other contents is kept as `input_<name>`.
    """
    rows, places = [], []
    for uses in dataset:
        found = senses[uses.word]
        names = [*found.names, NONE]  # label -1 is the last
        answers = zip(found.labels, found.confidence.round(3), row_labels(found), strict=True)
        for use, (k, sure, label) in zip(uses, answers, strict=True):
            answer = use.id, uses.word, use.target, names[k], sure, use.text, label
            rows.append((*answer, occurrence(use.text, use.span), format_gold(dict(use.gold))))
            places.append(use.row)
    for row in dataset.skipped:
        rows.append((row.id, row.word, "", "", np.nan, row.text, f"({row.reason})", 1, ""))
        places.append(row.row)
    table = pd.DataFrame(rows, index=places, columns=[*OURS, "gold"])
    gold = table.pop("gold")
    if (table["occurrence"] == 1).all():
        del table["occurrence"]
    own = pd.DataFrame() if dataset.extra is None else dataset.extra
    for title, column in own.reindex(places, fill_value="").items():
        name = str(title)
        if name not in ("id", "word") or (column != table[name]).any():
            while name.casefold() in OURS or name in table:
                name = f"input_{name}"
            table[name] = column
    theirs = [name for name in table if name not in OURS]
    if dataset.has_gold and "gold" not in find_roles(["text", *theirs], {}):
        table["gold"] = gold
    return table.sort_index(kind="stable").reset_index(drop=True)
