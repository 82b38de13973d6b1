"""All that the workflow measures of one model set."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hmmdiv.arrays import Float64Array
from hmmdiv.divergence.add import add_matrices, global_mean
from hmmdiv.divergence.estimate import Estimate, mean_and_error
from hmmdiv.divergence.radd import relative
from hmmdiv.divergence.separability import mean_posterior
from hmmdiv.divergence.states import state_divergence
from hmmdiv.model.model_set import ModelSet


class Measurement(NamedTuple):
    """ADD matrices by method, and the set's summary measures by their names in measures.tsv."""

    add: dict[str, Float64Array]
    measures: dict[str, Estimate | None]


def measure_models(models: ModelSet, methods: Sequence[str], seed: int) -> Measurement:
    """Return each method's ADD matrix, its mean and median RADD, and separability.

    Plain `gadd` is always the paper's. With fewer than two models, no measure has a value.
    """
    means = ["gadd" if method == "bound" else f"gadd_{method}" for method in methods]
    names = [*(name for mean in means for name in (mean, f"{mean}_median")), "separability"]
    if len(models) < 2:
        return Measurement({}, dict.fromkeys(names))
    variational = state_divergence("variational")(models.mixtures, models.mixtures)
    costs = [variational if m == "variational" else state_divergence(m, seed) for m in methods]
    add = dict(zip(methods, add_matrices(models, models, costs), strict=True))
    values = [
        Estimate.of(summary)
        for matrix in add.values()
        for summary in (global_mean(matrix), np.median(relative(matrix), axis=(-2, -1)))
    ]
    return Measurement(
        {method: mean_and_error(matrix, axes=2)[0] for method, matrix in add.items()},
        dict(zip(names, [*values, Estimate(mean_posterior(models, variational))], strict=True)),
    )
