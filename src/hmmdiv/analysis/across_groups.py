"""How well each measure tracks final accuracy across groups, with the groups as the sample."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from hmmdiv.analysis.correlation import (
    LEAST_POINTS,
    fisher_interval,
    p_value,
    pearson,
    spearman,
    why_undefined,
)
from hmmdiv.analysis.tables import distinct, rows_where
from hmmdiv.analysis.tracking import gadd_name, last_iterations
from hmmdiv.analysis.training_size import sizes_differ
from hmmdiv.arrays import Float64Array

OWN_FEATURES = "each group's log-likelihood is of its own LDA features"

_SIZES = ("least_train_hours", "most_train_hours", "sizes_differ")


def across_groups_table(
    iterations: pd.DataFrame, common: pd.DataFrame, groups: pd.DataFrame, own_lda: Collection[str]
) -> pd.DataFrame:
    """Final accuracy against GADD on the common phones, and against controls, a point a group.

    In the recipes of `own_lda` each group learns its features, so their likelihoods are unrelated.
    """
    rows = []
    for recipe in distinct(groups, "recipe"):
        facts = rows_where(groups, recipe=recipe).set_index("group")
        final = rows_where(last_iterations(iterations), recipe=recipe)
        shared = rows_where(common, recipe=recipe)
        series = {}
        for method in dict.fromkeys(["bound", *distinct(shared, "method")]):
            own = rows_where(shared, method=method).set_index("group").reindex(facts.index)
            series[gadd_name(method)] = own["gadd"]
            series[f"{gadd_name(method)}_per_frame"] = own["gadd_per_frame"]
        series["mean_phone_frames"] = own["mean_phone_frames"]
        series["log_likelihood"] = final["log_likelihood"]
        for name in ("bigram_perplexity", "train_hours", "train_speakers"):
            series[name] = facts[name]
        hours = facts["train_hours"]
        sizes = dict(zip(_SIZES, (hours.min(), hours.max(), sizes_differ(facts)), strict=True))
        for name, column in series.items():
            if name == "log_likelihood" and recipe in own_lda:
                cells: dict[str, object] = {"reason": OWN_FEATURES}
            else:
                cells = _correlation(final["accuracy"].to_numpy(float), column.to_numpy(float))
            rows.append({"recipe": recipe, "measure": name, "groups": len(facts)} | cells | sizes)
    columns = ["recipe", "measure", "groups", "r", "r_low", "r_high", "rho", "reason", "p"]
    return pd.DataFrame(rows, columns=[*columns, *_SIZES])


def _correlation(accuracy: Float64Array, measure: Float64Array) -> dict[str, object]:
    if reason := why_undefined("groups", {"accuracy": accuracy, "the measure": measure}):
        return {"reason": reason}
    r = float(pearson(accuracy, measure))
    low, high = fisher_interval(r, len(accuracy))
    return {
        "r": r,
        "r_low": low,
        "r_high": high,
        "p": p_value(r, len(accuracy)),
        "rho": float(spearman(accuracy, measure)),
        "reason": f"no interval: fewer than {LEAST_POINTS + 1} groups" if np.isnan(low) else "",
    }
