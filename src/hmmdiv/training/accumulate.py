"""The E-step: sufficient statistics of speech under a model set."""

import operator
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np

from hmmdiv.arrays import Float64Array
from hmmdiv.inference.chains import chains_of
from hmmdiv.inference.posteriors import Posteriors, TranscribedSpeech
from hmmdiv.kernels.gaussians import Gaussians
from hmmdiv.kernels.occupancy import component_posteriors, moments
from hmmdiv.model.model_set import ModelSet


@dataclass(frozen=True)
class Fit:
    """How well models explain the utterances that have a path through their networks."""

    log_likelihood: float
    frames: int
    utterances: int
    unaligned: tuple[str, ...]
    """The utterances with too few frames for their states."""

    def __add__(self, other: "Fit") -> "Fit":
        return Fit(*map(operator.add, vars(self).values(), vars(other).values()))


class Statistics(NamedTuple):
    """Posterior-weighted sums for each Gaussian of the pool, in feature units."""

    occupancy: Float64Array  # (K, M)
    sums: Float64Array  # (K, M, D)
    squares: Float64Array  # (K, M, D)
    transitions: Mapping[str, Float64Array]  # each model's counts, laid out as closed_matrix
    fit: Fit


class BatchSums(NamedTuple):
    """One batch's share of the statistics, in the units of its `gaussians`."""

    gaussians: Gaussians
    moments: Float64Array
    transitions: Float64Array
    fit: Fit


def accumulate(models: ModelSet, data: TranscribedSpeech) -> Statistics:
    """Embedded Baum-Welch statistics over each utterance's network."""
    return summed(data.map(models, batch_sums), models, data.names)


def measure_fit(models: ModelSet, data: TranscribedSpeech) -> Fit:
    """The fit that `accumulate` would report, from the forward pass alone."""
    return reduce(operator.add, data.map(models, _fit, backward=False))


def batch_sums(posteriors: Posteriors) -> BatchSums:
    """Sum one batch's frames by Gaussian."""
    _, _, gaussians, expanded, found = posteriors
    shares = component_posteriors(gaussians, expanded, found.occupancy)
    sums = moments(expanded, found.occupancy, shares, len(gaussians.coefficients))
    return BatchSums(gaussians, sums, found.transition_counts, _fit(posteriors))


def summed(batches: Iterable[BatchSums], models: ModelSet, names: list[str]) -> Statistics:
    """Add up batches in order, and undo the centring and scaling of their frames."""
    batches = iter(batches)
    gaussians, sums, transitions, fit = next(batches)
    for batch in batches:
        sums += batch.moments
        transitions += batch.transitions
        fit += batch.fit

    centre, scale = gaussians.centre.astype(np.float64), gaussians.scale.astype(np.float64)
    first, second, rest = np.split(sums, [len(centre), 2 * len(centre)], axis=2)
    occupancy, first, second = rest[..., :1], first / scale, second / scale**2
    chains = chains_of(models, names)
    matrices = np.split(transitions, chains.first_transition[1:-1])
    return Statistics(
        occupancy=occupancy[..., 0],
        sums=first + occupancy * centre,
        squares=second + 2 * centre * first + occupancy * centre**2,
        transitions={
            name: matrix.reshape(size + 1, size + 1)
            for name, matrix, size in zip(names, matrices, np.diff(chains.first_state), strict=True)
            if size
        },
        fit=fit,
    )


def _fit(posteriors: Posteriors) -> Fit:
    batch, log_likelihoods = posteriors.batch, posteriors.found.log_likelihoods
    aligned = np.isfinite(log_likelihoods)
    return Fit(
        log_likelihood=float(log_likelihoods[aligned].sum()),
        frames=int(np.diff(batch.first_frame)[aligned].sum()),
        utterances=int(aligned.sum()),
        unaligned=tuple(batch.utterances[index].name for index in np.flatnonzero(~aligned)),
    )
