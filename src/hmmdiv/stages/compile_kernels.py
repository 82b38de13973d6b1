"""Compile the study's kernels once, so that the jobs after this one only load them."""

import numpy as np

from hmmdiv.corpus.manifest import Utterance, Word
from hmmdiv.inference.loop import phone_loop
from hmmdiv.inference.posteriors import TranscribedSpeech
from hmmdiv.inference.speech import FramesInMemory, Speech
from hmmdiv.recognition.decode import Decoder
from hmmdiv.settings.recipe import RecipeSections
from hmmdiv.training.accumulate import accumulate
from hmmdiv.training.flat_start import flat_start


def run() -> None:
    """Train on and recognise a few frames of noise."""
    frames = np.random.default_rng(0).standard_normal((20, 2), np.float32)
    utterance = Utterance("noise", "", "", "train", "", 0.2, [Word("a", ["a"])])
    speech = Speech([utterance], FramesInMemory({utterance.name: frames}))
    data = TranscribedSpeech(speech)
    models = flat_start(data, RecipeSections())
    accumulate(models, data)
    assert models.bigram is not None
    Decoder(models, phone_loop(models.bigram, 1, 0)).decode(frames, speech.batches[0].first_frame)
