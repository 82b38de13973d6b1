"""Figures of empty axes to plot on, with their legends and ticks. Lengths are in inches."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path
from matplotlib.ticker import FixedLocator, FuncFormatter, MaxNLocator

from hmmdiv.report.cautions import about_sizes
from hmmdiv.report.looks import Look, ordered_looks
from hmmdiv.report.style import ONE_COLUMN, SMALL, TWO_COLUMNS
from hmmdiv.report.view import View

TICKS: dict[str, Any] = {"labelsize": SMALL, "length": 2, "width": 0.5, "pad": 1.5}
MARGIN = 0.55
"""About what the ticks and label of a y axis take from the width of a column."""
_SMALLEST = 5.0
_LINE = 0.135
_ROUND = [1, 2, 5, 10]


def grid(
    caption: str, width: float, height: float, count: int = 1, columns: int = 1
) -> tuple[Figure, list[Axes]]:
    """A figure whose label is its caption, and `count` axes in rows that are `height` high."""
    rows = math.ceil(count / columns)
    figure = Figure((width, rows * height), layout="constrained", label=caption)
    cells = figure.add_gridspec(rows, columns)
    panels = [figure.add_subplot(cells[index]) for index in range(count)]
    for axes in panels:
        # Not left to the style, since ticks are made as late as when a user saves the figure.
        axes.tick_params(**TICKS)
        axes.locator_params(steps=_ROUND)
    return figure, panels


def axes_per_group(
    view: View,
    labels: tuple[str, str],
    caption: str,
    legend: Mapping[str, Look] | None = None,
    *,
    abreast: int = 5,
) -> tuple[Figure, dict[str, Axes]]:
    """A figure, and its axes by group. `labels` are those of x and y."""
    count = len(view.groups)
    columns = math.ceil(count / math.ceil(count / abreast))
    width = TWO_COLUMNS if columns / abreast > 0.4 else ONE_COLUMN
    figure, panels = grid(caption, width, min(0.8 * width / columns, 2.2) + 0.35, count, columns)
    for group, axes in zip(view.groups, panels, strict=True):
        axes.set_title(f"Group {view.label(group, int(13 * width / columns) - 6)}")
    label_edges(panels, columns, *labels)
    if legend:
        add_legend(figure, legend)
    return figure, dict(zip(view.groups, panels, strict=True))


def curves_by_iteration(
    view: View, caption: str, labels: Mapping[str, str], first: int = 1
) -> tuple[Figure, list[Axes]]:
    """A figure with a line for each group, and axes for each labelled measure or log column."""
    caption += about_sizes(view)
    caption += " Bands are one standard error over the folds." * view.has("iterations", "gadd_se")
    figure, panels = grid(caption, TWO_COLUMNS, 2.2, len(labels), len(labels))
    looks, last = ordered_looks(view.groups), view.last_iteration
    add_legend(figure, {view.label(group, 40): look for group, look in looks.items()}, "Group")
    for axes, (column, label) in zip(panels, labels.items(), strict=True):
        axes.set(xlabel="Iteration", ylabel=label, xlim=(first - 0.5, last + 0.5))
        whole_numbers(axes.xaxis)
        for group, look in looks.items():
            rows, name = view.rows("iterations", group=group)[first - 1 :], column
            if column not in rows:
                rows, name = view.rows("measures", group=group, measure=column), "value"
            x, y = rows["iteration"].to_numpy(), rows[name].to_numpy(float)
            axes.plot(x, y, **look, markersize=2.2, markevery=1 + len(rows) // 25)
            if (errors := rows.get(f"{name}_se")) is not None:
                axes.fill_between(x, y - errors, y + errors, color=look["color"], alpha=0.2, lw=0)
    return figure, panels


def label_edges(panels: Sequence[Axes], columns: int, x: str, y: str) -> None:
    """Label the x axis at the foot of each column, and the y axis at the start of each row."""
    for axes in panels[-columns:]:
        axes.set_xlabel(x)
    for axes in panels[::columns]:
        axes.set_ylabel(textwrap.fill(y, 20))


def add_legend(figure: Figure, entries: Mapping[str, Look], title: str | None = None) -> None:
    """Put a legend above the axes in as many rows as it needs, and make the figure that taller."""
    widths = [0.31 + _width(name, SMALL) for name in entries]
    room = figure.get_figwidth() - 0.1
    rows = 1 if sum(widths) < room else math.ceil(len(widths) / max(room // max(widths), 1))
    handles = [Line2D([], [], **look) for look in entries.values()]
    columns = math.ceil(len(widths) / rows)
    figure.legend(handles, list(entries), title=title, ncols=columns, loc="outside upper center")
    figure.set_figheight(figure.get_figheight() + _LINE * (rows + bool(title)))


def name_ticks(axis: Axis, names: Sequence[str], length: float) -> float:
    """Put names at 0, 1, 2... of an axis that is this long, and return the depth that they need.

    Names turn upright where they would touch, and take turns in two rows where they still would.
    """
    pitch = length / max(len(names), 1)
    tiers = 1 if 72 * pitch >= _SMALLEST else 2
    size = min(SMALL, 72 * pitch * tiers)
    widths = [_width(name, size) for name in names]
    across = axis is axis.axes.xaxis
    upright = across and any((a + b) / 2 > pitch - 0.02 for a, b in pairwise(widths))
    depth = max(widths, default=0) if upright or not across else size / 72
    axis.set_tick_params("minor", **TICKS)
    axis.set_tick_params("both", labelsize=size, rotation=90 * upright)
    # Unlike `set_ticks`, these make no tick until it is drawn.
    named = FuncFormatter(partial(_name_at, dict(enumerate(names))))
    axis.set(major_locator=FixedLocator(range(0, len(names), tiers)), major_formatter=named)
    if tiers > 1:
        axis.set(minor_locator=FixedLocator(range(1, len(names), 2)), minor_formatter=named)
        axis.set_tick_params(which="minor", length=72 * depth + 4, color="#d4d4d4")
    if "$" in "".join(names):
        # A tick that was made later, under a user's settings, would take it for mathematics.
        for label in axis.get_ticklabels(which="both"):
            label.set_parse_math(False)
    return tiers * depth


def name_columns(figure: Figure, axes: Axes, names: Sequence[str], columns: int = 1) -> None:
    """Name the x ticks of axes in a grid of `columns`, and make the figure taller to suit."""
    depth = name_ticks(axes.xaxis, names, figure.get_figwidth() / columns - MARGIN)
    axes.set_xlim(-0.5, len(names) - 0.5)
    figure.set_figheight(figure.get_figheight() + depth / columns)


def whole_numbers(axis: Axis) -> None:
    """Put ticks at whole numbers only."""
    axis.set_major_locator(MaxNLocator("auto", integer=True, steps=_ROUND, min_n_ticks=1))


def root_scale(axes: Axes, top: float) -> None:
    """Give y a square-root scale from 0 to `top`."""
    root, square = (lambda y: np.sign(y) * np.abs(y) ** 0.5), (lambda y: y * np.abs(y))
    axes.set_yscale("function", functions=(root, square))
    axes.set_ylim(-0.001 * top, top)
    root_ticks(axes.yaxis, top)


def root_ticks(axis: Axis, top: float) -> None:
    """Put ticks at 0 and at the four largest round numbers up to `top`."""
    rounded = [first * 10.0**power for power in range(-4, 12) for first in (1, 2, 5)]
    axis.set_major_locator(FixedLocator([0, *[value for value in rounded if value <= top][-4:]]))
    axis.set_major_formatter("{x:,.10g}")


def add_note(axes: Axes, text: str, *, top: bool = True) -> None:
    """Write small text in the top or bottom right corner."""
    y, edge = (1, "top") if top else (0.02, "bottom")
    axes.text(1, y, text, size=SMALL, ha="right", va=edge, transform=axes.transAxes)


def _name_at(names: dict[float, str], place: float, _: object) -> str:
    return names.get(place, "")


def _width(text: str, size: float) -> float:
    font = FontProperties(size=size)
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0] / 72
