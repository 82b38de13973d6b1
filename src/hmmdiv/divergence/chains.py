"""The expected number of frames that Markov chains spend in their states, alone and in pairs."""

import numpy as np

from hmmdiv.arrays import Float64Array
from hmmdiv.errors import InputError
from hmmdiv.model.chains import PaddedChains
from hmmdiv.model.model_set import Topology

_NEGLIGIBLE = 1e-16
"""A chance of still running that float64 cannot add to 1."""
_MAX_DOUBLINGS = 64


def expected_visits(first: PaddedChains, second: PaddedChains) -> Float64Array:
    """Return the expected number of frames that two chains spend in each pair of states.

    Counting stops when either chain exits (Silva and Narayanan, section 2.3). The result, of shape
    (N₁, S₁, N₂, S₂), is V = Σₜ (A₁ᵀ)ᵗ π₁π₂ᵀ A₂ᵗ, that is (π₁⊗π₂)ᵀ (I − A₁⊗A₂)⁻¹ for each pair.
    Each round doubles the number of terms (Smith's iteration), so some ten rounds reach the limit
    to rounding, and the S₁S₂ × S₁S₂ matrix is never formed.
    """
    (rows, row_states), (columns, column_states) = first.start.shape, second.start.shape
    left, right = first.transitions, second.transitions
    visits = np.outer(first.start, second.start)
    for _ in range(_MAX_DOUBLINGS):
        if _running(first.start, left) * _running(second.start, right) < _NEGLIGIBLE:
            return visits.reshape(rows, row_states, columns, column_states)
        later = left.mT @ visits.reshape(rows, row_states, -1)
        later = later.reshape(-1, columns, column_states).transpose(1, 0, 2) @ right
        visits += later.transpose(1, 0, 2).reshape(visits.shape)
        left, right = left @ left, right @ right
    raise InputError("ADD does not exist: the models' transitions let both run for ever.")


def expected_frames(chains: PaddedChains) -> Float64Array:
    """Return the mean number of frames that each state emits, πᵀ (I − A)⁻¹, shape (N, S).

    These are the visits that a chain shares with a clock of one state that never exits.
    """
    clock = PaddedChains.of([Topology(np.zeros(1, int), np.ones(1), np.ones((1, 1)))])
    return expected_visits(chains, clock)[:, :, 0, 0]


def _running(start: Float64Array, power: Float64Array) -> float:
    """Return the greatest chance that a chain outlasts the steps that `power` stands for."""
    return np.einsum("ns,nst->n", start, power).max()
