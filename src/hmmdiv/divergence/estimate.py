"""Results with their Monte Carlo error."""

import numpy as np

from hmmdiv.arrays import Float64Array


class Estimate(float):
    """A float that also has a `standard_error`, which is 0 unless the method samples."""

    standard_error: float = 0.0

    @classmethod
    def of(cls, replicates: Float64Array) -> "Estimate":
        """Return the mean of independent estimates with its error, or one exact value."""
        mean, error = mean_and_error(replicates, axes=0)
        estimate = cls(mean)
        estimate.standard_error = float(error)
        return estimate


def mean_and_error(values: Float64Array, *, axes: int) -> tuple[Float64Array, Float64Array]:
    """Return the mean and standard error over any axis before the last `axes` axes."""
    if values.ndim == axes:
        return values, np.zeros(values.shape)
    return values.mean(axis=0), values.std(axis=0, ddof=1) / np.sqrt(len(values))
