"""The tables for readers of recipes that warp speakers or tune recognition."""

from typing import Any

from hmmdiv.report.listing import Listing
from hmmdiv.report.view import View
from hmmdiv.report.wording import number


def warps_by_group(view: View) -> Listing:
    """The numbers behind the figure of warps."""
    table = view.rows("warps")
    columns = ["least", "lower_quartile", "median", "upper_quartile", "most"]
    return Listing(
        "Warps by group. A speaker whose formants are 1.25 times the typical has a warp of 0.8.",
        ["Group", "Speakers", *(name.replace("_", " ").capitalize() for name in columns)],
        [
            [row["group"], number(row["speakers"]), *(number(row[name], 2) for name in columns)]
            for _, row in table.iterrows()
        ],
    )


def tuning(view: View) -> Listing:
    """The weight and penalty that recognition used."""
    table = view.rows("tuning")
    rows: list[Any] = list(table.itertuples())
    return Listing(
        "The bigram weight and penalty, chosen on held-out training speakers with models "
        "trained on the rest. The accuracy is theirs, as a mean over the groups.",
        ["Fold", "Bigram weight", "Insertion penalty", "Held-out accuracy (%)"],
        [
            [
                number(r.fold),
                *(number(v, 2) for v in (r.bigram_weight, r.insertion_penalty, r.accuracy)),
            ]
            for r in rows
        ],
    )
