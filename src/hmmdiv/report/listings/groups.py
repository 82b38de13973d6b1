"""Tables with a row for each group, or for each pair of groups."""

from hmmdiv.analysis.tracking import last_iterations
from hmmdiv.report.cautions import about_sizes
from hmmdiv.report.differences import (
    about_differences,
    difference_cells,
    difference_header,
    groups_verdict,
)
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
    measure_label,
    missing_because,
    number,
    p_value,
    with_error,
    with_interval,
)


def summary(view: View) -> Listing:
    """Each group's final result."""
    names, note = view.flagged_groups()
    final = records(last_iterations(view.rows("iterations")))
    return Listing(
        f"Each group's last models, with {view.intervals}."
        + ABOUT_ERRORS
        + about_sizes(view)
        + note,
        ["Group", "Test speakers", "Accuracy (%)", *ERRORS, "GADD"],
        [
            [names[r.group], number(speakers), accuracy_cell(r), *error_cells(r), gadd_cell(r)]
            for r, speakers in zip(final, view.rows("groups")["test_speakers"], strict=True)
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
            *("Group", "Mean age", "All speakers", "Test speakers", "Utterances", "Hours"),
            *("Shared prompts (%)", "Perplexity", "Skipped (%)"),
        ],
        [
            [
                *(names[row.group], number(row.age, 1), number(row.speakers)),
                *(number(row.test_speakers), number(row.utterances), number(row.hours, 2)),
                *(number(row.shared_prompts, 1), number(row.bigram_perplexity, 1)),
                number(row.skipped_share, 1),
            ]
            for row in records(view.rows("groups"))
        ],
    )


def untrained_groups(view: View) -> Listing:
    """The speech of the test-only groups."""
    return Listing(
        "The test-only groups, which train no models.",
        ["Group", "Mean age", "Test speakers", "Utterances", "Hours", "Skipped (%)"],
        [
            [
                *(r.group, number(r.age, 1), number(r.test_speakers), number(r.test_utterances)),
                *(number(r.hours, 2), number(r.skipped_share, 1)),
            ]
            for r in records(view.rows("test_only"))
        ],
    )


def skipped(view: View) -> Listing:
    """Why utterances were left out."""
    rows = [[r.kind, r.group or DASH, number(r.utterances)] for r in records(view.rows("skipped"))]
    caption = "Utterances that were skipped. corpus/skipped.tsv names each one."
    return Listing(caption, ["Reason", "Group", "Utterances"], sorted(rows), 2)


def groups_compared(view: View) -> Listing:
    """GADD on the same phones, beside the amounts of training speech."""
    sizes = view.rows("groups").set_index("group")
    unit, decimals = ("hours", 2) if "train_hours" in sizes else ("utterances", 0)
    return Listing(
        f"GADD after iteration {view.last_iteration} over the phones that all groups measure, in "
        "all and per expected frame, beside the models' mean phone duration." + about_sizes(view),
        [
            *("Group", "Method", "Training speakers", f"Training {unit}", "Common phones"),
            *("GADD, common phones", "Per frame, common phones", "Frames per phone"),
        ],
        [
            [
                *(row.group, row.method, number(sizes["train_speakers"][row.group])),
                *(number(sizes[f"train_{unit}"][row.group], decimals), number(row.phones)),
                gadd_cell(row),
                with_error(row.gadd_per_frame, getattr(row, "gadd_per_frame_se", None), 2),
                number(row.mean_phone_frames, 1),
            ]
            for row in records(view.rows("common").sort_values("method", kind="stable"))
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
        "Pearson's r and Spearman's ρ with final accuracy, with a point for each group. The rows "
        f"under GADD's are controls. Brackets hold {intervals}."
        + about_sizes(view)
        + missing_because(rows["reason"]),
        ["Measure", "r across groups", *["p"] * tested, "ρ across groups"],
        [
            [
                measure_label(r.measure) + ", common phones" * r.measure.startswith("gadd"),
                with_interval(r.r, r.r_low, r.r_high, 2),
                *([p_value(r.p)] if tested else []),
                number(r.rho, 2),
            ]
            for r in records(rows)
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
        [[names[r.group], names[r.other], *difference_cells(view, r)] for r in records(rows)],
        2,
    )


def test_only(view: View) -> Listing:
    """Each group's models on the groups that have none of their own."""
    rows = [
        row
        for group in view.rows("test_only")["group"]
        for row in records(view.rows("cross_groups", other=group))
    ]
    speakers = view.rows("test_only").set_index("group")["test_speakers"]
    return Listing(
        "The test-only groups, which train no models, under each other group's final recogniser. "
        f"Brackets hold {view.intervals}." + ABOUT_ERRORS,
        ["Speech of", "Models of", "Test speakers", "Accuracy (%)", *ERRORS, "Perplexity"],
        [
            [
                *(r.other, r.group, number(speakers[r.other]), accuracy_cell(r), *error_cells(r)),
                number(r.bigram_perplexity, 1),
            ]
            for r in rows
        ],
        2,
    )


def cross_differences(view: View) -> Listing | None:
    """What speakers lose with another group's models."""
    if len(view.groups) == 1:
        return None
    names, note = view.flagged_groups()
    rows = [row for group in names for row in records(view.rows("cross_groups", other=group))]
    header = difference_header(view)
    own = ["own", DASH][: len(header)]
    return Listing(
        "Each group's test speakers under each group's recogniser. The difference is from their "
        "own group's, in points, paired by speaker."
        + about_differences(view, len(rows) - len(names), "pairs of groups")
        + ABOUT_ERRORS
        + " Perplexity is that of their references under the recogniser's bigram: where it rises, "
        "the prompts differ as well as the voices."
        + note
        + missing_because(row.reason for row in rows),
        ["Speech of", "Models of", "Accuracy (%)", *ERRORS, *header, "Perplexity"],
        [
            [
                *(names[row.other], row.group, number(row.accuracy, 2), *error_cells(row)),
                *(own if row.group == row.other else difference_cells(view, row)),
                number(row.bigram_perplexity, 1),
            ]
            for row in rows
        ],
        2,
    )
