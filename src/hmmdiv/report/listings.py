"""The tables for readers. Each is a function from a view to a listing, in `report.contents`."""

import math
from typing import Any

import pandas as pd

from hmmdiv.analysis.tables import rows_where
from hmmdiv.analysis.tracking import PAPER_STEPS, headline, last_iterations
from hmmdiv.report.differences import (
    about_differences,
    difference_cells,
    difference_header,
    groups_verdict,
)
from hmmdiv.report.listing import Listing
from hmmdiv.report.view import View
from hmmdiv.report.wording import (
    DASH,
    iterations_up_to,
    measure_label,
    missing_because,
    number,
    p_value,
    with_error,
    with_interval,
)

_MEAN = "mean of groups"


def _records(rows: pd.DataFrame) -> list[Any]:
    return list(rows.itertuples(index=False))


def _accuracy(row: Any) -> str:
    return with_interval(row.accuracy, row.accuracy_low, row.accuracy_high, 2)


def _gadd(row: Any) -> str:
    return with_error(row.gadd, getattr(row, "gadd_se", None), 1)


def summary(view: View) -> Listing:
    """Each group's final result."""
    names, note = view.flagged_groups()
    final = last_iterations(view.rows("iterations"))
    return Listing(
        f"Final results. Errors are per 100 phones said. Brackets hold {view.intervals}." + note,
        ["Group", "Test speakers", "Accuracy (%)", "Substituted", "Deleted", "Inserted", "GADD"],
        [
            [
                *(names[row.group], number(speakers)),
                with_interval(row.accuracy, row.accuracy_low, row.accuracy_high, 1),
                *(
                    number(100 * count / row.reference_phones, 1)
                    for count in (row.substitutions, row.deletions, row.insertions)
                ),
                _gadd(row),
            ]
            for row, speakers in zip(
                _records(final), view.rows("groups")["test_speakers"], strict=True
            )
        ],
    )


def corpus(view: View) -> Listing:
    """What differs between the groups besides their voices."""
    names, note = view.flagged_groups()
    return Listing(
        "The groups. Shared prompts are the test utterances whose phones were also said, as a "
        "whole utterance, in the group's training data. Perplexity is that of the test references "
        "under the recogniser's bigram." + note,
        [
            *("Group", "Mean age", "Speakers", "Tested", "Utterances", "Hours"),
            *("Shared prompts (%)", "Perplexity", "Skipped (%)"),
        ],
        [
            [
                *(names[row.group], number(row.age, 1), number(row.speakers)),
                *(number(row.test_speakers), number(row.utterances), number(row.hours, 2)),
                *(number(row.shared_prompts, 1), number(row.bigram_perplexity, 1)),
                number(row.skipped_share, 1),
            ]
            for row in _records(view.rows("groups"))
        ],
    )


def skipped(view: View) -> Listing:
    """Why utterances were left out."""
    rows = [[r.kind, r.group or DASH, number(r.utterances)] for r in _records(view.rows("skipped"))]
    caption = "Utterances that were skipped. corpus/skipped.tsv names each one."
    return Listing(caption, ["Reason", "Group", "Utterances"], sorted(rows), 2)


def results(view: View) -> Listing:
    """The paper's result."""
    names, note = view.flagged_groups()
    header = ["Group", "Accuracy (%)", "GADD"]
    final = _records(last_iterations(view.rows("iterations")))
    rows = [[names[row.group], _accuracy(row), _gadd(row)] for row in final]
    found = view.rows("correlations", measure="gadd", first_iteration=1)
    for last, window in found.groupby("last_iteration"):
        header.append(f"r, 1{DASH}{last}")
        for cells, row in zip(rows, _records(window), strict=True):
            cells.append(with_interval(row.r, row.r_low, row.r_high, 3))
    return Listing(
        f"Accuracy and GADD after iteration {view.last_iteration}, and Pearson's r between them "
        "over iterations."
        + f" Brackets hold {view.intervals}."
        + missing_because(found["reason"][found["r_low"].isna()])
        + note,
        header,
        rows,
    )


def measures_compared(view: View) -> Listing:
    """Every measure and control over all iterations."""
    rows = headline(view.rows("correlations"), whole=True)
    names, note = view.flagged_groups()
    return Listing(
        f"Each measure and control against accuracy over {iterations_up_to(view.last_iteration)}: "
        "Pearson's r, Spearman's ρ, r between the changes from one iteration to the next, and the "
        "partial r given log-likelihood."
        + f" Brackets hold {view.intervals}."
        + missing_because(rows["reason"][rows["r_low"].isna() | (rows["measure"] == "gadd")])
        + note,
        ["Group", "Measure", "r", "ρ", "r of changes", "Partial r"],
        [
            [
                *(names[row.group], measure_label(row.measure)),
                with_interval(row.r, row.r_low, row.r_high, 3),
                *(number(row.rho, 3), number(row.r_differences, 3)),
                with_interval(row.r_partial, row.r_partial_low, row.r_partial_high, 2),
            ]
            for row in _records(rows)
        ],
        2,
    )


def windows(view: View) -> Listing | None:
    """The paper does not say which nine steps it took."""
    if view.last_iteration <= PAPER_STEPS:
        return None
    rows = view.rows("correlations", measure="gadd")
    by_window: dict[str, list[str]] = {}
    for row in _records(rows):
        name = f"{row.first_iteration}{DASH}{row.last_iteration}"
        by_window.setdefault(name, []).append(number(row.r, 3))
    return Listing(
        "Pearson's r between GADD and accuracy in each group, over every run of nine iterations "
        "and over all. The paper does not say which nine it took."
        + missing_because(rows["reason"][rows["r"].isna()]),
        ["Iterations", *view.groups],
        [[name, *cells] for name, cells in by_window.items()],
    )


def groups_compared(view: View) -> Listing:
    """GADD on equal terms."""
    return Listing(
        f"GADD after iteration {view.last_iteration} over the phones that all groups measure, in "
        "all and per expected frame, beside the models' mean phone duration.",
        ["Group", "Method", "Phones", "GADD", "GADD per frame", "Frames per phone"],
        [
            [
                *(row.group, row.method, number(row.phones), _gadd(row)),
                with_error(row.gadd_per_frame, getattr(row, "gadd_per_frame_se", None), 2),
                number(row.mean_phone_frames, 1),
            ]
            for row in _records(view.rows("common").sort_values("method", kind="stable"))
        ],
        2,
    )


def across_groups(view: View) -> Listing:
    """Whether a measure says which group is recognised best."""
    rows, tested = view.rows("across_groups"), not view.bootstrapped
    intervals = (
        "95% intervals with the groups as the sample"
        if tested
        else f"{view.intervals}. They take the groups as given, so they are not a test of r"
    )
    return Listing(
        "Correlation with final accuracy across groups, a point a group. GADD is over the common "
        f"phones. Brackets hold {intervals}." + missing_because(rows["reason"]),
        ["Measure", "r", *["p"] * tested, "ρ"],
        [
            [
                *(measure_label(r.measure), with_interval(r.r, r.r_low, r.r_high, 2)),
                *([p_value(r.p)] if tested else []),
                number(r.rho, 2),
            ]
            for r in _records(rows)
        ],
    )


def group_differences(view: View) -> Listing:
    """Which groups differ in accuracy."""
    rows = view.rows("group_differences")
    names, note = view.flagged_groups()
    return Listing(
        f"Differences in final accuracy between groups, in points. {groups_verdict(view)}".strip()
        + about_differences(view, len(rows), "pairs of groups")
        + missing_because(rows["reason"])
        + note,
        ["Group", "Minus group", *difference_header(view)],
        [[names[r.group], names[r.other], *difference_cells(view, r)] for r in _records(rows)],
        2,
    )


def recipes_compared(view: View) -> Listing | None:
    """Final accuracy, a row a recipe."""
    if len(view.recipes) == 1:
        return None
    final = last_iterations(view.rows("iterations"))
    rows = []
    for recipe in view.recipes:
        own = rows_where(final, recipe=recipe)
        scores = [number(value, 2) for value in (*own["accuracy"], own["accuracy"].mean())]
        rows.append(
            [recipe, number(own["iteration"].max()), *scores, number(own["gadd"].mean(), 1)]
        )
    return Listing(
        "Each recipe's final accuracy (%) in each group, and the means over groups.",
        ["Recipe", "Iterations", *view.groups, "Mean", "Mean GADD"],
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
        [[r.recipe, names.get(r.group, _MEAN), *difference_cells(view, r)] for r in _records(rows)],
        2,
    )


def recipe_ranks(view: View) -> Listing:
    """Whether a measure could choose the recipe."""
    by_measure: dict[str, list[str]] = {}
    for row in _records(view.rows("recipe_ranks")):
        by_measure.setdefault(row.measure, []).append(f"{row.agreeing} of {row.pairs}")
    return Listing(
        "Pairs of recipes in which the more accurate one also has the higher measure, in each "
        "group. Divergences grow with the dimension of the features and the length of the models, "
        "whatever these do to accuracy.",
        ["Measure", *view.groups, _MEAN.capitalize()],
        [[measure_label(name), *cells] for name, cells in by_measure.items()],
    )


def phone_correlations(view: View) -> Listing:
    """Distances against errors, by each method."""
    rows = view.rows("phone_correlations")
    return Listing(
        "Spearman's ρ between a pair's RADD and how often it is confused, and between a phone's "
        "mean RADD and how often it is recognised." + missing_because(rows["reason"]),
        ["Group", "Method", "Pairs", "ρ, confused", "Phones", "ρ, recognised"],
        [
            [
                *(row.group, row.method, number(row.pairs), number(row.rho_confusion, 2)),
                *(number(row.phones), number(row.rho_recognised, 2)),
            ]
            for row in _records(rows)
        ],
        2,
    )


def closer(view: View) -> Listing:
    """Models that are not their own nearest."""
    rows = view.rows("closer", iteration=view.last_iteration)
    cases: dict[tuple[str, str, str], list[str]] = {}
    for row in _records(rows):
        cases.setdefault((row.group, row.method, row.phone), []).append(row.other)
    return Listing(
        f"Models that are closer to others than to themselves after iteration "
        f"{view.last_iteration}. The paper allows this in theory and did not see it. "
        "tables/closer.tsv has the cases of every iteration.",
        ["Group", "Method", "Phone", "Closer to"],
        [[*key, " ".join(others)] for key, others in cases.items()],
        4,
    )


def left_out(view: View) -> Listing:
    """Phones that GADD does not cover."""
    cases: dict[tuple[str, str], list[str]] = {}
    for row in _records(view.rows("phones", measured=False)):
        cases.setdefault((row.group, row.reason), []).append(row.phone)
    return Listing(
        "Phones left out of GADD, besides silence.",
        ["Group", "Reason", "Phones"],
        [[*key, " ".join(phones)] for key, phones in cases.items()],
        3,
    )
