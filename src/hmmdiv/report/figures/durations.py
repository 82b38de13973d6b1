"""How long phones and states last: by the models, and in aligned test speech."""

import math

import numpy as np
import pandas as pd
from matplotlib.collections import PolyCollection

from hmmdiv.analysis.tables import distinct
from hmmdiv.arrays import Float64Array
from hmmdiv.report.figures.small_multiples import panel_a_group
from hmmdiv.report.lettering import SMALL, Style
from hmmdiv.report.looks import VERMILION, Look, ordered_looks
from hmmdiv.report.panel import Panel, Ruler
from hmmdiv.report.sheet import EDGE, TWO_COLUMNS, Sheet
from hmmdiv.report.view import View
from hmmdiv.report.wording import number

_MODEL: Look = {"color": VERMILION, "linewidth": 0.8}
_FILL = "#a9cbe0"
_BAR: Look = {"linewidth": 5, "solid_capstyle": "butt"}
_LEGEND = {"aligned test speech": _BAR | {"color": _FILL}, "model, exact": _MODEL}
_SHOWN = 0.98
"""The axis reaches far enough for this share of the tokens."""
_COLUMNS = 8


def durations(view: View) -> Sheet | None:
    """All phones together, in each group."""
    if "durations" not in view.tables:
        return None
    sheet, panels = panel_a_group(
        view,
        ("Duration (frames)", "Tokens (%)"),
        "The durations of all phones in the test speech, aligned with its transcripts, and the "
        "exact distribution of their models, each weighted by its phone's tokens. Misplaced is "
        "the total variation distance between the two.",
        _LEGEND,
    )
    longest = _longest(view.rows("durations"))
    for group, panel in panels.items():
        _, probabilities, tokens = _by_phone(view.rows("durations", group=group))
        if tokens.any():
            model = tokens.sum(axis=1) @ probabilities / tokens.sum()
            aligned = _plot(panel, model, tokens.sum(axis=0), longest)
            misplaced = f"{number(50 * np.abs(model - aligned).sum(), 1)}% misplaced"
            panel.write(misplaced, 1, 1, Style(SMALL, along=1, across=1))
    return sheet


def phone_durations(view: View) -> Sheet | None:
    """Each model of one group."""
    if "durations" not in view.tables:
        return None
    rows = view.rows("durations")
    phones, probabilities, tokens = _by_phone(rows)
    sheet = Sheet(
        TWO_COLUMNS,
        f"The exact duration distribution of each model of group {view.group} after iteration "
        f"{view.last_iteration}, and the durations of its phone in the aligned test speech. The "
        "number of tokens is in brackets. The same models made the alignment, which favours them.",
    )
    sheet.legend(_LEGEND, f"Group {view.group}")
    top, longest = sheet.height, _longest(rows)
    panels = sheet.grid(len(phones), _COLUMNS, 0.5, left=0.24, under=0.12, indent=0.14)
    sheet.write("Tokens (%)", EDGE, (top + sheet.height) / 2, Style(upward=True))
    sheet.x_title("Duration (frames)")
    for panel, phone in zip(panels, view.phone_order(phones), strict=True):
        row = phones.index(phone)
        panel.heading = f"{phone} ({number(tokens[row].sum())})"
        _plot(panel, probabilities[row], tokens[row], longest)
    return sheet


def states(view: View) -> Sheet | None:
    """The stationary distribution and expected visits of each model of one group."""
    if "states" not in view.tables:
        return None
    rows = view.rows("states")
    phones = view.phone_order(distinct(rows, "phone"))
    sheet = Sheet(
        TWO_COLUMNS,
        f"The states of group {view.group}'s models. Above, their expected visits in one pass, "
        "which add up to the mean duration. Below, their stationary distribution if the model "
        "starts again at each exit. Dashes mark the same sums in the aligned test speech. A chain "
        "of tied copies is one state.",
    )
    looks = ordered_looks([f"state {state}" for state in distinct(rows, "state")])
    bars = {name: _BAR | {"color": look["color"]} for name, look in looks.items()}
    dash: Look = {"color": VERMILION, "marker": "_", "ms": 5, "mew": 1.2, "linestyle": "none"}
    sheet.legend(bars | {"aligned": dash}, f"Group {view.group}")
    names = Ruler()
    above, below = sheet.grid(2, 1, 1.2, under=names.name(phones, sheet.width - 0.6))
    visits, shares, aligned = (
        rows.pivot(index="phone", columns="state", values=column).loc[phones].to_numpy(float)
        for column in ("expected_visits", "stationary", "aligned_visits")
    )
    for panel, title, model, found in (
        (above, "Expected visits (frames)", visits, aligned),
        (below, "Stationary share (%)", 100 * shares, 100 * aligned / aligned.sum(axis=1)[:, None]),
    ):
        tops, marks = model.cumsum(axis=1), found.cumsum(axis=1)
        for low, high, look in zip((tops - model).T, tops.T, looks.values(), strict=True):
            boxes = [
                [(x - 0.4, a), (x - 0.4, b), (x + 0.4, b), (x + 0.4, a)]
                for x, (a, b) in enumerate(zip(low, high, strict=True))
            ]
            panel.add_collection(PolyCollection(boxes, facecolors=look["color"], linewidths=0))
        panel.plot(np.repeat(range(len(phones)), marks.shape[1]), marks.ravel(), **dash)
        panel.set(xlim=(-0.7, len(phones) - 0.3), ylim=(0, 1.04 * np.nanmax([tops, marks])))
        panel.x, panel.y.title = names, title
    return sheet


def _by_phone(rows: pd.DataFrame) -> tuple[list[str], Float64Array, Float64Array]:
    """The phones, and their probabilities and tokens, each of shape (phones, durations)."""
    wide = rows.pivot(index="phone", columns="frames", values=["probability", "tokens"])
    return list(wide.index), wide["probability"].to_numpy(float), wide["tokens"].to_numpy(float)


def _longest(rows: pd.DataFrame) -> int:
    """Never the last duration, which stands for all longer ones."""
    tokens = rows.groupby("frames")["tokens"].sum().to_numpy().cumsum()
    reach = 10 * math.ceil((tokens.searchsorted(_SHOWN * tokens[-1]) + 1) / 10)
    return min(reach, len(tokens) - 1)


def _plot(panel: Panel, model: Float64Array, tokens: Float64Array, longest: int) -> Float64Array:
    """Returns the tokens' shares."""
    aligned, frames = tokens / max(tokens.sum(), 1), np.arange(1, longest + 1)
    edges = np.repeat(np.arange(longest + 1) + 0.5, 2)
    outline = np.column_stack([edges, [0, *np.repeat(100 * aligned[:longest], 2), 0]])
    panel.add_collection(PolyCollection([outline], facecolors=_FILL, linewidths=0), autolim=False)
    panel.plot(frames, 100 * model[:longest], **_MODEL)
    panel.set_xlim(0, longest + 0.5)
    panel.set_ylim(0, 115 * max(model[:longest].max(), aligned[:longest].max(), 0.01))
    return aligned
