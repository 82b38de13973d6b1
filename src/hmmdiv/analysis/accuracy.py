"""Accuracy, with the test speakers as its sample."""

import numpy as np
import pandas as pd

from hmmdiv.analysis.jackknife import Jackknife, t_interval
from hmmdiv.arrays import Float64Array
from hmmdiv.inference.phone_errors import Errors, percent_accuracy

FEW_SPEAKERS = 5
"""With fewer test speakers than this, a group is flagged: its intervals are very wide."""

ERRORS = list(Errors._fields)
COUNTS = [*ERRORS, "reference_phones"]

Accuracies = dict[tuple[str, str], Jackknife]
"""In percent at each iteration, by recipe and group."""


def accuracies_in(speakers: pd.DataFrame) -> Accuracies:
    """The accuracy of every recipe and group of the speakers table, in the table's order."""
    accuracies = {}
    for (recipe, group), rows in speakers.groupby(["recipe", "group"], sort=False):
        rows = rows.sort_values(["speaker", "iteration"])
        names = list(rows["speaker"].unique())
        counts = rows[COUNTS].to_numpy(float).reshape(len(names), -1, len(COUNTS))
        errors, phones = counts[..., :-1].sum(axis=-1), counts[:, :1, -1]
        accuracies[str(recipe), str(group)] = pooled_accuracy(errors, phones, names)
    return accuracies


def pooled_accuracy(errors: Float64Array, phones: Float64Array, speakers: list[str]) -> Jackknife:
    """Accuracy from errors (speakers, iterations) and reference phones (speakers, 1)."""
    all_errors, all_phones = errors.sum(axis=0), phones.sum()
    return Jackknife(
        percent_accuracy(all_errors, all_phones),
        percent_accuracy(all_errors - errors, all_phones - phones),
        speakers,
        all_phones**2 / np.square(phones).sum() if all_phones else 1.0,
    )


def accuracy_interval(accuracy: Jackknife) -> tuple[Float64Array, Float64Array]:
    """The 95% interval's ends. Insertions can take accuracy below 0, but nothing above 100."""
    low, high = t_interval(accuracy.observed, accuracy.standard_error, accuracy.degrees_of_freedom)
    return low, np.minimum(high, 100)


def final_accuracies(accuracies: Accuracies, recipe: str, groups: list[str]) -> list[Jackknife]:
    """The last iteration's accuracy in each group."""
    return [accuracies[recipe, group][-1] for group in groups]
