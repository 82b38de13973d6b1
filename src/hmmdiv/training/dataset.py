"""The training speech, in whichever feature space the models have reached."""

from copy import copy
from dataclasses import replace

from hmmdiv.adaptation.on_demand import AdaptingDataset
from hmmdiv.inference.dataset import Dataset
from hmmdiv.inference.posteriors import TranscribedDataset
from hmmdiv.model.model_set import ModelSet
from hmmdiv.training.accumulate import Fit


class TrainingDataset:
    """Speakers' transforms follow from the models alone, so a job needs no other state."""

    def __init__(self, stored: TranscribedDataset) -> None:
        self._stored, self._dataset = stored, AdaptingDataset(stored.dataset, transcripts=True)

    def adapted_to(self, models: ModelSet) -> TranscribedDataset:
        """The same transcripts and batches, over the frames that the models expect."""
        data = copy(self._stored)
        data.dataset = self._dataset.adapted_to(models)
        return data

    def before_fmllr(self, models: ModelSet) -> Dataset:
        """The frames that the models expect, but for the last step."""
        return self._dataset.adapter.speech_before_fmllr(models)

    def with_jacobians(self, fit: Fit, models: ModelSet) -> Fit:
        """The models' fit as one of the frames before fMLLR, which new transforms do not move."""
        if models.front_end.target is None:
            return fit
        parts = zip(
            fit.scores, fit.lengths, self._dataset.adapter.log_jacobians(models), strict=True
        )
        return replace(fit, scores=tuple(score + length * each for score, length, each in parts))
