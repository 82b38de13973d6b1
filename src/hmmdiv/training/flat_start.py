"""The models before the first iteration, which need no time marks."""

from collections import Counter

import numpy as np

from hmmdiv.arrays import Float32Array, Float64Array
from hmmdiv.errors import InputError
from hmmdiv.inference.bigram import estimate_bigram
from hmmdiv.inference.posteriors import TranscribedSpeech
from hmmdiv.inference.speech import Batch
from hmmdiv.model.mixtures import Mixtures
from hmmdiv.model.model_set import ModelSet
from hmmdiv.model.topology import left_to_right
from hmmdiv.settings.recipe import ModelSettings, RecipeSections
from hmmdiv.symbols import NON_SPEECH, PAUSE

_LEAST_VARIANCE = 1e-8
"""A feature that varies less than this over a whole group is digital silence."""


def flat_start(data: TranscribedSpeech, recipe: RecipeSections) -> ModelSet:
    """Give every state the global mean and variance of the speech."""
    count, sums, squares = np.sum(list(data.speech.map(_power_sums)), axis=0)
    mean = sums / np.maximum(count, 1)
    variance = squares / np.maximum(count, 1) - mean**2
    if variance.min() < _LEAST_VARIANCE:
        raise InputError("The training recordings hold no sound. Check the files and the channel.")

    topologies, pool_size = {}, 0
    for name in data.names:
        if name != PAUSE:
            shape = ModelSettings() if name in NON_SPEECH else recipe.model
            topologies[name] = left_to_right(shape, pool_size)
            pool_size += shape.states
    utterances = data.speech.utterances
    return ModelSet(
        Mixtures(
            np.ones((pool_size, 1)), *(np.tile(v, (pool_size, 1, 1)) for v in (mean, variance))
        ),
        topologies,
        variance_floor=recipe.training.variance_floor * variance,
        features=recipe.features,
        bigram=estimate_bigram(utterances),
        phone_counts=Counter(phone for u in utterances for phone in u.phones),
        lexicon={
            word.text: word.pronunciations for u in utterances for word in u.words if word.text
        },
    )


def _power_sums(_: Batch, frames: Float32Array) -> Float64Array:
    wide, ones = frames.astype(np.float64), np.ones(len(frames))
    return np.array([np.full(wide.shape[1], len(wide)), ones @ wide, ones @ wide**2])
