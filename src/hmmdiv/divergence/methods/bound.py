"""Do's (2003) upper bound, which the paper uses. It pairs components by their index:

KL(p‖q) ≤ KL(w‖w′) + Σᵢ wᵢ KL(Nᵢ‖N′ᵢ)
"""

import numpy as np

from hmmdiv.arrays import Float64Array
from hmmdiv.divergence.gaussians import moments, weighted_parameters
from hmmdiv.divergence.pairing import at_equal_counts
from hmmdiv.model.mixtures import Mixtures


def state_divergences(first: Mixtures, second: Mixtures, seed: int) -> Float64Array:
    """Return the bound in both directions, added, for each pair of mixtures."""
    return at_equal_counts(_bound, first, second)


def _bound(first: Mixtures, second: Mixtures) -> Float64Array:
    # The bound is the exact KL between the joint distributions of (component, frame), for which
    # J = (parameters − parameters′) · (moments − moments′).
    parameters, expected = _joint(first)
    other_parameters, other_expected = (parameters, expected) if first is second else _joint(second)
    cross = expected @ other_parameters.T
    back = cross.T if first is second else parameters @ other_expected.T
    own = np.vecdot(parameters, expected)[:, None] + np.vecdot(other_parameters, other_expected)
    return np.maximum(own - (cross + back), 0)


def _joint(mixtures: Mixtures) -> tuple[Float64Array, Float64Array]:
    weights, means, variances = mixtures
    expected = weights[..., None] * moments(means, variances)
    count = len(weights)
    return weighted_parameters(mixtures).reshape(count, -1), expected.reshape(count, -1)
