"""The Markov chains of many models, padded to one size so that they fit in arrays."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from hmmdiv.arrays import Float64Array, IntArray
from hmmdiv.model.model_set import Topology
from hmmdiv.model.properties import reachable


class PaddedChains(NamedTuple):
    """N chains, the shorter padded to S states with states that are never entered or left."""

    states: IntArray  # (N, S) each state's pdf
    closed: Float64Array  # (N, S + 1, S + 1) laid out as `closed_chain`

    @classmethod
    def of(cls, given: Iterable[Topology]) -> "PaddedChains":
        """Return the chains of the given models."""
        topologies = list(given)
        count, size = len(topologies), max(len(topology.states) for topology in topologies)
        pdfs, closed = np.empty((count, size), np.int64), np.zeros((count, size + 1, size + 1))
        for row, topology in enumerate(topologies):
            own = np.array([*range(len(topology.states)), size])
            closed[row, own[:, None], own] = topology.closed_chain()
            pdfs[row] = topology.states.take(range(size), mode="clip")
        return cls(pdfs, closed)

    @property
    def start(self) -> Float64Array:
        """The probability of starting in each state, shape (N, S)."""
        return self.closed[:, -1, :-1].copy()

    @property
    def transitions(self) -> Float64Array:
        """The probability of moving from each state to each, shape (N, S, S)."""
        return self.closed[:, :-1, :-1].copy()

    def endless(self) -> np.ndarray:
        """Return whether each chain can reach a state that leads to no exit, shape (N,)."""
        reaches = reachable(self.transitions)
        entered = np.vecmat(self.start, reaches) > 0
        can_leave = np.matvec(reaches, self.closed[:, :-1, -1]) > 0
        return (entered & ~can_leave).any(axis=1)
