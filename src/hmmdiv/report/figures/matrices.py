"""Figures with a row or a leaf for each phone of one group."""

import numpy as np
from matplotlib.colors import Normalize, PowerNorm

from hmmdiv.analysis.clustering import cluster_phones
from hmmdiv.analysis.tables import distinct
from hmmdiv.arrays import Float64Array
from hmmdiv.report.lettering import Style
from hmmdiv.report.looks import BLUE
from hmmdiv.report.panel import Panel, Ruler
from hmmdiv.report.sheet import EDGE, HEADING, ONE_COLUMN, TWO_COLUMNS, Sheet
from hmmdiv.report.view import View
from hmmdiv.report.wording import counted, listed, number

PAPER_ITERATIONS = (2, 6)
ADD_COLOURS = "cividis"

# More phones than this need the width of two columns for one matrix.
_FEW_PHONES = 45
_TITLE = 0.18
_BAR = 0.4


def add_matrices(view: View) -> Sheet:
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
    sheet = Sheet(
        TWO_COLUMNS if len(shown) > 1 or len(phones) > _FEW_PHONES else ONE_COLUMN,
        f"ADD between the {counted(len(phones), 'measured phone')} of group {view.group} after "
        f"iteration{'s' * (len(shown) > 1)} {listed(shown)}, by Do's bound, as in figure 1 of "
        "Silva and Narayanan. Darker is closer. All groups share one square-root scale. Phones are "
        f"in {view.settings.phone_order} order.",
    )
    panels = _squares(sheet, len(shown), phones, phones)
    for panel, iteration in zip(panels, shown, strict=True):
        panel.heading = f"Group {view.group}, iteration {iteration}"
        fill(panel, series[iteration].in_order(phones).add, ADD_COLOURS, norm)
    _colour_bar(sheet, "ADD (nats)", ADD_COLOURS, norm)
    return sheet


def confusions(view: View) -> Sheet:
    """What each phone was recognised as."""
    rows = view.rows("confusions")
    phones = view.phone_order(list({*distinct(rows, "phone"), *distinct(rows, "heard")} - {""}))
    place = {phone: index for index, phone in enumerate([*phones, ""])}
    counts = np.zeros((len(place), len(place)))
    counts[[place[a] for a in rows["phone"]], [place[b] for b in rows["heard"]]] = rows["count"]
    sheet = Sheet(
        TWO_COLUMNS if len(phones) > _FEW_PHONES else ONE_COLUMN,
        f"Confusions of group {view.group} after iteration {view.last_iteration}, as a share of "
        "each row on a square-root scale. The last column holds deletions and the last row "
        "insertions.",
    )
    (panel,) = _squares(sheet, 1, [*phones, "ins"], [*phones, "del"], ("Said", "Recognised"))
    panel.heading = f"Group {view.group}"
    norm = PowerNorm(0.5, 0, 100)
    fill(panel, 100 * counts / np.maximum(counts.sum(axis=1, keepdims=True), 1), "Blues", norm)
    _colour_bar(sheet, "Share of row (%)", "Blues", norm)
    return sheet


def dendrogram(view: View) -> Sheet:
    """Phones clustered by their distances."""
    series = view.add()
    merges = cluster_phones(series[max(series)]) if series else []
    if not merges:
        return _without_add(view)
    leaves = merges[-1].left + merges[-1].right
    sheet = Sheet(
        TWO_COLUMNS if len(leaves) > 20 else ONE_COLUMN,
        f"The phones of group {view.group} after iteration {max(series)}, clustered by average "
        "linkage. The distance is RADD by Do's bound, averaged over its two directions.",
    )
    names = Ruler()
    (panel,) = sheet.grid(1, 1, 1.3, under=names.name(leaves, sheet.width - 0.6) + 0.04)
    floor = min(0, 1.2 * merges[0].height)
    tops: dict[tuple[str, ...], tuple[float, float]]
    tops = {(phone,): (float(index), floor) for index, phone in enumerate(leaves)}
    points = []
    for left, right, height in merges:
        a, b = tops[*left], tops[*right]
        points += [a, (a[0], height), (b[0], height), b, (np.nan, np.nan)]
        tops[*left, *right] = ((a[0] + b[0]) / 2, height)
    panel.plot(*np.transpose(points), color=BLUE, linewidth=0.7)
    panel.set(xlim=(-0.7, len(leaves) - 0.3), ylim=(floor, max(1.04 * merges[-1].height, 1e-3)))
    panel.x, panel.y.title, panel.heading = names, "RADD (nats)", f"Group {view.group}"
    return sheet


def _without_add(view: View) -> Sheet:
    sheet = Sheet(ONE_COLUMN, f"The tables hold no ADD between phones of group {view.group}.")
    sheet.line("No ADD between two phones to show.", Style(along=0))
    return sheet


def _squares(
    sheet: Sheet,
    count: int,
    rows: list[str],
    columns: list[str],
    titles: tuple[str, str] = ("", ""),
) -> list[Panel]:
    """Square panels with named rows and columns: side by side, or stacked if there are many."""
    abreast = count if len(rows) <= _FEW_PHONES else 1
    room = (sheet.width - EDGE) / abreast
    # Two stacked matrices must fit on one page.
    widest = min(room, 4.6 if count > abreast else 6.2)
    x, y, title = Ruler(titles[1]), Ruler(titles[0]), _TITLE if titles[0] else 0.06
    side = widest
    for _ in range(3):
        side = min(side, widest - title - y.name(rows, side, vertical=True))
    left, under = y.name(rows, side, vertical=True) + title, x.name(columns, side) + title
    panels = []
    for index in range(count):
        across = index % abreast * room + (room + left - side) / 2
        down = sheet.height + index // abreast * (HEADING + side + under) + HEADING
        panels.append(sheet.panel(across, down, side, side))
        panels[-1].x, panels[-1].y = x, y
    sheet.height += count // abreast * (HEADING + side + under)
    return panels


def fill(panel: Panel, values: Float64Array, colours: str, norm: Normalize) -> None:
    """A cell for each value, at 0, 1, 2... from the top left."""
    edges = [np.arange(count + 1) - 0.5 for count in values.shape[::-1]]
    panel.pcolormesh(*edges, values, cmap=colours, norm=norm, rasterized=True)
    panel.set(xlim=edges[0][[0, -1]], ylim=edges[1][[-1, 0]])


def _colour_bar(sheet: Sheet, title: str, colours: str, norm: PowerNorm) -> None:
    steps, width = 200, 2.4
    bar = sheet.panel((sheet.width - width) / 2 + 0.1, sheet.height + 0.04, width, 0.07)
    fill(bar, np.linspace(0, 1, steps)[None], colours, PowerNorm(1, 0, 1))
    top = float(norm.inverse(1.0))
    rounded = [first * 10**power for power in range(12) for first in (1, 2, 5)]
    values = [0, *[value for value in rounded if value <= top][-4:]]
    bar.x = Ruler(title, {steps * float(norm(v)) - 0.5: number(v) for v in values})
    bar.y.labels = {}
    sheet.height += _BAR
