"""How frames depend on each other, in the test speech and in the models."""

import numpy as np

from hmmdiv.analysis.tables import select
from hmmdiv.report.figures.small_multiples import panel_a_group
from hmmdiv.report.looks import BLUE, GREY, GUIDE, VERMILION, Look
from hmmdiv.report.sheet import Sheet
from hmmdiv.report.view import View
from hmmdiv.settings.features import STATICS

_LAG = "Lag (frames)"
_LOOKS: dict[str, Look] = {
    "speech": {"color": BLUE, "marker": "o", "ms": 2},
    "model": {"color": VERMILION, "marker": "s", "ms": 2},
    "independent": {"color": GREY, "marker": "^", "ms": 2},
}
_SILENCE = " Silence is left out, and the model is all phones joined by the bigram."


def autocovariance(view: View) -> Sheet | None:
    """The closed form of Bilmes's section 4.4, beside the real features'."""
    if "autocovariance" not in view.tables:
        return None
    sheet, panels = panel_a_group(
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
        panel, look, lags = panels[str(group)], _LOOKS[source], np.arange(len(values))
        low, high = values.min(axis=1), values.max(axis=1)
        panel.fill_between(lags, low, high, color=look["color"], alpha=0.18, linewidth=0)
        panel.plot(lags, values.mean(axis=1), **look)
    every = np.concatenate([[0, 1], *(values.ravel() for values in shares.values())])
    for panel in panels.values():
        panel.axhline(0, **GUIDE)
        panel.set_ylim(every.min() - 0.04, every.max() + 0.04)
        panel.x.whole_numbers = True
    return sheet


def information(view: View) -> Sheet | None:
    """The right half of Bilmes's figure 7, with real speech added."""
    return _by_lag(view, "any", "every pair of {}, as in figure 7 of Bilmes (2006)")


def information_same_feature(view: View) -> Sheet | None:
    """The diagonal of its left half, where most of the dependence lies."""
    return _by_lag(view, "same", "{}, each with itself")


def _by_lag(view: View, which: str, over: str) -> Sheet | None:
    if "information" not in view.tables:
        return None
    column = f"{which}_feature"
    names = ("test speech", "samples of the model", "independent samples")
    sheet, panels = panel_a_group(
        view,
        (_LAG, f"Bits shared, {which} feature"),
        "Mutual information between features some frames apart, on a square-root scale, averaged "
        f"over {over.format(_features(view))}. Independent samples show the floor." + _SILENCE,
        dict(zip(names, _LOOKS.values(), strict=True)),
        left=0.36,
    )
    rows = view.rows("information")
    top = 1.1 * np.max(rows[column].to_numpy(float), initial=0.01)
    rounded = [first * 10.0**power for power in range(-3, 1) for first in (1, 2, 5)]
    ticks = [0, *[value for value in rounded if value <= top][-5:]]
    for group, panel in panels.items():
        for source, look in _LOOKS.items():
            lags, bits = select(rows, group=group, source=source)[["lag", column]].to_numpy(float).T
            panel.plot(lags, np.sqrt(np.maximum(bits, 0)), **look)
        panel.set_ylim(-0.03 * top**0.5, top**0.5)
        panel.x.whole_numbers, panel.y.labels = True, {v**0.5: f"{v:g}" for v in ticks}
    return sheet


def _features(view: View) -> str:
    projected = set(view.rows("settings", key="features.splice")["text"]) - {"0"}
    return f"LDA's first features, up to {STATICS}" if projected else f"the {STATICS} statics"
