"""Mel-frequency cepstral coefficients with deltas and accelerations."""

from typing import get_args

import numpy as np
import scipy.fft
from numpy.lib.stride_tricks import as_strided
from numpy.typing import ArrayLike

from hmmdiv.arrays import Float32Array
from hmmdiv.errors import InputError
from hmmdiv.features.audio import mono, resampled
from hmmdiv.features.framing import Framing
from hmmdiv.features.matrices import (
    CHANNELS,
    Convention,
    cepstral_matrix,
    fft_size,
    mel_filterbank,
)

RATE_RANGE = (4000, 768_000)
FULL_SCALE = 32768
"""HTK works on 16-bit values, which matters because it floors each channel at 1."""
PRE_EMPHASIS = 0.97
LIBROSA_FLOOR = 1e-10
LIBROSA_RANGE = 1e-8
"""librosa's `amin`, and its `top_db` of 80 dB under the utterance's strongest channel."""
BLOCK = 128
"""Frames transformed at once: their spectra stay in cache."""


def mfcc(
    samples: ArrayLike,
    rate: float,
    *,
    convention: Convention = "htk",
    sample_rate: int = 16000,
    deltas: int = 2,
    warp: float = 1.0,
) -> Float32Array:
    """MFCCs of a recording, of shape (frames, 13 × (1 + deltas)), a frame every 10 ms.

    `samples` and `rate` are as `soundfile.read` returns them. Channels are mixed down and
    resampled to `sample_rate`. Less than one 25 ms window gives no frames.

    "htk" gives HTK's MFCC_0_D_A_Z: c1..c12 and c0 from 26 channels. "librosa" gives c0..c12 as
    `librosa.feature.mfcc` does with 26 channels and the same Hamming windows, uncentred. Either
    way the utterance's mean is taken off the statics, and deltas and accelerations are
    regressions over ±2 frames. `warp` is HTK's WARPFREQ: under 1 for a short vocal tract.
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
    channels = log_mel(signal, convention, sample_rate, warp)
    return with_deltas(_centred(channels @ cepstral_matrix(convention)), deltas)


def log_mel(
    signal: Float32Array, convention: Convention, sample_rate: int, warp: float = 1.0
) -> Float32Array:
    """The natural logarithm of each frame's mel channels, shape (frames, CHANNELS)."""
    framing = Framing.at(sample_rate)
    filterbank = mel_filterbank(convention, sample_rate, warp)
    channels = np.empty((framing.frames(len(signal)), CHANNELS), np.float32)
    padded = np.zeros((BLOCK, fft_size(convention, sample_rate)), np.float32)
    htk = convention == "htk"
    # HTK's Hamming window is symmetric, and librosa's periodic.
    taper = FULL_SCALE * np.hamming(framing.window) if htk else np.hamming(framing.window + 1)[:-1]
    taper = taper.astype(np.float32)
    source = signal
    if htk:
        source = signal.copy()
        source[1:] -= PRE_EMPHASIS * signal[:-1]
    step = source.strides[0]
    windows = as_strided(source, (len(channels), framing.window), (framing.shift * step, step))
    for first in range(0, len(channels), BLOCK):
        block = windows[first : first + BLOCK]
        frames = padded[: len(block)]
        np.multiply(block, taper, out=frames[:, : framing.window])
        if htk:
            # HTK emphasises each window apart, so its first sample stands in for the one before.
            starts = signal[first * framing.shift :: framing.shift][: len(block)]
            frames[:, 0] = (1 - PRE_EMPHASIS) * taper[0] * starts
        spectra = np.abs(scipy.fft.rfft(frames))
        np.matmul(spectra if htk else spectra**2, filterbank, out=channels[first : first + BLOCK])
    floor = 1.0 if htk else max(LIBROSA_FLOOR, LIBROSA_RANGE * channels.max(initial=0))
    return np.log(np.maximum(channels, floor, out=channels), out=channels)


def with_deltas(statics: Float32Array, deltas: int) -> Float32Array:
    """The statics, then `deltas` successive regressions of them (HTK Book, delta coefficients).

    The first and last frames stand in for those past the ends.
    """
    orders = [statics]
    for _ in range(deltas):
        last = orders[-1]
        x = np.concatenate([last[:1], last[:1], last, last[-1:], last[-1:]])
        orders.append((x[3:-1] - x[1:-3] + 2 * (x[4:] - x[:-4])) / 10)
    return np.concatenate(orders, axis=1)


def _centred(statics: Float32Array) -> Float32Array:
    total = statics.sum(axis=0, dtype=np.float64)
    return statics - (total / max(len(statics), 1)).astype(np.float32)
