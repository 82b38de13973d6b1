"""HTK's mel channels from samples, in one compiled pass.

The work arrays hold LANES frames side by side, so every step, the Fourier transform's too, is a
plain loop that vectorises. That is three times as fast as numpy's windows with scipy's transform.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from hmmdiv.arrays import Float32Array, IntArray
from hmmdiv.features.framing import Framing
from hmmdiv.features.matrices import CHANNELS, fft_size, mel_filterbank
from hmmdiv.kernels.compiled import kernel

FULL_SCALE = 32768
"""HTK works on 16-bit values, which matters because it floors each channel at 1."""
PRE_EMPHASIS = np.float32(0.97)
LANES = 64

_step = njit(fastmath=True, error_model="numpy")


class _Plan(NamedTuple):
    """The constants of one sample rate.

    A window's N real samples go in as N/2 complex ones, the even as real parts and the odd as
    imaginary, padded with zeros to a power of four.
    """

    taper: Float32Array
    twiddles: NDArray[np.complex64]  # (blocks of the last stage, 3)
    rows: IntArray  # where the transform, whose output is bit-reversed, leaves each of N/2 bins
    turns: NDArray[np.complex64]  # exp(-2πik/N), which joins the even and odd samples' spectra


def htk_channels(signal: Float32Array, sample_rate: int, warp: float) -> Float32Array:
    """Each frame's mel-weighted magnitudes on the 16-bit scale, shape (frames, CHANNELS)."""
    framing, plan = Framing.at(sample_rate), _plan(sample_rate)
    frames = framing.frames(len(signal))
    channels = np.zeros((-(-frames // LANES), CHANNELS, LANES), np.float32)
    columns = np.zeros((framing.shift, LANES + framing.window // framing.shift), np.float32)
    real, imaginary = np.empty((2, 4 * len(plan.twiddles) * LANES), np.float32)
    filterbank = mel_filterbank("htk", sample_rate, warp)
    signal = np.require(signal, np.float32, ["C", "W"])  # one type, so one compilation
    _channels(signal, *plan, filterbank, columns, real, imaginary, channels)
    return channels.transpose(0, 2, 1).reshape(-1, CHANNELS)[:frames]


@lru_cache
def _plan(sample_rate: int) -> _Plan:
    bins = fft_size("htk", sample_rate) // 2
    bits = bins.bit_length() // 2 * 2
    size = 1 << bits
    bit_reversed = np.arange(size).reshape([2] * bits).T.ravel()
    # The half is that of the formula in _add_magnitudes.
    taper = FULL_SCALE / 2 * np.hamming(Framing.at(sample_rate).window)
    twiddles = np.exp(-2j * np.pi / size * np.outer(bit_reversed[::4], [1, 2, 3]))
    return _Plan(
        taper=taper.astype(np.float32),
        twiddles=twiddles.astype(np.complex64),
        rows=bit_reversed[:: size // bins].copy(),
        turns=np.exp(-1j * np.pi * np.arange(bins) / bins).astype(np.complex64),
    )


@kernel
def _channels(
    signal: Float32Array,
    taper: Float32Array,
    twiddles: NDArray[np.complex64],
    rows: IntArray,
    turns: NDArray[np.complex64],
    filterbank: Float32Array,
    columns: Float32Array,
    real: Float32Array,
    imaginary: Float32Array,
    channels: Float32Array,
) -> None:
    for block in range(len(channels)):
        _cut_windows(signal[block * LANES * len(columns) :], taper, columns, real, imaginary)
        _transform(real, imaginary, twiddles)
        _add_magnitudes(real, imaginary, rows, turns, filterbank, channels[block])


@_step
def _cut_windows(
    signal: Float32Array,
    taper: Float32Array,
    columns: Float32Array,
    real: Float32Array,
    imaginary: Float32Array,
) -> None:
    """Emphasise and taper LANES windows. Lanes past the signal's end hold nothing of use."""
    # With one shift of the signal a column, sample n of successive windows is part of one row.
    shift = len(columns)
    for j in range(columns.shape[1]):
        x = signal[j * shift : (j + 1) * shift]
        for r in range(len(x)):
            columns[r, j] = x[r]
    for n in range(len(taper)):
        # HTK emphasises each window apart, so its first sample stands in for the one before.
        m = max(n - 1, 0)
        now, before = columns[n % shift, n // shift :], columns[m % shift, m // shift :]
        out = (imaginary if n % 2 else real)[n // 2 * LANES : (n // 2 + 1) * LANES]
        w = taper[n]
        for j in range(len(out)):
            out[j] = w * (now[j] - PRE_EMPHASIS * before[j])
    real[(len(taper) + 1) // 2 * LANES :] = 0
    imaginary[len(taper) // 2 * LANES :] = 0


@_step
def _transform(
    real: Float32Array, imaginary: Float32Array, twiddles: NDArray[np.complex64]
) -> None:
    """A radix-4 Cooley-Tukey transform in place, in the order where a block shares its twiddles."""
    blocks = 1
    while blocks <= len(twiddles):
        length = len(real) // blocks
        # Unsigned indices spare numba the test for negative ones, which stops vectorisation.
        q = np.uint64(length // 4)
        for block in range(blocks):
            x, y = real[block * length :], imaginary[block * length :]
            u, v, w = twiddles[block, 0], twiddles[block, 1], twiddles[block, 2]
            for i in range(q):
                j, k, m = i + q, i + q + q, i + q + q + q
                ar, ai = x[i], y[i]
                br, bi = x[j] * u.real - y[j] * u.imag, x[j] * u.imag + y[j] * u.real
                cr, ci = x[k] * v.real - y[k] * v.imag, x[k] * v.imag + y[k] * v.real
                dr, di = x[m] * w.real - y[m] * w.imag, x[m] * w.imag + y[m] * w.real
                x[i], y[i] = (ar + cr) + (br + dr), (ai + ci) + (bi + di)
                x[j], y[j] = (ar + cr) - (br + dr), (ai + ci) - (bi + di)
                x[k], y[k] = (ar - cr) + (bi - di), (ai - ci) - (br - dr)
                x[m], y[m] = (ar - cr) - (bi - di), (ai - ci) + (br - dr)
        blocks *= 4


@_step
def _add_magnitudes(
    real: Float32Array,
    imaginary: Float32Array,
    rows: IntArray,
    turns: NDArray[np.complex64],
    filterbank: Float32Array,
    channels: Float32Array,
) -> None:
    """Share each bin's magnitude between the two triangles that it lies under.

    With A = Z[k] and B the conjugate of Z[N/2 - k], the real window's bin k is
    ((A + B) - i (A - B) exp(-2πik/N)) / 2.
    """
    c = 0
    for k in range(1, len(rows)):
        a, b, t = rows[k] * LANES, rows[len(rows) - k] * LANES, turns[k]
        ar, ai, br, bi = real[a:], imaginary[a:], real[b:], imaginary[b:]
        while c < len(channels) - 2 and filterbank[k, c] == 0:
            c += 1
        lower, upper = channels[c], channels[c + 1]
        falling, rising = filterbank[k, c], filterbank[k, c + 1]
        for j in range(len(lower)):
            p, q = ai[j] + bi[j], br[j] - ar[j]
            x = ar[j] + br[j] + t.real * p - t.imag * q
            y = ai[j] - bi[j] + t.real * q + t.imag * p
            magnitude = np.sqrt(x * x + y * y)
            lower[j] += falling * magnitude
            upper[j] += rising * magnitude
