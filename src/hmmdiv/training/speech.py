"""The training speech, in whichever feature space the models have reached."""

from copy import copy
from dataclasses import replace

from hmmdiv.adaptation.on_demand import AdaptingSpeech
from hmmdiv.inference.posteriors import TranscribedSpeech
from hmmdiv.inference.speech import Speech
from hmmdiv.model.model_set import ModelSet
from hmmdiv.training.accumulate import Fit


class TrainingSpeech:
    """Speakers' transforms follow from the models alone, so a job needs no other state."""

    def __init__(self, stored: TranscribedSpeech) -> None:
        self._stored, self._speech = stored, AdaptingSpeech(stored.speech, transcripts=True)

    def heard_by(self, models: ModelSet) -> TranscribedSpeech:
        """The same transcripts and batches, over the frames that the models expect."""
        data = copy(self._stored)
        data.speech = self._speech.heard_by(models)
        return data

    def before_fmllr(self, models: ModelSet) -> Speech:
        """The frames that the models expect, but for the last step."""
        return self._speech.adapter.speech_before_fmllr(models)

    def with_jacobians(self, fit: Fit, models: ModelSet) -> Fit:
        """The models' fit as one of the frames before fMLLR, which new transforms do not move."""
        if models.front_end.target is None:
            return fit
        parts = zip(
            fit.scores, fit.lengths, self._speech.adapter.log_jacobians(models), strict=True
        )
        return replace(fit, scores=tuple(score + length * each for score, length, each in parts))
