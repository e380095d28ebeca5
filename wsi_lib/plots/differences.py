"""Paired differences between scores, with their intervals."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

from wsi_lib import plots
from wsi_lib.metrics.scores import Difference


def draw_differences(axes: Axes, *series: Mapping[str, Difference]) -> Axes:
    """A row for each name, with a dot and its 95% interval in points, for each of the `series`."""
    names = list({name: None for found in series for name in found})
    for k, found in enumerate(series):
        value, low, high, _ = 100 * np.array(list(found.values())).T
        rows = np.array([names.index(name) for name in found]) + 0.3 * (k - (len(series) - 1) / 2)
        axes.hlines(rows, low, high, color=plots.colour(k))
        axes.plot(value, rows, plots.MARKERS[k], color=plots.colour(k), markersize=5)
    axes.axvline(0, color=plots.GREY, linewidth=0.8, zorder=0)
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.5, -0.5)
    return axes
