"""How a made-up speaker sounds. The young have short tracts, high pitch and unsteady targets."""

from dataclasses import dataclass

import numpy as np

from hmmdiv.corpus.synthetic.phones import PHONES

_AGES = (3, 5, 12, 16, 19)
_SCALE = {"male": (1.45, 1.38, 1.21, 1.04, 1.0), "female": (1.45, 1.39, 1.24, 1.16, 1.14)}
_PITCH = {"male": (300, 270, 225, 130, 120), "female": (300, 272, 235, 218, 210)}
_SLOWNESS = (1.25, 1.18, 1.03, 1.0, 0.98)
_VARIABILITY = (0.19, 0.175, 0.135, 0.11, 0.095)


@dataclass(frozen=True)
class Voice:
    """One speaker."""

    scale: float
    """Formant frequencies beside a man's."""
    pitch: float
    slowness: float
    variability: float
    """The standard deviation of a formant's logarithm from one example of a phone to the next."""
    accent: dict[str, list[float]]
    """For each phone, the speaker's own factors on its first three formants."""
    noise: float
    """The room's noise, as an amplitude beside the speech."""


def make_voice(age: int, *, female: bool, rng: np.random.Generator) -> Voice:
    """A speaker near the trend for that age. Adults are all alike in age."""
    sex = "female" if female else "male"

    def near(trend: tuple[float, ...], spread: float) -> float:
        return float(np.interp(age, _AGES, trend) * rng.lognormal(0, spread))

    variability = near(_VARIABILITY, 0.05)
    return Voice(
        scale=round(near(_SCALE[sex], 0.025), 3),
        pitch=near(_PITCH[sex], 0.07),
        slowness=near(_SLOWNESS, 0.05),
        variability=variability,
        accent={phone: rng.lognormal(0, 0.3 * variability, 3).tolist() for phone in PHONES},
        noise=10 ** (-rng.uniform(17, 21) / 20),
    )
