"""Accuracy by a column of the corpus, such as sex, with a point for each speaker."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from hmmdiv.analysis.accuracy import FEW_SPEAKERS
from hmmdiv.analysis.tables import distinct, rows_where
from hmmdiv.report.figures.comparisons import group_label
from hmmdiv.report.figures.grids import grid, name_columns, name_ticks
from hmmdiv.report.looks import BLUE, Look, distinct_looks, plot_estimates, shade_groups
from hmmdiv.report.style import ONE_COLUMN, TWO_COLUMNS
from hmmdiv.report.view import View

_FEW_VALUES = 6
"""Up to this many values have a colour each, and stand side by side in every group."""
_GOLDEN = 0.618


def breakdown_speakers(view: View) -> Figure:
    """A panel for each attribute."""
    columns = distinct(view.rows("breakdown"), "column")
    few = (view.rows("breakdown")["speakers"] < FEW_SPEAKERS).any()
    caption = (
        "Final accuracy by attribute. Each faint point is a test speaker. Beside them are the "
        f"accuracy of all their speech, and bars for the {view.intervals}."
        + " The marks for all groups are adjusted, so that each value has the same mix of groups."
        * (len(view.groups) > 1)
        + f" With fewer than {FEW_SPEAKERS} speakers, a bar may run off the axis." * bool(few)
    )
    most_cells = view.rows("breakdown")["column"].value_counts().max()
    figure, panels = grid(caption, TWO_COLUMNS if most_cells > 6 else ONE_COLUMN, 2.1, len(columns))
    for axes, column in zip(panels, columns, strict=True):
        cells = view.rows("breakdown", column=column)
        points = view.rows("breakdown_speakers", column=column)
        axes.set(title=view.label(column, 60), ylabel="Accuracy (%)")
        values = distinct(cells, "value")
        if len(values) <= _FEW_VALUES:
            _within_groups(view, axes, cells, points)
            continue
        for x, value in enumerate(values):
            own = rows_where(cells, group="", value=value), rows_where(points, value=value)
            _plot_cell(axes, x, 0.8, *own, {"color": BLUE, "marker": "o"})
        axes.set_xlabel("All groups")
        name_columns(figure, axes, view.labels(values))
        shade_groups(axes, len(values))
    return figure


def _within_groups(view: View, axes: Axes, cells: pd.DataFrame, points: pd.DataFrame) -> None:
    looks = distinct_looks(distinct(cells, "value"))
    groups = [*view.groups, *[""] * (len(view.groups) > 1)]
    width = 0.8 / len(looks)
    for x, group in enumerate(groups):
        for place, (value, look) in enumerate(looks.items()):
            cell, own = (rows_where(table, group=group, value=value) for table in (cells, points))
            _plot_cell(axes, x - 0.4 + (place + 0.5) * width, width, cell, own, look)
    names = [view.label(group) or "All, adjusted" for group in groups]
    name_ticks(axes.xaxis, names, axes.figure.bbox.width / axes.figure.dpi - 1.5)
    axes.set(xlabel=group_label(view), xlim=(-0.5, len(groups) - 0.5))
    shade_groups(axes, len(groups))
    handles = [Line2D([], [], linestyle="none", **look) for look in looks.values()]
    axes.legend(handles, view.labels(looks), loc="upper left", bbox_to_anchor=(1, 1))


def _plot_cell(
    axes: Axes, x: float, width: float, cell: pd.DataFrame, points: pd.DataFrame, look: Look
) -> None:
    """Plot the speakers at the left of a slot around x, and their estimate at its right."""
    if len(points):
        # Steps of the golden ratio keep neighbours in accuracy apart, without chance.
        spread = (_GOLDEN * np.arange(len(points))) % 1
        y = np.sort(points["accuracy"].to_numpy(float))
        faint: Look = look | {"ms": 2.4, "mew": 0, "alpha": 0.5, "linestyle": "none"}
        axes.plot(x + width * (0.45 * spread - 0.4), y, **faint)
        x += 0.25 * width
    if len(cell):
        loose = bool(cell["speakers"].iloc[0] < FEW_SPEAKERS)
        plot_estimates(axes, [x], cell[["accuracy", "low", "high"]], look | {"ms": 4}, loose)
