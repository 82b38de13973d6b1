"""Final models side by side: of the groups, and of the recipes."""

import numpy as np
import pandas as pd

from hmmdiv.analysis.tables import select
from hmmdiv.analysis.tracking import last_iterations
from hmmdiv.report.looks import BLUE, GUIDE, Look, distinct_looks, plot_estimates, shade_groups
from hmmdiv.report.panel import Panel, Ruler
from hmmdiv.report.sheet import EDGE, ONE_COLUMN, TWO_COLUMNS, Sheet
from hmmdiv.report.view import View
from hmmdiv.report.wording import counted

_FOLDS = " Bars on GADD are one standard error over the folds."


def by_age(view: View) -> Sheet:
    """Accuracy and GADD of each group, with the duration that GADD depends on."""
    final = last_iterations(view.rows("iterations"))
    common = view.rows("common", method="bound").set_index("group").reindex(view.groups)
    phones = counted(int(common["phones"].fillna(0).max()), "phone")
    groups, note = view.flagged_groups()
    sheet = Sheet(
        TWO_COLUMNS,
        f"The groups after iteration {view.last_iteration}. GADD is taken over the {phones} that "
        "all groups measure. ADD is a sum over frames, so slow speech raises it, and it is also "
        "shown per expected frame. Bars on accuracy are 95% intervals from resampling the test "
        "speakers." + _FOLDS * ("gadd_se" in common) + note,
    )
    columns = 4 if len(view.groups) < 7 else 2
    by_years = list(view.rows("settings", recipe="", key="group_by")["text"]) == ["age"]
    names = Ruler("Age group (years)" if by_years else "Group")
    under = names.name([*groups.values()], (sheet.width - EDGE) / columns - 0.5) + 0.2
    panels = sheet.grid(4, columns, 1.35, under=under)
    x = np.arange(len(view.groups))
    look: Look = {"color": BLUE, "marker": "o"}
    plot_estimates(panels[0], x, final.accuracy, final.accuracy_low, final.accuracy_high, look)
    for panel, column in zip(
        panels[1:], ("gadd", "gadd_per_frame", "mean_phone_frames"), strict=True
    ):
        _plot_with_errors(panel, x, common, column, look)
    titles = "Accuracy (%)", "GADD (nats)", "GADD per frame (nats)", "Phone duration (frames)"
    for panel, title in zip(panels, titles, strict=True):
        panel.x, panel.y.title = names, title
        shade_groups(panel, len(x))
    return sheet


def recipes(view: View) -> Sheet | None:
    """Accuracy, its paired difference from the first recipe's, and GADD."""
    if len(view.recipes) == 1:
        return None
    first, final = view.recipes[0], last_iterations(view.rows("iterations"))
    groups, note = view.flagged_groups()
    sheet = Sheet(
        TWO_COLUMNS if len(view.groups) * len(view.recipes) > 12 else ONE_COLUMN,
        f"Each recipe after its last iteration. The middle panel is its accuracy less that of "
        f"{first}. Bars are 95% intervals from resampling the test speakers, the same ones for "
        "both sides of a difference." + _FOLDS * ("gadd_se" in final) + note,
    )
    looks = distinct_looks(view.recipes)
    sheet.legend({name: look | {"linestyle": "none"} for name, look in looks.items()})
    names = Ruler()
    under = names.name([*groups.values()], sheet.width - 0.6)
    accuracy, gain, gadd = panels = sheet.grid(3, 1, 1.2, under=under)
    gain.axhline(0, **GUIDE)
    for index, (recipe, look) in enumerate(looks.items()):
        x = np.arange(len(view.groups)) + (index - (len(looks) - 1) / 2) * 0.7 / len(looks)
        own = select(final, recipe=recipe)
        plot_estimates(accuracy, x, own.accuracy, own.accuracy_low, own.accuracy_high, look)
        _plot_with_errors(gadd, x, own, "gadd", look)
        if recipe != first:
            own = view.rows("recipe_differences", recipe=recipe, other=first)[: len(x)]
            plot_estimates(gain, x, own.difference, own.low, own.high, look)
    for panel, title in zip(panels, ("Accuracy (%)", "Gain (points)", "GADD (nats)"), strict=True):
        panel.x, panel.y.title = names, title
        shade_groups(panel, len(view.groups))
    sheet.x_title("Group")
    return sheet


def _plot_with_errors(
    panel: Panel, x: np.ndarray, rows: pd.DataFrame, column: str, look: Look
) -> None:
    values, errors = rows.reindex(columns=[column, f"{column}_se"]).to_numpy(float).T
    plot_estimates(panel, x, values, values - errors, values + errors, look)
