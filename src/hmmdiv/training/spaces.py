"""The steps that move models to another feature space without losing their alignments."""

from dataclasses import replace

import numpy as np

from hmmdiv.adaptation.transforms import spliced
from hmmdiv.arrays import Float32Array, IntArray
from hmmdiv.inference.dataset import Dataset
from hmmdiv.inference.posteriors import Posteriors, TranscribedDataset
from hmmdiv.kernels.gaussians import expand, gaussians_of
from hmmdiv.kernels.occupancy import component_posteriors, moments
from hmmdiv.model.model_set import ModelSet
from hmmdiv.settings.features import STATICS
from hmmdiv.training.accumulate import BatchSums, Fit, summed
from hmmdiv.training.dataset import TrainingDataset
from hmmdiv.training.flat_start import flat_mixtures, global_moments
from hmmdiv.training.lda import Scatter, lda, with_mllt
from hmmdiv.training.update import update


def projected(models: ModelSet, dataset: TrainingDataset, variance_floor: float) -> ModelSet:
    """Return the models retrained on spliced frames under an LDA and MLLT projection."""
    assert models.features is not None
    splice, before = models.features.splice, dataset.adapted_to(models)

    def labelled(posteriors: Posteriors) -> tuple[Float32Array, IntArray]:
        """Return the frames in which a state's posterior is over a half, and those states."""
        utterances = np.split(posteriors.frames, posteriors.batch.first_frame[1:-1])
        frames, states, occupancy = posteriors.found.occupancy
        joined = np.concatenate([spliced(utterance, splice) for utterance in utterances])
        return joined[frames[occupancy > 0.5]], states[occupancy > 0.5]

    scatter = Scatter.empty(len(models.mixtures.weights), STATICS * (2 * splice + 1))
    for frames, states in before.map(models, labelled):
        scatter.add(frames, states)
    projection = with_mllt(lda(scatter, models.features.lda_dimensions), scatter)

    moved = replace(models, front_end=models.front_end._replace(projection=projection))
    after = dataset.adapted_to(moved).dataset
    mean, variance = global_moments(after)
    flat = flat_mixtures(models.mixtures.weights.shape, mean, variance)
    moved = replace(moved, mixtures=flat, variance_floor=variance_floor * variance)
    return _retrained(models, before, moved, after)


def as_fmllr_target(models: ModelSet, dataset: TrainingDataset) -> ModelSet:
    """Return the models with a copy of themselves as the target of every speaker's fMLLR."""
    first_pass = models
    if models.front_end.target is not None:
        unadapted = dataset.before_fmllr(models)
        first_pass = _retrained(models, dataset.adapted_to(models), models, unadapted)
    target = ModelSet(models.mixtures, models.topologies, bigram=models.bigram)
    front_end = models.front_end._replace(target=target, first_pass=first_pass.mixtures)
    return replace(models, front_end=front_end)


def _retrained(
    aligner: ModelSet, data: TranscribedDataset, models: ModelSet, dataset: Dataset
) -> ModelSet:
    """Return `models` updated on `dataset` by the aligner's posteriors on `data` (single-pass)."""
    gaussians = gaussians_of(*models.mixtures, np.float32)

    def batch_sums(posteriors: Posteriors) -> BatchSums:
        batch, _, aligning, expanded, found = posteriors
        by_component = component_posteriors(aligning, expanded, found.occupancy)
        frames = expand(gaussians, dataset.frames_of(batch))
        sums = moments(frames, found.occupancy, by_component, len(gaussians.coefficients))
        fit = Fit.of(batch, found.log_likelihoods)
        return BatchSums(gaussians, sums, found.transition_counts, fit)

    return update(models, summed(data.map(aligner, batch_sums), aligner, data.names))[0]
