"""The form that the variational and sampled divergences share."""

import numpy as np

from hmmdiv.arrays import Float64Array
from hmmdiv.divergence.gaussians import log_sum_exp


def mean_log_ratio(
    weights: Float64Array, probes: Float64Array, own: Float64Array, other: Float64Array
) -> Float64Array:
    """Return Σₐ wₐ log(Σ exp(own · probeₐ) / Σ exp(other · probeₐ)) for each pair of mixtures.

    Each of K mixtures has a probe, the moments of a Gaussian or of a point, for each component.
    `weights` is (K, M), `probes` and `own` are (K, M, P), and `other` is (L, N, P). Returns (K, L).
    """
    count, components, size = probes.shape
    above = log_sum_exp(own @ probes.transpose(0, 2, 1))
    products = other.reshape(-1, size) @ probes.reshape(-1, size).T
    below = log_sum_exp(products.reshape(len(other), -1, count * components))
    return np.einsum("km,lkm->kl", weights, above - below.reshape(-1, count, components))
