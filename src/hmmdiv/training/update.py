"""The M-step: maximum-likelihood or MAP parameters from statistics."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from hmmdiv.arrays import Float64Array
from hmmdiv.model.mixtures import Mixtures
from hmmdiv.model.model_set import ModelSet, Topology
from hmmdiv.training.accumulate import Statistics

LEAST_OCCUPANCY = 3.0
"""With fewer frames a variance means nothing, so the state or component keeps its old values."""
LEAST_WEIGHT = 1e-5
"""Do's bound takes the logarithm of every weight."""
LEAST_TRANSITION = 1e-5
"""A transition that reached zero could never return, and might leave an utterance with no path."""


class UpdateCounts(NamedTuple):
    """Where an update could not follow the statistics."""

    floored_variances: int
    starved_states: int
    starved_components: int


def update(models: ModelSet, statistics: Statistics) -> tuple[ModelSet, UpdateCounts]:
    """Re-estimate weights, means, variances and transitions."""
    old, occupancy = models.mixtures, statistics.occupancy
    state_occupancy = occupancy.sum(axis=1, keepdims=True)
    fed_states, fed = state_occupancy >= LEAST_OCCUPANCY, (occupancy >= LEAST_OCCUPANCY)[..., None]

    frames = np.maximum(occupancy, LEAST_OCCUPANCY)[..., None]
    means = statistics.sums / frames
    variances = statistics.squares / frames - means**2
    weights = np.maximum(occupancy / np.maximum(state_occupancy, LEAST_OCCUPANCY), LEAST_WEIGHT)
    floor = models.variance_floor
    assert floor is not None, "only sets with a variance floor can be trained"

    mixtures = Mixtures(
        np.where(fed_states, weights / weights.sum(axis=1, keepdims=True), old.weights),
        np.where(fed, means, old.means),
        np.maximum(np.where(fed, variances, old.variances), floor),
    )
    topologies = {
        name: _updated_chain(models.topologies[name], counts)
        for name, counts in statistics.transitions.items()
    }
    counts = UpdateCounts(
        int((fed & (variances < floor)).sum()), int((~fed_states).sum()), int((~fed).sum())
    )
    return replace(
        models, mixtures=mixtures, topologies={**models.topologies, **topologies}
    ), counts


def with_prior(statistics: Statistics, prior: ModelSet, frames: float) -> Statistics:
    """The statistics that make `update` MAP: the prior's own, as `frames` for a mean Gaussian."""
    weights, means, variances = prior.mixtures
    state_frames = frames * weights.shape[1]
    counts = state_frames * weights[..., None]
    return statistics._replace(
        occupancy=statistics.occupancy + counts[..., 0],
        sums=statistics.sums + counts * means,
        squares=statistics.squares + counts * (variances + means**2),
        transitions={
            name: own + state_frames * prior.topologies[name].closed_chain()
            if name in prior
            else own
            for name, own in statistics.transitions.items()
        },
    )


def _updated_chain(topology: Topology, counts: Float64Array) -> Topology:
    old = topology.closed_chain()
    totals = counts.sum(axis=1, keepdims=True)
    new = np.where(totals >= LEAST_OCCUPANCY, counts / np.maximum(totals, LEAST_OCCUPANCY), old)
    new = np.where(old > 0, np.maximum(new, LEAST_TRANSITION), 0)

    # Tied copies of a state share one self-loop, which makes their duration negative binomial.
    tied = topology.states[:, None] == topology.states
    if tied.sum() > len(tied):
        own = np.arange(len(tied))
        weight = totals[own, 0] + LEAST_TRANSITION
        shared = tied @ (weight * new[own, own]) / (tied @ weight)
        new[own, own] = 0
        new[own] *= ((1 - shared) / new[own].sum(axis=1))[:, None]
        new[own, own] = shared
    new /= new.sum(axis=1, keepdims=True)
    return Topology(topology.states, new[-1, :-1], new[:-1, :-1])
