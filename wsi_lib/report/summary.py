"""Plain text for the terminal: how the input was read, and the senses found in it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from textwrap import TextWrapper

import pandas as pd

from wsi_lib.datasets.groups import shares
from wsi_lib.report.entries import Entry, Lexicographer
from wsi_lib.report.wording import count, one_line, percentages
from wsi_lib.senses import Senses
from wsi_lib.text.language import language_name
from wsi_lib.uses import Dataset, Uses

_MAX_SENSES, _MAX_SHARES, _MAX_ROWS = 20, 6, 20
_TUNED = ("en", "ru", "de", "no")  # the default method's development sets


def languages(codes: Iterable[str]) -> str:
    """A sentence that names the languages, and marks those without development data.

    >>> languages(["en", "fr", "en"])
    'Language: English (en), French (fr, settings untuned).'
    """
    marked = {code: code if code in _TUNED else f"{code}, settings untuned" for code in codes}
    return f"Language: {', '.join(f'{language_name(c)} ({mark})' for c, mark in marked.items())}."


def extent(dataset: Dataset) -> str:
    """Sentences on the size and language of what was read."""
    size = f"{count(sum(map(len, dataset)), 'use')} of {count(len(dataset), 'word')}"
    return f"Read {size} from {dataset.name}. {languages(uses.language for uses in dataset)}"


def reading(dataset: Dataset) -> list[str]:
    """Sentences on what was read: its `extent`, its notes, and every row that cannot be used."""
    lines = [extent(dataset), *dataset.notes]
    numbers = defaultdict(list)
    for row in dataset.skipped:
        numbers[row.reason.rstrip(".")].append(str(row.number))
    for reason, rows in numbers.items():
        if rows[0] == "0":  # skipped after reading, when the numbers are no longer known
            lines.append(f"No sense for {count(len(rows), 'row')}: {reason}.")
            continue
        listed = f"row{'s' * (len(rows) > 1)} {', '.join(rows[:_MAX_ROWS])}"
        more = f" and {len(rows) - _MAX_ROWS:,} more" if rows[_MAX_ROWS:] else ""
        lines.append(f"No sense for {listed}{more}: {reason}.")
    return [one_line(line) for line in lines]


def summary(
    dataset: Dataset,
    senses: Mapping[str, Senses],
    width: int = 100,
    groups: pd.Series | None = None,
) -> str:
    """Each word's entries for `width` columns, and its senses' shares in any `groups`."""
    lines = []
    for uses in dataset:
        found = Lexicographer(uses).entries(senses[uses.word], examples=2)
        number = count(len(found.keys() - {-1}), "sense")
        drawn = f", of {uses.frequency:,} found" if (uses.frequency or 0) > len(uses) else ""
        lines += ["", f"{one_line(uses.word)}: {number} in {count(len(uses), 'use')}{drawn}"]
        parts = percentages([entry.size for entry in found.values()])
        for entry, share in list(zip(found.values(), parts, strict=True))[:_MAX_SENSES]:
            lines += _entry_lines(entry, share, width)
        if len(found) > _MAX_SENSES:
            lines.append(f"  and {len(found) - _MAX_SENSES:,} more")
        if groups is not None:
            lines += _share_lines(uses, senses[uses.word], found, groups)
    return "\n".join(lines[1:])


def _entry_lines(entry: Entry, share: str, width: int) -> list[str]:
    title = one_line(": ".join(filter(None, [entry.name, entry.label])))
    lists = {
        "phrase": entry.phrase,
        "collocates": ", ".join(entry.collocates),
        "forms": ", ".join(f"{form} {n:,}" for form, n in entry.forms.items()),
    }
    texts = [f"{name}: {text}" for name, text in lists.items() if text]
    for use in entry.examples.values():
        texts.append(f"- {use.left}[{use.target}]{use.right}" if use.span else f"- {use.text}")
    wrap = TextWrapper(max(width, 30), " " * 6, " " * 8, break_on_hyphens=False).wrap
    heading = f"  {title}  ({count(entry.size, 'use')}, {share})"
    return [heading, *(line for text in texts for line in wrap(one_line(text)))]


def _share_lines(
    uses: Uses, senses: Senses, found: Mapping[int, Entry], groups: pd.Series
) -> list[str]:
    table = shares(uses, senses.labels, senses.n_senses, groups)
    shown, lines = list(found)[:_MAX_SHARES], [f"  Shares by {groups.name}, with 95% intervals:"]
    for group, counts, _, low, high in zip(*table, strict=True):
        parts, size = percentages(counts.tolist()), count(int(counts.sum()), "use")
        cells = [
            f"{found[k].name}: {parts[k]} ({100 * low[k]:.0f}-{100 * high[k]:.0f})" for k in shown
        ]
        lines.append(f"      {one_line(group)}, {size}.  {one_line('; '.join(cells))}")
    return lines
