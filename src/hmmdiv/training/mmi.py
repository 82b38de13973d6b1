"""Maximum mutual information between speech and its transcripts, by extended Baum-Welch.

An utterance's objective is log p(speech | transcript) − log p(speech | phone loop), both with
scaled log-likelihoods. The first term is the numerator and the second the denominator. Boosting
(Povey et al. 2008) favours the loop's paths by their errors, so that the transcript must win by
a margin.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from hmmdiv.arrays import Float64Array
from hmmdiv.inference.loop import phone_loop
from hmmdiv.inference.loop_posteriors import LoopPosteriors, sparse
from hmmdiv.inference.posteriors import Posteriors, TranscribedDataset
from hmmdiv.kernels.occupancy import component_posteriors, moments
from hmmdiv.model.mixtures import Mixtures
from hmmdiv.model.model_set import ModelSet
from hmmdiv.settings.recipe import TrainingSettings
from hmmdiv.training.accumulate import Fit, in_feature_units
from hmmdiv.training.update import LEAST_OCCUPANCY, UpdateCounts

E = 3.0
"""Each Gaussian's constant D is at least E times its denominator occupancy.

With the usual 2, steps overshoot after about five iterations.
"""
SMOOTHING_FRAMES = 50.0
"""Frames that agree with the old Gaussian join its statistics, so that rare ones move little."""
_ATTEMPTS = 5


class MmiStatistics(NamedTuple):
    """Numerator less denominator statistics for each Gaussian, in feature units."""

    occupancy: Float64Array  # (K, M)
    sums: Float64Array  # (K, M, D)
    squares: Float64Array  # (K, M, D)
    denominator_occupancy: Float64Array  # (K, M) what is left of it after cancelling
    objective: Fit


def accumulate_mmi(
    models: ModelSet, data: TranscribedDataset, settings: TrainingSettings
) -> MmiStatistics:
    """Return the statistics. A frame's numerator and denominator posteriors in a state cancel."""
    assert models.bigram is not None
    loop = LoopPosteriors(models, phone_loop(models.bigram, 1, 0), settings.mmi_scale)
    pdf_count = len(models.mixtures.weights)
    boosts = np.full((pdf_count, pdf_count), settings.mmi_boost, np.float32)
    for states, _, _ in models.topologies.values():
        boosts[np.ix_(states, states)] = 0

    def batch_sums(posteriors: Posteriors) -> tuple[Float64Array, Fit]:
        batch, _, gaussians, expanded, found = posteriors
        numerator = np.zeros((len(expanded), pdf_count), np.float32)
        numerator[found.occupancy.frames, found.occupancy.states] = found.occupancy.posteriors
        boosted = loop.scores(expanded) + numerator @ boosts
        totals, denominator = loop.find(boosted, batch.first_frame)
        usable = np.isfinite(found.log_likelihoods) & np.isfinite(totals)
        net = np.subtract(numerator, denominator, out=numerator)
        net[np.repeat(~usable, np.diff(batch.first_frame))] = 0
        sums = [
            moments(expanded, side, component_posteriors(gaussians, expanded, side), pdf_count)
            for side in (sparse(net), sparse(-net))
        ]
        scores = np.full(len(usable), -np.inf)
        scores[usable] = found.log_likelihoods[usable] - totals[usable]
        return np.array(sums), Fit.of(batch, scores)

    sums, fits = np.zeros((2, *loop.gaussians.coefficients.shape)), []
    for own, fit in data.map(models, batch_sums, acoustic_scale=settings.mmi_scale):
        sums += own
        fits.append(fit)
    denominator = in_feature_units(sums[1], loop.gaussians)[0]
    return MmiStatistics(
        *in_feature_units(sums[0] - sums[1], loop.gaussians), denominator, Fit.joined(fits)
    )


def improve(
    models: ModelSet,
    before: MmiStatistics,
    data: TranscribedDataset,
    settings: TrainingSettings,
    prior: ModelSet | None,
) -> tuple[ModelSet, UpdateCounts, MmiStatistics]:
    """Return the models after one iteration, their update counts and their statistics.

    If a step lowers the objective, D is doubled and the step is tried again.
    """
    smoothed = before if prior is None else _with_prior(before, prior, settings.prior_frames)
    for attempt in range(_ATTEMPTS):
        updated, counts = _update(models, smoothed, d_scale=2.0**attempt)
        after = accumulate_mmi(updated, data, settings)
        if after.objective.log_likelihood >= before.objective.log_likelihood:
            return updated, counts, after
    return models, counts, before


def _with_prior(stats: MmiStatistics, prior: ModelSet, frames: float) -> MmiStatistics:
    _, means, variances = prior.mixtures
    return stats._replace(
        occupancy=stats.occupancy + frames,
        sums=stats.sums + frames * means,
        squares=stats.squares + frames * (variances + means**2),
    )


def _update(
    models: ModelSet, stats: MmiStatistics, d_scale: float
) -> tuple[ModelSet, UpdateCounts]:
    """Move means and variances. Moving the weights as well cost accuracy on held-out speakers."""
    weights, means, variances = models.mixtures
    count = stats.occupancy[..., None]
    first = stats.sums - count * means
    second = stats.squares - 2 * means * stats.sums + count * means**2

    # With D frames of the old Gaussian added, a variance is positive past the larger root of
    # (second + D σ²)(count + D) = first².
    b, c = second + count * variances, second * count - first**2
    roots = (np.sqrt(np.maximum(b**2 - 4 * variances * c, 0)) - b) / (2 * variances)
    least = np.maximum(2 * roots.max(axis=2), E * stats.denominator_occupancy)[..., None]
    d = d_scale * (least + SMOOTHING_FRAMES)
    step = first / (count + d)
    new_variances = (second + d * variances) / (count + d) - step**2

    floor = models.variance_floor
    assert floor is not None, "only sets with a variance floor can be trained"
    both_occupancies = stats.occupancy + 2 * stats.denominator_occupancy
    counts = UpdateCounts(
        int((new_variances < floor).sum()),
        int((both_occupancies.sum(axis=1) < LEAST_OCCUPANCY).sum()),
        int((both_occupancies < LEAST_OCCUPANCY).sum()),
    )
    mixtures = Mixtures(weights, means + step, np.maximum(new_variances, floor))
    return replace(models, mixtures=mixtures), counts
