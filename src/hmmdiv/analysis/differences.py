"""Differences in final accuracy between groups and between recipes."""

from itertools import combinations

import numpy as np
import pandas as pd

from hmmdiv.analysis.accuracy import Accuracies, final_accuracies
from hmmdiv.analysis.contrasts import DIFFERENCE_COLUMNS, GroupEstimates
from hmmdiv.analysis.correlation import spearman, why_undefined
from hmmdiv.analysis.tables import distinct
from hmmdiv.analysis.tracking import last_iterations
from hmmdiv.arrays import Float64Array

MEAN_OF_GROUPS = ""
"""The `group` of a row about the unweighted mean over all groups."""


def group_tests_table(
    accuracies: Accuracies, recipes: list[str], groups: list[str]
) -> pd.DataFrame:
    """Whether the groups' final accuracies differ at all, a row a recipe."""
    rows = []
    for recipe in recipes:
        test = GroupEstimates(final_accuracies(accuracies, recipe, groups)).overall_test()
        rows.append({"recipe": recipe, "groups": len(groups), **test._asdict()})
    return pd.DataFrame(rows)


def group_differences_table(
    accuracies: Accuracies, recipes: list[str], groups: list[str]
) -> pd.DataFrame:
    """Each group's accuracy minus each earlier group's. A recipe's pairs are adjusted together."""
    pairs = np.transpose(np.triu_indices(len(groups), 1))
    rows = []
    for recipe in recipes:
        final = GroupEstimates(final_accuracies(accuracies, recipe, groups))
        cells = final.contrasts(pairs, [-1, 1]).rows(comparisons=len(pairs))
        for (earlier, later), row in zip(pairs, cells, strict=True):
            rows.append((recipe, groups[later], groups[earlier], *row))
    return pd.DataFrame(rows, columns=["recipe", "group", "other", *DIFFERENCE_COLUMNS])


def recipe_differences_table(
    accuracies: Accuracies, recipes: list[str], groups: list[str]
) -> pd.DataFrame:
    """Each recipe's accuracy minus each earlier recipe's, paired by speaker.

    The pairs of recipes in one group, or in the mean of groups, are adjusted together.
    """
    finals = {recipe: final_accuracies(accuracies, recipe, groups) for recipe in recipes}
    pairs = list(combinations(recipes, 2))
    rows = []
    for other, recipe in pairs:
        gains = GroupEstimates([a - b for a, b in zip(finals[recipe], finals[other], strict=True)])
        cells = [*gains.each().rows(len(pairs)), *gains.mean().rows(len(pairs))]
        for group, row in zip([*groups, MEAN_OF_GROUPS], cells, strict=True):
            rows.append((recipe, other, group, *row))
    return pd.DataFrame(rows, columns=["recipe", "other", "group", *DIFFERENCE_COLUMNS])


def recipe_ranks_table(
    accuracies: Accuracies, measures: pd.DataFrame, recipes: list[str], groups: list[str]
) -> pd.DataFrame:
    """Whether each measure orders the recipes' final models as their accuracy does."""
    accuracy = {
        name: _with_mean(np.array([accuracies[name, group].observed[-1] for group in groups]))
        for name in recipes
    }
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
            # A pair that ties, in accuracy or in the measure, neither agrees nor disagrees.
            ordered = (x[:, None] > x) & (np.abs(y[:, None] - y) > 0)
            agreeing = ordered & (y[:, None] > y)
            reason = why_undefined("recipes", {"accuracy": x, "the measure": y})
            rho = float(spearman(x, y))
            rows.append((group, measure, len(having), ordered.sum(), agreeing.sum(), rho, reason))
    columns = ["group", "measure", "recipes", "pairs", "agreeing", "rho", "reason"]
    return pd.DataFrame(rows, columns=columns)


def _with_mean(by_group: Float64Array) -> Float64Array:
    return np.concatenate([by_group, by_group.mean(axis=-1, keepdims=True)], axis=-1)
