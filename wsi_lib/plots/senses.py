"""The uses of a word on a map."""

from matplotlib.axes import Axes

from wsi_lib import plots
from wsi_lib.descriptions.projection import plane
from wsi_lib.senses import Senses


def sense_map(senses: Senses, axes: Axes | None = None) -> Axes:
    """A point for each use, near the uses with like vectors, in the colour of its sense."""
    axes = axes or plots.subplots()[1]
    (x, y), labels = plane(senses.vectors).T, senses.labels
    shown = min(senses.n_senses, len(plots.COLOURS))
    for k in range(shown):
        name = ", ".join(senses.terms[k][:3]) if senses.terms else ""
        label = f"{senses.names[k]}  {name}"
        own = labels == k
        axes.scatter(x[own], y[own], c=plots.colour(k), marker=plots.MARKERS[k], label=label)
    if (rest := (labels < 0) | (labels >= shown)).any():
        axes.scatter(x[rest], y[rest], c=plots.GREY, marker=".", label="other uses")
    axes.set(xticks=[], yticks=[], xlabel="only nearness has meaning")
    axes.set_aspect("equal", adjustable="datalim")
    axes.legend(title="sense", loc="upper left", bbox_to_anchor=(1, 1), alignment="left")
    return axes
