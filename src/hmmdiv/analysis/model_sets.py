"""Whether a measure tells better models from worse, over sizes of model and amounts of speech.

Along one training run, any curve that rises and flattens correlates with accuracy. Here a measure
can fail: more Gaussians on too little speech move the models apart and lower their accuracy.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from hmmdiv.analysis.accuracy import COUNTS
from hmmdiv.analysis.correlation import spearman, why_undefined
from hmmdiv.analysis.tables import distinct, rows_where
from hmmdiv.analysis.training_size import SIZES, with_sizes
from hmmdiv.settings.recipe import Recipe

CONTROLS = ("log_likelihood", "train_hours", "gaussians", "parameters")
ALL_RECIPES = ""
"""The `base_recipe` of a row that ranks every recipe's models together."""

OTHER_FEATURES = "the log-likelihoods are of different features"

_KEYS = ["recipe", "group", "iteration"]
_COLUMNS = [
    *(*_KEYS, "base_recipe", "speaker_share", "final", "mixtures", "gaussians", "parameters"),
    *(*SIZES, "accuracy", "accuracy_low", "accuracy_high", *COUNTS, "log_likelihood"),
]
_RANK_COLUMNS = [
    *("base_recipe", "group", "measure", "control", "model_sets", "amounts", "rho"),
    *("final_sets", "rho_final", "picked_recipe", "picked_iteration", "shortfall", "reason"),
]


def model_sets_table(
    iterations: pd.DataFrame,
    measures: pd.DataFrame,
    groups: pd.DataFrame,
    recipes: Sequence[Recipe],
) -> pd.DataFrame:
    """The last iteration at each number of Gaussians, with a column for each measure."""
    following = iterations.groupby(["recipe", "group"])["mixtures"].shift(-1)
    table = iterations.assign(
        base_recipe=iterations["recipe"].map(_base_recipes(recipes)),
        speaker_share=iterations["recipe"].map(
            {recipe.name: float(recipe.training.speaker_share) for recipe in recipes}
        ),
        final=following.isna(),
    )[following != iterations["mixtures"]]
    wide = measures.pivot(index=_KEYS, columns="measure", values="value")
    wide = wide.reindex(columns=list(dict.fromkeys(["gadd", *distinct(measures, "measure")])))
    return with_sizes(table, groups).reindex(columns=_COLUMNS).join(wide, on=_KEYS)


def learning_curves_table(model_sets: pd.DataFrame) -> pd.DataFrame:
    """The final models of the recipes that were trained on several shares, by rising share."""
    final = model_sets[model_sets["final"]]
    final = final[final.groupby("base_recipe")["speaker_share"].transform("nunique") > 1]
    keys = [pd.factorize(final[name])[0] for name in ("group", "base_recipe")]
    return final.iloc[np.lexsort([final["speaker_share"].to_numpy(), *keys])]


def model_ranks_table(model_sets: pd.DataFrame, recipes: Sequence[Recipe]) -> pd.DataFrame:
    """How each measure and control ranks a group's model sets against their accuracy."""
    pools = {ALL_RECIPES: model_sets}
    if model_sets["base_recipe"].nunique() > 1:
        for base in distinct(learning_curves_table(model_sets), "base_recipe"):
            pools[base] = rows_where(model_sets, base_recipe=base)
    rows = []
    for base, pool in pools.items():
        comparable = _share_features([r for r in recipes if r.name in distinct(pool, "recipe")])
        for group, sets in pool.groupby("group", sort=False):
            for measure in [*model_sets.columns.drop(_COLUMNS), *CONTROLS]:
                row = {"base_recipe": base, "group": group, "measure": measure}
                row |= {"control": measure in CONTROLS, **_ranking(sets, measure)}
                if measure == "log_likelihood" and not comparable:
                    row = {name: row[name] for name in _RANK_COLUMNS[:6]}
                    row |= {"final_sets": sets["final"].sum(), "reason": OTHER_FEATURES}
                rows.append(row)
    return pd.DataFrame(rows, columns=_RANK_COLUMNS)


def _ranking(sets: pd.DataFrame, measure: str) -> dict[str, Any]:
    """Over the sets that have the measure, since recipes may ask for different ones."""
    having = np.flatnonzero(sets[measure].notna())
    values, accuracy, hours, final = (
        sets[name].to_numpy(float)[having] for name in (measure, "accuracy", "train_hours", "final")
    )
    last = final > 0
    row = {"model_sets": len(having), "amounts": len(set(hours)), "final_sets": last.sum()}
    if reason := why_undefined("model sets", {"accuracy": accuracy, "the measure": values}):
        return row | {"reason": reason}
    reasons = []
    if why := why_undefined("recipes", {"accuracy": accuracy[last], "the measure": values[last]}):
        reasons.append(f"no rho_final: {why}")
    highest = values == values.max()
    if highest.sum() == 1:
        picked = sets.iloc[having[values.argmax()]]
        row |= {"picked_recipe": picked["recipe"], "picked_iteration": picked["iteration"]}
    else:
        reasons.append("no pick: several sets tie, and shortfall is their mean")
    return row | {
        "rho": float(spearman(values, accuracy)),
        "rho_final": float(spearman(values[last], accuracy[last])),
        "shortfall": accuracy.max() - accuracy[highest].mean(),
        "reason": "; ".join(reasons),
    }


def _base_recipes(recipes: Sequence[Recipe]) -> dict[str, str]:
    """For each recipe, the one with the most speakers among those that differ only in that."""
    apart: Any = {"name": True, "training": {"speaker_share"}}
    largest: dict[str, str] = {}
    return {
        recipe.name: largest.setdefault(recipe.model_dump_json(exclude=apart), recipe.name)
        for recipe in sorted(recipes, key=lambda recipe: -recipe.training.speaker_share)
    }


def _share_features(recipes: Sequence[Recipe]) -> bool:
    """Whether all these recipes' likelihoods are of the same features. Each learns its own LDA."""
    first = recipes[0].features
    return not first.splice and all(recipe.features == first for recipe in recipes)
