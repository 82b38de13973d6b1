"""Tables of accuracy by a column of the corpus, such as sex."""

from hmmdiv.report.differences import difference_cells, difference_header
from hmmdiv.report.listing import Listing
from hmmdiv.report.listings.cells import ABOUT_ERRORS, ERRORS, error_cells, records
from hmmdiv.report.view import View
from hmmdiv.report.wording import missing_because, number, with_interval

_ALL = "all, adjusted"
_ADJUSTED = " The rows for all groups are adjusted, so that each value has the same mix of groups."


def breakdown(view: View) -> Listing:
    """Accuracy for each value, over all groups and in each."""
    rows = view.rows("breakdown")
    return Listing(
        f"Final accuracy by attribute. Brackets hold {view.intervals}."
        + _ADJUSTED
        + ABOUT_ERRORS
        + " They are not adjusted, and add up to 100 less the plain accuracy."
        + missing_because(rows["reason"]),
        ["Attribute", "Group", "Value", "Test speakers", "Accuracy (%)", "Plain (%)", *ERRORS],
        [
            [
                *(r.column, r.group or _ALL, r.value, number(r.speakers)),
                with_interval(r.accuracy, r.low, r.high, 1),
                *(number(r.accuracy if r.group else r.unadjusted, 1), *error_cells(r)),
            ]
            for r in records(rows)
        ],
        3,
    )


def breakdown_differences(view: View) -> Listing:
    """Which values differ in accuracy, with the rows for all groups first."""
    rows = view.rows("breakdown_differences")
    return Listing(
        "Differences in final accuracy between an attribute's values, in points."
        + _ADJUSTED
        + f" Brackets hold {view.intervals}. By Bonferroni's rule, they and p allow for the "
        "attribute's other rows for all groups, or for its other rows within groups."
        + missing_because(rows["reason"]),
        ["Attribute", "Group", "Value", "Minus value", *difference_header(view)],
        [
            [r.column, r.group or _ALL, r.value, r.other, *difference_cells(view, r)]
            for r in sorted(records(rows), key=lambda row: bool(row.group))
        ],
        4,
    )


def breakdown_left_out(view: View) -> Listing:
    """The speakers whom a breakdown does not cover."""
    counts = ["speakers", "missing_speakers", "missing_utterances", "withheld_speakers"]
    rows = view.rows("breakdown_left_out")
    rows = rows[rows[counts[1:]].any(axis=1) | (rows["reason"] != "")]
    return Listing(
        "The test speech that each breakdown leaves out. Speakers are withheld where a shared "
        "table could single one out."
        + "".join(f" {reason}" for reason in dict.fromkeys(rows["reason"]) if reason),
        [
            *("Attribute", "Test speakers", "Speakers with no value"),
            *("Utterances with no value", "Speakers withheld"),
        ],
        [[r.column, *(number(getattr(r, name)) for name in counts)] for r in records(rows)],
    )
