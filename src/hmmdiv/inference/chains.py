"""A model set's Markov chains, in the form that the kernels take."""

from collections.abc import Sequence

import numpy as np

from hmmdiv.arrays import Float64Array, IntArray
from hmmdiv.kernels.networks import PackedChains
from hmmdiv.model.chains import PaddedChains
from hmmdiv.model.model_set import ModelSet, Topology

_ALWAYS_SKIPPED = Topology(np.empty(0, np.int64), np.empty(0), np.empty((0, 0)))


def side_by_side(models: ModelSet, names: Sequence[str]) -> tuple[Float64Array, IntArray]:
    """Return `PaddedChains` with the models last: matrices (S + 1, S + 1, U) and pdfs (S, U)."""
    pdfs, closed = PaddedChains.of(models.topologies[name] for name in names)
    return closed.transpose(1, 2, 0).copy(), pdfs.T.copy()


def chains_of(models: ModelSet, names: Sequence[str]) -> PackedChains:
    """Return the chains of the named models. One that the set lacks (the pause) emits nothing."""
    topologies = [models.topologies.get(name, _ALWAYS_SKIPPED) for name in names]
    sizes = np.array([0] + [len(topology.states) for topology in topologies])
    with np.errstate(divide="ignore"):
        log_transitions = np.log(np.concatenate([t.closed_chain().ravel() for t in topologies]))
    return PackedChains(
        first_state=np.cumsum(sizes),
        states=np.concatenate([topology.states for topology in topologies], dtype=np.int64),
        first_transition=np.cumsum((sizes + 1) ** 2) - 1,
        log_transitions=log_transitions,
    )
