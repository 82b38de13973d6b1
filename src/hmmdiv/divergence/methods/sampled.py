"""Monte Carlo: KL(p‖q) is the mean of log p(x) − log q(x) over frames drawn from p.

Every component gives the same number of frames and counts by its weight, and frames come in
pairs mirrored about its mean; both lower the variance. All states use the same standard normal
draws, so the estimate for two states does not depend on what else is compared.
"""

import numpy as np

from hmmdiv.arrays import Float64Array
from hmmdiv.divergence.gaussians import moments, weighted_parameters
from hmmdiv.divergence.log_ratio import mean_log_ratio
from hmmdiv.model.mixtures import Mixtures

REPLICATES = 32
"""Independent estimates, whose spread gives the standard error of any sum of divergences."""
MIRRORED_PAIRS = 4
"""For each component in each replicate."""


def state_divergences(first: Mixtures, second: Mixtures, seed: int) -> Float64Array:
    """Return estimates of J for each pair of mixtures, shape (REPLICATES, K, L)."""
    forward = _directed(first, second, seed)
    backward = forward if first is second else _directed(second, first, seed)
    return forward + backward.transpose(0, 2, 1)


def _directed(first: Mixtures, second: Mixtures, seed: int) -> Float64Array:
    weights, means, variances = first
    own, other = weighted_parameters(first), weighted_parameters(second)
    deviations = np.sqrt(variances)
    shape = (weights.shape[1], REPLICATES, MIRRORED_PAIRS, means.shape[2])
    draws = np.random.default_rng(seed).standard_normal(shape)
    totals = np.zeros((REPLICATES, len(own), len(other)))
    for replicate, pair, sign in np.ndindex(REPLICATES, MIRRORED_PAIRS, 2):
        frames = means + (-1) ** sign * deviations * draws[:, replicate, pair]
        totals[replicate] += mean_log_ratio(weights, moments(frames, 0), own, other)
    return totals / (2 * MIRRORED_PAIRS)
