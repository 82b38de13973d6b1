"""Closed forms between diagonal Gaussians, factored so that all pairs are one matrix product.

log q(x) = natural_parameters(q) · [x², x, 1] − (D / 2) log 2π, which is linear in [x², x, 1], so

    E_p[log q] = natural_parameters(q) · moments(p)
    KL(p‖q)    = E_p[log p] − E_p[log q]

The 2π cancels in every divergence and is left out. The terms cancel badly unless the means are
near zero, so callers centre them.
"""

import numpy as np

from hmmdiv.arrays import Float64Array
from hmmdiv.model.mixtures import Mixtures

_ABSENT = -1e300
"""The log of a zero weight. Infinity would turn into NaN in a matrix product."""


def moments(means: Float64Array, variances: Float64Array | float) -> Float64Array:
    """Return the expectation of [x², x, 1], shape (..., 2D + 1). A point has variance 0."""
    return np.concatenate([variances + means**2, means, np.ones_like(means[..., :1])], axis=-1)


def natural_parameters(means: Float64Array, variances: Float64Array) -> Float64Array:
    """Return the coefficients of [x², x, 1] in each Gaussian's log density, shape (..., 2D + 1)."""
    linear = means / variances
    constant = (np.log(variances) + linear * means).sum(axis=-1, keepdims=True)
    return np.concatenate([-0.5 / variances, linear, -0.5 * constant], axis=-1)


def weighted_parameters(mixtures: Mixtures) -> Float64Array:
    """Return the natural parameters of each component times its weight, shape (K, M, 2D + 1)."""
    weights, means, variances = mixtures
    parameters = natural_parameters(means, variances)
    parameters[..., -1] += np.log(weights, out=np.full_like(weights, _ABSENT), where=weights > 0)
    return parameters


def log_sum_exp(terms: Float64Array) -> Float64Array:
    """log Σ exp over the second axis, which overwrites `terms`."""
    if terms.shape[1] == 1:
        return terms[:, 0]
    peak = terms.max(axis=1)
    terms -= peak[:, None]
    # Far below the peak a term adds nothing, and exp is slow where it underflows.
    np.maximum(terms, -60, out=terms)
    return peak + np.log(np.exp(terms, out=terms).sum(axis=1))
