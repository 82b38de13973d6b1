"""Each phone's acoustic targets, for a man's vocal tract.

Vowel formants are near Peterson and Barney's (1952) averages for men. The rest is a sketch that
keeps like sounds alike, not a model of English.
"""

from typing import NamedTuple


class Target(NamedTuple):
    """A stretch of sound. Frequencies are in Hz, and levels are amplitudes beside a vowel's."""

    seconds: float
    f1: float
    f2: float
    f3: float
    voicing: float = 0
    aspiration: float = 0
    frication: float = 0
    hiss: float = 3000
    """The centre of the frication's band."""
    damping: float = 1
    """Multiplies the formants' bandwidths."""


def _stop(f2: float, f3: float, hiss: float, *, voiced: bool) -> tuple[Target, ...]:
    closure = Target(0.05, 220, f2, f3, voicing=0.15 * voiced, hiss=hiss, damping=2)
    burst = closure._replace(seconds=0.02, frication=0.25)
    breath = Target(0.03, 400, f2, f3, aspiration=0.2, hiss=hiss, damping=2)
    return (closure, burst) if voiced else (closure, burst, breath)


VOWELS = {
    "IY": (Target(0.12, 270, 2290, 3010, voicing=1),),
    "IH": (Target(0.09, 390, 1990, 2550, voicing=1),),
    "EH": (Target(0.10, 530, 1840, 2480, voicing=1),),
    "AE": (Target(0.14, 660, 1720, 2410, voicing=1),),
    "AA": (Target(0.14, 730, 1090, 2440, voicing=1),),
    "AH": (Target(0.09, 640, 1190, 2390, voicing=1),),
    "UW": (Target(0.12, 300, 870, 2240, voicing=1),),
    "ER": (Target(0.13, 490, 1350, 1690, voicing=1),),
    "AY": (Target(0.10, 700, 1200, 2450, voicing=1), Target(0.07, 420, 1950, 2550, voicing=0.8)),
}
CONSONANTS = {
    "M": (Target(0.08, 260, 1000, 2200, voicing=0.5, damping=3),),
    "N": (Target(0.07, 260, 1600, 2650, voicing=0.5, damping=3),),
    "L": (Target(0.07, 350, 1050, 2850, voicing=0.6, damping=1.3),),
    "R": (Target(0.07, 340, 1100, 1450, voicing=0.6, damping=1.3),),
    "W": (Target(0.07, 300, 650, 2200, voicing=0.6),),
    "F": (Target(0.10, 340, 1100, 2100, frication=0.05, hiss=4000, damping=2),),
    "V": (Target(0.07, 250, 1100, 2100, voicing=0.35, frication=0.04, hiss=4000, damping=2),),
    "S": (Target(0.11, 320, 1500, 2600, frication=0.3, hiss=4800, damping=2),),
    "Z": (Target(0.09, 250, 1500, 2600, voicing=0.3, frication=0.18, hiss=4800, damping=2),),
    "SH": (Target(0.11, 300, 1850, 2700, frication=0.35, hiss=2800, damping=2),),
    "P": _stop(900, 2150, 900, voiced=False),
    "B": _stop(900, 2150, 900, voiced=True),
    "T": _stop(1700, 2600, 3900, voiced=False),
    "D": _stop(1700, 2600, 3900, voiced=True),
    "K": _stop(1950, 2300, 2000, voiced=False),
}
PHONES = VOWELS | CONSONANTS
REST = Target(0.2, 500, 1500, 2500)
"""Silence, with the tract at rest."""
