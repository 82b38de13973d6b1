"""Figures of sets of models that differ in their recipe, size or amount of training speech."""

from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator

from hmmdiv.analysis.model_sets import ALL_RECIPES
from hmmdiv.analysis.tables import distinct, rows_where
from hmmdiv.report.cautions import HELD_OUT, about_held_out
from hmmdiv.report.figures.grids import add_legend, add_note, axes_per_group, grid
from hmmdiv.report.looks import distinct_looks, ordered_looks
from hmmdiv.report.style import TWO_COLUMNS
from hmmdiv.report.view import View
from hmmdiv.report.wording import measure_label, number

_LABELS = {"accuracy": "Accuracy (%)", "gadd": "GADD (nats)", HELD_OUT: "Held-out separability"}


def ranking_by_gadd(view: View) -> Figure:
    """Whether a higher GADD means a better set of models."""
    return _ranking(view, "gadd", " Each set's GADD is over the phones that it measures.")


def ranking_by_held_out(view: View) -> Figure:
    """Whether a higher held-out separability means a better set of models."""
    return _ranking(view, HELD_OUT, about_held_out(view))


def _ranking(view: View, measure: str, about: str) -> Figure:
    sets = view.rows("model_sets").dropna(subset=measure)
    recipes = distinct(sets, "recipe")
    if sets["base_recipe"].nunique() == 1:
        looks = ordered_looks(distinct(sets.sort_values("speaker_share", kind="stable"), "recipe"))
    else:
        looks = distinct_looks(recipes)
    figure, panels = axes_per_group(
        view,
        (_LABELS[measure], _LABELS["accuracy"]),
        f"Test accuracy against {measure_label(measure)}, with a point for each recipe and number "
        "of Gaussians. A line follows one training run to its final models, whose mark is filled. "
        "If the measure ranks models as accuracy does, all the points lie on one rising curve. "
        "ρ is Spearman's." + about,
        {view.label(recipe, 40): look for recipe, look in looks.items()},
        abreast=3 if len(view.groups) <= 6 else 5,
    )
    for group, axes in panels.items():
        for recipe, look in looks.items():
            x, y = rows_where(sets, group=group, recipe=recipe)[[measure, "accuracy"]].to_numpy().T
            axes.plot(x, y, **look, linewidth=0.5, markerfacecolor="white")
            axes.plot(x[-1:], y[-1:], **look)
        # The note needs an empty strip, since a failing measure has points in every corner.
        low, high = axes.get_ylim()
        axes.set_ylim(low - 0.1 * (high - low), high)
        if "model_ranks" in view.tables:
            ranks = view.rows("model_ranks", base_recipe=ALL_RECIPES, group=group, measure=measure)
            add_note(axes, "".join(f"ρ = {number(rho, 2)}" for rho in ranks["rho"]), top=False)
    return figure


def amounts(view: View) -> Figure:
    """Learning curves: the final models by the amount of speech that trained them."""
    rows = rows_where(view.tables["learning_curves"], base_recipe=view.recipe)
    labels = {name: label for name, label in _LABELS.items() if view.has("learning_curves", name)}
    caption = (
        "The final models, trained on growing shares of each group's training speakers and tested "
        "on the same speech. The amounts are on a logarithmic scale."
        + " To compare groups at an equal training size, read up from one amount."
        * (len(view.groups) > 1)
        + about_held_out(view) * (HELD_OUT in labels)
    )
    figure, panels = grid(caption, TWO_COLUMNS, 2.2, len(labels), len(labels))
    looks = ordered_looks(view.groups)
    narrow = rows["train_hours"].max() < 5 * rows["train_hours"].min()
    multiples = (1, 1.5, 2, 3, 4, 6, 8) if narrow else (1, 2, 5)
    add_legend(figure, {view.label(group, 40): look for group, look in looks.items()}, "Group")
    for axes, (column, label) in zip(panels, labels.items(), strict=True):
        for group, look in looks.items():
            own = rows_where(rows, group=group)
            axes.plot(60 * own["train_hours"].to_numpy(), own[column].to_numpy(), **look)
        axes.set(xscale="log", xlabel="Training speech (minutes)", ylabel=label)
        axes.xaxis.set_major_locator(LogLocator(subs=multiples))
        axes.xaxis.set_minor_locator(NullLocator())
        axes.xaxis.set_major_formatter("{x:,.6g}")
    return figure
