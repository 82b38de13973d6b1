"""Mean and variance normalisation by speaker."""

from typing import NamedTuple

import numpy as np

from hmmdiv.adaptation.transforms import Transform
from hmmdiv.arrays import Float32Array, Float64Array
from hmmdiv.inference.dataset import Batch, Dataset

_LEAST_VARIANCE = 1e-8
"""Keeps the constant features of digital silence from being divided by zero."""


class CmvnStatistics(NamedTuple):
    """The mean and covariance of a speaker's frames."""

    mean: Float64Array
    covariance: Float64Array

    @classmethod
    def of(cls, dataset: Dataset) -> "CmvnStatistics":
        """Return the statistics of all the dataset's frames."""
        sums = sum(dataset.map(_products))
        assert isinstance(sums, np.ndarray)
        moments = sums[:-1] / max(sums[-1, -1], 1)
        mean = moments[:, -1]
        return cls(mean, moments[:, :-1] - np.outer(mean, mean))

    def normalizing(self, matrix: Float64Array) -> Transform:
        """Return the transform that applies `matrix`, then gives zero mean and unit variance."""
        variances = ((self.covariance @ matrix) * matrix).sum(axis=0)
        scaled = matrix / np.sqrt(np.maximum(variances, _LEAST_VARIANCE))
        return Transform(scaled, -self.mean @ scaled)


def _products(_: Batch, frames: Float32Array) -> Float64Array:
    extended = np.column_stack([frames, np.ones(len(frames))])
    return extended.T @ extended
