"""Vocal-tract length normalisation, as a linear map of stored cepstra. It needs no transcripts."""

from functools import cache, partial

import numpy as np

from hmmdiv.adaptation.normalization import CmvnStatistics
from hmmdiv.adaptation.transforms import by_speaker
from hmmdiv.arrays import Float32Array, Float64Array, FloatArray
from hmmdiv.features.matrices import CHANNELS, cepstral_matrix, mel_edges
from hmmdiv.inference.dataset import Dataset
from hmmdiv.kernels.gaussians import Gaussians, expand, gaussians_of
from hmmdiv.model.mixtures import Mixtures, split_heaviest
from hmmdiv.parallel import map_in_order
from hmmdiv.settings.features import STATICS, FeatureSettings

WARPS = np.exp(0.02 * np.arange(-16, 17))
"""Steps of 2%, from 0.73 to 1.38: wider than from a small child to a man."""

_COMPONENTS = (2, 4, 8, 8, 8, 16, 16, 32, 32)
"""The reference's size in each round of EM. A round that adds none chooses the warps anew.

That begins early, because a large mixture would learn a few speakers as they are, unwarped.
"""
_EM_STEPS = 3
_NO_WARP = len(WARPS) // 2
_LEAST_LOG_POSTERIOR = -30.0
_VARIANCE_FLOOR = 0.01
_FRAMES = 1500
"""A speaker's warp is chosen on at most this many frames, evenly spaced."""
_REFERENCE_SPEAKERS, _REFERENCE_FRAMES = 200, 400


@cache
def warp_matrix(features: FeatureSettings, warp: float) -> Float64Array:
    """Return the matrix that turns stored frames into about those of `mfcc(..., warp=warp)`.

    Cepstra describe a smooth log spectrum, which is read again at the warped filters' centres.
    """
    convention, rate = features.convention, features.sample_rate
    cepstral = cepstral_matrix(convention).astype(np.float64)
    centres, moved = (mel_edges(convention, rate, factor)[1:-1] for factor in (1.0, warp))
    places = np.interp(moved, centres, np.arange(CHANNELS))
    phases = np.pi / CHANNELS * np.arange(STATICS)[:, None]
    cosines, warped = (np.cos(phases * (at + 0.5)) for at in (np.arange(CHANNELS), places))
    statics = np.linalg.solve(cosines @ cepstral, warped @ cepstral)
    return np.kron(np.eye(1 + features.deltas), statics)


def choose_warp(speaker: Dataset, features: FeatureSettings, reference: Mixtures) -> float:
    """Return the warp factor under which one speaker's normalised frames are most likely."""
    return float(WARPS[_Sample(speaker, features, _FRAMES).most_likely(reference)])


def train_reference(dataset: Dataset, features: FeatureSettings) -> Mixtures:
    """Return one mixture fitted to the speakers' warped frames, with their typical warp at 1."""
    speakers = list(by_speaker(dataset).values())
    chosen = speakers[:: -(-len(speakers) // _REFERENCE_SPEAKERS)]
    samples = [_Sample(speaker, features, _REFERENCE_FRAMES) for speaker in chosen]
    shape = (1, 1, features.stored_dimensions)
    reference = Mixtures(np.ones((1, 1)), np.zeros(shape), np.ones(shape))
    indices = np.full(len(samples), _NO_WARP)
    for components in _COMPONENTS:
        if components == reference.weights.size:
            choose = partial(_Sample.most_likely, reference=reference)
            indices = np.array(list(map_in_order(choose, samples, dataset.threads)))
            indices = (indices - round(indices.mean()) + _NO_WARP).clip(0, len(WARPS) - 1)
        frames = np.concatenate([s.warped(i) for s, i in zip(samples, indices, strict=True)])
        reference = split_heaviest(reference, components)
        for _ in range(_EM_STEPS):
            reference = _reestimated(reference, frames)
    return reference


class _Sample:
    """Some of one speaker's frames."""

    def __init__(self, speaker: Dataset, features: FeatureSettings, most: int) -> None:
        total = sum(int(batch.first_frame[-1]) for batch in speaker.batches)
        step = max(1, -(-total // most))
        self._frames = np.concatenate(list(speaker.map(lambda _, frames: frames[::step].copy())))
        self._cmvn, self._features = CmvnStatistics.of(speaker), features

    def warped(self, index: int) -> Float32Array:
        matrix, offset, _ = self._cmvn.normalizing(warp_matrix(self._features, WARPS[index]))
        return self._frames @ matrix.astype(np.float32) + offset.astype(np.float32)

    def most_likely(self, reference: Mixtures) -> int:
        """Return the index in WARPS under which the frames are most likely.

        No Jacobian is added. Most of it measures the detail that a warp pushes past the last
        cepstrum, and it shrinks known scales by a third. Unit variances keep warps comparable.
        """
        gaussians = gaussians_of(*reference, np.float32)
        scores = [_posteriors(gaussians, self.warped(index))[1] for index in range(len(WARPS))]
        # Of equals, as when there is no sound, take the smallest change.
        return max(range(len(WARPS)), key=lambda i: (scores[i], -abs(i - _NO_WARP)))


def _posteriors(gaussians: Gaussians, frames: Float32Array) -> tuple[FloatArray, float]:
    """Return one mixture's component posteriors, shape (M, T), and the total log-likelihood."""
    joint = gaussians.coefficients[0] @ expand(gaussians, frames).T
    best = joint.max(axis=0)
    likelihoods = np.exp(np.maximum(joint - best, _LEAST_LOG_POSTERIOR))
    totals = likelihoods.sum(axis=0)
    return likelihoods / totals, float((best + np.log(totals)).sum(dtype=np.float64))


def _reestimated(reference: Mixtures, frames: Float32Array) -> Mixtures:
    posteriors, _ = _posteriors(gaussians_of(*reference, np.float32), frames)
    occupancy = posteriors.sum(axis=1, dtype=np.float64)
    means, squares = (posteriors @ power / occupancy[:, None] for power in (frames, frames**2))
    variances = np.maximum(squares - means**2, _VARIANCE_FLOOR)
    return Mixtures(occupancy[None] / occupancy.sum(), means[None], variances[None])
