"""The two linear maps of an MFCC: spectrum to mel channels, and their logarithms to cepstra."""

from functools import lru_cache
from typing import Literal

import numpy as np

from hmmdiv.arrays import Float32Array, Float64Array, FloatArray
from hmmdiv.errors import InputError
from hmmdiv.features.framing import Framing
from hmmdiv.settings.features import STATICS

Convention = Literal["htk", "librosa"]

CHANNELS = 26
LIFTER = 22
WARP_RANGE = (0.6, 1.6)
WARP_CUTOFF = 0.75
"""HTK's WARPUCUTOFF, as a share of the Nyquist frequency. Within WARP_RANGE the knee and its
image both stay under that frequency."""


def fft_size(convention: Convention, sample_rate: int) -> int:
    """HTK pads the window to a power of two. librosa's frames are as long as its transform."""
    window = Framing.at(sample_rate).window
    return 1 << (window - 1).bit_length() if convention == "htk" else window


def warped(hertz: Float64Array, warp: float, nyquist: float) -> Float64Array:
    """Where the filters of `hertz` move to, by HTK's piecewise-linear warp (HTK Book, VTLN).

    Frequencies are divided by `warp` up to a knee, and the rest of the band is fitted in above
    it. A speaker whose formants are 1.25 times the norm is normalised by a warp of 0.8.
    """
    if not WARP_RANGE[0] <= warp <= WARP_RANGE[1]:
        raise InputError(f"warp is {warp}. Give a factor from {WARP_RANGE[0]} to {WARP_RANGE[1]}.")
    knee = 2 * WARP_CUTOFF * nyquist / (1 + 1 / warp)
    return np.interp(hertz, [0, knee, nyquist], [0, knee / warp, nyquist])


def mel_edges(convention: Convention, sample_rate: float, warp: float = 1.0) -> Float64Array:
    """The corners of the triangular filters in Hz: 0, each channel's centre, then Nyquist."""
    nyquist = sample_rate / 2
    if convention == "htk":
        edges = 700 * np.expm1(np.linspace(0, _mel(nyquist), CHANNELS + 2) / 1127)
    else:
        import librosa

        edges = librosa.mel_frequencies(CHANNELS + 2, fmin=0, fmax=nyquist)
    return warped(edges, warp, nyquist)


@lru_cache(maxsize=256)
def mel_filterbank(
    convention: Convention, sample_rate: int, warp: float = 1.0, exact_rate: bool = False
) -> Float32Array:
    """Weights of shape (spectral bins, CHANNELS): `spectrum @ weights` gives the channels.

    HTK's triangles are straight on the mel scale and of height 1, and take magnitudes.
    librosa's (Slaney's) are straight in Hz and of area 1, and take powers.

    HTK's InitFBank takes the sample period in whole units of 100 ns, so that it places the filters
    of 44,100 Hz as if the rate were 44,248. `exact_rate` places them at the true rate.
    """
    rounded = convention == "htk" and not exact_rate
    rate = 10**7 / (10**7 // sample_rate) if rounded else sample_rate
    bins = np.fft.rfftfreq(fft_size(convention, sample_rate), 1 / rate)
    edges = mel_edges(convention, rate, warp)
    if convention == "htk":
        bins, edges, heights = _mel(bins), _mel(edges), np.ones(CHANNELS)
    else:
        heights = 2 / (edges[2:] - edges[:-2])
    triangles = [np.interp(bins, edges[c : c + 3], [0, heights[c], 0]) for c in range(CHANNELS)]
    return _constant(np.column_stack(triangles))


@lru_cache
def cepstral_matrix(convention: Convention) -> Float32Array:
    """Shape (CHANNELS, STATICS): the natural logarithms of the channels times this are cepstra.

    HTK's are liftered and ordered c1..c12, c0. librosa's are an orthonormal cosine transform of
    decibels, ordered c0..c12.
    """
    order = np.arange(STATICS)
    phases = np.pi / CHANNELS * np.outer(np.arange(CHANNELS) + 0.5, order)
    cosines = np.sqrt(2 / CHANNELS) * np.cos(phases)
    if convention == "htk":
        lifter = 1 + LIFTER / 2 * np.sin(np.pi * order / LIFTER)
        return _constant(np.roll(cosines * lifter, -1, axis=1))
    cosines[:, 0] /= np.sqrt(2)
    return _constant(cosines * 10 / np.log(10))


def _mel(hertz: FloatArray | float) -> Float64Array:
    return 1127 * np.log1p(np.asarray(hertz) / 700)


def _constant(matrix: Float64Array) -> Float32Array:
    """Cached matrices are shared, so no caller may change one."""
    shared = np.ascontiguousarray(matrix, dtype=np.float32)
    shared.flags.writeable = False
    return shared
