"""Accuracy, and how it varies when the test speakers are drawn again with replacement."""

import zlib
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from hmmdiv.arrays import Float64Array
from hmmdiv.inference.phone_errors import percent_accuracy

RESAMPLES = 2000
FEW_SPEAKERS = 5
"""With fewer test speakers than this, a percentile interval is much too narrow."""
ONE_SPEAKER = "no interval: one test speaker"

ERRORS = ["substitutions", "deletions", "insertions"]
COUNTS = [*ERRORS, "reference_phones"]


class Accuracy(NamedTuple):
    """One recipe's accuracy on one group, in percent."""

    observed: Float64Array
    """Shape (iterations,)."""
    resampled: Float64Array
    """Shape (RESAMPLES, iterations). All NaN if there is one speaker."""


Accuracies = dict[tuple[str, str], Accuracy]
"""By recipe and group."""


def resample_speakers(speakers: pd.DataFrame, seed: int) -> Accuracies:
    """Bootstrap the speakers table.

    A group's draws depend on the seed and its name alone. So its iterations and recipes are paired
    by speaker, and groups are independent.
    """
    accuracies = {}
    for (recipe, group), rows in speakers.groupby(["recipe", "group"], sort=False):
        count = rows["speaker"].nunique()
        rows = rows.sort_values(["speaker", "iteration"])
        counts = rows[COUNTS].to_numpy(float).reshape(count, -1, len(COUNTS))
        errors, phones = counts[..., :-1].sum(axis=-1), counts[..., -1]
        rng = np.random.default_rng([seed, zlib.crc32(str(group).encode())])
        times = rng.multinomial(count, np.full(count, 1 / count), RESAMPLES).astype(float)
        if count == 1:
            times[:] = np.nan
        accuracies[str(recipe), str(group)] = Accuracy(
            percent_accuracy(errors.sum(axis=0), phones.sum(axis=0)),
            percent_accuracy(times @ errors, times @ phones),
        )
    return accuracies


def interval(resampled: Float64Array) -> Any:
    """The low and high ends of the central 95% along the first axis. NaN if any resample is."""
    return np.quantile(resampled, [0.025, 0.975], axis=0).round(4)
