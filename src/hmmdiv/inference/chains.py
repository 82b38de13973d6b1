"""A model set's Markov chains, in the form that the kernels take."""

from collections.abc import Sequence

import numpy as np

from hmmdiv.arrays import Float64Array, IntArray
from hmmdiv.kernels.networks import Chains
from hmmdiv.model.model_set import ModelSet, Topology

_ALWAYS_SKIPPED = Topology(np.empty(0, np.int64), np.empty(0), np.empty((0, 0)))


def side_by_side(models: ModelSet, names: Sequence[str]) -> tuple[Float64Array, IntArray]:
    """U models of up to S states: closed matrices (S + 1, S + 1, U) and pool indices (S, U).

    Shorter models are padded with states that nothing enters.
    """
    topologies = [models.topologies[name] for name in names]
    states = max(len(topology.states) for topology in topologies)
    matrices = np.zeros((states + 1, states + 1, len(names)))
    pool = np.empty((states, len(names)), np.int64)
    for unit, topology in enumerate(topologies):
        size = len(topology.states)
        own = np.array([*range(size), states])
        matrices[own[:, None], own, unit] = topology.closed_chain()
        pool[:size, unit], pool[size:, unit] = topology.states, topology.states[-1]
    return matrices, pool


def chains_of(models: ModelSet, names: Sequence[str]) -> Chains:
    """Number the models as in `names`. One that the set lacks, as it may the pause, is skipped."""
    topologies = [models.topologies.get(name, _ALWAYS_SKIPPED) for name in names]
    sizes = np.array([0] + [len(topology.states) for topology in topologies])
    with np.errstate(divide="ignore"):
        log_transitions = np.log(np.concatenate([t.closed_chain().ravel() for t in topologies]))
    return Chains(
        first_state=np.cumsum(sizes),
        states=np.concatenate([topology.states for topology in topologies], dtype=np.int64),
        first_transition=np.cumsum((sizes + 1) ** 2) - 1,
        log_transitions=log_transitions,
    )
