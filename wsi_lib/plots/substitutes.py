"""Distributions over substitutes, and how they are fused.

Each function takes a table with a row for each word and a column for each distribution.
"""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from wsi_lib import plots

#: A source of evidence keeps its colour in every chapter. Anything else is a fused result.
_COLOURS = {
    "forward": plots.COLOURS[0],
    "backward": plots.COLOURS[1],
    "similarity": plots.COLOURS[3],
    "prior": plots.GREY,
}


def _colour(name: str) -> str:
    return _COLOURS.get(name, plots.COLOURS[2])


def favourites(table: pd.DataFrame, n: int) -> pd.DataFrame:
    """The rows of the `n` likeliest words of each column, the first column's first.

    >>> table = pd.DataFrame({"forward": [0.1, 0.7, 0.2], "backward": [0.6, 0.3, 0.1]}, list("abc"))
    >>> favourites(table, 1).index.tolist()
    ['b', 'a']
    """
    return table.loc[
        list(dict.fromkeys(w for name in table for w in table[name].nlargest(n).index))
    ]


def distributions(probabilities: pd.DataFrame, source: str = "", one_scale: bool = True) -> Figure:
    """A panel of bars for each distribution, over the same words.

    Variants of one `source` all take its colour.
    """
    words, panels = probabilities.shape
    figure, row = plots.subplots(
        1, panels, height=0.9 + 0.2 * words, sharex=one_scale, sharey=True, squeeze=False
    )
    for axes, (name, column) in zip(row[0], probabilities.items(), strict=True):
        axes.barh(range(words), column, color=_colour(source or name))
        axes.set_title(name)
        axes.xaxis.set_major_locator(MaxNLocator(3))
        axes.xaxis.set_major_formatter("{x:g}")
        axes.grid()
    row[0, 0].set_yticks(range(words), probabilities.index)
    row[0, 0].set_ylim(words - 0.4, -0.6)
    scale = "" if one_scale else " (each panel has its own scale)"
    figure.supxlabel(f"probability{scale}", fontsize="medium")
    return figure


def evidence(log_lifts: pd.DataFrame) -> Axes:
    """Each source's log lift for each word: bars stacked to the right if for it, else left."""
    _, axes = plots.subplots(height=1.2 + 0.24 * len(log_lifts))
    rows, colours = range(len(log_lifts)), list(map(_colour, log_lifts))
    log_lifts.plot.barh(stacked=True, width=0.8, color=colours, edgecolor="white", ax=axes)
    axes.scatter(log_lifts.sum(axis=1), rows, c="black", marker="D", s=16, label="sum", zorder=3)
    axes.axvline(0, color="black", linewidth=0.8)
    axes.use_sticky_edges = False
    axes.set(xlabel="log lift: against the word ← 0 → for the word", ylabel="")
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=log_lifts.shape[1] + 1)
    return axes


def agreement(probabilities: pd.DataFrame, fused: str, top: int, axes: Axes) -> Axes:
    """The words at their forward and backward probability, with the `top` of `fused` marked.

    The least likely quarter on each side is cut off, to leave room for the marked words.
    """
    logs = np.log10(probabilities.clip(lower=np.finfo(np.float32).tiny))
    best, least = logs.nlargest(top, fused), logs.quantile(0.25)
    axes.scatter("forward", "backward", data=logs, s=2, c="#c8c8c8", linewidths=0)
    axes.scatter("forward", "backward", data=best, s=9, c=_colour(fused), linewidths=0)
    axes.set(xlim=(least["forward"], 0), xlabel="log₁₀ forward probability")
    axes.set(ylim=(least["backward"], 0), ylabel="log₁₀ backward probability")
    axes.set_title(f"the top {len(best)} of {fused}")
    return axes
