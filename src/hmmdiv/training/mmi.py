"""Maximum mutual information between speech and its transcripts, by extended Baum-Welch.

An utterance's objective is log p(speech | transcript) − log p(speech | phone loop), both with
scaled log-likelihoods. Boosting (Povey et al. 2008) favours the loop's paths by their errors, so
that the transcript must win by a margin.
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

DAMPING = 3.0
"""Extended Baum-Welch's E. With the usual 2, steps overshoot after about five iterations."""
SMOOTHING_FRAMES = 50.0
"""Frames that agree with the old Gaussian join its statistics, so that rare ones move little."""
_ATTEMPTS = 5


class MmiStatistics(NamedTuple):
    """The transcripts' statistics less the loop's, for each Gaussian, in feature units."""

    occupancy: Float64Array  # (K, M)
    sums: Float64Array  # (K, M, D)
    squares: Float64Array  # (K, M, D)
    excess: Float64Array  # (K, M) the loop's occupancy where it is over the transcripts'
    objective: Fit


def accumulate_mmi(
    models: ModelSet, data: TranscribedDataset, settings: TrainingSettings
) -> MmiStatistics:
    """The E-step. Where both give a frame to the same state, the two posteriors cancel."""
    assert models.bigram is not None
    loop = LoopPosteriors(models, phone_loop(models.bigram, 1, 0), settings.mmi_scale)
    pool_size = len(models.mixtures.weights)
    boosts = np.full((pool_size, pool_size), settings.mmi_boost, np.float32)
    for states, _, _ in models.topologies.values():
        boosts[np.ix_(states, states)] = 0

    def batch_sums(posteriors: Posteriors) -> tuple[Float64Array, Fit]:
        batch, _, gaussians, expanded, found = posteriors
        said = np.zeros((len(expanded), pool_size), np.float32)
        said[found.occupancy.frames, found.occupancy.states] = found.occupancy.posteriors
        totals, heard = loop.find(loop.scores(expanded) + said @ boosts, batch.first_frame)
        usable = np.isfinite(found.log_likelihoods) & np.isfinite(totals)
        said -= heard
        said[np.repeat(~usable, np.diff(batch.first_frame))] = 0
        sums = [
            moments(expanded, side, component_posteriors(gaussians, expanded, side), pool_size)
            for side in (sparse(said), sparse(-said))
        ]
        scores = np.full(len(usable), -np.inf)
        scores[usable] = found.log_likelihoods[usable] - totals[usable]
        return np.array(sums), Fit.of(batch, scores)

    sums, fits = np.zeros((2, *loop.gaussians.coefficients.shape)), []
    for own, fit in data.map(models, batch_sums, acoustic_scale=settings.mmi_scale):
        sums += own
        fits.append(fit)
    excess = in_feature_units(sums[1], loop.gaussians)[0]
    return MmiStatistics(
        *in_feature_units(sums[0] - sums[1], loop.gaussians), excess, Fit.joined(fits)
    )


def improve(
    models: ModelSet,
    before: MmiStatistics,
    data: TranscribedDataset,
    settings: TrainingSettings,
    prior: ModelSet | None,
) -> tuple[ModelSet, UpdateCounts, MmiStatistics]:
    """One iteration, and the new models' contrast. A step that lowers the objective is halved."""
    pulled = before if prior is None else _with_prior(before, prior, settings.prior_frames)
    for attempt in range(_ATTEMPTS):
        updated, counts = _update(models, pulled, caution=2.0**attempt)
        after = accumulate_mmi(updated, data, settings)
        if after.objective.log_likelihood >= before.objective.log_likelihood:
            return updated, counts, after
    return models, counts, before


def _with_prior(found: MmiStatistics, prior: ModelSet, frames: float) -> MmiStatistics:
    _, means, variances = prior.mixtures
    return found._replace(
        occupancy=found.occupancy + frames,
        sums=found.sums + frames * means,
        squares=found.squares + frames * (variances + means**2),
    )


def _update(
    models: ModelSet, found: MmiStatistics, caution: float
) -> tuple[ModelSet, UpdateCounts]:
    """Move means and variances. Moving the weights as well cost accuracy on held-out speakers."""
    weights, means, variances = models.mixtures
    count = found.occupancy[..., None]
    first = found.sums - count * means
    second = found.squares - 2 * means * found.sums + count * means**2

    # With D frames of the old Gaussian added, a variance is positive past the larger root of
    # (second + D σ²)(count + D) = first².
    b, c = second + count * variances, second * count - first**2
    roots = (np.sqrt(np.maximum(b**2 - 4 * variances * c, 0)) - b) / (2 * variances)
    least = np.maximum(2 * roots.max(axis=2), DAMPING * found.excess)[..., None]
    added = caution * (least + SMOOTHING_FRAMES)
    step = first / (count + added)
    spread = (second + added * variances) / (count + added) - step**2

    floor = models.variance_floor
    assert floor is not None, "only sets with a variance floor can be trained"
    contested = found.occupancy + 2 * found.excess
    counts = UpdateCounts(
        int((spread < floor).sum()),
        int((contested.sum(axis=1) < LEAST_OCCUPANCY).sum()),
        int((contested < LEAST_OCCUPANCY).sum()),
    )
    mixtures = Mixtures(weights, means + step, np.maximum(spread, floor))
    return replace(models, mixtures=mixtures), counts
