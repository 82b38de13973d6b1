"""Every group's models against every group's speakers and models."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from hmmdiv.analysis.correlation import spearman
from hmmdiv.analysis.tables import distinct, rows_where
from hmmdiv.arrays import Float64Array
from hmmdiv.divergence.radd import relative
from hmmdiv.report.cautions import about_sizes
from hmmdiv.report.figures.cells import show_matrix, write_cells
from hmmdiv.report.figures.grids import grid
from hmmdiv.report.figures.matrices import ADD_COLOURS
from hmmdiv.report.style import ONE_COLUMN, TWO_COLUMNS
from hmmdiv.report.view import View
from hmmdiv.report.wording import counted, listed, missing_because, number

_FEW_GROUPS = 7


def cross_groups(view: View) -> Figure:
    """The matrix of accuracies, beside that of ADD by each method."""
    scores, add = view.rows("cross_groups"), view.rows("cross_add")

    tested = list(dict.fromkeys([*view.groups, *distinct(scores, "other")]))

    def matrix(rows: pd.DataFrame, column: str, others: list[str] = view.groups) -> Float64Array:
        means = rows.groupby(["group", "other"])[column].mean().unstack()
        return np.asarray(means.reindex(index=view.groups, columns=others), float)

    # With one trained group there is no ADD between groups.
    methods = distinct(add, "method") if len(view.groups) > 1 else []
    distances = {method: matrix(rows_where(add, method=method), "add") for method in methods}
    apart = ~np.eye(len(view.groups), dtype=bool)
    losses = -matrix(scores, "difference")[apart]
    rhos = [
        f"{number(rho, 2)} ({method})"
        for method, values in distances.items()
        if np.isfinite(rho := float(spearman(relative(values.T).T[apart], losses)))
    ]
    caption = (
        f"Each group's recogniser after iteration {view.last_iteration} on each group's test "
        "speakers. Darker is more accurate."
    )
    if only := tested[len(view.groups) :]:
        caption += f" Test-only groups have no models of their own: {listed(only)}."
    if "group" in set(view.rows("settings", key="recognition.bigram")["text"]):
        caption += " A recogniser brings its own bigram, so other prompts cost accuracy too."
    if distances:
        caption += (
            " The other panels show the ADD between two groups' models of the same phone, averaged "
            f"over the {counted(len(set(add['phone']) - {''}), 'phone')} that all groups measure. "
            "Darker is closer. A model's ADD from itself is not 0. The bound pairs Gaussians by "
            "their index, so it is loose between models that were trained apart."
        )
    if rhos:
        caption += (
            " Off the diagonal, and measured from the diagonal cell of each column, Spearman's ρ "
            f"between the accuracy lost and the ADD gained is {listed(rhos)}."
        )
    caption += about_sizes(view) + missing_because(add["reason"])
    shown = [("Accuracy (%)", "Speakers of group", matrix(scores, "accuracy", tested), "Blues")]
    shown += [(f"ADD, {m} (nats)", "Models of group", v, ADD_COLOURS) for m, v in distances.items()]
    columns = 3 if len(tested) <= _FEW_GROUPS and len(shown) > 2 else 2
    width, columns = (TWO_COLUMNS, columns) if distances else (ONE_COLUMN, 1)
    side = width / columns
    figure, panels = grid(caption, width, side + 0.15 if distances else 1.8, len(shown), columns)
    for axes, (title, label, values, colours) in zip(panels, shown, strict=True):
        axes.set(title=title, xlabel=label, ylabel="Models of group")
        names = view.labels(view.groups), view.labels(tested[: values.shape[1]])
        _show_numbers(axes, values, names, colours, side - 0.3)
    return figure


def _show_numbers(
    axes: Axes, values: Float64Array, names: tuple[list[str], list[str]], colours: str, room: float
) -> None:
    """Colours from the least value to the greatest, and the numbers where there is room."""
    known = values[np.isfinite(values)]
    low, high = (known.min(), known.max()) if known.size else (0, 1)
    mesh, cell = show_matrix(axes, values, names, colours, Normalize(low, high), room)
    decimals = int(max(values.shape) <= _FEW_GROUPS and max(-low, high) < 100)
    texts = {place: number(value, decimals) for place, value in np.ndenumerate(values)}
    if not write_cells(axes, mesh, texts, cell):
        axes.set_title(f"{axes.get_title()}, {number(low)} to {number(high)}")
