"""Tables that compare recipes, and amounts of training speech."""

import math

import numpy as np

from hmmdiv.analysis.tables import rows_where
from hmmdiv.analysis.tracking import last_iterations
from hmmdiv.report.cautions import HELD_OUT, about_held_out
from hmmdiv.report.differences import about_differences, difference_cells, difference_header
from hmmdiv.report.listing import Listing
from hmmdiv.report.listings.cells import (
    ABOUT_ERRORS,
    ERRORS,
    accuracy_cell,
    error_cells,
    error_rates,
    gadd_cell,
    records,
)
from hmmdiv.report.view import View
from hmmdiv.report.wording import measure_label, missing_because, number

_MEAN = "mean of groups"


def recipes_compared(view: View) -> Listing:
    """Final accuracy, with a row for each recipe."""
    final = last_iterations(view.rows("iterations"))
    rows = []
    for recipe in view.main_recipes:
        own = rows_where(final, recipe=recipe)
        scores = [number(value, 2) for value in (*own["accuracy"], own["accuracy"].mean())]
        means = [*np.mean([error_rates(row) for row in records(own)], axis=0), own["gadd"].mean()]
        rows.append(
            [recipe, number(own["iteration"].max()), *scores, *(number(v, 1) for v in means)]
        )
    return Listing(
        "Each recipe's final accuracy (%) in each group, and then the means over groups."
        + ABOUT_ERRORS,
        ["Recipe", "Iterations", *view.groups, "Mean", *ERRORS, "Mean GADD"],
        rows,
    )


def recipe_differences(view: View) -> Listing:
    """Paired differences from the first recipe."""
    rows = view.rows("recipe_differences", other=view.recipes[0])
    names, note = view.flagged_groups()
    return Listing(
        f"Final accuracy less that of {view.recipes[0]}, in points, paired by speaker."
        + about_differences(view, math.comb(len(view.recipes), 2), "pairs of recipes in a group")
        + missing_because(rows["reason"])
        + note,
        ["Recipe", "Group", *difference_header(view)],
        [[r.recipe, names.get(r.group, _MEAN), *difference_cells(view, r)] for r in records(rows)],
        2,
    )


def recipe_ranks(view: View) -> Listing:
    """Whether a measure could choose the recipe."""
    by_measure: dict[str, list[str]] = {}
    for row in records(view.rows("recipe_ranks")):
        by_measure.setdefault(row.measure, []).append(f"{row.agreeing} of {row.pairs}")
    return Listing(
        "Pairs of recipes in which the more accurate one also has the higher measure, in each "
        "group."
        + " A pair that ties in either is not counted." * ("model_sets" in view.tables)
        + " Each share of the speakers counts as a recipe." * (view.recipes != view.main_recipes)
        + " Divergences grow with the dimension of the features and the length of the models, "
        "whatever these do to accuracy.",
        ["Measure", *view.groups, _MEAN.capitalize()],
        [[measure_label(name), *cells] for name, cells in by_measure.items()],
    )


def by_amount(view: View) -> Listing:
    """The numbers behind the figure of amounts of speech."""
    rows = rows_where(view.tables["learning_curves"], base_recipe=view.recipe)
    names, note = view.flagged_groups()
    held_out = view.has("learning_curves", HELD_OUT)
    return Listing(
        "The final models, trained on growing shares of each group's training speakers and tested "
        f"on the same speech. Brackets hold {view.intervals}."
        + ABOUT_ERRORS
        + about_held_out(view) * held_out
        + note,
        [
            *("Group", "Share (%)", "Training speakers", "Training hours", "Accuracy (%)"),
            *(*ERRORS, "GADD", *["Held-out separability"] * held_out),
        ],
        [
            [
                *(names[r.group], f"{100 * r.speaker_share:.4g}", number(r.train_speakers)),
                *(number(r.train_hours, 2), accuracy_cell(r), *error_cells(r), gadd_cell(r)),
                *([number(getattr(r, HELD_OUT), 3)] if held_out else []),
            ]
            for r in records(rows)
        ],
        2,
    )
