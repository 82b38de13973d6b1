"""A model set cut into blocks, so that comparing all pairs takes bounded memory."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hmmdiv.arrays import Float64Array, IntArray
from hmmdiv.model.chains import PaddedChains
from hmmdiv.model.mixtures import Mixtures
from hmmdiv.model.model_set import ModelSet

BLOCK_STATES = 128
"""All pairs of two blocks' states stay in the cache."""


class Block(NamedTuple):
    """Some models of about the same number of states."""

    positions: IntArray
    """The models' indices in their set."""
    chains: PaddedChains
    pdfs: IntArray
    """The indices in the set of the pdfs that these models use. `chains.states` indexes these."""
    mixtures: Mixtures

    def by_state(self, costs: Float64Array, other: "Block") -> Float64Array:
        """Return costs between two blocks' pdfs by model and state: (..., N₁, S₁, N₂, S₂)."""
        return costs[..., self.chains.states, :][..., other.chains.states]


def blocks_of(models: ModelSet) -> Iterator[Block]:
    """Yield blocks that hold every model once, the longest models first."""
    topologies = list(models.topologies.values())
    waiting = np.argsort([-len(topology.states) for topology in topologies], kind="stable")
    while len(waiting):
        count = max(1, BLOCK_STATES // len(topologies[waiting[0]].states))
        positions, waiting = waiting[:count], waiting[count:]
        chains = PaddedChains.of(topologies[position] for position in positions)
        used, within = np.unique(chains.states, return_inverse=True)
        yield Block(positions, chains._replace(states=within), used, models.mixtures.take(used))
