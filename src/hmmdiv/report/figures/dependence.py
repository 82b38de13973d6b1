"""How frames depend on each other, in the test speech and in the models."""

import numpy as np
from matplotlib.figure import Figure

from hmmdiv.analysis.tables import rows_where
from hmmdiv.report.figures.grids import axes_per_group, root_scale, whole_numbers
from hmmdiv.report.looks import BLUE, GREY, GUIDE, VERMILION, Look
from hmmdiv.report.view import View
from hmmdiv.settings.features import STATICS

_LAG = "Lag (frames)"
_LOOKS: dict[str, Look] = {
    "speech": {"color": BLUE, "marker": "o", "ms": 2},
    "model": {"color": VERMILION, "marker": "s", "ms": 2},
    "independent": {"color": GREY, "marker": "^", "ms": 2},
}
_SILENCE = " Silence is left out, and the model is all phones joined by the bigram."


def autocovariance(view: View) -> Figure:
    """The closed form of Bilmes's section 4.4, beside the real features'."""
    figure, panels = axes_per_group(
        view,
        (_LAG, "Autocovariance / variance"),
        "Each feature's covariance with itself some frames later, as a share of its variance in "
        f"the speech. Lines are means over {_features(view)}, and bands span them." + _SILENCE,
        {"test speech": _LOOKS["speech"], "model, in closed form": _LOOKS["model"]},
    )
    rows = view.rows("autocovariance")
    rows = rows[rows["feature"] <= STATICS]
    shares = {}
    for group, own in rows.groupby("group", sort=False):
        wide = own.pivot(index="lag", columns="feature", values=["speech", "model"])
        variances = wide["speech"].to_numpy(float)[0]
        for source in ("speech", "model"):
            shares[group, source] = wide[source].to_numpy(float) / np.where(variances, variances, 1)
    for (group, source), values in shares.items():
        axes, look, lags = panels[str(group)], _LOOKS[source], np.arange(len(values))
        low, high = values.min(axis=1), values.max(axis=1)
        axes.fill_between(lags, low, high, color=look["color"], alpha=0.18, linewidth=0)
        axes.plot(lags, values.mean(axis=1), **look)
    every = np.concatenate([[0, 1], *(values.ravel() for values in shares.values())])
    for axes in panels.values():
        axes.axhline(0, **GUIDE)
        axes.set_ylim(every.min() - 0.04, every.max() + 0.04)
        whole_numbers(axes.xaxis)
    return figure


def information(view: View) -> Figure:
    """The right half of Bilmes's figure 7, with real speech added."""
    return _by_lag(view, "any", "every pair of {}, as in figure 7 of Bilmes (2006)")


def information_same_feature(view: View) -> Figure:
    """The diagonal of its left half, where most of the dependence lies."""
    return _by_lag(view, "same", "{}, each with itself")


def _by_lag(view: View, which: str, over: str) -> Figure:
    column = f"{which}_feature"
    names = ("test speech", "samples of the model", "independent samples")
    figure, panels = axes_per_group(
        view,
        (_LAG, f"Bits shared, {which} feature"),
        "Mutual information between features some frames apart, on a square-root scale, averaged "
        f"over {over.format(_features(view))}. Independent samples show the floor." + _SILENCE,
        dict(zip(names, _LOOKS.values(), strict=True)),
    )
    rows = view.rows("information")
    top = 1.1 * np.max(rows[column].to_numpy(float), initial=0.01)
    for group, axes in panels.items():
        for source, look in _LOOKS.items():
            lags, bits = (
                rows_where(rows, group=group, source=source)[["lag", column]].to_numpy(float).T
            )
            axes.plot(lags, np.maximum(bits, 0), **look)
        root_scale(axes, top)
        whole_numbers(axes.xaxis)
    return figure


def _features(view: View) -> str:
    projected = set(view.rows("settings", key="features.splice")["text"]) - {"0"}
    return f"LDA's first features, up to {STATICS}" if projected else f"the {STATICS} statics"
