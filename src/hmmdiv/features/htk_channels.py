"""HTK's mel channels from samples."""

import numpy as np
import scipy.fft

from hmmdiv.arrays import Float32Array
from hmmdiv.features.framing import BLOCK, Framing
from hmmdiv.features.matrices import CHANNELS, fft_size, mel_filterbank

FULL_SCALE = 32768
"""HTK works on 16-bit values, which matters because it floors each channel at 1."""
PRE_EMPHASIS = 0.97


def htk_channels(
    signal: Float32Array, sample_rate: int, warp: float, exact_rate: bool = False
) -> Float32Array:
    """Return each frame's mel-weighted magnitudes on the 16-bit scale, shape (frames, CHANNELS)."""
    framing = Framing.at(sample_rate)
    emphasised = signal.copy()
    emphasised[1:] -= PRE_EMPHASIS * signal[:-1]
    windows = framing.windows(emphasised)
    taper = (FULL_SCALE * np.hamming(framing.window)).astype(np.float32)
    # HTK emphasises each window apart, so its first sample stands in for the one before.
    firsts = (1 - PRE_EMPHASIS) * taper[0] * framing.windows(signal)[:, 0]
    filterbank = mel_filterbank("htk", sample_rate, warp, exact_rate)
    channels = np.empty((len(windows), CHANNELS), np.float32)
    padded = np.zeros((BLOCK, fft_size("htk", sample_rate)), np.float32)
    for start in range(0, len(windows), BLOCK):
        rows, block = slice(start, start + BLOCK), padded[: len(windows) - start]
        np.multiply(windows[rows], taper, out=block[:, : framing.window])
        block[:, 0] = firsts[rows]
        channels[rows] = np.abs(scipy.fft.rfft(block)) @ filterbank
    return channels
