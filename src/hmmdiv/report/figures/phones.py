"""Distances between models against the recogniser's errors."""

import numpy as np

from hmmdiv.report.figures.small_multiples import panel_a_group
from hmmdiv.report.lettering import SMALL, Style
from hmmdiv.report.looks import BLUE, VERMILION, Look
from hmmdiv.report.panel import Panel
from hmmdiv.report.sheet import Sheet
from hmmdiv.report.view import View
from hmmdiv.report.wording import number

_BINS = 10


def confusion_radd(view: View) -> Sheet:
    """Whether close pairs are the confused ones."""
    pair: Look = {"color": BLUE, "marker": "o", "ms": 1.6, "mew": 0, "alpha": 0.45, "ls": "none"}
    trend: Look = {"color": VERMILION, "linewidth": 1.1}
    sheet, panels = panel_a_group(
        view,
        ("RADD (nats)", "Confused (%)"),
        "How often one phone was recognised as another, on a square-root scale, against their RADD "
        f"by Do's bound after iteration {view.last_iteration}. ρ is Spearman's, over the ordered "
        "pairs.",
        {"a pair of phones": pair, "mean in each tenth of the pairs": trend},
    )
    pairs = view.rows("pairs", method="bound")
    top = np.max(pairs["rate"].to_numpy(float), initial=1)
    for group, panel in panels.items():
        points = pairs.loc[pairs["group"].to_numpy() == group, ["radd", "rate"]].to_numpy(float)
        panel.plot(points[:, 0], np.sqrt(points[:, 1]), **pair, rasterized=True)
        if len(points) >= _BINS:
            bins = np.array_split(points[points[:, 0].argsort(kind="stable")], _BINS)
            x, y = np.transpose([part.mean(axis=0) for part in bins])
            panel.plot(x, np.sqrt(y), **trend)
        panel.set_ylim(-0.04 * top**0.5, 1.12 * top**0.5)
        panel.y.labels = {v**0.5: str(v) for v in (0, 1, 5, 10, 20, 50, 100) if v <= 1.25 * top}
        _note_rho(view, group, panel, "rho_confusion")
    return sheet


def phone_accuracy(view: View) -> Sheet:
    """Whether distant phones are the well recognised ones."""
    sheet, panels = panel_a_group(
        view,
        ("Mean RADD (nats)", "Recognised (%)"),
        "The share of each phone's test tokens that were recognised, against its mean RADD by Do's "
        f"bound after iteration {view.last_iteration}, a point a phone. ρ is Spearman's.",
    )
    for group, panel in panels.items():
        points = view.rows("phones", group=group)[["mean_radd", "recognised"]].to_numpy(float)
        panel.plot(*points.T, color=BLUE, marker="o", ms=2.6, mew=0, alpha=0.8, linestyle="none")
        panel.set_ylim(-3, 118)
        _note_rho(view, group, panel, "rho_recognised")
    return sheet


def _note_rho(view: View, group: str, panel: Panel, column: str) -> None:
    for rho in view.rows("phone_correlations", group=group, method="bound")[column]:
        panel.write(f"ρ = {number(rho, 2)}", 1, 1, Style(SMALL, along=1, across=1))
