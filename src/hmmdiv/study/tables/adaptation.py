"""The tables that only some recipes have: warps by group, and what tuning chose."""

import pandas as pd

from hmmdiv.analysis.tables import read_table
from hmmdiv.settings.study import Study
from hmmdiv.study.layout import Experiment, Layout

TABLES = ("warps", "tuning")

_QUANTILES = {"least": 0, "lower_quartile": 0.25, "median": 0.5, "upper_quartile": 0.75, "most": 1}


def gather_adaptation(layout: Layout, study: Study) -> dict[str, pd.DataFrame]:
    """By name, and only those that have rows. They hold no speaker's id."""
    warps, tuning = [], []
    for recipe in study.recipes:
        experiments = layout.experiments(recipe.name, study.folds)
        if recipe.features.warp:
            for group in dict.fromkeys(experiment.group for experiment in experiments):
                own = _warp_summary(
                    [experiment for experiment in experiments if experiment.group == group]
                )
                warps.append({"recipe": recipe.name, "group": group, **own})
        if recipe.recognition.tune:
            for fold in dict.fromkeys(experiment.fold for experiment in experiments):
                best = read_table(layout.pooled(recipe.name, fold).tuning).iloc[0]
                tuning.append({"recipe": recipe.name, "fold": fold, **best})
    found = zip(TABLES, (warps, tuning), strict=True)
    return {name: pd.DataFrame(rows) for name, rows in found if rows}


def _warp_summary(folds: list[Experiment]) -> dict[str, float]:
    """A speaker has a warp in every fold, and counts once."""
    warps = (
        pd.concat(read_table(experiment.warps) for experiment in folds)
        .groupby("speaker")["warp"]
        .median()
    )
    quantiles = {name: float(warps.quantile(q)) for name, q in _QUANTILES.items()}
    return {"speakers": len(warps), **quantiles}
