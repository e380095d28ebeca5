"""The shares of a word's senses over time."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from wsi_lib import plots
from wsi_lib.datasets.groups import OTHER, UNKNOWN, shares
from wsi_lib.paths import replacing
from wsi_lib.senses import Senses
from wsi_lib.uses import Uses

MOST_WORDS, MOST_SENSES = 6, 5  # in one figure, and in one of its panels
_MOST_TICKS = 8


def draw_shares(axes: Axes, uses: Uses, senses: Senses, groups: pd.Series) -> Axes:
    """Each large sense's share of each group's uses, with its 95% interval.

    Periods are joined by lines. Genres have no order, and stand apart.
    """
    found = shares(uses, senses.labels, senses.n_senses, groups)
    names = [name for name in groups.cat.categories if name not in (UNKNOWN, OTHER)]
    rows = [row for row, name in enumerate(found.groups) if name in names]
    x = np.array([names.index(found.groups[row]) for row in rows])
    shown = min(senses.n_senses, MOST_SENSES)
    for k in range(shown):
        share, low, high = (values[rows, k] for values in (found.share, found.low, found.high))
        label = (
            f"{', '.join(senses.terms[k][:3]) or senses.names[k]} ({found.counts[rows, k].sum()})"
        )
        style: dict[str, Any] = {
            "color": plots.colour(k),
            "marker": plots.MARKERS[k],
            "ms": 4,
            "label": label,
        }
        if groups.cat.ordered:
            axes.plot(x, share, **style)
            axes.fill_between(x, low, high, color=plots.colour(k), alpha=0.15, linewidth=0)
        else:
            beside = x + 0.1 * (k - (shown - 1) / 2)
            axes.errorbar(beside, share, [share - low, high - share], linestyle="", **style)
    step = math.ceil(len(names) / _MOST_TICKS) if groups.cat.ordered else 1
    axes.set_xticks(range(0, len(names), step), names[::step], rotation=35, ha="right")
    axes.set(xlim=(-0.5, len(names) - 0.5), ylim=(-0.03, 1.03), ylabel="share of uses")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set_title(uses.word, loc="left", fontstyle="italic")
    more = f"the {shown} largest of {senses.n_senses}" if senses.n_senses > shown else "senses"
    axes.legend(title=f"{more} (uses)", loc="upper left", bbox_to_anchor=(1, 1), alignment="left")
    return axes


def shares_figure(words: Sequence[tuple[Uses, Senses]], groups: pd.Series) -> Figure:
    """A panel for each word, on one time axis."""
    height = 0.7 + 1.6 * len(words)
    figure, panels = plots.subplots(len(words), height=height, sharex=True, squeeze=False)
    for axes, (uses, senses) in zip(panels.flat, words, strict=True):
        draw_shares(axes, uses, senses, groups)
    panels[-1, 0].set_xlabel(str(groups.name))
    return figure


def save_figure(figure: Figure, path: Path) -> None:
    """Write it at print resolution, with fonts that publishers accept."""
    import matplotlib.pyplot as plt

    with plt.rc_context({"pdf.fonttype": 42}), replacing(path) as scratch:
        figure.savefig(scratch, dpi=300)
    plt.close(figure)
