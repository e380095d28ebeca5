"""Gold senses in the cells of a table: none, one, several, or several with weights."""

import re
from collections.abc import Collection, Mapping, Sequence

_NONE = {"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "?", "??", "-", "–", "—"}
_WEIGHT = r"(\d{1,9}(?:\.\d+)?(?:e-?\d{1,2})?)(?:[\s;,|]+|$)"
_GRADED = re.compile(rf"([^/]+?)/{_WEIGHT}")
_PAIRED = re.compile(rf"([^:=]+?)[:=] ?{_WEIGHT}")


def parse_gold(cell: str, known: Collection[str] = ()) -> dict[str, float]:
    """The senses in a cell. It is cut at `;`, `|` or `,` only into `known` senses, unlike a gloss.

    >>> parse_gold("money/2 river/1"), parse_gold("edge, of water"), parse_gold("a; b", ["a", "b"])
    ({'money': 2.0, 'river': 1.0}, {'edge, of water': 1.0}, {'a': 1.0, 'b': 1.0})
    """
    if (cell := " ".join(cell.split())) in _NONE:
        return {}
    # One colon proves nothing: WordNet's sense keys and "1:2" have them.
    for pattern, fewest in ((_GRADED, 1), (_PAIRED, 2)) if len(cell) < 500 else ():
        pairs = pattern.findall(cell)
        if pairs and not pattern.sub("", cell) and (len(pairs) >= fewest or "." in pairs[0][1]):
            return {sense.strip(): float(weight) for sense, weight in pairs if float(weight)}
    parts = [part.strip() for part in re.split("[;|,]", cell)]
    return dict.fromkeys(parts if all(part in known for part in parts) else [cell], 1.0)


def parse_column(cells: Sequence[str]) -> list[dict[str, float]]:
    """The senses in each cell, knowing those that fill a cell alone."""
    known = {cell.strip() for cell in cells} - _NONE
    senses = {cell: parse_gold(cell, known) for cell in set(cells)}
    return [senses[cell] for cell in cells]


def format_gold(gold: Mapping[str, float]) -> str:
    """The cell that `parse_gold` reads as `gold`."""
    if list(gold.values()) == [1.0]:
        return next(iter(gold))
    return " ".join(f"{sense}/{weight:g}" for sense, weight in gold.items())
