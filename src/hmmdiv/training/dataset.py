"""The training speech, in whichever feature space the models have reached."""

from copy import copy
from dataclasses import replace

from hmmdiv.adaptation.on_demand import AdaptingDataset
from hmmdiv.inference.dataset import Dataset
from hmmdiv.inference.posteriors import TranscribedDataset
from hmmdiv.model.model_set import ModelSet
from hmmdiv.training.accumulate import Fit


class TrainingDataset:
    """Training data that follows the models' front end. Transforms depend on the models alone."""

    def __init__(self, stored: TranscribedDataset) -> None:
        self._stored, self._dataset = stored, AdaptingDataset(stored.dataset, transcripts=True)

    def adapted_to(self, models: ModelSet) -> TranscribedDataset:
        """Return the same transcripts and batches, over the features that the models expect."""
        data = copy(self._stored)
        data.dataset = self._dataset.adapted_to(models)
        return data

    def before_fmllr(self, models: ModelSet) -> Dataset:
        """Return the features that the models expect, without the speakers' fMLLR transforms."""
        return self._dataset.adapter.before_fmllr(models)

    def with_jacobians(self, fit: Fit, models: ModelSet) -> Fit:
        """Return the fit with fMLLR's log Jacobians added, so that iterations can be compared."""
        if models.front_end.target is None:
            return fit
        parts = zip(
            fit.scores, fit.lengths, self._dataset.adapter.log_jacobians(models), strict=True
        )
        return replace(fit, scores=tuple(score + length * each for score, length, each in parts))
