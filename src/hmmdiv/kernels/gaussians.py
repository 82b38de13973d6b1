"""Log-likelihoods of Gaussian mixtures, as matrix products.

With z a frame centred and scaled, log(w N(z)) is linear in [z, z², 1]. Centring and scaling keep
the terms small, or float32 would lose the narrow Gaussians.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from hmmdiv.arrays import Float64Array, FloatArray, IntArray
from hmmdiv.kernels import simd
from hmmdiv.kernels.compiled import kernel

IMPOSSIBLE = -1e30
"""Stands for log 0. It is finite, so that differences of two such scores are not NaN."""

# A tile's products stay in cache until their components are summed. With AVX-512, OpenBLAS
# multiplies without first copying its operands if a product has at most a million terms. Elsewhere
# it always copies, and larger products spread that cost.
_TILE_GAUSSIANS = 128
_TILE_TERMS = 1_000_000 if simd.has_avx512() else 8_000_000


class Gaussians(NamedTuple):
    """K pdfs (mixtures) of M components, as coefficients of expanded frames of width W."""

    coefficients: FloatArray  # (K, M, W)
    centre: FloatArray  # (D,)
    scale: FloatArray  # (D,), so that z = (x − centre) × scale


class Tiles(NamedTuple):
    """The coefficients of chosen states, laid out for `score`."""

    coefficients: FloatArray
    states: int
    components: int


def gaussians_of(
    weights: Float64Array, means: Float64Array, variances: Float64Array, dtype: DTypeLike
) -> Gaussians:
    """Return the coefficients of mixtures of shapes (K, M), (K, M, D) and (K, M, D)."""
    present = weights > 0
    dimensions = means.shape[2]
    centre = means[present].mean(axis=0).astype(dtype)
    scale = (variances[present].mean(axis=0) ** -0.5).astype(dtype)
    z_means = (means - centre) * scale
    precisions = 1 / (variances * scale.astype(np.float64) ** 2)
    log_weights = np.log(weights, out=np.full_like(weights, IMPOSSIBLE), where=present)
    normalisers = (np.log(2 * np.pi * variances) + z_means**2 * precisions).sum(axis=2)

    lanes = simd.VECTOR_BYTES // np.dtype(dtype).itemsize
    coefficients = np.zeros((*weights.shape, lanes * (2 * dimensions // lanes + 1)), dtype)
    coefficients[..., :dimensions] = z_means * precisions
    coefficients[..., dimensions : 2 * dimensions] = -0.5 * precisions
    coefficients[..., 2 * dimensions] = log_weights - 0.5 * normalisers
    return Gaussians(coefficients, centre, scale)


@kernel
def expand(gaussians: Gaussians, frames: FloatArray) -> FloatArray:
    """Return [z, z², 1, 0…] for each frame of a (T, D) array, in shape (T, W)."""
    coefficients, centre, scale = gaussians
    count, dimensions = frames.shape
    width, lanes = coefficients.shape[2], simd.lanes_of(frames)
    expanded = np.empty((count, width), frames.dtype)
    for t in range(count):
        simd.store(expanded, (t + 1) * width - lanes, simd.fill(frames, 0))
        if dimensions < lanes:
            for d in range(dimensions):
                value = (frames[t, d] - centre[d]) * scale[d]
                expanded[t, d], expanded[t, dimensions + d] = value, value * value
        else:
            for first in range(0, dimensions, lanes):
                d = min(first, dimensions - lanes)  # the last vector overlaps the one before
                x = simd.load(frames, t * dimensions + d)
                z = (x - simd.load(centre, d)) * simd.load(scale, d)
                simd.store(expanded, t * width + d, z)
                simd.store(expanded, t * width + dimensions + d, z * z)
        expanded[t, 2 * dimensions] = 1
    return expanded


@kernel
def _states_a_tile(components: int, lanes: int) -> int:
    return lanes * max(1, _TILE_GAUSSIANS // (components * lanes))


@kernel
def tile(gaussians: Gaussians, states: IntArray) -> Tiles:
    """Lay out the given states as matrices of (W, M × a few states), component by component."""
    coefficients = gaussians.coefficients
    _, components, width = coefficients.shape
    lanes = simd.lanes_of(coefficients)
    step = _states_a_tile(components, lanes)
    rows = np.zeros(len(states) + lanes, np.int64)
    for k, state in enumerate(states):
        rows[k] = state * components * width
    # What a vector writes past its tile's states, the next one overwrites.
    tiles, at = np.empty(len(states) * components * width + lanes, coefficients.dtype), 0
    for first in range(0, len(states), step):
        count = min(step, len(states) - first)
        for w in range(width):
            for m in range(components):
                for k in range(0, count, lanes):
                    column = simd.gather(coefficients, m * width + w, rows, first + k)
                    simd.store(tiles, at + k, column)
                at += count
    return Tiles(tiles, len(states), components)


@kernel
def score(tiles: Tiles, expanded: FloatArray) -> FloatArray:
    """Return each frame's log-likelihood in each tiled state, in shape (T, at least K).

    The columns past K are finite padding, so that a vector may be loaded from any real column.
    """
    coefficients, states, components = tiles
    frames, width = expanded.shape
    lanes = simd.lanes_of(expanded)
    step = _states_a_tile(components, lanes)
    widest = min(step, states) * components
    block = max(16, min(frames, _TILE_TERMS // (widest * width)))
    products = np.zeros(block * widest + lanes, expanded.dtype)
    stride = lanes * ((states + lanes - 1) // lanes + 1)
    scores = np.empty((frames, stride), expanded.dtype)

    for start in range(0, frames, block):
        rows = min(block, frames - start)
        for first in range(0, states, step):
            count = min(step, states - first)
            columns, offset = count * components, first * components * width
            matrix = coefficients[offset : offset + width * columns].reshape((width, columns))
            result = products[: rows * columns].reshape((rows, columns))
            np.dot(expanded[start : start + rows], matrix, result)
            for t in range(rows):
                for k in range(0, count, lanes):
                    at = t * columns + k
                    top = simd.load(products, at)
                    if components > 1:
                        for m in range(1, components):
                            top = simd.maximum(top, simd.load(products, at + m * count))
                        summed = simd.fill(products, 0)
                        for m in range(components):
                            summed = summed + simd.exp(simd.load(products, at + m * count) - top)
                        top = top + simd.log(summed)
                    simd.store(scores, (start + t) * stride + first + k, top)
        for t in range(start, start + rows):
            simd.store(scores, (t + 1) * stride - lanes, simd.fill(scores, 0))
    return scores
