"""Colours and markers that stay apart for colour-blind readers and in grey."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.collections import PolyCollection
from numpy.typing import ArrayLike

from hmmdiv.report.panel import Panel

Look = dict[str, Any]

# Okabe and Ito's palette, without its faint yellow.
BLUE, VERMILION = "#0072b2", "#d55e00"
_PALETTE = (BLUE, VERMILION, "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
GREY = "#777777"
GUIDE: Look = {"color": GREY, "linewidth": 0.5, "linestyle": (0, (3, 2)), "zorder": 1}
_MARKERS = "os^Dv<P>Xph"


def distinct_looks(names: Sequence[str]) -> dict[str, Look]:
    """For things in no order, such as measures and recipes."""
    return {
        name: {"color": colour, "marker": marker}
        for name, colour, marker in zip(names, cycle(_PALETTE), cycle(_MARKERS))
    }


def ordered_looks(names: Sequence[str]) -> dict[str, Look]:
    """For things in order, such as ages: dark to light."""
    colours = colormaps["viridis"](np.linspace(0, 0.88, len(names)))
    return {
        name: {"color": tuple(colour), "marker": marker}
        for name, colour, marker in zip(names, colours, cycle(_MARKERS))
    }


def plot_estimates(
    panel: Panel, x: ArrayLike, y: ArrayLike, low: ArrayLike, high: ArrayLike, look: Look
) -> None:
    """Points, each on a vertical line from `low` to `high`."""
    ends = np.column_stack([low, high, np.full(np.shape(x), np.nan)]).ravel()
    panel.plot(np.repeat(x, 3), ends, color=look["color"], linewidth=0.6)
    panel.plot(np.asarray(x), np.asarray(y), linestyle="none", **look)


def shade_groups(panel: Panel, count: int) -> None:
    """Span groups at x = 0, 1, 2..., with a grey band behind every other one."""
    bands = [[(x, 0), (x, 1), (x + 1, 1), (x + 1, 0)] for x in np.arange(0.5, count - 1, 2)]
    shade = PolyCollection(bands, facecolors="#f2f2f2", linewidths=0, zorder=0)
    shade.set_transform(panel.get_xaxis_transform())
    panel.add_collection(shade, autolim=False)
    panel.set_xlim(-0.5, count - 0.5)
