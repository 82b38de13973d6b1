"""Mel-frequency cepstral coefficients with deltas and accelerations."""

from typing import get_args

import numpy as np
import scipy.fft
from numpy.typing import ArrayLike

from hmmdiv.arrays import Float32Array
from hmmdiv.errors import InputError
from hmmdiv.features.audio import mono, resampled
from hmmdiv.features.framing import BLOCK, Framing
from hmmdiv.features.htk_channels import htk_channels
from hmmdiv.features.matrices import (
    CHANNELS,
    Convention,
    cepstral_matrix,
    mel_filterbank,
)
from hmmdiv.files.audio_limits import RATE_RANGE
from hmmdiv.kernels.compiled import kernel
from hmmdiv.parallel import one_blas_thread
from hmmdiv.settings.features import STATICS

HTK_FLOOR = 1.0
LIBROSA_FLOOR = 1e-10
LIBROSA_RANGE = 1e-8
"""librosa's `amin`, and its `top_db` of 80 dB under the utterance's strongest channel."""


@one_blas_thread()
def mfcc(
    samples: ArrayLike,
    rate: float,
    *,
    convention: Convention = "htk",
    sample_rate: int = 16000,
    deltas: int = 2,
    warp: float = 1.0,
    exact_rate: bool = False,
) -> Float32Array:
    """MFCCs of a recording, of shape (frames, 13 × (1 + deltas)), a frame every 10 ms.

    `samples` and `rate` are as `soundfile.read` returns them. Channels are mixed down and
    resampled to `sample_rate`. Less than one 25 ms window gives no frames.

    "htk" gives HTK's MFCC_0_D_A_Z: c1..c12 and c0 from 26 channels. "librosa" gives c0..c12 as
    `librosa.feature.mfcc` does with 26 channels and the same Hamming windows, uncentred. Either
    way the utterance's mean is taken off the statics, and deltas and accelerations are
    regressions over ±2 frames. `warp` is HTK's WARPFREQ: under 1 for a short vocal tract.
    `exact_rate` places HTK's filters by the true rate, which HCopy rounds (at 44.1 kHz, say).
    """
    if convention not in get_args(Convention):
        raise InputError(f'convention is {convention!r}. Choose "htk" or "librosa".')
    if deltas not in (0, 1, 2):
        raise InputError(f"deltas is {deltas!r}. Choose 0, 1 or 2.")
    for name, hertz in (("rate", rate), ("sample_rate", sample_rate)):
        if not RATE_RANGE[0] <= hertz <= RATE_RANGE[1]:
            raise InputError(
                f"{name} is {hertz}. Give samples a second, from {RATE_RANGE[0]} to "
                f"{RATE_RANGE[1]}."
            )
    signal = resampled(mono(samples), rate, sample_rate)
    channels = log_mel(signal, convention, sample_rate, warp, exact_rate)
    features = np.empty((len(channels), STATICS * (1 + deltas)), np.float32)
    np.matmul(channels, cepstral_matrix(convention), out=features[:, :STATICS])
    _centre(features)
    fill_deltas(features)
    return features


def log_mel(
    signal: Float32Array,
    convention: Convention,
    sample_rate: int,
    warp: float = 1.0,
    exact_rate: bool = False,
) -> Float32Array:
    """The natural logarithm of each frame's mel channels, shape (frames, CHANNELS)."""
    if convention == "htk":
        channels, floor = htk_channels(signal, sample_rate, warp, exact_rate), HTK_FLOOR
    else:
        channels = _librosa_channels(signal, sample_rate, warp)
        floor = max(LIBROSA_FLOOR, LIBROSA_RANGE * float(channels.max(initial=0)))
    return np.log(np.maximum(channels, floor, out=channels), out=channels)


def _librosa_channels(signal: Float32Array, sample_rate: int, warp: float) -> Float32Array:
    """`librosa.feature.melspectrogram`, which itself takes seconds to import and compile."""
    framing = Framing.at(sample_rate)
    filterbank = mel_filterbank("librosa", sample_rate, warp)
    periodic_hamming = np.hamming(framing.window + 1)[:-1].astype(np.float32)
    windows = framing.windows(signal)
    channels = np.empty((len(windows), CHANNELS), np.float32)
    for first in range(0, len(channels), BLOCK):
        spectra = scipy.fft.rfft(windows[first : first + BLOCK] * periodic_hamming)
        channels[first : first + BLOCK] = np.abs(spectra) ** 2 @ filterbank
    return channels


@kernel
def _centre(features: Float32Array) -> None:
    """Take the mean off the statics."""
    frames = len(features)
    for d in range(STATICS):
        total = 0.0
        for t in range(frames):
            total += features[t, d]
        mean = np.float32(total / frames)
        for t in range(frames):
            features[t, d] -= mean


@kernel
def fill_deltas(features: Float32Array) -> None:
    """Fill each 13 columns after the statics from the 13 before.

    A delta is HTK's regression over ±2 frames, the first and last frames repeated past the ends.
    """
    frames, width = features.shape
    for first in range(0, width - STATICS, STATICS):
        for t in range(frames):
            a, b = features[max(t - 2, 0), first:], features[max(t - 1, 0), first:]
            c, e = (
                features[min(t + 1, frames - 1), first:],
                features[min(t + 2, frames - 1), first:],
            )
            out = features[t, first + STATICS :]
            for d in range(STATICS):
                out[d] = np.float32(0.1) * (c[d] - b[d]) + np.float32(0.2) * (e[d] - a[d])
