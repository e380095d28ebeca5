"""What the report's script is given about each word. `script/data.js` reads it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wsi_lib.datasets.groups import group_codes
from wsi_lib.descriptions.labels import label_terms, typical_uses
from wsi_lib.descriptions.outline import Branch, outline
from wsi_lib.descriptions.projection import plane, principal_plane, sketch
from wsi_lib.formats.answers import LABEL_TERMS, row_labels
from wsi_lib.report.entries import Entry, Lexicographer
from wsi_lib.senses import Senses
from wsi_lib.text.targets import occurrence
from wsi_lib.uses import Use, Uses

MOST_DOTS = 2000
_KEPT_DOTS = 10  # of each sense, however rare
_SIDE = 400  # of the map


class Contents:
    """Turns words into plain JSON values. A string that several uses have is stored once.

    If `quick`, a map is of principal components, and a part that splits off has no chosen examples.
    """

    def __init__(
        self, columns: Mapping[str, pd.Series], groups: pd.Series | None, quick: bool
    ) -> None:
        self._columns = [column.to_dict() for column in columns.values()]
        self._groups, self._quick = groups, quick
        self.strings: dict[str, int] = {}

    def word(self, uses: Uses, senses: Senses) -> dict[str, Any]:
        """The `branches` of the word's tree of senses, and its `uses` column by column."""
        points = None if senses.vectors is None else sketch(senses.vectors)
        tree, labels = outline(points, senses.labels, senses.n_senses), senses.labels
        twigs = labels.copy()
        for k, branch in enumerate(tree):
            twigs[branch.rows] = k
        remarks = row_labels(senses)
        columns = {
            "row": [use.row for use in uses],
            "id": uses.ids,
            "text": [self._string(use.text) for use in uses],
            "span": [_span(use) for use in uses],
            "branch": twigs.tolist(),
            "confidence": senses.confidence.round(3).tolist(),
            "remark": {i: remarks[i] for i in np.flatnonzero(labels < 0).tolist()},
            "place": [] if points is None or len(uses) < 3 else self._places(points, labels),
            "group": [] if self._groups is None else group_codes(uses, self._groups).tolist(),
            "cells": [self.cells(use.row) for use in uses] if self._columns else [],
        }
        return {"branches": self._branches(uses, senses, tree, points), "uses": columns}

    def cells(self, row: int) -> list[int]:
        """A row's cells in the user's columns, as positions among the `strings`."""
        return [self._string(column[row]) for column in self._columns]

    def _string(self, text: str) -> int:
        return self.strings.setdefault(text, len(self.strings))

    def _branches(
        self, uses: Uses, senses: Senses, tree: list[Branch], points: Any
    ) -> list[dict[str, Any]]:
        writer, found = Lexicographer(uses), []
        entries = writer.entries(senses)
        names, roots = list(senses.names), list(range(senses.n_senses))
        for k, (parent, level, rows) in enumerate(tree):
            if k < senses.n_senses:
                entry, terms = entries.get(k), senses.terms[k] if senses.terms else ()
            else:
                roots.append(roots[parent or 0])
                names.append(_part_name(names[roots[k]], roots.count(roots[k])))
                if not self._quick:
                    rows = [
                        rows[i] for i in typical_uses(points[rows], np.zeros(len(rows), int), 1)[0]
                    ]
                entry = writer.entry(names[k], "", rows, examples=0 if self._quick else 3)
                terms = label_terms(uses[rows[0]], entry.phrase, entry.collocates)
            about = {"name": names[k], "parent": parent, "level": level}
            found.append(about | {"terms": terms[:LABEL_TERMS]} | _described(uses, entry))
        return found

    def _places(self, points: NDArray[Any], labels: NDArray[np.intp]) -> list[Any]:
        """Each use's place on a square. A sample leaves every sense some dots."""
        luck = np.random.default_rng(0).random(len(labels))
        for sense in np.unique(labels)[: MOST_DOTS // _KEPT_DOTS // 4]:
            luck[np.flatnonzero(labels == sense)[:_KEPT_DOTS]] = 0
        drawn = np.sort(np.argsort(luck)[:MOST_DOTS])
        places = (principal_plane if self._quick else plane)(points[drawn])
        places -= (places.min(axis=0) + places.max(axis=0)) / 2
        places = _SIDE / 2 * (1 + places / (np.abs(places).max() or 1))
        placed = dict(zip(drawn.tolist(), places.round().astype(int).tolist(), strict=True))
        return [placed.get(i) for i in range(len(labels))]


def _part_name(sense: str, number: int) -> str:
    """The name of a sense's second, third or later part.

    >>> _part_name("1", 2), _part_name("river", 3)
    ('1b', 'river c')
    """
    return f"{sense}{' ' * (not sense.isdigit())}{chr(ord('a') + number - 1)}"


def _described(uses: Uses, entry: Entry | None) -> dict[str, Any]:
    """An example is its use's position and, if it is not the whole text, its own two sides."""
    if entry is None:
        return {"phrase": "", "collocates": [], "examples": []}
    examples = [
        [i] if use.text == uses[i].text else [i, use.left, use.right]
        for i, use in entry.examples.items()
    ]
    return {"phrase": entry.phrase, "collocates": entry.collocates, "examples": examples}


def _span(use: Use) -> list[int]:
    """The target's ends as JavaScript counts them, and its `occurrence` unless that is 1."""
    if not use.span:
        return []
    ends = [len(use.text[:end].encode("utf-16-le")) // 2 for end in use.span]
    is_first = use.text.find(use.target) == use.span[0] == use.text.rfind(use.target)
    nth = 1 if is_first else occurrence(use.text, use.span)
    return ends if nth == 1 else [*ends, nth]
