"""The frames that models are trained on and tested with, from a recording or from its MFCCs."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from hmmdiv.arrays import Float32Array, IntArray
from hmmdiv.features.cepstra import mfcc
from hmmdiv.settings.features import FeatureSettings


class Features(NamedTuple):
    """An utterance as its models see it, before any adaptation to the speaker."""

    frames: Float32Array
    """Shape (kept frames, features)."""
    positions: IntArray
    """The index of each kept frame among the recording's 10 ms frames, rising."""


def extract_features(samples: ArrayLike, rate: float, settings: FeatureSettings) -> Features:
    """The features of a recording, with `samples` and `rate` as `soundfile.read` returns them."""
    frames = mfcc(
        samples,
        rate,
        convention=settings.convention,
        sample_rate=settings.sample_rate,
        deltas=settings.deltas,
    )
    return prepared_features(frames, settings)


def prepared_features(mfcc_frames: ArrayLike, settings: FeatureSettings) -> Features:
    """The features of an utterance, from the frames that `mfcc` gave for it."""
    frames = np.ascontiguousarray(mfcc_frames, np.float32)
    return Features(frames, np.arange(len(frames)))
