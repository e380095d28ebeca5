"""Our output table: one row per input row, which a user may correct and give back."""

from collections import Counter
from collections.abc import Mapping

import numpy as np
import pandas as pd

from wsi_lib.errors import WsiError
from wsi_lib.formats.guesses.columns import find_roles
from wsi_lib.formats.guesses.gold import format_gold
from wsi_lib.senses import Senses
from wsi_lib.text.targets import occurrence
from wsi_lib.uses import Dataset, Uses

COLUMNS = ("id", "word", "target", "sense", "confidence", "text", "label", "occurrence")

#: The `sense` of a use that fits none of its word's senses. A skipped row's is empty.
NONE = "none"


def labels(senses: Senses) -> list[str]:
    """Each sense's characteristic terms as one short string."""
    return [", ".join(terms[:5]) for terms in senses.terms or [()] * senses.n_senses]


def to_table(dataset: Dataset, senses: Mapping[str, Senses]) -> pd.DataFrame:
    """Every row of `dataset` in input order: `COLUMNS`, then the user's own columns and any gold.

    `occurrence` is there only if some target is not the first of its spelling in its text.
    A column that has one of our names and other contents is kept as `input_<name>`.
    """
    rows, places = [], []
    for uses in dataset:
        found = senses[uses.word]
        names, terms = [*found.names, NONE], [*labels(found), ""]  # label -1 is the last
        for use, k, sure in zip(uses, found.labels, found.confidence.round(3), strict=True):
            answer = use.id, uses.word, use.target, names[k], sure, use.text, terms[k]
            rows.append((*answer, occurrence(use.text, use.span), format_gold(dict(use.gold))))
            places.append(use.row)
    for row in dataset.skipped:
        rows.append((row.id, row.word, "", "", np.nan, row.text, f"({row.reason})", 1, ""))
        places.append(row.row)
    table = pd.DataFrame(rows, index=places, columns=[*COLUMNS, "gold"])
    gold = table.pop("gold")
    if (table["occurrence"] == 1).all():
        del table["occurrence"]
    own = pd.DataFrame() if dataset.extra is None else dataset.extra
    for title, column in own.reindex(places, fill_value="").items():
        name = str(title)
        if name not in ("id", "word") or (column != table[name]).any():
            while name.casefold() in COLUMNS or name in table:
                name = f"input_{name}"
            table[name] = column
    theirs = [name for name in table if name not in COLUMNS]
    if dataset.has_gold and "gold" not in find_roles(["text", *theirs], {}):
        table["gold"] = gold
    return table.sort_index(kind="stable").reset_index(drop=True)


def senses_in(uses: Uses, table: pd.DataFrame) -> Senses:
    """The senses that a table gives `uses`, from the `sense`, `confidence` and `label` of its rows.

    Names that differ only in letter case or spacing are one sense. A label belongs to the sense
    that has most of its rows, so a row that the user moved brings no label along, and is certain.
    """
    rows = [use.row for use in uses]
    cells = table.reindex(index=rows, columns=["sense", "confidence", "label"], fill_value="")
    typed = [" ".join(name.split()) for name in cells["sense"]]
    folded = np.array([name.casefold() for name in typed])
    order = [name for name, _ in Counter(folded).most_common() if name not in ("", NONE)]
    if not order:
        raise WsiError(f"No row gives {uses.word!r} a sense. Fill one in, or leave the word out.")
    members = folded[:, None] == np.array(order)
    names = tuple(typed[first] for first in members.argmax(axis=0))
    owner: dict[str, str] = {}
    votes: dict[str, Counter[str]] = {name: Counter() for name in folded}
    for (label, name), count in Counter(zip(cells["label"], folded, strict=True)).most_common():
        if label and owner.setdefault(label, name) == name:
            for rank, term in enumerate(label.split(", "), 1):
                votes[name][term] += 1000 * count // rank  # merged senses each have a say
    terms = tuple(tuple(term for term, _ in votes[name].most_common()) for name in order)
    given = pd.to_numeric(cells["confidence"].str.replace(",", "."), errors="coerce")
    moved = cells["label"].map(owner).notna() & (cells["label"].map(owner) != folded)
    confidence = given.mask(moved).fillna(1.0).clip(0, 1).to_numpy()
    return Senses(
        uses.word, uses.ids, 1.0 * members, names, confidence, terms if any(terms) else ()
    )
