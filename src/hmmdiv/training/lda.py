"""Linear discriminant analysis, and the rotation that suits its result to diagonal Gaussians."""

from typing import NamedTuple

import numpy as np

from hmmdiv.arrays import Float32Array, Float64Array, IntArray

_RIDGE = 1e-6
"""Beside the mean variance. It keeps a covariance invertible when frames are few."""
_PRIOR_FRAMES = 50.0
"""Each class's covariance is drawn towards the common one by this many frames."""
_SWEEPS = 30


class Scatter(NamedTuple):
    """Sums over the frames of each of K classes."""

    counts: Float64Array  # (K,)
    sums: Float64Array  # (K, D)
    products: Float64Array  # (K, D, D)

    @classmethod
    def empty(cls, classes: int, dimensions: int) -> "Scatter":
        """Return zero sums."""
        shape = (classes, dimensions, dimensions)
        return cls(np.zeros(shape[:1]), np.zeros(shape[:2]), np.zeros(shape))

    def add(self, frames: Float32Array, classes: IntArray) -> None:
        """Add each frame to the sums of its class."""
        for label in np.unique(classes):
            own = frames[classes == label]
            self.counts[label] += len(own)
            self.sums[label] += own.sum(axis=0, dtype=np.float64)
            self.products[label] += own.T @ own

    def about_means(self) -> Float64Array:
        """Return each class's sum of outer products about its own mean, shape (K, D, D)."""
        means = self.sums / np.maximum(self.counts, 1)[:, None]
        return self.products - means[:, :, None] * self.sums[:, None, :]


def lda(scatter: Scatter, dimensions: int) -> Float64Array:
    """Return the (D, dimensions) projection that best separates the classes, and whitens them."""
    frames, total = scatter.counts.sum(), scatter.sums.sum(axis=0)
    within = scatter.about_means().sum(axis=0) / frames
    overall = (scatter.products.sum(axis=0) - np.outer(total, total) / frames) / frames
    ridge = _RIDGE * np.trace(within) / len(within) * np.eye(len(within))
    whitening = np.linalg.inv(np.linalg.cholesky(within + ridge)).T
    _, directions = np.linalg.eigh(whitening.T @ overall @ whitening)
    return whitening @ directions[:, ::-1][:, :dimensions]


def with_mllt(projection: Float64Array, scatter: Scatter) -> Float64Array:
    """Return `projection` followed by the maximum-likelihood linear transform (MLLT).

    This is Gales's (1999) semi-tied covariance, row by row, with one Gaussian a class.
    """
    size = projection.shape[1]
    counts = scatter.counts + _PRIOR_FRAMES
    products = projection.T @ scatter.about_means() @ projection + _PRIOR_FRAMES * np.eye(size)
    covariances = products.reshape(len(counts), -1) / counts[:, None]
    rows = np.eye(size)
    for _ in range(_SWEEPS):
        for i in range(size):
            variances = covariances @ np.outer(rows[i], rows[i]).ravel()
            weighted = (counts / variances @ covariances).reshape(size, size)
            cofactors = np.linalg.solve(rows, np.eye(size)[i])
            direction = np.linalg.solve(weighted, cofactors)
            rows[i] = direction * np.sqrt(counts.sum() / (cofactors @ direction))
    return projection @ rows.T
