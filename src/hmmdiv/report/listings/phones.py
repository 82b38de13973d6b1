"""Tables of single phones and pairs of phones."""

from typing import Any

from hmmdiv.report.listing import Listing
from hmmdiv.report.listings.cells import records
from hmmdiv.report.view import View
from hmmdiv.report.wording import DASH, missing_because, number, with_interval


def hardest_phones(view: View) -> Listing:
    """Every phone of one group, with the hardest first."""
    rows = view.rows("hardest_phones")
    return Listing(
        f"The phones of group {view.group}'s test speech, hardest first. They are ordered by the "
        "top of the 95% interval in brackets, so that a rare phone cannot lead by chance. "
        "Substitutes and deletions are counts of tokens." + missing_because(rows["reason"]),
        ["Phone", "Most often taken for", "Tokens", "Recognised (%)", "Deletions", "In training"],
        [
            [
                *(r.phone, _substitutes(r), number(r.tokens)),
                with_interval(r.recognised, r.low, r.high, 0),
                *(number(r.deleted), number(r.examples)),
            ]
            for r in records(rows)
        ],
        2,
    )


def _substitutes(row: Any) -> str:
    found = [(row.heard_1, row.count_1), (row.heard_2, row.count_2), (row.heard_3, row.count_3)]
    return ", ".join(f"{phone} ({number(count)})" for phone, count in found if phone) or DASH


def phone_correlations(view: View) -> Listing:
    """Distances against errors, by each method, beside how common a phone is."""
    rows = view.rows("phone_correlations")
    controls = "rho_confusion_control" in rows
    return Listing(
        "Spearman's ρ between a pair's RADD and how often it is confused, and between a phone's "
        "mean RADD and how often it is recognised."
        + (
            " The controls know only the training examples. In the place of RADD, the first puts "
            "how rare the rival phone is, and the second how common the phone itself is."
        )
        * controls
        + missing_because(rows["reason"]),
        [
            *("Group", "Method", "Pairs", "ρ, confused", *["Control, confused"] * controls),
            *("Phones", "ρ, recognised", *["Control, recognised"] * controls),
        ],
        [
            [
                *(r.group, r.method, number(r.pairs), number(r.rho_confusion, 2)),
                *([number(-r.rho_confusion_control, 2)] if controls else []),
                *(number(r.phones), number(r.rho_recognised, 2)),
                *([number(r.rho_recognised_control, 2)] if controls else []),
            ]
            for r in records(rows)
        ],
        2,
    )


def closer(view: View) -> Listing:
    """Models that are not their own nearest."""
    rows = view.rows("closer", iteration=view.last_iteration)
    cases: dict[tuple[str, str, str], list[str]] = {}
    for row in records(rows):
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
    for row in records(view.rows("phones", measured=False)):
        cases.setdefault((row.group, row.reason), []).append(row.phone)
    return Listing(
        "Phones left out of GADD, besides silence.",
        ["Group", "Reason", "Phones"],
        [[*key, " ".join(phones)] for key, phones in cases.items()],
        3,
    )
