"""Which groups' numbers can bear a verdict, and how a sentence names groups."""

from collections.abc import Iterable

import pandas as pd

from hmmdiv.analysis.accuracy import FEW_SPEAKERS
from hmmdiv.analysis.tracking import last_iterations
from hmmdiv.report.view import View
from hmmdiv.report.wording import listed

LEAST_ACCURACY = 10
"""In percent. About what models reach after one iteration from a flat start."""

LOPSIDED = 50
"""Deletions this many times the insertions, or the reverse, mean that the search is mistuned."""

MOST_NAMED = 4
"""A sentence counts groups if there are more than this to name."""


def broken(view: View) -> pd.DataFrame:
    """The final rows of iterations.tsv for the recognisers that are not working.

    Such a recogniser gets next to nothing right, or deletes or inserts over half of the phones,
    or deletes or inserts over a quarter and hardly ever does the opposite.
    """
    final = last_iterations(view.rows("iterations"))
    gaps = final[["deletions", "insertions"]]
    most, least = gaps.max(axis=1), gaps.min(axis=1)
    share = most / final["reference_phones"]
    lopsided = (share > 1 / 4) & (most > LOPSIDED * least)
    return final[(final["accuracy"] < LEAST_ACCURACY) | (share > 1 / 2) | lopsided]


def few(view: View) -> list[str]:
    """The groups with too few test speakers for a verdict."""
    return list(view.rows("groups", few_test_speakers=True)["group"])


def sound(view: View) -> list[str]:
    """The groups that have a working recogniser and enough test speakers."""
    unsound = {*broken(view)["group"], *few(view)}
    return [group for group in view.rows("groups")["group"] if group not in unsound]


def of_sound_groups(view: View, rows: pd.DataFrame) -> pd.DataFrame:
    """Those of the rows that belong to `sound` groups."""
    return rows[rows["group"].isin(sound(view))]


def why_unsound(view: View) -> str:
    """A clause on the groups that are not `sound`, or nothing if all are."""
    faults = {
        f"there are fewer than {FEW_SPEAKERS} test speakers": few(view),
        "the recogniser is not working": list(broken(view)["group"]),
    }
    return ", and ".join(f"{fault} {where(view, at)}" for fault, at in faults.items() if at)


def where(view: View, groups: Iterable[str]) -> str:
    """As "in group 6", "in groups 6 and 7", "in 9 of the 15 groups" or "in all 5 groups"."""
    names, total = list(groups), len(view.groups)
    if total == 1:
        return "here"
    if len(names) == total:
        return "in both groups" if total == 2 else f"in all {total} groups"
    if len(names) > MOST_NAMED:
        return f"in {len(names)} of the {total} groups"
    return f"in {named(names)}"


def named(groups: list[str]) -> str:
    """As "group 6" or "groups 6 and 7"."""
    return f"group{'s' * (len(groups) > 1)} {listed(groups)}"


def clear_leads(differences: pd.DataFrame, column: str) -> list[tuple[str, str]]:
    """Each pair whose adjusted interval excludes zero, with the more accurate first.

    `column` names what `other` is taken from. The first release's tables have no such pairs.
    """
    ends = differences.reindex(columns=["simultaneous_low", "simultaneous_high"]).to_numpy(float)
    return [
        (one, other) if low > 0 else (other, one)
        for one, other, (low, high) in zip(
            differences[column], differences["other"], ends, strict=True
        )
        if low > 0 or high < 0
    ]
