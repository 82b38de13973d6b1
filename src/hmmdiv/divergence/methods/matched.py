"""Do's bound in both directions, under the one pairing of components that makes it least."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from hmmdiv.arrays import Float64Array
from hmmdiv.divergence.gaussians import moments, weighted_parameters
from hmmdiv.divergence.pairing import at_equal_counts, reordered
from hmmdiv.model.mixtures import Mixtures


def state_divergences(first: Mixtures, second: Mixtures, seed: int) -> Float64Array:
    """Return the least bound for each pair of mixtures."""
    return at_equal_counts(_least_bound, _sorted(first), _sorted(second))


def _sorted(mixtures: Mixtures) -> Mixtures:
    """Components ordered by their values, which settles which of two equal weights is halved."""
    keys = np.concatenate([mixtures.means, mixtures.variances], axis=-1)
    return reordered(mixtures, np.lexsort(keys.transpose(2, 0, 1)))


def _least_bound(first: Mixtures, second: Mixtures) -> Float64Array:
    costs = _directed_costs(first, second) + _directed_costs(second, first).transpose(1, 0, 3, 2)
    pairings = np.array([[linear_sum_assignment(cost)[1] for cost in row] for row in costs])
    return np.maximum(np.take_along_axis(costs, pairings[..., None], axis=3).sum(axis=(2, 3)), 0)


def _directed_costs(first: Mixtures, second: Mixtures) -> Float64Array:
    """wᵢ (log(wᵢ / w′ⱼ) + KL(Nᵢ‖N′ⱼ)) for every two components, shape (K, L, M, M)."""
    expected = first.weights[..., None] * moments(first.means, first.variances)
    own = np.vecdot(expected, weighted_parameters(first))
    cross = np.tensordot(expected, weighted_parameters(second), axes=(2, 2))
    return (own[..., None, None] - cross).transpose(0, 2, 1, 3)
