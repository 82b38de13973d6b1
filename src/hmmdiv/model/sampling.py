"""Random sequences from an HMM."""

from bisect import bisect_right
from typing import NamedTuple

import numpy as np

from hmmdiv.arrays import Float64Array, IntArray
from hmmdiv.errors import InputError
from hmmdiv.model.mixtures import Mixtures

MAX_FRAMES = 1_000_000
"""A path that has not left the model by now is taken to be one that never will."""


class Sample(NamedTuple):
    """Frames, and the state that emitted each."""

    features: Float64Array  # (T, D)
    states: IntArray  # (T,)


def sample_path(chain: Float64Array, rng: np.random.Generator, frames: int | None) -> IntArray:
    """Return states up to the first exit, or exactly `frames` of them, restarting at exits.

    `chain` is (S + 1, S + 1): its last row is the start, and its last column the exit.
    """
    outside = len(chain) - 1
    cumulative = np.cumsum(chain, axis=1)
    thresholds = (cumulative / cumulative[:, -1:]).tolist()
    path: list[int] = []
    state = outside
    while len(path) != frames:
        state = bisect_right(thresholds[state], rng.random())
        if state != outside:
            path.append(state)
        elif frames is None:
            break
        if frames is None and len(path) > MAX_FRAMES:
            raise InputError("This model does not come to an end. Say how many `frames` to draw.")
    return np.array(path, np.int64)


def sample_frames(mixtures: Mixtures, states: IntArray, rng: np.random.Generator) -> Float64Array:
    """Return one frame from each given state's mixture."""
    cumulative = np.cumsum(mixtures.weights, axis=1)[states]
    components = (rng.random((len(states), 1)) * cumulative[:, -1:] >= cumulative).sum(axis=1)
    means, variances = mixtures.means[states, components], mixtures.variances[states, components]
    return means + np.sqrt(variances) * rng.standard_normal(means.shape)
