"""Every group's models against every group's speakers and models."""

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.colors import Normalize

from hmmdiv.analysis.correlation import spearman
from hmmdiv.analysis.tables import distinct, select
from hmmdiv.arrays import Float64Array
from hmmdiv.report.figures.matrices import ADD_COLOURS, fill
from hmmdiv.report.lettering import INK, SMALL, Style, text_width
from hmmdiv.report.panel import Panel, Ruler
from hmmdiv.report.sheet import EDGE, TWO_COLUMNS, Sheet
from hmmdiv.report.view import View
from hmmdiv.report.wording import counted, listed, missing_because, number

_TITLE = 0.22
_FEW_GROUPS = 7


def cross_groups(view: View) -> Sheet | None:
    """The matrix of accuracies, beside that of ADD by each method."""
    if "cross_groups" not in view.tables:
        return None
    scores, add = view.rows("cross_groups"), view.rows("cross_add")

    def matrix(rows: pd.DataFrame, column: str) -> Float64Array:
        means = rows.groupby(["group", "other"])[column].mean().unstack()
        return np.asarray(means.reindex(index=view.groups, columns=view.groups), float)

    distances = {m: matrix(select(add, method=m), "add") for m in distinct(add, "method")}
    apart = ~np.eye(len(view.groups), dtype=bool)
    losses = -matrix(scores, "difference")[apart]
    rhos = [
        f"{number(rho, 2)} ({method})"
        for method, values in distances.items()
        if np.isfinite(rho := float(spearman((values - values.diagonal())[apart], losses)))
    ]
    phones = counted(len(set(add["phone"]) - {""}), "phone")
    caption = (
        f"Each group's recogniser after iteration {view.last_iteration} on each group's test "
        "speakers, and the ADD between two groups' models of the same phone, averaged over the "
        f"{phones} that all groups measure. Darker is more accurate, or closer. A model's ADD from "
        "itself is not 0. The bound pairs Gaussians by their index, so it is loose between "
        "models that were trained apart."
    )
    if "group" in set(view.rows("settings", key="recognition.bigram")["text"]):
        caption += " A recogniser brings its own bigram, so other prompts cost accuracy too."
    if rhos:
        caption += (
            " Off the diagonal, and measured from the diagonal cell of each column, Spearman's ρ "
            f"between the accuracy lost and the ADD gained is {listed(rhos)}."
        )
    sheet = Sheet(TWO_COLUMNS, caption + missing_because(add["reason"]))
    accuracy, *others = _squares(sheet, 1 + len(distances), view.groups)
    accuracy.heading, accuracy.x.title = "Accuracy (%)", "Speakers of group"
    _show(accuracy, matrix(scores, "accuracy"), "Blues")
    for panel, (method, values) in zip(others, distances.items(), strict=True):
        panel.heading, panel.x.title = f"ADD, {method} (nats)", "Models of group"
        _show(panel, values, ADD_COLOURS)
    return sheet


def _squares(sheet: Sheet, count: int, groups: list[str]) -> list[Panel]:
    columns = 3 if len(groups) <= _FEW_GROUPS else 2
    room, y = (sheet.width - EDGE) / columns, Ruler("Models of group")
    left = y.name(groups, room - 0.8, vertical=True) + _TITLE + 0.08
    under = Ruler().name(groups, room - left) + _TITLE
    panels = sheet.grid(count, columns, room - left, left=left, under=under)
    for panel in panels:
        panel.x.name(groups, room - left)
        panel.y = y
    return panels


def _show(panel: Panel, values: Float64Array, colours: str) -> None:
    """Colours from the least value to the greatest, and the numbers where there is room."""
    known = values[np.isfinite(values)]
    norm = Normalize(*((known.min(), known.max()) if known.size else (0, 1)))
    fill(panel, values, colours, norm)
    count = len(values)
    decimals = int(count <= _FEW_GROUPS and np.abs(known).max(initial=0) < 100)
    texts = [[number(value, decimals) for value in row] for row in values]
    widest = max(text_width(text, 1) for row in texts for text in row)
    size = min(SMALL, (100 if count <= _FEW_GROUPS else 180) / count / widest)
    if size < 3:
        panel.heading += f", {number(norm.vmin or 0)} to {number(norm.vmax or 0)}"
        return
    for (row, column), value in np.ndenumerate(values):
        red, green, blue, opaque = colormaps[colours](norm(value))
        dark = opaque and 0.3 * red + 0.59 * green + 0.11 * blue < 0.5
        style = Style(size, colour="white" if dark else INK)
        panel.write(texts[row][column], (column + 0.5) / count, 1 - (row + 0.5) / count, style)
