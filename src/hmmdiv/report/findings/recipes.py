"""Which recipe is best, and whether GADD would have said so."""

from collections.abc import Iterator

import pandas as pd

from hmmdiv.analysis.differences import MEAN_OF_GROUPS
from hmmdiv.analysis.tables import rows_where
from hmmdiv.analysis.tracking import last_iterations
from hmmdiv.report.differences import interval_columns
from hmmdiv.report.findings.support import broken, clear_leads, few
from hmmdiv.report.used_settings import used_settings
from hmmdiv.report.view import View
from hmmdiv.report.wording import counted, listed, number, points


def _means(view: View) -> pd.DataFrame:
    """Each recipe's final accuracy and GADD, as means over groups, the most accurate first."""
    final = last_iterations(view.of(None).rows("iterations"))
    means = final.groupby("recipe", sort=False)[["accuracy", "gadd"]].mean().loc[view.main_recipes]
    return means.sort_values("accuracy", ascending=False, kind="stable")


def _differences(view: View) -> pd.DataFrame:
    return view.of(None).rows("recipe_differences", group=MEAN_OF_GROUPS)


def _clear_pairs(view: View) -> list[tuple[str, str]]:
    """The pairs of working recipes that differ after adjustment, given enough test speakers."""
    if len(few(view)) == len(view.groups):
        return []
    working = set(view.main_recipes) - set(broken(view.of(None))["recipe"])
    return [pair for pair in clear_leads(_differences(view), "recipe") if working.issuperset(pair)]


def best_recipe(view: View) -> Iterator[str]:
    """The most accurate recipe, and whether its lead is clear."""
    if len(view.main_recipes) == 1:
        return
    accuracy = _means(view)["accuracy"]
    best, second = accuracy.index[:2]
    if accuracy[best] == accuracy[second]:
        yield f"“{best}” and “{second}” share the highest accuracy."
    elif all((best, other) in _clear_pairs(view) for other in accuracy.index[1:]):
        yield f"“{best}” is clearly the most accurate."
    else:
        yield f"“{best}” scores highest, but is not shown to be the best."
    yield (
        f"A recipe is a way to build the recogniser. Of the {len(accuracy)}, this page now shows "
        f"“{view.recipe}”."
    )


def lead(view: View) -> Iterator[str]:
    """The best recipe's lead over the next, and how GADD orders the pairs that clearly differ."""
    if len(view.main_recipes) == 1:
        return
    means = _means(view)
    best, second = means.index[:2]
    value, low, high = interval_columns(view)
    if (ahead := rows_where(_differences(view), recipe=best, other=second)).empty:
        behind = rows_where(_differences(view), recipe=second, other=best)
        gap, least, most = -behind[[value, high, low]].to_numpy(float)[0]
    else:
        gap, least, most = ahead[[value, low, high]].to_numpy(float)[0]
    if gap > 0:
        yield (
            f"As a mean over groups, “{best}” has the highest accuracy, "
            f"{number(means['accuracy'].iloc[0], 1)}%, and leads “{second}” by "
            f"{points(gap, least, most)}."
        )
    gaps = [means["gadd"][one] - means["gadd"][other] for one, other in _clear_pairs(view)]
    # Recipes that share their models have one GADD, which neither agrees nor disagrees.
    if ordered := [gap > 0 for gap in gaps if abs(gap) > 0]:
        yield (
            f"The more accurate recipe has the higher GADD in {sum(ordered)} of the "
            f"{counted(len(ordered), 'pair')} where accuracy clearly differs and GADD is not tied."
        )


def own_settings(view: View) -> Iterator[str]:
    """How this recipe differs from the first."""
    own, first = used_settings(view), used_settings(view.of(view.main_recipes[0]))
    changes = [f"{key} is {text}" for key, text in own.items() if first.get(key) != text]
    changes += [f"{key} is not used" for key in first if key not in own]
    if changes:
        yield f"“{view.recipe}” differs from “{view.main_recipes[0]}” in that {listed(changes)}."
