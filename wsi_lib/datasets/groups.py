"""Groups of uses by one of the user's columns, such as periods, and the senses' shares in each."""

import math
import re
from collections.abc import Sequence
from datetime import date, timedelta
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wsi_lib.errors import WsiError
from wsi_lib.formats.corpora.sentence import year_in
from wsi_lib.uses import Dataset, Uses

#: The groups that are no period or genre: cells without a value, and values too rare to show.
UNKNOWN, OTHER = "(unknown)", "(other)"
MOST_GROUPS = 24

_NO_VALUE = re.compile(
    r"\W*(|n/?a|nan|nat|null|none|unk|unknown|undated|missing|n\.? ?d|9999)\W*", re.IGNORECASE
)
_EARLY_YEAR = re.compile(r"(?!999)[1-9]\d\d")
_SHORT_DATE = re.compile(r"\d\d?[-/.](?:\d\d?|[A-Za-z]{3})[-/.](\d\d)(?: .*)?")
_DAY = re.compile(r"\d{8}|\d+[-/. ]\w+[-/., ]+\d+.*|\w+ \d+, \d+")
_EXCEL_DAYS = re.compile(r"[1-6]\d{4}(?:\.\d+)?")
_MONTH = re.compile(r"\d{4}-(?:0\d|1[0-2])(?!\d)")
_Z = 1.959964  # 95% of a normal distribution lies within this many standard deviations


class Shares(NamedTuple):
    """The `groups` that have uses, and four arrays of (groups, senses + 1).

    The last column is for the uses that fit no sense. `low` and `high` bound each `share`.
    """

    groups: list[str]
    counts: NDArray[np.intp]
    share: NDArray[np.float64]
    low: NDArray[np.float64]
    high: NDArray[np.float64]


def own_column(dataset: Dataset, name: str) -> pd.Series:
    """The user's column of that name, in any letter case."""
    own = pd.DataFrame() if dataset.extra is None else dataset.extra
    titles = {title.casefold(): title for title in own}
    if name.casefold() not in titles:
        known = f"Choose from: {', '.join(own)}." if titles else "It has no columns of your own."
        raise WsiError(f"{dataset.name} has no column {name!r}. {known}")
    return own[name if name in own else titles[name.casefold()]]


def grouping(dataset: Dataset, by: str, breaks: Sequence[float] = ()) -> pd.Series:
    """Each row's group by the column `by`, as categories that are `ordered` if they are periods.

    Years, dates and numbers fall into about `MOST_GROUPS` periods of a round width at most, or
    into those that begin at the `breaks`. Of other values, so many of the commonest are kept.
    """
    cells = own_column(dataset, by)
    sizes = cells.value_counts(sort=False)
    tidy = {cell: _tidy(str(cell), by) for cell in sizes.index}
    spelling = {text.casefold(): text for text in reversed(tidy.values())}
    tidy = {cell: spelling[text.casefold()] for cell, text in tidy.items()}
    sizes = sizes.groupby(tidy).sum()
    sizes = sizes[[not _NO_VALUE.fullmatch(text) for text in sizes.index]]
    numbers = _numbers(sizes)
    if len(numbers):
        groups = _periods(numbers.sort_values(kind="stable"), breaks)
    elif breaks:
        raise WsiError(f"--breaks needs years, dates or numbers, and {by!r} holds other values.")
    else:
        common = sorted(sizes.nlargest(MOST_GROUPS).index, key=str.casefold)
        groups = {text: text for text in common} | dict.fromkeys(sizes.index.drop(common), OTHER)
    named = {cell: groups.get(text, UNKNOWN) for cell, text in tidy.items()}
    order = list(dict.fromkeys([*groups.values(), *named.values()]))
    return cells.map(named).astype(pd.CategoricalDtype(order, ordered=bool(len(numbers))))


def parse_breaks(text: str | None) -> tuple[float, ...]:
    """The value of `--breaks`.

    >>> parse_breaks("1900, 1850")
    (1850.0, 1900.0)
    """
    numbers = pd.to_numeric(text.split(",") if text else [], errors="coerce")
    if not np.isfinite(numbers).all():
        raise WsiError(f"--breaks takes years or numbers, as in 1850,1900, not {text!r}.")
    return tuple(sorted(set(map(float, numbers))))


def group_codes(uses: Uses, groups: pd.Series) -> NDArray[np.intp]:
    """The position of each use's group among `groups.cat.categories`."""
    rows = groups.index.get_indexer([use.row for use in uses])
    return groups.array.codes[rows].astype(np.intp)


def shares(uses: Uses, labels: NDArray[np.intp], n_senses: int, groups: pd.Series) -> Shares:
    """How each group's uses divide among the senses, with 95% intervals (Wilson 1927).

    The intervals take the uses to be independent and their senses to be right.
    """
    counts = np.zeros((len(groups.cat.categories), n_senses + 1), dtype=np.intp)
    np.add.at(counts, (group_codes(uses, groups), labels), 1)  # the label -1 is the last column
    present = counts.any(axis=1)
    counts = counts[present]
    total = counts.sum(axis=1, keepdims=True)
    centre = (counts + _Z**2 / 2) / (total + _Z**2)
    radius = _Z * np.sqrt(counts * (total - counts) / total + _Z**2 / 4) / (total + _Z**2)
    share = counts / total
    low, high = np.clip(centre - radius, 0, share), np.clip(centre + radius, share, 1)
    return Shares(list(groups.cat.categories[present]), counts, share, low, high)


def _tidy(cell: str, title: str) -> str:
    """`cell` in one spelling. A date that has lost its format in Excel is a count of days."""
    text = " ".join(cell.split()).removesuffix(".0")
    if _EXCEL_DAYS.fullmatch(text) and re.search("date|datum|дата", title, re.IGNORECASE):
        return str(date(1899, 12, 30) + timedelta(float(text)))
    return text


def _numbers(sizes: pd.Series) -> pd.Series:
    """The year of each value if most rows have one, else its number if most do, else nothing."""
    texts = sizes.index.to_series()
    plain = pd.to_numeric(texts, errors="coerce").astype(float)
    years = texts.map(_year).astype(float)
    early = plain.where(texts.map(_EARLY_YEAR.fullmatch).notna())
    for enough, numbers in (years, years.fillna(early)), (plain, plain):
        if 2 * sizes[np.isfinite(enough)].sum() > sizes.sum():
            return numbers[np.isfinite(numbers)]
    return plain[:0]


def _year(text: str) -> float:
    if year := year_in(text):
        return int(year)
    if found := _SHORT_DATE.fullmatch(text):  # Excel's rule for the century
        return int(found[1]) + (2000 if int(found[1]) < 30 else 1900)
    return math.nan


def _periods(numbers: pd.Series, breaks: Sequence[float]) -> dict[str, str]:
    """Value -> the name of its period, for rising `numbers` that are indexed by their values."""
    texts, first, last = numbers.index, numbers.iloc[0], numbers.iloc[-1]
    gap = int((numbers % 1 == 0).all())  # whole numbers end before the next period begins
    if breaks:
        edges = [first, *(cut for cut in sorted(set(breaks)) if first < cut <= last), last + gap]
    elif len(texts) <= MOST_GROUPS and not any(map(_DAY.fullmatch, texts)):
        return {text: text for text in texts}
    elif 12 * (last - first + 1) <= MOST_GROUPS and all(map(_MONTH.match, texts)):
        return {text: text[: len("2020-01")] for text in sorted(texts)}
    else:
        width = _round_width(max((last - first + gap) / MOST_GROUPS, gap))
        edges = [width * k for k in range(int(first // width), int(last // width) + 2)]
    names = [
        f"{low:.10g}" if high - gap == low else f"{low:.10g}–{high - gap:.10g}"
        for low, high in pairwise(edges)
    ]
    periods = np.searchsorted(edges[1:-1], numbers, side="right")
    return {text: names[period] for text, period in zip(texts, periods, strict=True)}


def _round_width(least: float) -> float:
    """The first of 1, 2, 5, 10, 20, 50 and so on that reaches `least`."""
    unit = 10 ** math.floor(math.log10(least or 1))
    return next(unit * step for step in (1, 2, 5, 10) if unit * step >= least)
