"""The self-checks of the exercises."""

from collections.abc import Iterable, Mapping, Set
from typing import Any

import pandas as pd


def expect(answer: object, right: object, hint: str, within: float = 1e-6) -> None:
    """Fail with `hint` unless `answer` has the values of `right`, in whatever type holds them.

    Numbers may be off by `within`, and letter case is ignored. Order counts unless `right` is a
    set or a mapping.

    >>> expect((0.333, "Bank"), [1 / 3, "bank"], "Divide by three.", within=0.001)
    """
    if not _same(_plain(answer), _plain(right), within):
        raise AssertionError(("No answer yet. " if answer is None else "") + hint)


def _plain(value: Any) -> Any:
    """Arrays, tensors and tables as Python's own numbers and lists. A Series stays as it is."""
    if hasattr(value, "toarray"):
        value = value.toarray()
    if isinstance(value, pd.DataFrame):
        value = value.to_numpy()
    return value.tolist() if hasattr(value, "tolist") and not hasattr(value, "items") else value


def _same(answer: Any, right: Any, within: float) -> bool:
    def same(a: object, b: object) -> bool:
        return _same(_plain(a), _plain(b), within)

    if isinstance(right, str):
        return isinstance(answer, str) and answer.strip().casefold() == right.casefold()
    if isinstance(right, int | float):
        return isinstance(answer, int | float) and (
            answer == right or abs(answer - right) <= within
        )
    if isinstance(right, Mapping):
        given = dict(answer.items()) if isinstance(answer, Mapping | pd.Series) else {}
        return given.keys() == right.keys() and all(same(given[k], right[k]) for k in right)
    if not isinstance(answer, Iterable) or isinstance(answer, str | Mapping):
        return answer is right
    ours, theirs = list(answer), list(right)
    if isinstance(right, Set):
        matches = [[same(a, b) for b in theirs] for a in ours]
        return all(map(any, matches)) and all(
            any(row[i] for row in matches) for i in range(len(theirs))
        )
    return len(ours) == len(theirs) and all(map(same, ours, theirs, strict=True))
