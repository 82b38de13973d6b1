"""The numbers that sum up a model set, by the names that they have in measures.tsv."""

from collections.abc import Mapping

import numpy as np

from hmmdiv.arrays import Float64Array
from hmmdiv.divergence.add import global_mean, relative


def measure_names(method: str) -> tuple[str, str]:
    """The mean and the median of RADD under a method. Plain `gadd` is always the paper's."""
    mean = "gadd" if method == "bound" else f"gadd_{method}"
    return mean, f"{mean}_median"


def summaries(add: Mapping[str, Float64Array]) -> dict[str, Float64Array]:
    """The measures of each method's ADD matrix, for each replicate if the method samples."""
    measures = {}
    for method, matrix in add.items():
        mean, median = measure_names(method)
        measures[mean] = global_mean(matrix)
        measures[median] = np.median(relative(matrix), axis=(-2, -1))
    return measures
