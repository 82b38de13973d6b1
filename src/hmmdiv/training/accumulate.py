"""The E-step: sufficient statistics of speech under a model set."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, compress
from typing import NamedTuple

import numpy as np

from hmmdiv.arrays import Float64Array
from hmmdiv.inference.chains import chains_of
from hmmdiv.inference.dataset import Batch
from hmmdiv.inference.posteriors import Posteriors, TranscribedDataset
from hmmdiv.kernels.gaussians import Gaussians
from hmmdiv.kernels.occupancy import component_posteriors, moments
from hmmdiv.model.model_set import ModelSet


@dataclass(frozen=True)
class Fit:
    """The log-likelihood of each utterance. Totals leave out utterances with no path."""

    names: tuple[str, ...]
    lengths: tuple[int, ...]
    scores: tuple[float, ...]
    """Each utterance's log-likelihood, or −inf if it has too few frames for its states."""

    @classmethod
    def of(cls, batch: Batch, scores: Float64Array) -> "Fit":
        """Return the fit of one batch, given its utterances' log-likelihoods."""
        names = tuple(utterance.name for utterance in batch.utterances)
        return cls(names, tuple(np.diff(batch.first_frame).tolist()), tuple(scores.tolist()))

    @classmethod
    def joined(cls, fits: Iterable["Fit"]) -> "Fit":
        """Return one fit of all the given fits' utterances, in order."""
        parts = zip(*((fit.names, fit.lengths, fit.scores) for fit in fits), strict=True)
        return cls(*(tuple(chain.from_iterable(part)) for part in parts))

    def only(self, chosen: Sequence[bool]) -> "Fit":
        """Return the fit of the chosen utterances."""
        return Fit(
            tuple(compress(self.names, chosen)),
            tuple(compress(self.lengths, chosen)),
            tuple(compress(self.scores, chosen)),
        )

    @property
    def log_likelihood(self) -> float:
        """The total log-likelihood."""
        return math.fsum(filter(math.isfinite, self.scores))

    @property
    def frames(self) -> int:
        """How many frames were scored."""
        return sum(compress(self.lengths, map(math.isfinite, self.scores)))

    @property
    def per_frame(self) -> float:
        """The mean log-likelihood of a frame."""
        return self.log_likelihood / self.frames if self.frames else math.nan

    @property
    def utterances(self) -> int:
        """How many utterances were scored."""
        return len(self.names) - len(self.unaligned)

    @property
    def unaligned(self) -> tuple[str, ...]:
        """The names of the utterances with no path."""
        return tuple(compress(self.names, map(math.isinf, self.scores)))


class Statistics(NamedTuple):
    """Posterior-weighted sums for each Gaussian of the model set, in feature units."""

    occupancy: Float64Array  # (K, M)
    sums: Float64Array  # (K, M, D)
    squares: Float64Array  # (K, M, D)
    transitions: Mapping[str, Float64Array]  # each model's counts, laid out as closed_chain
    fit: Fit


class BatchSums(NamedTuple):
    """One batch's statistics, over frames centred and scaled as its `gaussians` take them."""

    gaussians: Gaussians
    moments: Float64Array
    transitions: Float64Array
    fit: Fit


def accumulate(models: ModelSet, data: TranscribedDataset) -> Statistics:
    """Return embedded Baum-Welch statistics, summed over each utterance's network."""
    return summed(data.map(models, batch_sums), models, data.names)


def measure_fit(models: ModelSet, data: TranscribedDataset) -> Fit:
    """Return the fit that `accumulate` would report, from the forward pass alone."""
    return Fit.joined(data.map(models, _fit, backward=False))


def batch_sums(posteriors: Posteriors) -> BatchSums:
    """Return one batch's posterior-weighted sums for each Gaussian."""
    _, _, gaussians, expanded, found = posteriors
    by_component = component_posteriors(gaussians, expanded, found.occupancy)
    sums = moments(expanded, found.occupancy, by_component, len(gaussians.coefficients))
    return BatchSums(gaussians, sums, found.transition_counts, _fit(posteriors))


def summed(batches: Iterable[BatchSums], models: ModelSet, names: list[str]) -> Statistics:
    """Return the statistics of all the batches, added in order."""
    batches = iter(batches)
    gaussians, sums, transitions, fit = next(batches)
    fits = [fit]
    for batch in batches:
        sums += batch.moments
        transitions += batch.transitions
        fits.append(batch.fit)

    chains = chains_of(models, names)
    matrices = np.split(transitions, chains.first_transition[1:-1])
    return Statistics(
        *in_feature_units(sums, gaussians),
        transitions={
            name: matrix.reshape(size + 1, size + 1)
            for name, matrix, size in zip(names, matrices, np.diff(chains.first_state), strict=True)
            if size
        },
        fit=Fit.joined(fits),
    )


def in_feature_units(
    sums: Float64Array, gaussians: Gaussians
) -> tuple[Float64Array, Float64Array, Float64Array]:
    """Return occupancy, sums and squares, given the moments of centred and scaled frames."""
    centre, scale = gaussians.centre.astype(np.float64), gaussians.scale.astype(np.float64)
    first, second, rest = np.split(sums, [len(centre), 2 * len(centre)], axis=2)
    occupancy, first, second = rest[..., :1], first / scale, second / scale**2
    squares = second + 2 * centre * first + occupancy * centre**2
    return occupancy[..., 0], first + occupancy * centre, squares


def _fit(posteriors: Posteriors) -> Fit:
    return Fit.of(posteriors.batch, posteriors.found.log_likelihoods)
