"""The tables of the optional analyses, over all recipes and folds and without speakers' ids."""

from collections.abc import Sequence

import pandas as pd

from hmmdiv.analysis.cross_groups import as_series, cross_add_table, cross_groups_table
from hmmdiv.analysis.folds import average_folds
from hmmdiv.analysis.tables import read_table
from hmmdiv.model.dependence import least_states
from hmmdiv.settings.study import Study
from hmmdiv.study.layout import CROSS_GROUPS, Layout, diagnosed_tables
from hmmdiv.study.tables.recipes import with_pseudonyms

# What names a row besides its recipe and group, and the counts, which add up over folds.
_POOLING = {
    "aligned": ([], ["utterances", "unaligned", "speech_frames"]),
    "durations": (["phone", "frames"], ["tokens"]),
    "states": (["phone", "state"], ["tokens", "aligned_frames"]),
    "autocovariance": (["feature", "lag"], []),
    "information": (["source", "lag"], []),
    "neighbours": (["source"], ["pairs"]),
}


def gather_diagnostics(layout: Layout, study: Study) -> dict[str, pd.DataFrame]:
    """By name. There are none unless the settings ask for them."""
    parts: dict[str, list[pd.DataFrame]] = {}
    names = diagnosed_tables(study.diagnostics) + CROSS_GROUPS * study.diagnostics.cross_groups
    for recipe in study.recipes:
        for name, path in layout.recipe_tables(recipe.name, names).items():
            table = read_table(path)
            table.insert(0, "recipe", recipe.name)
            parts.setdefault(name, []).append(table)
    return {
        name: _finished(name, pd.concat(tables, ignore_index=True))
        for name, tables in parts.items()
    }


def _finished(name: str, table: pd.DataFrame) -> pd.DataFrame:
    if name == "cross_groups":
        return cross_groups_table(
            table.assign(speaker=with_pseudonyms(as_series(table))["speaker"])
        )
    if name == "cross_add":
        return cross_add_table(table)
    keys, counts = _POOLING[name]
    table = _pooled(table, ["recipe", "group", *keys], counts)
    if name == "states":
        table["aligned_visits"] = table.pop("aligned_frames") / table["tokens"]
    if name == "neighbours":
        table["least_states"] = table["bits"].map(least_states)
        table["least_splits"] = table["bits_given_state"].map(least_states)
    return table


def _pooled(table: pd.DataFrame, keys: list[str], counts: Sequence[str]) -> pd.DataFrame:
    folds = table.groupby(keys, sort=False)
    return average_folds(table, keys).assign(**{n: folds[n].sum().to_numpy() for n in counts})
