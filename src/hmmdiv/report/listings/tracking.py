"""Tables of how well each measure follows accuracy."""

from hmmdiv.analysis.model_sets import ALL_RECIPES
from hmmdiv.analysis.tracking import CONTROLS, LATE, PAPER_STEPS, headline, last_iterations
from hmmdiv.report.cautions import HELD_OUT, about_held_out, about_sizes
from hmmdiv.report.listing import Listing
from hmmdiv.report.listings.cells import (
    ABOUT_ERRORS,
    ERRORS,
    accuracy_cell,
    error_cells,
    gadd_cell,
    records,
)
from hmmdiv.report.view import View
from hmmdiv.report.wording import (
    DASH,
    iterations_up_to,
    measure_label,
    missing_because,
    number,
    span,
    with_interval,
)


def results(view: View) -> Listing:
    """The paper's result."""
    names, note = view.flagged_groups()
    header = ["Group", "Accuracy (%)", *ERRORS, "GADD"]
    final = records(last_iterations(view.rows("iterations")))
    rows = [[names[r.group], accuracy_cell(r, 2), *error_cells(r), gadd_cell(r)] for r in final]
    found = view.rows("correlations", measure="gadd", first_iteration=1)
    for last, window in found.groupby("last_iteration"):
        header.append(f"r, 1{DASH}{last}")
        for cells, row in zip(rows, records(window), strict=True):
            cells.append(with_interval(row.r, row.r_low, row.r_high, 3))
    return Listing(
        f"Accuracy and GADD after iteration {view.last_iteration}, and Pearson's r between them "
        "over iterations. GADD is over the phones that each group measures. "
        f"Brackets hold {view.intervals}."
        + ABOUT_ERRORS
        + about_sizes(view)
        + missing_because(found["reason"][found["r_low"].isna()])
        + note,
        header,
        rows,
    )


def measures_compared(view: View) -> Listing:
    """Every measure and control over all iterations."""
    rows = headline(view.rows("correlations"), whole=True)
    names, note = view.flagged_groups()
    late = "r_late_differences" in rows
    return Listing(
        f"Each measure and control against accuracy over {iterations_up_to(view.last_iteration)}: "
        "Pearson's r, Spearman's ρ, r between the changes from one iteration to the next, and the "
        "partial r given log-likelihood."
        + f" Every curve leaps at first, so the changes from iteration {LATE} on are a harder test."
        * late
        + f" Brackets hold {view.intervals}."
        + missing_because(rows["reason"][rows["r_low"].isna() | (rows["measure"] == "gadd")])
        + note,
        [
            *("Group", "Measure", "r over iterations", "ρ over iterations", "r of changes"),
            *[f"r of changes from {LATE} on"] * late,
            "Partial r",
        ],
        [
            [
                *(names[row.group], _measure(row.measure, row.measure in CONTROLS)),
                with_interval(row.r, row.r_low, row.r_high, 3),
                *(number(row.rho, 3), number(row.r_differences, 3)),
                *([number(row.r_late_differences, 3)] if late else []),
                with_interval(row.r_partial, row.r_partial_low, row.r_partial_high, 2),
            ]
            for row in records(rows)
        ],
        2,
    )


def windows(view: View) -> Listing | None:
    """The paper does not say which nine steps it took."""
    if view.last_iteration <= PAPER_STEPS:
        return None
    rows = view.rows("correlations", measure="gadd")
    by_window: dict[str, list[str]] = {}
    for row in records(rows):
        name = f"{row.first_iteration}{DASH}{row.last_iteration}"
        by_window.setdefault(name, []).append(number(row.r, 3))
    return Listing(
        "Pearson's r between GADD and accuracy in each group, over every run of nine iterations "
        "and over all. The paper does not say which nine it took."
        + missing_because(rows["reason"][rows["r"].isna()]),
        ["Iterations", *view.groups],
        [[name, *cells] for name, cells in by_window.items()],
    )


def model_ranks(view: View) -> Listing:
    """Whether a measure tells better sets of models from worse."""
    table = view.rows("model_ranks")
    pools = table["base_recipe"].nunique() > 1
    rows = []
    for (base, measure), own in table.groupby(["base_recipe", "measure"], sort=False):
        rhos = own.set_index("group")["rho"].reindex(view.groups)
        # A mean over fewer groups could not be compared with the other rows'.
        means = own[["rho", "rho_final", "shortfall"]].mean(skipna=False)
        rows.append(
            [
                *["all" if base == ALL_RECIPES else str(base)] * pools,
                _measure(str(measure), own["control"].iloc[0]),
                *(number(value, 2) for value in (*rhos, *means)),
            ]
        )
    sets = view.rows("model_ranks", base_recipe=ALL_RECIPES, measure="gadd")["model_sets"]
    return Listing(
        "Spearman's ρ between each measure and test accuracy, over each group's sets of models: "
        f"one for each recipe, share of the speakers and number of Gaussians, {span(sets, 0)} in "
        "all. Final sets are those of the last iteration. The shortfall is the points of accuracy "
        "lost by picking the set with the highest value. A useful measure beats the controls."
        + (
            " These sets come from one training run, which any rising curve passes, so set "
            "speaker_shares for a real test."
        )
        * (len(view.recipes) == 1)
        + (about_held_out(view) if HELD_OUT in set(table["measure"]) else "")
        + missing_because(table["reason"][table["rho"].isna()]),
        [
            *["Recipes"] * pools,
            *("Measure", *view.groups, "Mean ρ", "Mean ρ, final sets", "Mean shortfall"),
        ],
        rows,
        1 + pools,
    )


def _measure(name: str, control: bool) -> str:
    return measure_label(name) + " (control)" * bool(control)
