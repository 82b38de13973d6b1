"""Distances between models against the recogniser's errors."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hmmdiv.arrays import Float64Array
from hmmdiv.report.figures.grids import add_note, axes_per_group, root_scale
from hmmdiv.report.looks import BLUE, VERMILION, Look
from hmmdiv.report.view import View
from hmmdiv.report.wording import number

_BINS = 10
_NAME_SIZE = 5.0
# Where a name may stand, in halves of its own width and height from its point, best first.
_SIDES = np.array(
    [(1, 0), (-1, 0), (0, 1), (0, -1), (0.9, 0.9), (-0.9, 0.9), (0.9, -0.9), (-0.9, -0.9)]
)


def confusion_radd(view: View) -> Figure:
    """Whether close pairs are the confused ones."""
    pair: Look = {"color": BLUE, "marker": "o", "ms": 1.6, "mew": 0, "alpha": 0.45, "ls": "none"}
    trend: Look = {"color": VERMILION, "linewidth": 1.1}
    figure, panels = axes_per_group(
        view,
        ("RADD (nats)", "Confused (%)"),
        "How often one phone was recognised as another, on a square-root scale, against their RADD "
        f"by Do's bound after iteration {view.last_iteration}. ρ is Spearman's, over the ordered "
        "pairs." + _about_control(view, "how rare the rival phone is"),
        {"a pair of phones": pair, "mean in each tenth of the pairs": trend},
    )
    pairs = view.rows("pairs", method="bound")
    top = np.max(pairs["rate"].to_numpy(float), initial=1)
    for group, axes in panels.items():
        points = pairs.loc[pairs["group"].to_numpy() == group, ["radd", "rate"]].to_numpy(float)
        axes.plot(*points.T, **pair, rasterized=True)
        if len(points) >= _BINS:
            bins = np.array_split(points[points[:, 0].argsort(kind="stable")], _BINS)
            axes.plot(*np.transpose([part.mean(axis=0) for part in bins]), **trend)
        root_scale(axes, 1.3 * top)
        _note_rho(view, group, axes, "rho_confusion", -1)
    return figure


def phone_accuracy(view: View) -> Figure:
    """Whether distant phones are the well recognised ones."""
    figure, panels = axes_per_group(
        view,
        ("Mean RADD (nats)", "Recognised (%)"),
        "The share of each phone's test tokens that were recognised, against its mean RADD by Do's "
        f"bound after iteration {view.last_iteration}, with a point for each phone. ρ is "
        "Spearman's." + _about_control(view, "how common the phone is"),
        abreast=3,
    )
    for group, axes in panels.items():
        rows = view.rows("phones", group=group).dropna(subset=["mean_radd", "recognised"])
        points = rows[["mean_radd", "recognised"]].to_numpy(float)
        axes.plot(*points.T, color=BLUE, marker="o", ms=2.2, mew=0, linestyle="none")
        axes.margins(0.1, 0.13)
        _name_points(axes, points, view.labels(rows["phone"]))
        _note_rho(view, group, axes, "rho_recognised", 1)
    return figure


def _about_control(view: View, quantity: str) -> str:
    text = f" The control is ρ with {quantity} in training, in the place of RADD."
    return text * ("rho_confusion_control" in view.tables["phone_correlations"])


def _note_rho(view: View, group: str, axes: Axes, column: str, control_sign: int) -> None:
    for _, row in view.rows("phone_correlations", group=group, method="bound").iterrows():
        text = f"ρ = {number(row[column], 2)}"
        if (control := row.get(f"{column}_control")) is not None:
            text += f", control {number(control_sign * control, 2)}"
        add_note(axes, text)


def _name_points(axes: Axes, points: Float64Array, names: list[str]) -> None:
    """Write each name on the side of its point where it covers least of the others."""
    axes.autoscale_view()
    # In typographic points, and only roughly, since the layout is made later.
    size = 72 / axes.figure.dpi * np.array(axes.bbox.size)
    places = size * axes.transLimits.transform(points)
    centres, halves = places, np.full_like(places, 1.2)
    for name, point, place in zip(names, points, places, strict=True):
        half = _NAME_SIZE * np.array([0.36 * len(name), 0.45])
        offsets = _SIDES * (half + 1.5)
        shared = halves + half - np.abs((place + offsets)[:, None] - centres)
        outside = (np.abs(place + offsets - size / 2) + half - size / 2).clip(0)
        cost = shared.clip(0).prod(axis=2).sum(axis=1) + outside @ half[::-1]
        offset = offsets[cost.argmin()]
        centres, halves = np.vstack([centres, place + offset]), np.vstack([halves, half])
        look: Look = {"size": _NAME_SIZE, "ha": "center", "va": "center_baseline"}
        axes.annotate(name, point, offset, textcoords="offset points", in_layout=False, **look)
