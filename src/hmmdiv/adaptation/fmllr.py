"""Feature-space maximum-likelihood linear regression (Gales 1998): an affine map a speaker."""

from typing import NamedTuple

import numpy as np

from hmmdiv.adaptation.transforms import Transform
from hmmdiv.arrays import Float32Array, Float64Array, FloatArray
from hmmdiv.kernels import simd
from hmmdiv.kernels.compiled import kernel
from hmmdiv.kernels.occupancy import Occupancy
from hmmdiv.model.model_set import ModelSet
from hmmdiv.symbols import NON_SPEECH

PRIOR_FRAMES = 600.0
"""Frames that already fit the models join each speaker's, so that little speech moves little."""
SILENCE_WEIGHT = 0.1
"""Silence tells of the room, not the voice."""

_SWEEPS = 20
_BLOCK = 128
_LANES = simd.VECTOR_BYTES // 4


class Sums(NamedTuple):
    """With ξ = [x, 1] and γ a Gaussian's posterior, sums over frames and Gaussians."""

    frames: float  # Σ γ
    linear: Float64Array  # (D, D + 1) Σ γ μᵢ/σᵢ² ξ
    quadratic: Float64Array  # (D, D + 1, D + 1) Σ γ/σᵢ² ξ ξᵀ

    def plus(self, other: "Sums") -> "Sums":
        """Return the sums over both sets of frames."""
        return Sums(
            self.frames + other.frames, self.linear + other.linear, self.quadratic + other.quadratic
        )


class Estimator:
    """Accumulates fMLLR statistics against one model set. It is safe to share among threads."""

    def __init__(self, target: ModelSet) -> None:
        weights, means, variances = target.mixtures
        self._dimensions = dimensions = means.shape[2]
        counted = np.ones((*weights.shape, 1))
        terms = np.concatenate([means / variances, 1 / variances, counted], axis=2)
        for name in NON_SPEECH.intersection(target):
            counted[target.topologies[name].states] = SILENCE_WEIGHT
        padding = ((0, 0), (0, 0), (0, -terms.shape[2] % _LANES))
        self._terms = np.pad(counted * terms, padding).astype(np.float32)

        # The expected sums of frames drawn from the models, for which the identity is best.
        counts = (PRIOR_FRAMES * weights / weights.sum()).reshape(-1, 1)
        means, variances = means.reshape(-1, dimensions), variances.reshape(-1, dimensions)
        extended, precisions = np.column_stack([means, np.ones(len(means))]), counts / variances
        quadratic = np.array([extended.T * row @ extended for row in precisions.T])
        quadratic[:, range(dimensions), range(dimensions)] += precisions.T @ variances
        self.prior = Sums(PRIOR_FRAMES, (precisions * means).T @ extended, quadratic)

    def sums(self, frames: Float32Array, occupancy: Occupancy, posteriors: FloatArray) -> Sums:
        """Return the statistics of untransformed frames, given their components' posteriors."""
        dimensions = self._dimensions
        weights = _frame_weights(self._terms, occupancy, posteriors, len(frames))
        extended = np.zeros((len(frames), _LANES * (dimensions // _LANES + 1)), np.float32)
        extended[:, :dimensions], extended[:, dimensions] = frames, 1
        precisions = np.ascontiguousarray(weights[:, dimensions : 2 * dimensions])
        packed = _weighted_triangles(precisions, extended)
        order = np.arange(dimensions + 1)
        row, column = np.maximum.outer(order, order), np.minimum.outer(order, order)
        return Sums(
            float(weights[:, 2 * dimensions].sum(dtype=np.float64)),
            (weights[:, :dimensions].T @ extended)[:, : dimensions + 1].astype(np.float64),
            packed[:, row * (row + 1) // 2 + column],
        )


def best_transform(sums: Sums) -> Transform:
    """Return the transform that maximises the auxiliary function, its Jacobian included."""
    inverses = np.linalg.inv(sums.quadratic).astype(np.float64, copy=False)
    fitted = np.einsum("ijk,ik->ij", inverses, sums.linear)
    rows = _sweep_rows(sums.frames, inverses, np.ascontiguousarray(fitted))
    return Transform(rows[:, :-1].T, rows[:, -1])


@kernel
def _frame_weights(
    terms: Float32Array, occupancy: Occupancy, posteriors: FloatArray, frames: int
) -> Float32Array:
    """Return each frame's posterior-weighted sum of its Gaussians' terms."""
    _, components, width = terms.shape
    weights, lanes = np.zeros((frames, width), np.float32), simd.lanes_of(terms)
    for n in range(len(occupancy.frames)):
        at = occupancy.frames[n] * width
        for m in range(components):
            if posteriors[m, n] > 1e-4:
                posterior = simd.fill(terms, posteriors[m, n])
                row = (occupancy.states[n] * components + m) * width
                for w in range(0, width, lanes):
                    term = simd.load(terms, row + w)
                    added = simd.multiply_add(posterior, term, simd.load(weights, at + w))
                    simd.store(weights, at + w, added)
    return weights


@kernel
def _weighted_triangles(precisions: Float32Array, extended: Float32Array) -> Float64Array:
    """Return, for each column of precisions, the weighted sum of the lower triangles of ξ ξᵀ."""
    (frames, dimensions), lanes = precisions.shape, simd.lanes_of(extended)
    size = lanes * ((dimensions + 1) * (dimensions + 2) // 2 // lanes + 2)
    sums, products = np.zeros((dimensions, size)), np.zeros((_BLOCK, size), np.float32)
    for start in range(0, frames, _BLOCK):
        count = min(_BLOCK, frames - start)
        for t in range(count):
            at, frame = t * size, (start + t) * extended.shape[1]
            for i in range(dimensions + 1):
                factor = simd.fill(extended, extended[start + t, i])
                for j in range(0, i + 1, lanes):  # the next row overwrites what runs over
                    simd.store(products, at + j, factor * simd.load(extended, frame + j))
                at += i + 1
        block = np.dot(precisions[start : start + count].T, products[:count])
        for at in range(0, sums.size, simd.lanes_of(sums)):
            simd.store(sums, at, simd.load(sums, at) + simd.load_as(sums, block, at))
    return sums


@kernel
def _sweep_rows(frames: float, inverses: Float64Array, fitted: Float64Array) -> Float64Array:
    """Maximise over each row w of [A b] in turn: w = (α p + k) G⁻¹, p being the row's cofactors.

    `inverses` are the G⁻¹ and `fitted` the k G⁻¹. A⁻¹ follows each change by Sherman-Morrison.
    """
    size = len(fitted)
    rows, cofactors = np.eye(size, size + 1), np.eye(size, size + 1)  # the latter is (A⁻¹)ᵀ
    for _ in range(_SWEEPS):
        for i in range(size):
            own = cofactors[i].copy()
            direction = np.dot(inverses[i], own)
            a, b = np.dot(own, direction), np.dot(own, fitted[i])
            # Of the roots of a α² + b α = frames, this one keeps the determinant positive.
            alpha = (np.sqrt(b * b + 4 * a * frames) - b) / (2 * a)
            for j in range(size + 1):
                rows[i, j] = alpha * direction[j] + fitted[i, j]
            overlaps = np.dot(cofactors, rows[i])
            for k in range(size):
                factor = (overlaps[k] - (k == i)) / overlaps[i]
                for j in range(size):
                    cofactors[k, j] -= factor * own[j]
    return rows
