"""Who is recognised best: among the groups, and by the columns of a breakdown."""

from collections.abc import Iterator

import pandas as pd

from hmmdiv.analysis.accuracy import FEW_SPEAKERS
from hmmdiv.analysis.jackknife import ALPHA
from hmmdiv.analysis.tables import distinct, rows_where
from hmmdiv.analysis.tracking import last_iterations
from hmmdiv.analysis.training_size import UNEQUAL
from hmmdiv.report.differences import groups_verdict
from hmmdiv.report.findings.support import (
    MOST_NAMED,
    broken,
    clear_leads,
    few,
    named,
    sound,
    where,
    why_unsound,
)
from hmmdiv.report.view import View
from hmmdiv.report.wording import counted, listed, number, points


def best_group(view: View) -> Iterator[str]:
    """The most accurate group, how sure its lead is, and what else could explain it."""
    final = last_iterations(view.rows("iterations"))
    highest = final["accuracy"].max()
    best, score = list(final["group"][final["accuracy"] == highest]), f"{number(highest, 1)}%"
    if len(final) == 1:
        yield f"There is one group, and its phone accuracy is {score}."
    elif len(best) > 1:
        yield f"The highest phone accuracy is {score}, {where(view, best)}."
    else:
        yield _lead(view, best[0], score)
    if not (failed := broken(view)).empty:
        errors = failed[["deletions", "insertions", "reference_phones"]].sum().astype(int)
        yield (
            f"The recogniser is not working {where(view, failed['group'])}: its errors include "
            f"{counted(errors['deletions'], 'deletion')} and "
            f"{counted(errors['insertions'], 'insertion')} in "
            f"{counted(errors['reference_phones'], 'phone')}. Check the transcripts and the "
            "recognition settings."
        )
    yield from _unequal_training(view)


def _lead(view: View, best: str, score: str) -> str:
    highest = f"Group {best} has the highest phone accuracy, {score}"
    if best in set(broken(view)["group"]):
        return f"{highest}."
    if best in few(view):
        return f"{highest}, but too few test speakers for a verdict."
    if not view.has("group_tests", "p"):
        return f"{highest}. These tables hold no test of whether the groups differ."
    if not _groups_differ(view):
        return f"{highest}, but the test speakers do not show that the groups differ."
    others = [group for group in view.groups if group != best]
    leads = _clear_pairs(view)
    behind = [group for group in others if (best, group) in leads]
    if not behind:
        return f"{highest}, but it is not shown to be ahead of any one group."
    level = [group for group in others if group not in behind]
    if not level:
        ahead = "the other group" if len(others) == 1 else "every other group"
    elif max(len(behind), len(level)) > MOST_NAMED:
        ahead = f"{len(behind)} of the other {len(others)} groups"
    else:
        ahead = f"{named(behind)}, but not of {listed(level)}"
    return (
        f"Group {best} is recognised best, with a phone accuracy of {score}. "
        f"It is clearly ahead of {ahead}."
    )


def _groups_differ(view: View) -> bool:
    return view.has("group_tests", "p") and view.rows("group_tests")["p"].iloc[0] < ALPHA


def _clear_pairs(view: View) -> list[tuple[str, str]]:
    """The pairs of sound groups that differ after adjustment, if the groups differ at all."""
    pairs = clear_leads(view.rows("group_differences"), "group") if _groups_differ(view) else []
    trusted = set(sound(view))
    return [pair for pair in pairs if trusted.issuperset(pair)]


def _unequal_training(view: View) -> Iterator[str]:
    groups = view.rows("groups").set_index("group")
    speech = "train_hours" if "train_hours" in groups else "train_utterances"
    for column, amount in {speech: "much speech", "train_speakers": "many speakers"}.items():
        sizes = groups[column]
        if sizes.max() > UNEQUAL * sizes.min():
            yield (
                f"The comparison is not even: group {sizes.idxmax()} trained on "
                f"{number(sizes.max() / sizes.min(), 1)} times as {amount} as group "
                f"{sizes.idxmin()}."
            )
            return


def group_differences(view: View) -> Iterator[str]:
    """Whether the groups differ at all, and then which pairs do."""
    if len(view.groups) == 1:
        return
    if len(sound(view)) > 1 and (verdict := groups_verdict(view)):
        yield verdict
    pairs, total = _clear_pairs(view), len(view.rows("group_differences"))
    if total > 1 and len(pairs) > MOST_NAMED:
        yield f"Allowing for the number of pairs, {len(pairs)} of the {total} differ clearly."
    elif total > 1 and pairs:
        leads = "; ".join(
            f"{leader} is ahead of {listed(other for one, other in pairs if one == leader)}"
            for leader in dict(pairs)
        )
        yield f"Allowing for the {total} pairs that are compared, {leads}."
    if fault := why_unsound(view):
        yield f"As {fault}, no verdict is drawn there."


def only_tested(view: View) -> Iterator[str]:
    """For each group that trains no models, whose models suit it best."""
    if not view.has("test_only", "group"):
        return
    for group in view.rows("test_only")["group"]:
        scores = view.rows("cross_groups", other=group).set_index("group")["accuracy"].dropna()
        if not scores.empty:
            yield (
                f"Group {group}, which is only tested, scores highest with the models of group "
                f"{scores.idxmax()}, at {number(scores.max(), 1)}%."
            )


def breakdown(view: View) -> Iterator[str]:
    """For each column, the difference between its values over all groups, with its interval."""
    if not view.has("breakdown_differences"):
        return
    differences = view.rows("breakdown_differences", group="")
    for column in distinct(differences, "column"):
        pairs = rows_where(differences, column=column)
        if pairs["difference"].notna().any():
            yield from _by_column(view, column, pairs.dropna(subset="difference"))
        else:
            yield f"By {column}, there is no difference to give: {pairs['reason'].iloc[0]}."


def _by_column(view: View, column: str, pairs: pd.DataFrame) -> Iterator[str]:
    values = view.rows("breakdown", group="", column=column)
    enough = values["value"][values["speakers"] >= FEW_SPEAKERS]
    judged = pairs[pairs["value"].isin(enough) & pairs["other"].isin(enough) & pairs["low"].notna()]
    clear = judged[(judged["simultaneous_low"] > 0) | (judged["simultaneous_high"] < 0)]
    if not broken(view).empty:
        verdict = "A recogniser is not working, so there is no verdict."
    elif judged.empty:
        verdict = "There are too few test speakers for a verdict."
    elif clear.empty:
        verdict = "The test speakers do not show that there is a difference."
        if len(pairs) > 1:
            verdict = "None is shown to differ."
    elif len(pairs) == 1:
        verdict = "That difference is clear."
    else:
        widest = clear.iloc[int(clear["difference"].abs().to_numpy().argmax())]
        yield f"By {column}, {len(clear)} of {len(pairs)} pairs of values clearly differ."
        yield f"In the widest of those, {_gap(view, widest)}."
        return
    if len(pairs) == 1:
        yield f"By {column}, {_gap(view, pairs.iloc[0])}."
    else:
        yield f"By {column}, {len(pairs)} pairs of values are compared."
    yield verdict


def _gap(view: View, row: pd.Series) -> str:
    """A difference as a clause, with the more accurate value first."""
    one, other = row["value"], row["other"]
    gap, low, high = row[["difference", "simultaneous_low", "simultaneous_high"]]
    if gap < 0:
        one, other, gap, low, high = other, one, -gap, -high, -low
    return (
        f"accuracy is {points(gap, low, high)} higher for “{one}” than for “{other}”"
        f"{', adjusted for the group' * (len(view.groups) > 1)}"
    )
