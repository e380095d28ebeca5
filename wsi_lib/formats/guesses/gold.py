"""Gold senses in the cells of a table: none, one, several, or several with weights."""

import re
from collections.abc import Mapping, Sequence

_NONE = {"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "?", "??", "-", "–", "—"}
_WEIGHT = r"(\d{1,9}(?:\.\d+)?(?:e-?\d{1,2})?)(?:[\s;,|]+|$)"
_PAIRS = re.compile(rf"([^/]+?)/{_WEIGHT}"), re.compile(rf"([^:=]+?)[:=] ?{_WEIGHT}")


def parse_column(cells: Sequence[str]) -> list[dict[str, float]]:
    """The senses in each cell. A cell is a name as typed, unless the column shows otherwise.

    It is cut at `;`, `|` or `,` into senses that also stand alone. Numbers are weights if some
    cell weighs several senses, or if all have a decimal point.

    >>> parse_column(["1/2", "edge, of water", "1/2; 2/1", "2/1"])[:3]
    [{'1/2': 1.0}, {'edge, of water': 1.0}, {'1/2': 1.0, '2/1': 1.0}]
    >>> parse_column(["money/2 river/1", "money/3"])
    [{'money': 2.0, 'river': 1.0}, {'money': 3.0}]
    """
    tidy = {cell: " ".join(cell.split()) for cell in set(cells)}
    known = set(tidy.values()) - _NONE
    senses = {}
    for cell in known:
        parts = [part.strip() for part in re.split("[;|,]", cell)]
        senses[cell] = dict.fromkeys(parts if known.issuperset(parts) else [cell], 1.0)
    for pattern in _PAIRS:
        whole = (cell for cell in known if len(cell) < 500 and not pattern.sub("", cell))
        pairs = {cell: pattern.findall(cell) for cell in whole}
        several = any(len(found) > len(senses[cell]) for cell, found in pairs.items())
        if several or all("." in weight for found in pairs.values() for _, weight in found):
            for cell, found in pairs.items():
                senses[cell] = {name.strip(): float(w) for name, w in found if float(w)}
    return [senses.get(tidy[cell], {}) for cell in cells]


def format_gold(gold: Mapping[str, float]) -> str:
    """The cell that `parse_column` reads as `gold`."""
    if len(gold) == 1:
        ((sense, weight),) = gold.items()
        return sense if weight == 1 else f"{sense}/{float(weight)}"
    return " ".join(f"{sense}/{weight:g}" for sense, weight in gold.items())
