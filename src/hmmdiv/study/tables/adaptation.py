"""The table of warps by group, which only some recipes have."""

import pandas as pd

from hmmdiv.analysis.tables import read_table
from hmmdiv.settings.study import Study
from hmmdiv.study.layout import Experiment, Layout

_QUANTILES = {"least": 0, "lower_quartile": 0.25, "median": 0.5, "upper_quartile": 0.75, "most": 1}


def gather_adaptation(layout: Layout, study: Study) -> dict[str, pd.DataFrame]:
    """Returns it by name, if it has rows. It holds no speaker's id."""
    warps = []
    for recipe in study.recipes:
        experiments = layout.experiments(recipe.name, study.folds)
        if recipe.features.warp:
            for group in dict.fromkeys(experiment.group for experiment in experiments):
                own = _warp_summary(
                    [experiment for experiment in experiments if experiment.group == group]
                )
                warps.append({"recipe": recipe.name, "group": group, **own})
    return {"warps": pd.DataFrame(warps)} if warps else {}


def _warp_summary(folds: list[Experiment]) -> dict[str, float]:
    """A speaker has a warp in every fold, and counts once."""
    warps = (
        pd.concat(read_table(experiment.warps) for experiment in folds)
        .groupby("speaker")["warp"]
        .median()
    )
    quantiles = {name: float(warps.quantile(q)) for name, q in _QUANTILES.items()}
    return {"speakers": len(warps), **quantiles}
