"""The tables of held-out speech: what it was, the measure on it, and the weights chosen."""

from collections.abc import Callable, Iterable
from pathlib import Path

import pandas as pd

from hmmdiv.analysis.folds import average_folds
from hmmdiv.analysis.tables import read_table
from hmmdiv.settings.recipe import Recipe
from hmmdiv.settings.study import Study
from hmmdiv.study.layout import Experiment, Layout, fold_numbers

MEASURE = "held_out_separability"


def with_held_out_measure(layout: Layout, study: Study, measures: pd.DataFrame) -> pd.DataFrame:
    """Returns the table of measures with the held-out one as the last of each iteration."""
    recipes = [recipe for recipe in study.recipes if recipe.divergence.held_out]
    if not recipes:
        return measures
    keys = ["recipe", "group", "iteration"]
    held = _stacked(layout, study, recipes, lambda pool: pool.held_out_measure)
    held = average_folds(held, keys, ["value"]).assign(measure=MEASURE)
    table = pd.concat([measures, held], ignore_index=True)
    return table.iloc[table.groupby(keys, sort=False).ngroup().argsort(kind="stable")]


def gather_held_out(layout: Layout, study: Study) -> dict[str, pd.DataFrame]:
    """Returns the tables that some recipe asks for, by name. They hold no speaker's id."""
    tables = {}
    if recipes := [recipe for recipe in study.recipes if recipe.holds_out]:
        tables["held_out"] = _stacked(layout, study, recipes, lambda pool: pool.held_out)
    if recipes := [recipe for recipe in study.recipes if recipe.divergence.held_out]:
        cells = _stacked(layout, study, recipes, lambda pool: pool.held_out_matrix)
        tables["held_out_matrix"] = _over_folds(cells)
    if recipes := [recipe for recipe in study.recipes if recipe.recognition.tuned]:
        trials = _stacked(layout, study, recipes, lambda pool: pool.tuning)
        tables["tuning"] = trials.drop_duplicates(["recipe", "fold"])
    return tables


def _stacked(
    layout: Layout, study: Study, recipes: Iterable[Recipe], path: Callable[[Experiment], Path]
) -> pd.DataFrame:
    tables = []
    for recipe in recipes:
        for fold in fold_numbers(study.folds):
            tables.append(table := read_table(path(layout.pooled(recipe.name, fold))))
            table.insert(0, "recipe", recipe.name)
            table.insert(1 + ("group" in table), "fold", fold)
    return pd.concat([table for table in tables if len(table)] or tables, ignore_index=True)


def _over_folds(cells: pd.DataFrame) -> pd.DataFrame:
    """Pools the tokens of all folds. A phone that a fold has no model of counts as 0 there."""
    said = ["recipe", "group", "iteration", "phone"]
    tokens = cells.drop_duplicates([*said, "fold"]).groupby(said)["tokens"].sum().reset_index()
    sums = cells.assign(posterior=cells["posterior"] * cells["tokens"])
    table = sums.groupby([*said, "other"], sort=False)["posterior"].sum().reset_index()
    table = table.merge(tokens, on=said)
    return table.assign(posterior=table["posterior"] / table["tokens"])
