"""The frames that models are trained on and tested with, from a recording or from its MFCCs."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from hmmdiv.arrays import Float32Array, IntArray
from hmmdiv.features.cepstra import fill_deltas, mfcc
from hmmdiv.settings.features import STATICS, FeatureSettings

_LEAST_SILENCE = 2
"""The frames of the shortest path through `sil`."""


class Features(NamedTuple):
    """An utterance as its models see it, before any adaptation to the speaker."""

    frames: Float32Array
    """Shape (kept frames, features)."""
    positions: IntArray
    """The index of each kept frame among the recording's 10 ms frames, in order.

    The margin that is added to a tightly cut recording repeats the first or the last index.
    """

    def for_alignment(self) -> "Features":
        """With no more added margin than `sil` must take, so that every phone has real times."""
        steps = np.flatnonzero(np.diff(self.positions))
        if not len(steps):
            return Features(self.frames[:1], self.positions[:1])
        kept = slice(max(0, steps[0] - _LEAST_SILENCE), steps[-1] + 2 + _LEAST_SILENCE)
        return Features(self.frames[kept], self.positions[kept])


def extract_features(samples: ArrayLike, rate: float, settings: FeatureSettings) -> Features:
    """The features of a recording, with `samples` and `rate` as `soundfile.read` returns them."""
    frames = mfcc(
        samples,
        rate,
        convention=settings.convention,
        sample_rate=settings.sample_rate,
        deltas=settings.deltas,
        exact_rate=settings.exact_rate,
    )
    return prepared_features(frames, settings)


def prepared_features(mfcc_frames: ArrayLike, settings: FeatureSettings) -> Features:
    """The features of an utterance, from the frames that `mfcc` gave for it.

    With `settings.trim_silence`, they are the frames in or near speech, less the speech's mean.
    Frames that are prepared already stay as they are.
    """
    frames = np.ascontiguousarray(mfcc_frames, np.float32)
    if not (settings.trim_silence and len(frames)):
        return Features(frames, np.arange(len(frames)))
    from hmmdiv.features.silence import trimmed

    statics, positions = trimmed(frames[:, :STATICS], settings.convention)
    kept = np.empty((len(statics), frames.shape[1]), np.float32)
    kept[:, :STATICS] = statics
    fill_deltas(kept)
    return Features(kept, positions)
