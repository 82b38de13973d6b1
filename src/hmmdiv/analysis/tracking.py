"""How well each measure tracks accuracy over the iterations of a group."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from hmmdiv.analysis.accuracy import COUNTS, Accuracies, accuracy_interval
from hmmdiv.analysis.correlation import (
    LEAST_POINTS,
    interval_over_speakers,
    partial,
    pearson,
    spearman,
    why_undefined,
)
from hmmdiv.analysis.jackknife import Jackknife, why_no
from hmmdiv.analysis.tables import distinct, rows_where
from hmmdiv.arrays import Float64Array

PAPER_STEPS = 9
PAPER_R = 0.97
"""Silva and Narayanan (section 3.2) report r above this, over that many consecutive steps."""

LATE = 4
"""Every series leaps in the first iterations, which alone would make their changes correlate."""

CONTROLS = ("log_likelihood", "iteration", "minus_inverse_iteration")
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
    low, high = np.hstack([accuracy_interval(one) for one in series])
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
        log = log.assign(minus_inverse_iteration=-1 / log["iteration"])
        series |= {name: log[name].to_numpy(float) for name in CONTROLS}
        for first, last in windows(len(log)):
            across_lda = first < projected_at.get(recipe, 0) <= last
            for row in _in_window(series, accuracy, first, last, across_lda):
                rows.append({"recipe": recipe, "group": group, **row})
    return pd.DataFrame(rows)


def _in_window(
    series: dict[str, Float64Array], accuracy: Jackknife, first: int, last: int, across_lda: bool
) -> Iterator[dict[str, Any]]:
    window = slice(first - 1, last)
    series = {name: values[window] for name, values in series.items()}
    if across_lda:
        series["log_likelihood"] = series["log_likelihood"] * np.nan
    accuracy, likelihood = accuracy[window], series["log_likelihood"]
    observed, values = accuracy.observed, np.array(list(series.values()))
    columns = {"r": pearson(observed, values)}
    columns["r_low"], columns["r_high"] = interval_over_speakers(accuracy, values)
    columns["rho"] = spearman(observed, values)
    columns["r_differences"] = pearson(np.diff(observed), np.diff(values))
    columns["r_partial"] = partial(observed, values, likelihood)
    columns["r_partial_low"], columns["r_partial_high"] = interval_over_speakers(
        accuracy, values, likelihood
    )
    late = slice(max(0, LATE - first), None)
    columns["r_late_differences"] = pearson(np.diff(observed[late]), np.diff(values[:, late]))
    no_likelihood = (
        NEW_FEATURES if across_lda else why_undefined("iterations", {"log-likelihood": likelihood})
    )
    for index, (name, measure) in enumerate(series.items()):
        row = {column: float(numbers[index]) for column, numbers in columns.items()}
        if across_lda and name == "log_likelihood":
            reason = NEW_FEATURES
        else:
            reason = _why_empty(row, accuracy, measure, no_likelihood, len(measure[late]))
        yield dict(measure=name, first_iteration=first, last_iteration=last, **row, reason=reason)


def _why_empty(
    row: dict[str, float], accuracy: Jackknife, measure: Float64Array, no_likelihood: str, late: int
) -> str:
    """Why each empty cell is empty.

    `no_likelihood` says why that is no control, if it is none. `late` counts iterations from LATE.
    """
    empty = {column for column, value in row.items() if value != value}
    if "r" in empty:
        return why_undefined("iterations", {"accuracy": accuracy.observed, "the measure": measure})
    reasons = []
    if len(measure) == LEAST_POINTS:
        reasons.append(f"no r_differences or r_partial: fewer than {LEAST_POINTS + 1} iterations")
    else:
        if "r_differences" in empty:
            reasons.append("no r_differences: a series moves by equal steps")
        if "r_partial" in empty:
            cause = no_likelihood or "log-likelihood leaves nothing to explain"
            reasons.append(f"no r_partial: {cause}")
    if "r_late_differences" in empty:
        few = f"fewer than {LEAST_POINTS + 1} iterations from iteration {LATE} on"
        cause = few if late <= LEAST_POINTS else "a series moves by equal steps"
        reasons.append(f"no r_late_differences: {cause}")
    if "r_low" in empty:
        reasons.append(why_no("interval", accuracy.standard_error.max()))
    return "; ".join(reasons)


def last_iterations(table: pd.DataFrame) -> pd.DataFrame:
    """The rows of each recipe's last iteration."""
    return table[table["iteration"] == table.groupby("recipe")["iteration"].transform("max")]


def headline(correlations: pd.DataFrame, *, whole: bool) -> pd.DataFrame:
    """Each recipe's rows for iterations 1 to 9, or as many as there are; or else for all."""
    from_start = correlations[correlations["first_iteration"] == 1]
    ends = from_start.groupby("recipe")["last_iteration"].transform("max" if whole else "min")
    return from_start[from_start["last_iteration"] == ends]
