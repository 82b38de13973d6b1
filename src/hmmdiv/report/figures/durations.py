"""How long phones and states last: by the models, and in aligned test speech."""

import math

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hmmdiv.analysis.tables import distinct
from hmmdiv.arrays import Float64Array
from hmmdiv.report.figures.grids import (
    add_legend,
    add_note,
    axes_per_group,
    grid,
    label_edges,
    name_columns,
)
from hmmdiv.report.looks import VERMILION, Look, ordered_looks
from hmmdiv.report.style import TWO_COLUMNS
from hmmdiv.report.view import View
from hmmdiv.report.wording import number

_MODEL: Look = {"color": VERMILION, "linewidth": 0.8}
_FILL = "#a9cbe0"
_BAR: Look = {"linewidth": 5, "solid_capstyle": "butt"}
_LEGEND = {"aligned test speech": _BAR | {"color": _FILL}, "model, exact": _MODEL}
_SHOWN = 0.98
"""The axis reaches far enough for this share of the tokens."""
_COLUMNS = 8


def durations(view: View) -> Figure:
    """All phones together, in each group."""
    figure, panels = axes_per_group(
        view,
        ("Duration (frames)", "Tokens (%)"),
        "The durations of all phones in the test speech, aligned with its transcripts, and the "
        "exact distribution of their models, each weighted by its phone's tokens. Misplaced is "
        "the total variation distance between the two.",
        _LEGEND,
    )
    longest = _longest(view.rows("durations"))
    for group, axes in panels.items():
        _, probabilities, tokens = _by_phone(view.rows("durations", group=group))
        if tokens.any():
            model = tokens.sum(axis=1) @ probabilities / tokens.sum()
            aligned = _plot(axes, model, tokens.sum(axis=0), longest)
            misplaced = f"{number(50 * np.abs(model - aligned).sum(), 1)}% misplaced"
            add_note(axes, misplaced)
    return figure


def phone_durations(view: View) -> Figure:
    """Each model of one group."""
    rows = view.rows("durations")
    phones, probabilities, tokens = _by_phone(rows)
    caption = (
        f"The exact duration distribution of each model of group {view.group} after iteration "
        f"{view.last_iteration}, and the durations of its phone in the aligned test speech. The "
        "number of tokens is in brackets. The same models made the alignment, which favours them."
    )
    figure, panels = grid(caption, TWO_COLUMNS, 0.9, len(phones), _COLUMNS)
    add_legend(figure, _LEGEND, view.title)
    label_edges(panels, _COLUMNS, "Frames", "Tokens (%)")
    longest = _longest(rows)
    for axes, phone in zip(panels, view.phone_order(phones), strict=True):
        row = phones.index(phone)
        axes.set_title(f"{view.label(phone, 7)} ({number(tokens[row].sum())})")
        _plot(axes, probabilities[row], tokens[row], longest)
    return figure


def states(view: View) -> Figure:
    """The stationary distribution and expected visits of each model of one group."""
    rows = view.rows("states")
    phones = view.phone_order(distinct(rows, "phone"))
    caption = (
        f"The states of group {view.group}'s models. Above, their expected visits in one pass, "
        "which add up to the mean duration. Below, their stationary distribution if the model "
        "starts again at each exit. Dashes mark the same sums in the aligned test speech. A chain "
        "of tied copies is one state."
    )
    looks = ordered_looks([f"state {state}" for state in distinct(rows, "state")])
    bars = {name: _BAR | {"color": look["color"]} for name, look in looks.items()}
    dash: Look = {"color": VERMILION, "marker": "_", "ms": 5, "mew": 1.2, "linestyle": "none"}
    figure, (above, below) = grid(caption, TWO_COLUMNS, 1.4, 2)
    add_legend(figure, bars | {"aligned": dash}, view.title)
    visits, shares, aligned = (
        rows.pivot(index="phone", columns="state", values=column).loc[phones].to_numpy(float)
        for column in ("expected_visits", "stationary", "aligned_visits")
    )
    for axes, title, model, found in (
        (above, "Expected visits (frames)", visits, aligned),
        (below, "Stationary share (%)", 100 * shares, 100 * aligned / aligned.sum(axis=1)[:, None]),
    ):
        x, tops = np.arange(len(phones)), model.cumsum(axis=1)
        for heights, top, look in zip(model.T, tops.T, looks.values(), strict=True):
            axes.bar(x, heights, bottom=top - heights, color=look["color"])
        axes.plot(x, found.cumsum(axis=1), **dash)
        axes.set_ylabel(title)
        name_columns(figure, axes, view.labels(phones))
    return figure


def _by_phone(rows: pd.DataFrame) -> tuple[list[str], Float64Array, Float64Array]:
    """The phones, and their probabilities and tokens, each of shape (phones, durations)."""
    wide = rows.pivot(index="phone", columns="frames", values=["probability", "tokens"])
    return list(wide.index), wide["probability"].to_numpy(float), wide["tokens"].to_numpy(float)


def _longest(rows: pd.DataFrame) -> int:
    """Never the last duration, which stands for all longer ones."""
    tokens = rows.groupby("frames")["tokens"].sum().to_numpy().cumsum()
    reach = 10 * math.ceil((tokens.searchsorted(_SHOWN * tokens[-1]) + 1) / 10)
    return min(reach, len(tokens) - 1)


def _plot(axes: Axes, model: Float64Array, tokens: Float64Array, longest: int) -> Float64Array:
    """Plot a model's durations over the tokens', and return the tokens' shares."""
    aligned, frames = tokens / max(tokens.sum(), 1), np.arange(1, longest + 1)
    axes.stairs(100 * aligned[:longest], np.arange(longest + 1) + 0.5, fill=True, color=_FILL)
    axes.plot(frames, 100 * model[:longest], **_MODEL)
    axes.set_xlim(0, longest + 0.5)
    axes.set_ylim(0, 115 * max(model[:longest].max(), aligned[:longest].max(), 0.01))
    return aligned
