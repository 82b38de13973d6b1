"""Hershey and Olsen's (2007) variational approximation. It may be negative, and is not clipped:

KL(p‖q) ≈ Σₐ wₐ log(Σₐ′ wₐ′ exp(−KL(Nₐ‖Nₐ′)) / Σ_b w′_b exp(−KL(Nₐ‖N′_b)))
"""

from hmmdiv.arrays import Float64Array
from hmmdiv.divergence.gaussians import moments, weighted_parameters
from hmmdiv.divergence.log_ratio import mean_log_ratio
from hmmdiv.model.mixtures import Mixtures


def state_divergences(first: Mixtures, second: Mixtures, seed: int) -> Float64Array:
    """Return the approximation in both directions, added, for each pair of mixtures."""
    forward = _directed(first, second)
    return forward + (forward if first is second else _directed(second, first)).T


def _directed(first: Mixtures, second: Mixtures) -> Float64Array:
    # −KL(Nₐ‖N) is Nₐ's entropy plus its expectation of log N, and the entropy cancels in the ratio.
    own = weighted_parameters(first)
    other = own if first is second else weighted_parameters(second)
    return mean_log_ratio(first.weights, moments(first.means, first.variances), own, other)
