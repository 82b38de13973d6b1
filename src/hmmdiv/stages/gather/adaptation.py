"""The tables that only some recipes have: warps by group, and what tuning chose."""

import pandas as pd

from hmmdiv.analysis.tables import read_table
from hmmdiv.settings.study import Study
from hmmdiv.stages.layout import Cell, Results

TABLES = ("warps", "tuning")

_QUANTILES = {"least": 0, "lower_quartile": 0.25, "median": 0.5, "upper_quartile": 0.75, "most": 1}


def gather_adaptation(results: Results, study: Study) -> dict[str, pd.DataFrame]:
    """By name, and only those that have rows. They hold no speaker's id."""
    warps, tuning = [], []
    for recipe in study.recipes:
        cells = results.cells(recipe.name, study.folds)
        if recipe.features.warp:
            for group in dict.fromkeys(cell.group for cell in cells):
                own = _warp_summary([cell for cell in cells if cell.group == group])
                warps.append({"recipe": recipe.name, "group": group, **own})
        if recipe.recognition.tune:
            for fold in dict.fromkeys(cell.fold for cell in cells):
                best = read_table(results.tuning(recipe.name, fold)).iloc[0]
                tuning.append({"recipe": recipe.name, "fold": fold, **best})
    found = zip(TABLES, (warps, tuning), strict=True)
    return {name: pd.DataFrame(rows) for name, rows in found if rows}


def _warp_summary(folds: list[Cell]) -> dict[str, float]:
    """A speaker has a warp in every fold, and counts once."""
    warps = pd.concat(read_table(cell.warps) for cell in folds).groupby("speaker")["warp"].median()
    quantiles = {name: float(warps.quantile(q)) for name, q in _QUANTILES.items()}
    return {"speakers": len(warps), **quantiles}
