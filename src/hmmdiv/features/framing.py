"""Where frames lie: a 25 ms window every 10 ms, whole windows only, as in HTK."""

from typing import NamedTuple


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
