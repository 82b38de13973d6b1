"""Final models side by side: of the groups, and of the recipes."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hmmdiv.analysis.tables import rows_where
from hmmdiv.analysis.tracking import last_iterations
from hmmdiv.report.cautions import about_sizes
from hmmdiv.report.figures.grids import add_legend, grid, name_columns
from hmmdiv.report.looks import BLUE, GUIDE, Look, distinct_looks, plot_estimates, shade_groups
from hmmdiv.report.style import ONE_COLUMN, TWO_COLUMNS
from hmmdiv.report.view import View
from hmmdiv.report.wording import counted

_FOLDS = " Bars on GADD are one standard error over the folds."
_ACCURACY = ["accuracy", "accuracy_low", "accuracy_high"]
_POINT: Look = {"color": BLUE, "marker": "o"}


def accuracy(view: View) -> Figure:
    """Each group's final accuracy."""
    groups, note = view.flagged_labels()
    caption = f"Phone accuracy of each group's final models. Bars are {view.intervals}." + note
    figure, (axes,) = grid(caption, ONE_COLUMN, 1.7)
    final = last_iterations(view.rows("iterations"))[_ACCURACY]
    plot_estimates(axes, np.arange(len(groups)), final, _POINT, view.loose_bars)
    axes.set(xlabel=group_label(view), ylabel="Accuracy (%)")
    name_columns(figure, axes, groups)
    shade_groups(axes, len(groups))
    return figure


def by_age(view: View) -> Figure:
    """Accuracy and GADD of each group, with the duration that GADD depends on."""
    final = last_iterations(view.rows("iterations"))
    common = view.rows("common", method="bound").set_index("group").reindex(view.groups)
    phones = counted(int(common["phones"].fillna(0).max()), "phone")
    groups, note = view.flagged_labels()
    caption = (
        f"The groups after iteration {view.last_iteration}. GADD is taken over the {phones} that "
        "all groups measure. ADD is a sum over frames, so slow speech raises it, and it is also "
        "shown per expected frame. "
        f"Bars on accuracy are {view.intervals}."
        + _FOLDS * ("gadd_se" in common)
        + about_sizes(view)
        + note
    )
    columns = 4 if len(groups) < 7 else 2
    figure, panels = grid(caption, TWO_COLUMNS, 1.75, 4, columns)
    x = np.arange(len(groups))
    plot_estimates(panels[0], x, final[_ACCURACY], _POINT, view.loose_bars)
    for axes, column in zip(
        panels[1:], ("gadd", "gadd_per_frame", "mean_phone_frames"), strict=True
    ):
        _plot_with_errors(axes, x, common, column, _POINT)
    labels = [
        "Accuracy (%)",
        "GADD, common\nphones (nats)",
        "GADD per frame,\ncommon phones (nats)",
        "Frames per phone",
    ]
    for axes, label in zip(panels, labels, strict=True):
        axes.set(xlabel=group_label(view), ylabel=label)
        name_columns(figure, axes, groups, columns)
        shade_groups(axes, len(x))
    return figure


def recipes(view: View) -> Figure:
    """Accuracy, its paired difference from the first recipe's, and GADD."""
    first, final = view.recipes[0], last_iterations(view.rows("iterations"))
    groups, note = view.flagged_labels()
    caption = (
        f"Each recipe after its last iteration. The middle panel is its accuracy less that of "
        f"{first}. Bars are {view.intervals}. Differences are paired by speaker."
        + _FOLDS * ("gadd_se" in final)
        + about_sizes(view)
        + note
    )
    width = TWO_COLUMNS if len(groups) * len(view.main_recipes) > 12 else ONE_COLUMN
    figure, (accuracy, gain, gadd) = grid(caption, width, 1.45, 3)
    looks = distinct_looks(view.main_recipes)
    add_legend(figure, {view.label(r, 40): look | {"ls": "none"} for r, look in looks.items()})
    gain.axhline(0, **GUIDE)
    for index, (recipe, look) in enumerate(looks.items()):
        x = np.arange(len(groups)) + (index - (len(looks) - 1) / 2) * 0.7 / len(looks)
        own = rows_where(final, recipe=recipe)
        plot_estimates(accuracy, x, own[_ACCURACY], look, view.loose_bars)
        _plot_with_errors(gadd, x, own, "gadd", look)
        if recipe != first:
            own = view.rows("recipe_differences", recipe=recipe, other=first)[: len(x)]
            plot_estimates(gain, x, own[["difference", "low", "high"]], look, view.loose_bars)
    for axes, label in {
        accuracy: "Accuracy (%)",
        gain: "Gain (points)",
        gadd: "GADD (nats)",
    }.items():
        axes.set_ylabel(label)
        name_columns(figure, axes, groups)
        shade_groups(axes, len(groups))
    gadd.set_xlabel("Group")
    return figure


def group_label(view: View) -> str:
    """What an axis of the groups is called."""
    by_age = list(view.rows("settings", recipe="", key="group_by")["text"]) == ["age"]
    return "Age group (years)" if by_age and view.has("groups", "age") else "Group"


def _plot_with_errors(
    axes: Axes, x: np.ndarray, rows: pd.DataFrame, column: str, look: Look
) -> None:
    values, errors = rows.reindex(columns=[column, f"{column}_se"]).to_numpy(float).T
    plot_estimates(axes, x, np.transpose([values, values - errors, values + errors]), look)
