"""Figures of recipes that warp speakers or train discriminatively."""

import numpy as np
from matplotlib.figure import Figure

from hmmdiv.report.figures.grids import curves_by_iteration, grid, name_columns
from hmmdiv.report.looks import BLUE, GUIDE, plot_estimates, shade_groups
from hmmdiv.report.style import ONE_COLUMN, TWO_COLUMNS
from hmmdiv.report.view import View


def warps(view: View) -> Figure:
    """The spread of warps in each group."""
    table = view.rows("warps")
    caption = (
        "The warps of each group's training and test speakers: median, quartiles and range. Each "
        "is chosen by likelihood, without transcripts. 1 is typical of all groups' training "
        "speakers, and a shorter vocal tract has a smaller warp."
    )
    figure, (axes,) = grid(caption, ONE_COLUMN if len(table) < 9 else TWO_COLUMNS, 2.0)
    axes.set(xlabel="Group", ylabel="Warp")
    name_columns(figure, axes, view.labels(table["group"]))
    x = np.arange(len(table))
    shade_groups(axes, len(x))
    axes.axhline(1, **GUIDE)
    axes.vlines(x, table["lower_quartile"], table["upper_quartile"], color=BLUE, linewidth=3)
    look = {"color": BLUE, "marker": "o", "markerfacecolor": "white", "markersize": 4}
    plot_estimates(axes, x, table[["median", "least", "most"]], look)
    return figure


def mmi(view: View) -> Figure:
    """What the objective, accuracy and GADD do under discriminative training."""
    first = int(view.rows("iterations").dropna(subset="mmi_objective")["iteration"].min())
    caption = (
        f"MMI, which starts from the models of iteration {first}: its objective on each group's "
        "training speakers, accuracy on the test speakers, and GADD. The objective may step where "
        "speakers' transforms are estimated again, or a group's own bigram takes over from the "
        "pooled one."
    )
    labels = {
        "mmi_objective": "Objective per frame",
        "accuracy": "Accuracy (%)",
        "gadd": "GADD (nats)",
    }
    return curves_by_iteration(view, caption, labels, first)[0]
