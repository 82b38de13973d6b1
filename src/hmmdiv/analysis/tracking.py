"""How well each measure tracks accuracy: over iterations within a group, and across groups."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from hmmdiv.analysis.correlation import LEAST_POINTS, partial, pearson, spearman, why_undefined
from hmmdiv.analysis.resampling import (
    COUNTS,
    ONE_SPEAKER,
    Accuracies,
    Accuracy,
    interval,
)
from hmmdiv.analysis.tables import distinct, rows_where
from hmmdiv.arrays import Float64Array

PAPER_STEPS = 9
PAPER_R = 0.97
"""Silva and Narayanan (section 3.2) report r above this, over that many consecutive steps."""

CONTROLS = ("log_likelihood", "iteration")
NEW_FEATURES = "LDA changes the features that log-likelihood is of"


def gadd_name(method: str, stem: str = "gadd") -> str:
    """The paper's method goes without saying in the name of a measure."""
    return stem if method == "bound" else f"{stem}_{method}"


def iterations_table(
    training: pd.DataFrame, speakers: pd.DataFrame, measures: pd.DataFrame, accuracies: Accuracies
) -> pd.DataFrame:
    """The log of training, with each iteration's accuracy, errors and GADD."""
    keys = ["recipe", "group", "iteration"]
    table = speakers.groupby(keys, sort=False)[COUNTS].sum().reset_index()
    series = [accuracies[key] for key in dict.fromkeys(zip(table.recipe, table.group, strict=True))]
    table.insert(3, "accuracy", np.concatenate([one.observed for one in series]))
    low, high = np.hstack([interval(one.resampled) for one in series])
    table.insert(4, "accuracy_low", low)
    table.insert(5, "accuracy_high", high)
    gadd = rows_where(measures, measure="gadd").rename(
        columns={"value": "gadd", "value_se": "gadd_se"}
    )
    table = table.merge(gadd.filter([*keys, "gadd", "gadd_se"]), how="left", on=keys)
    leading = [*keys, "mixtures", "log_likelihood"]
    order = [*leading, *table.columns.drop(keys), *training.columns.drop(leading)]
    return training.merge(table, on=keys)[order]


def windows(iterations: int) -> list[tuple[int, int]]:
    """The first and last iteration of every run of nine, and then of the whole."""
    nines = [(first, first + PAPER_STEPS - 1) for first in range(1, iterations - PAPER_STEPS + 2)]
    return list(dict.fromkeys([*nines, (1, iterations)]))


def correlations_table(
    iterations: pd.DataFrame,
    measures: pd.DataFrame,
    accuracies: Accuracies,
    projected_at: Mapping[str, int],
) -> pd.DataFrame:
    """Every measure and control against accuracy, in every window.

    `projected_at` has the iteration at which a recipe's features change. Log-likelihoods of
    different features cannot be compared, so a window across it has none.
    """
    rows = []
    for (recipe, group), accuracy in accuracies.items():
        log = rows_where(iterations, recipe=recipe, group=group)
        own = rows_where(measures, recipe=recipe, group=group)
        series = {name: np.full(len(log), np.nan) for name in ["gadd", *distinct(own, "measure")]}
        for name, iteration, value in zip(own.measure, own.iteration, own.value, strict=True):
            series[name][iteration - 1] = value
        series |= {name: log[name].to_numpy(float) for name in CONTROLS}
        for first, last in windows(len(log)):
            spans = first < projected_at.get(recipe, 0) <= last
            usable = series | {"log_likelihood": np.full(len(log), np.nan)} if spans else series
            for row in _in_window(usable, accuracy, first, last):
                if spans:
                    missing = (
                        "the measure" if row["measure"] == "log_likelihood" else "log-likelihood"
                    )
                    row["reason"] = row["reason"].replace(f"{missing} is missing", NEW_FEATURES)
                rows.append({"recipe": recipe, "group": group, **row})
    return pd.DataFrame(rows)


def _in_window(
    series: dict[str, Float64Array], accuracy: Accuracy, first: int, last: int
) -> Iterator[dict[str, Any]]:
    window = slice(first - 1, last)
    values = np.array(list(series.values()))[:, window]
    likelihood = series["log_likelihood"][window]
    observed, resampled = accuracy.observed[window], accuracy.resampled[:, window]
    columns = {"r": pearson(observed, values)}
    columns["r_low"], columns["r_high"] = interval(pearson(resampled, values))
    columns["rho"] = spearman(observed, values)
    columns["r_differences"] = pearson(np.diff(observed), np.diff(values))
    columns["r_partial"] = partial(observed, values, likelihood)
    columns["r_partial_low"], columns["r_partial_high"] = interval(
        partial(resampled, values, likelihood)
    )
    for index, name in enumerate(series):
        row = {column: float(numbers[index]) for column, numbers in columns.items()}
        reason = _reasons(row, observed, values[index], likelihood, resampled)
        yield {"measure": name, "first_iteration": first, "last_iteration": last, **row} | reason


def _reasons(
    row: dict[str, float],
    accuracy: Float64Array,
    measure: Float64Array,
    likelihood: Float64Array,
    resampled: Float64Array,
) -> dict[str, str]:
    """Why each empty cell of a row is empty."""
    empty = {column for column, value in row.items() if value != value}
    if "r" in empty:
        return {
            "reason": why_undefined("iterations", {"accuracy": accuracy, "the measure": measure})
        }
    reasons = []
    if len(accuracy) == LEAST_POINTS:
        reasons.append(f"no r_differences or r_partial: fewer than {LEAST_POINTS + 1} iterations")
    else:
        if "r_differences" in empty:
            reasons.append("no r_differences: a series moves by equal steps")
        if "r_partial" in empty:
            cause = why_undefined("iterations", {"log-likelihood": likelihood})
            reasons.append(f"no r_partial: {cause or 'log-likelihood leaves nothing to explain'}")
    if "r_low" in empty or ("r_partial_low" in empty and "r_partial" not in empty):
        reasons.append(_why_no_interval(resampled))
    return {"reason": "; ".join(reasons)}


def _why_no_interval(resampled: Float64Array) -> str:
    if np.isnan(resampled[0]).any():
        return ONE_SPEAKER
    return "no interval: undefined in some resamples"


def last_iterations(table: pd.DataFrame) -> pd.DataFrame:
    """The rows of each recipe's last iteration."""
    return table[table["iteration"] == table.groupby("recipe")["iteration"].transform("max")]


def across_groups_table(
    iterations: pd.DataFrame, common: pd.DataFrame, groups: pd.DataFrame, accuracies: Accuracies
) -> pd.DataFrame:
    """Final accuracy against GADD on the common phones, and against controls, a point a group."""
    rows = []
    final = last_iterations(iterations)
    for recipe in distinct(groups, "recipe"):
        facts = rows_where(groups, recipe=recipe).set_index("group")
        shared = rows_where(common, recipe=recipe)
        series = {}
        for method in dict.fromkeys(["bound", *distinct(shared, "method")]):
            own = rows_where(shared, method=method).set_index("group").reindex(facts.index)
            series[gadd_name(method)] = own["gadd"]
            series[f"{gadd_name(method)}_per_frame"] = own["gadd_per_frame"]
        series["mean_phone_frames"] = own["mean_phone_frames"]
        series["log_likelihood"] = rows_where(final, recipe=recipe)["log_likelihood"]
        series["bigram_perplexity"] = facts["bigram_perplexity"]
        observed, resampled = final_accuracies(accuracies, recipe, list(facts.index))
        for name, column in series.items():
            values = column.to_numpy(float)
            low, high = interval(pearson(resampled, values))
            reason = why_undefined("groups", {"accuracy": observed, "the measure": values})
            rows.append(
                {
                    "recipe": recipe,
                    "measure": name,
                    "groups": len(values),
                    "r": float(pearson(observed, values)),
                    "r_low": low,
                    "r_high": high,
                    "rho": float(spearman(observed, values)),
                    "reason": reason or (_why_no_interval(resampled) if np.isnan(low) else ""),
                }
            )
    return pd.DataFrame(rows)


def final_accuracies(
    accuracies: Accuracies, recipe: str, groups: list[str]
) -> tuple[Float64Array, Float64Array]:
    """The last iteration's accuracy in each group: observed (groups,), resampled (.., groups)."""
    series = [accuracies[recipe, group] for group in groups]
    return (
        np.array([one.observed[-1] for one in series]),
        np.column_stack([one.resampled[:, -1] for one in series]),
    )


def headline(correlations: pd.DataFrame, *, whole: bool) -> pd.DataFrame:
    """Each recipe's rows for iterations 1 to 9, or as many as there are; or else for all."""
    from_start = correlations[correlations["first_iteration"] == 1]
    ends = from_start.groupby("recipe")["last_iteration"].transform("max" if whole else "min")
    return from_start[from_start["last_iteration"] == ends]
