"""Diagonal Gaussian mixtures: the pdfs, or output distributions, of a set's tied states."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hmmdiv.arrays import Float64Array, IntArray

SPLIT_OFFSET = 0.2
"""How many standard deviations the halves of a split component move, as in HTK."""


class Mixtures(NamedTuple):
    """K mixtures of M components in D dimensions. A zero weight marks an absent component."""

    weights: Float64Array  # (K, M)
    means: Float64Array  # (K, M, D)
    variances: Float64Array  # (K, M, D)

    def take(self, states: IntArray) -> "Mixtures":
        """Return the mixtures at the given indices."""
        return Mixtures(self.weights[states], self.means[states], self.variances[states])


def concatenate_mixtures(parts: Sequence[Mixtures]) -> Mixtures:
    """Return all the given mixtures in order, the smaller padded with absent components."""
    components = max(part.weights.shape[1] for part in parts)
    shape = (sum(len(part.weights) for part in parts), components, parts[0].means.shape[2])
    result = Mixtures(np.zeros(shape[:2]), np.zeros(shape), np.ones(shape))
    first = 0
    for part in parts:
        states, present = part.weights.shape
        for target, source in zip(result, part, strict=True):
            target[first : first + states, :present] = source
        first += states
    return result


def split_heaviest(
    mixtures: Mixtures, components: int, *, offset: float = SPLIT_OFFSET
) -> Mixtures:
    """Halve each mixture's heaviest component until it has `components`.

    The halves' means move apart by `offset` standard deviations each way. As in HTK, every
    component splits once before any splits again.
    """
    states, present = mixtures.weights.shape
    added = ((0, 0), (0, components - present))
    weights = np.pad(mixtures.weights, added)
    means, variances = (np.pad(array, (*added, (0, 0))) for array in mixtures[1:])
    splits = np.zeros_like(weights)
    rows = np.arange(states)
    for new in range(present, components):
        old = np.argmax((weights - splits)[:, :new], axis=1)
        shift = offset * np.sqrt(variances[rows, old])
        weights[rows, old] = weights[:, new] = weights[rows, old] / 2
        splits[rows, old] = splits[:, new] = splits[rows, old] + 1
        variances[:, new] = variances[rows, old]
        means[:, new] = means[rows, old] - shift
        means[rows, old] += shift
    return Mixtures(weights, means, variances)
