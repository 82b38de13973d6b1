"""How captions, tables and findings give differences in accuracy, and the tests of them."""

from typing import Any

from hmmdiv.analysis.jackknife import ALPHA
from hmmdiv.report.view import View
from hmmdiv.report.wording import number, p_equals, p_value, with_interval


def interval_columns(view: View) -> list[str]:
    """The columns of a difference and its interval: the simultaneous one if the tables have it."""
    kind = "" if view.bootstrapped else "simultaneous_"
    return ["difference", f"{kind}low", f"{kind}high"]


def difference_header(view: View) -> list[str]:
    """The headings of `difference_cells`."""
    return ["Difference", *["Adjusted p"] * (not view.bootstrapped)]


def difference_cells(view: View, row: Any) -> list[str]:
    """A row's difference with its interval, and its adjusted p if the tables have one."""
    value, low, high = (getattr(row, column) for column in interval_columns(view))
    cells = [with_interval(value, low, high, 2)]
    return cells if view.bootstrapped else [*cells, p_value(row.p_adjusted)]


def about_differences(view: View, comparisons: int, pairs: str) -> str:
    """A caption's sentences on the intervals of so many comparisons, which are `pairs`."""
    text = f" Brackets hold {view.intervals}."
    if comparisons < 2:
        return text
    if view.bootstrapped:
        return f"{text} They are not corrected for the number of comparisons."
    return (
        f"{text} They and p are adjusted for the {comparisons} {pairs} by Bonferroni's rule, so "
        "that those intervals hold together 95% of the time."
    )


def groups_verdict(view: View) -> str:
    """A sentence on whether this recipe's groups differ at all, or nothing if there is no test."""
    if not view.has("group_tests", "p"):
        return ""
    test = view.rows("group_tests").iloc[0]
    degrees = f"{number(test['df_groups'], 1)}, {number(test['df_speakers'], 1)}"
    numbers = f"F({degrees}) = {number(test['f'], 1)}, {p_equals(test['p'])}"
    if test["p"] < ALPHA:
        return f"The groups differ in accuracy: {numbers}."
    return f"The test speakers do not show that the groups differ in accuracy: {numbers}."
