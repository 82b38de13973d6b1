"""Where frames lie: a 25 ms window every 10 ms, whole windows only, as in HTK."""

from typing import NamedTuple

from numpy.lib.stride_tricks import as_strided

from hmmdiv.arrays import Float32Array

BLOCK = 128
"""Frames transformed at once: their spectra stay in cache."""


class Framing(NamedTuple):
    """The window's length and shift, in samples."""

    window: int
    shift: int

    @classmethod
    def at(cls, sample_rate: int) -> "Framing":
        """The framing at a rate in Hz."""
        return cls(window=sample_rate * 25 // 1000, shift=sample_rate // 100)

    def frames(self, samples: int) -> int:
        """How many frames a recording of this length gives."""
        return max((samples - self.window) // self.shift + 1, 0)

    def windows(self, signal: Float32Array) -> Float32Array:
        """Return a view of each frame's samples, shape (frames, window)."""
        step = signal.strides[0]
        shape = (self.frames(len(signal)), self.window)
        return as_strided(signal, shape, (self.shift * step, step), writeable=False)
