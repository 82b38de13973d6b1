"""Figures with a row or a leaf for each phone of one group."""

import numpy as np
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure

from hmmdiv.analysis.clustering import cluster_phones
from hmmdiv.analysis.tables import distinct
from hmmdiv.arrays import Float64Array
from hmmdiv.report.cautions import about_held_out, about_sizes
from hmmdiv.report.figures.cells import show_matrix, write_cells
from hmmdiv.report.figures.grids import TICKS, grid, name_columns, root_ticks
from hmmdiv.report.looks import BLUE
from hmmdiv.report.style import ONE_COLUMN, TWO_COLUMNS
from hmmdiv.report.view import View
from hmmdiv.report.wording import counted, listed, number

PAPER_ITERATIONS = (2, 6)
ADD_COLOURS = "cividis"

# More phones than these need the width of two columns for one matrix.
_FEW_PHONES, _FEW_WITH_COUNTS = 45, 16
_WRITTEN = 5
"""The least percentage that is written in a cell."""


def add_matrices(view: View) -> Figure:
    """The paper's figure 1."""
    series = view.add()
    if not series:
        return _without_add(view)
    shown: list[int] = []
    for wanted in PAPER_ITERATIONS[: len(series)]:
        shown.append(min(series.keys() - shown, key=lambda k: (abs(k - wanted), k)))
    shown.sort()
    phones = view.phone_order(series[shown[0]].phones)
    everywhere = [
        matrix.add.max()
        for key, matrix in view.matrices.items()
        if key.recipe == view.recipe and key.method == "bound" and key.iteration in shown
    ]
    norm = PowerNorm(0.5, 0, max(*everywhere, 1.0))
    caption = (
        f"ADD between the {counted(len(phones), 'measured phone')} of group {view.group} after "
        f"iteration{'s' * (len(shown) > 1)} {listed(shown)}, by Do's bound, as in figure 1 of "
        "Silva and Narayanan. Darker is closer. All groups share one square-root scale. Phones are "
        f"in {view.settings.phone_order} order." + about_sizes(view)
    )
    names = view.labels(phones)
    matrices = {f"{view.title}, iteration {k}": series[k].in_order(phones).add for k in shown}
    return _phone_matrices(caption, matrices, (names, names), ADD_COLOURS, norm, "ADD (nats)")


def confusions(view: View) -> Figure:
    """What each phone was recognised as."""
    rows = view.rows("confusions")
    phones = view.phone_order(list({*distinct(rows, "phone"), *distinct(rows, "heard")} - {""}))
    place = {phone: index for index, phone in enumerate([*phones, ""])}
    counts = np.zeros((len(place), len(place)))
    counts[[place[a] for a in rows["phone"]], [place[b] for b in rows["heard"]]] = rows["count"]
    caption = (
        f"How many test tokens of each phone were recognised as each other, in group {view.group} "
        f"after iteration {view.last_iteration}. The last column holds deletions and the last row "
        "insertions. The colours are on a square-root scale."
    )
    names = [*view.labels(phones), "ins"], [*view.labels(phones), "del"]
    norm = PowerNorm(0.5, 0, max(counts.max(), 1))
    texts = {place: f"{count:.0f}" for place, count in np.ndenumerate(counts) if count}
    figure = _phone_matrices(caption, {view.title: counts}, names, "Blues", norm, "Tokens", texts)
    figure.axes[0].set(xlabel="Recognised", ylabel="Said")
    return figure


def held_out_matrix(view: View) -> Figure:
    """Which models claim each phone's held-out speech."""
    rows = view.rows("held_out_matrix")
    said, models = (view.phone_order(distinct(rows, column)) for column in ("phone", "other"))
    wide = rows.pivot(index="phone", columns="other", values="posterior").loc[said, models]
    tokens = dict(zip(rows["phone"], rows["tokens"], strict=True))
    caption = (
        f"The mean probability that each phone's model gets on the held-out tokens of each phone, "
        f"in group {view.group} after iteration {view.last_iteration}, on a square-root scale. "
        f"Those from {_WRITTEN}% up are written, if there is room. "
        "A row's number of tokens is in brackets, and rows of few tokens say little."
        + about_held_out(view)
    )
    names = [f"{view.label(p)} ({number(tokens[p])})" for p in said], view.labels(models)
    shares, norm = 100 * wide.to_numpy(float), PowerNorm(0.5, 0, 100)
    texts = {place: number(share) for place, share in np.ndenumerate(shares) if share >= _WRITTEN}
    unit = "Probability (%)"
    figure = _phone_matrices(caption, {view.title: shares}, names, "Blues", norm, unit, texts)
    figure.axes[0].set(xlabel="Model", ylabel="Said")
    return figure


def dendrogram(view: View) -> Figure:
    """Phones clustered by their distances."""
    series = view.add()
    merges = cluster_phones(series[max(series)]) if series else []
    if not merges:
        return _without_add(view)
    leaves = merges[-1].left + merges[-1].right
    caption = (
        f"The phones of group {view.group} after iteration {max(series)}, clustered by average "
        "linkage. The distance is RADD by Do's bound, averaged over its two directions."
    )
    figure, (axes,) = grid(caption, TWO_COLUMNS if len(leaves) > 20 else ONE_COLUMN, 1.65)
    name_columns(figure, axes, view.labels(leaves))
    floor = min(0, 1.2 * merges[0].height)
    tops: dict[tuple[str, ...], tuple[float, float]]
    tops = {(phone,): (float(index), floor) for index, phone in enumerate(leaves)}
    points = []
    for left, right, height in merges:
        a, b = tops[*left], tops[*right]
        points += [a, (a[0], height), (b[0], height), b, (np.nan, np.nan)]
        tops[*left, *right] = ((a[0] + b[0]) / 2, height)
    axes.plot(*np.transpose(points), color=BLUE, linewidth=0.7)
    top = max(1.04 * merges[-1].height, 1e-3)
    axes.set(title=view.title, ylabel="RADD (nats)", ylim=(floor, top))
    return figure


def _without_add(view: View) -> Figure:
    caption = f"The tables hold no ADD between phones of group {view.group}."
    figure, (axes,) = grid(caption, ONE_COLUMN, 0.3)
    axes.set_axis_off()
    axes.text(0, 0.5, "No ADD between two phones to show.", va="center")
    return figure


def _phone_matrices(
    caption: str,
    matrices: dict[str, Float64Array],
    names: tuple[list[str], list[str]],
    colours: str,
    norm: PowerNorm,
    unit: str,
    texts: dict[tuple[int, ...], str] | None = None,
) -> Figure:
    """Matrices by title over one colour bar: side by side, or stacked if there are many phones.

    `texts` are written in the cells, by row and column, if there is room.
    """
    count, few = len(matrices), len(names[1]) <= (_FEW_WITH_COUNTS if texts else _FEW_PHONES)
    width = ONE_COLUMN if few and count == 1 else TWO_COLUMNS
    # Two stacked matrices must fit on one page.
    room = width / count if few else (6.2, 4.4)[count - 1]
    columns = count if few else 1
    figure, panels = grid(caption, width, room + 0.15, count, columns)
    figure.set_figheight(figure.get_figheight() + 0.45)
    for axes, (title, values) in zip(panels, matrices.items(), strict=True):
        axes.set_title(title)
        mesh, cell = show_matrix(axes, values, names, colours, norm, room - 0.2)
        if texts:
            write_cells(axes, mesh, texts, cell)
    bar = figure.colorbar(
        mesh, ax=panels, location="bottom", label=unit, shrink=2.4 / width, aspect=35, pad=0.015
    )
    bar.ax.tick_params(**TICKS)
    root_ticks(bar.ax.xaxis, float(norm.inverse(1.0)))
    return figure
