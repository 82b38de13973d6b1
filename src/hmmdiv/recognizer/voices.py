"""Which recordings may be adapted to together, when nobody has said who speaks in them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from hmmdiv.arrays import Float64Array
from hmmdiv.features.audio import mono, resampled
from hmmdiv.features.cepstra import log_mel
from hmmdiv.features.extraction import extract_features
from hmmdiv.features.matrices import cepstral_matrix
from hmmdiv.settings.features import FeatureSettings

FURTHEST = 24.0
"""The greatest distance between the signatures of two recordings that are taken together.

It errs towards splitting, since a speaker's own four recordings adapt nearly as well as twenty,
while pooling speakers is worse than taking each recording alone. It was chosen on the 240
recordings of 12 children of speechocean762, aged 7 to 10, which it puts in about 24 sets.
"""
_QUIET, _LOUD = 20, 60
"""Percentiles of a recording's energy: the room lies under one, and the voice over the other."""


def voice_signature(samples: ArrayLike, rate: float, settings: FeatureSettings) -> Float64Array:
    """The mean cepstra of a recording's loud frames and of its quiet ones, shape (25,).

    Unlike the models' features these keep their mean, which tells of the voice and the microphone.
    """
    signal = resampled(mono(samples), rate, settings.sample_rate)
    kept = np.unique(extract_features(signal, settings.sample_rate, settings).positions)
    channels = log_mel(signal, "htk", settings.sample_rate)[kept]
    # Digital silence lies at HTK's floor, whose logarithm is 0, and is the same in any room.
    audible = channels.any(axis=1)
    cepstra = (channels[audible] if audible.any() else channels) @ cepstral_matrix("htk")
    energy = cepstra[:, -1]
    quiet, loud = np.percentile(energy, [_QUIET, _LOUD])
    return np.r_[cepstra[energy >= loud, :-1].mean(axis=0), cepstra[energy <= quiet].mean(axis=0)]


def like_voices(signatures: Sequence[Float64Array]) -> list[int]:
    """A label for each signature, the same for those that all lie within FURTHEST of each other."""
    if len(signatures) < 2:
        return [1] * len(signatures)
    from scipy.cluster.hierarchy import fcluster, linkage

    return list(fcluster(linkage(signatures, "complete"), FURTHEST, "distance"))
