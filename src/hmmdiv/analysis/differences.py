"""Differences in final accuracy between groups and between recipes."""

from itertools import combinations

import numpy as np
import pandas as pd

from hmmdiv.analysis.correlation import spearman, why_undefined
from hmmdiv.analysis.resampling import ONE_SPEAKER, Accuracies, interval
from hmmdiv.analysis.tables import distinct
from hmmdiv.analysis.tracking import final_accuracies, last_iterations
from hmmdiv.arrays import Float64Array

MEAN_OF_GROUPS = ""
"""The `group` of a row about the unweighted mean over all groups."""

_ESTIMATE = ["difference", "low", "high", "reason"]


def group_differences_table(
    accuracies: Accuracies, recipes: list[str], groups: list[str]
) -> pd.DataFrame:
    """Each group's accuracy minus each earlier group's."""
    rows = []
    for recipe in recipes:
        observed, resampled = final_accuracies(accuracies, recipe, groups)
        for index, other in enumerate(groups[:-1]):
            estimates = _estimates(
                observed[index + 1 :] - observed[index],
                resampled[:, index + 1 :] - resampled[:, [index]],
            )
            later = zip(groups[index + 1 :], estimates, strict=True)
            rows += [(recipe, group, other, *estimate) for group, estimate in later]
    return pd.DataFrame(rows, columns=["recipe", "group", "other", *_ESTIMATE])


def recipe_differences_table(
    accuracies: Accuracies, recipes: list[str], groups: list[str]
) -> pd.DataFrame:
    """Each recipe's accuracy minus each earlier recipe's, paired by speaker."""
    finals = {
        recipe: [_with_mean(part) for part in final_accuracies(accuracies, recipe, groups)]
        for recipe in recipes
    }
    rows = []
    for other, recipe in combinations(recipes, 2):
        estimates = _estimates(*map(np.subtract, finals[recipe], finals[other]))
        each = zip([*groups, MEAN_OF_GROUPS], estimates, strict=True)
        rows += [(recipe, other, group, *estimate) for group, estimate in each]
    return pd.DataFrame(rows, columns=["recipe", "other", "group", *_ESTIMATE])


def recipe_ranks_table(
    accuracies: Accuracies, measures: pd.DataFrame, recipes: list[str], groups: list[str]
) -> pd.DataFrame:
    """Whether each measure orders the recipes' final models as their accuracy does."""
    accuracy = {name: _with_mean(final_accuracies(accuracies, name, groups)[0]) for name in recipes}
    final = last_iterations(measures)
    rows = []
    for measure in distinct(final, "measure"):
        own = final[final["measure"] == measure]
        having = distinct(own, "recipe")
        if len(having) == 1:
            continue
        wide = own.pivot(index="recipe", columns="group", values="value")
        values = _with_mean(wide.reindex(index=having, columns=groups).to_numpy(float))
        scores = np.array([accuracy[recipe] for recipe in having])
        for group, x, y in zip([*groups, MEAN_OF_GROUPS], scores.T, values.T, strict=True):
            # A pair that ties in accuracy has no order to agree with.
            ordered = (x[:, None] > x) & np.isfinite(y[:, None] - y)
            agreeing = ordered & (y[:, None] > y)
            reason = why_undefined("recipes", {"accuracy": x, "the measure": y})
            rho = float(spearman(x, y))
            rows.append((group, measure, len(having), ordered.sum(), agreeing.sum(), rho, reason))
    columns = ["group", "measure", "recipes", "pairs", "agreeing", "rho", "reason"]
    return pd.DataFrame(rows, columns=columns)


def _with_mean(by_group: Float64Array) -> Float64Array:
    return np.concatenate([by_group, by_group.mean(axis=-1, keepdims=True)], axis=-1)


def _estimates(
    observed: Float64Array, resampled: Float64Array
) -> list[tuple[float, float, float, str]]:
    return [
        (value, low, high, ONE_SPEAKER if np.isnan(low) else "")
        for value, low, high in zip(observed, *interval(resampled), strict=True)
    ]
