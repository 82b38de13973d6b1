"""Colours and markers that stay apart for colour-blind readers and in grey."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike

Look = dict[str, Any]

# Okabe and Ito's palette, without its faint yellow.
BLUE, VERMILION = "#0072b2", "#d55e00"
_PALETTE = (BLUE, VERMILION, "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
GREY, INK = "#777777", "#1a1a1a"
GUIDE: Look = {"color": GREY, "linewidth": 0.5, "linestyle": (0, (3, 2)), "zorder": 1}
_MARKERS = "os^Dv<P>Xph"


def distinct_looks(names: Sequence[str]) -> dict[str, Look]:
    """For things in no order, such as measures and recipes."""
    return {
        name: {"color": colour, "marker": marker}
        for name, colour, marker in zip(names, cycle(_PALETTE), cycle(_MARKERS))
    }


def control_looks(names: Sequence[str]) -> dict[str, Look]:
    """For the controls that stand beside measures: open marks with no colour."""
    return {
        name: {"color": colour, "marker": marker, "markerfacecolor": "white"}
        for name, colour, marker in zip(names, cycle((INK, GREY)), cycle(_MARKERS))
    }


def ordered_looks(names: Sequence[str]) -> dict[str, Look]:
    """For things in order, such as ages: dark to light."""
    colours = colormaps["viridis"](np.linspace(0, 0.88, len(names)))
    return {
        name: {"color": tuple(colour), "marker": marker}
        for name, colour, marker in zip(names, colours, cycle(_MARKERS))
    }


def plot_estimates(
    axes: Axes,
    x: ArrayLike,
    estimates: ArrayLike,
    look: Look,
    loose: Sequence[bool] | bool = False,
) -> None:
    """Points on vertical bars, from rows of a value and its low and high ends.

    The axis need not reach the ends of `loose` bars.
    """
    y, low, high = np.asarray(estimates, float).T
    bars = np.transpose([[x, low], [x, high]], (2, 0, 1))
    axes.add_collection(LineCollection(list(bars), colors=look["color"], lw=0.6), autolim=False)
    axes.update_datalim(bars[~np.broadcast_to(loose, len(bars))].reshape(-1, 2))
    axes.plot(np.asarray(x), y, linestyle="none", **look)


def shade_groups(axes: Axes, count: int) -> None:
    """Put a grey band behind every other one of the groups at x = 0, 1, 2..."""
    for x in range(1, count, 2):
        axes.axvspan(x - 0.5, x + 0.5, color="#f2f2f2", linewidth=0, zorder=0)
