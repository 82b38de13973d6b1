"""Final accuracy by the values of a column, such as sex, within groups and adjusted for them.

Every function takes COUNTS with a row for each recipe, column, group, value and speaker, in the
order of display.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hmmdiv.analysis.accuracy import COUNTS, ERRORS, accuracy_interval, pooled_accuracy
from hmmdiv.analysis.contrasts import DIFFERENCE_COLUMNS, GroupEstimates
from hmmdiv.analysis.jackknife import Jackknife, t_interval, why_no
from hmmdiv.arrays import Float64Array
from hmmdiv.inference.phone_errors import percent_accuracy

ALL_GROUPS = ""
CONFOUNDED = "the value cannot be told apart from the group: no group has it beside the others"

_KEYS = ["recipe", "group", "column", "value"]
_COLUMNS = [*_KEYS, "speakers", "accuracy", "low", "high", "unadjusted", *COUNTS, "reason"]

Cells = dict[tuple[str, str], Jackknife]
"""Accuracy by group and value."""


def breakdown_tables(counts: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The tables `breakdown`, `breakdown_differences` and `breakdown_speakers`."""
    rows, differences = [], []
    for (recipe, column), own in counts.groupby(["recipe", "column"], sort=False):
        key = {"recipe": recipe, "column": column}
        cells, by_cell = _cells(own)
        model = AdditiveModel(cells, np.array([row["reference_phones"] for row in by_cell]))
        rows += [key | row for row in [*_adjusted(own, model), *by_cell]]
        differences += [key | row for row in _differences(model)]
    accuracy = percent_accuracy(counts[ERRORS].sum(axis=1), counts["reference_phones"])
    # In the order of their accuracies, which says nothing of who they are.
    points = counts[_KEYS].assign(accuracy=accuracy.round(2))
    order = np.lexsort((accuracy, counts.groupby(_KEYS, sort=False).ngroup()))
    return {
        "breakdown": pd.DataFrame(rows, columns=_COLUMNS),
        "breakdown_differences": pd.DataFrame(
            differences, columns=[*_KEYS, "other", *DIFFERENCE_COLUMNS]
        ),
        "breakdown_speakers": points.iloc[order],
    }


def cells_table(counts: pd.DataFrame) -> pd.DataFrame:
    """The rows of `breakdown` that are about one group."""
    rows = [
        {"recipe": recipe, "column": column, **row}
        for (recipe, column), own in counts.groupby(["recipe", "column"], sort=False)
        for row in _cells(own)[1]
    ]
    return pd.DataFrame(rows, columns=_COLUMNS).drop(columns="unadjusted")


class AdditiveModel:
    """Accuracy as an effect of the group plus one of the value, by least squares over phones.

    Each estimate is a weighted sum of the cells' accuracies, so its interval follows from theirs.
    """

    def __init__(self, cells: Cells, phones: Float64Array) -> None:
        self.cells, self.estimates = list(cells), GroupEstimates(list(cells.values()))
        self.values = sorted({value for _, value in cells}, key=value_order)
        groups = list(dict.fromkeys(group for group, _ in cells))
        self._in_group = np.array([[own == group for group in groups] for own, _ in cells])
        self._has_value = np.array([[own == value for value in self.values] for _, own in cells])
        self._phones = phones
        root = np.sqrt(phones)
        design = np.hstack([self._in_group, self._has_value]) * root[:, None]
        effects = np.linalg.pinv(design, rtol=1e-10) * root
        self._of_groups, self._of_values = np.split(effects, [len(groups)])
        together = self._has_value.T @ self._in_group @ self._in_group.T @ self._has_value
        self.linked: NDArray[np.bool_] = np.linalg.matrix_power(together, len(self.values))
        """Whether two values can be compared: they meet in a group, or through other values."""

    def adjusted(self) -> tuple[Float64Array, NDArray[np.bool_]]:
        """The cells' weights in each value's accuracy on one mix of groups, and which have one.

        The mix is that of all phones, among the groups of the largest set of linked values.
        """
        sizes = self.linked @ (self._phones @ self._has_value) * (self.linked.sum(axis=1) > 1)
        known = self.linked[sizes.argmax()] & (sizes.any() or len(self.values) == 1)
        mix = (self._phones * (self._has_value @ known)) @ self._in_group
        return self._of_values + mix @ self._of_groups / max(1, mix.sum()), known

    def difference(self, value: int, other: int) -> Float64Array:
        """The cells' weights in one value's effect less another's."""
        return np.asarray(self._of_values[value] - self._of_values[other])


def value_order(value: str) -> tuple[bool, float, str]:
    """A key that sorts numbers by size, and then words by the alphabet."""
    number = value.removeprefix("-").replace(".", "", 1).isdecimal()
    return not number, float(value) if number else 0, value.casefold()


def _cells(counts: pd.DataFrame) -> tuple[Cells, list[dict[str, Any]]]:
    cells, rows = {}, []
    numbers, speakers = counts[COUNTS].to_numpy(), counts["speaker"].to_numpy()
    found: dict[Any, Any] = counts.groupby(["group", "value"]).indices
    for (group, value), own in sorted(found.items(), key=lambda cell: cell[1][0]):
        errors, phones = numbers[own, :-1].sum(axis=1, keepdims=True), numbers[own, -1:]
        one = cells[group, value] = pooled_accuracy(errors, phones, list(speakers[own]))[0]
        low, high = accuracy_interval(one)
        rows.append(
            {"group": group, "value": value, "speakers": len(own)}
            | dict.fromkeys(("accuracy", "unadjusted"), float(one.observed))
            | {"low": float(low), "high": float(high)}
            | dict(zip(COUNTS, numbers[own].sum(axis=0), strict=True))
            | {"reason": why_no("interval", float(one.standard_error))}
        )
    return cells, rows


def _adjusted(counts: pd.DataFrame, model: AdditiveModel) -> Iterator[dict[str, Any]]:
    weights, known = model.adjusted()
    adjusted = model.estimates.weighted(weights)
    low, high = t_interval(*adjusted)
    by_value = counts.groupby("value")
    totals, speakers = by_value[COUNTS].sum(), by_value["speaker"].nunique()
    for index, value in enumerate(model.values):
        own = totals.loc[value]
        row = {"group": ALL_GROUPS, "value": value, "speakers": speakers[value], **own}
        row["unadjusted"] = float(percent_accuracy(own[ERRORS].sum(), own["reference_phones"]))
        if known[index]:
            row |= {"accuracy": adjusted.values[index], "low": low[index]}
            row["high"] = np.minimum(high[index], max(100, adjusted.values[index]))
        row["reason"] = why_no("interval", adjusted.errors[index]) if known[index] else CONFOUNDED
        yield row


def _differences(model: AdditiveModel) -> Iterator[dict[str, Any]]:
    """Each value minus each earlier one. Adjusted pairs are one family, and the rest another."""
    pairs = list(combinations(range(len(model.values)), 2))
    linked = [pair for pair in pairs if model.linked[pair]]
    weights = np.array([model.difference(later, earlier) for earlier, later in linked])
    adjusted = model.estimates.weighted(weights.reshape(len(linked), len(model.cells)))
    found = dict(zip(linked, adjusted.rows(len(linked)), strict=True))
    for pair in pairs:
        row = {"group": ALL_GROUPS, "value": model.values[pair[1]], "other": model.values[pair[0]]}
        if pair in found:
            yield row | dict(zip(DIFFERENCE_COLUMNS, found[pair], strict=True))
        else:
            yield row | {"reason": CONFOUNDED}
    cells = model.cells
    within = [(a, b) for a, b in combinations(range(len(cells)), 2) if cells[a][0] == cells[b][0]]
    contrasts = model.estimates.contrasts(np.array(within, int).reshape(-1, 2), [-1, 1])
    for (earlier, later), numbers in zip(within, contrasts.rows(len(within)), strict=True):
        row = {"group": cells[later][0], "value": cells[later][1], "other": cells[earlier][1]}
        yield row | dict(zip(DIFFERENCE_COLUMNS, numbers, strict=True))
