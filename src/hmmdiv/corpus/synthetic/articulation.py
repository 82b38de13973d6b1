"""From phones to the smooth tracks that drive the synthesiser."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hmmdiv.arrays import Float64Array
from hmmdiv.corpus.synthetic.phones import PHONES, REST, Target
from hmmdiv.corpus.synthetic.voice import Voice

STEP = 0.0025
"""Seconds between the points of a track."""
PAUSE_CHANCE = 0.12
TRACT_INERTIA = 0.08
SOURCE_INERTIA = 0.015
"""Seconds over which the formants, and the levels, move from one target to the next."""


class Tracks(NamedTuple):
    """`Target`'s fields and the pitch, at every STEP."""

    formants: Float64Array  # (3, steps)
    voicing: Float64Array
    aspiration: Float64Array
    frication: Float64Array
    hiss: Float64Array
    damping: Float64Array
    pitch: Float64Array


def articulate(words: Sequence[Sequence[str]], voice: Voice, rng: np.random.Generator) -> Tracks:
    """One saying of the words, with silence at both ends and now and then between them."""
    stretches: list[tuple[Target, Sequence[float]]] = [(REST, (1, 1, 1))]
    for number, word in enumerate(words, start=1):
        stretches += [(target, voice.accent[phone]) for phone in word for target in PHONES[phone]]
        if number == len(words) or rng.random() < PAUSE_CHANCE:
            stretches.append(stretches[0])
    targets, accents = (np.array(part).T for part in zip(*stretches, strict=True))
    spread = Target(2, 1, 1, 0.6, voicing=3, aspiration=3, frication=4, hiss=1.5, damping=2)
    targets *= rng.lognormal(0, voice.variability * np.array(spread)[:, None], targets.shape)
    steps = np.ceil(targets[0] * voice.slowness / STEP).astype(int)
    formants = np.repeat(targets[1:4] * accents, steps, axis=1)
    sources = np.repeat(targets[4:], steps, axis=1)
    # Pitch falls through the sentence, with an accent of its own on each sound.
    melody = np.repeat(rng.lognormal(0, 0.06, len(steps)), steps)
    pitch = voice.pitch * np.linspace(1.1, 0.9, len(melody)) * _smooth(melody, TRACT_INERTIA)
    voicing, aspiration, frication, hiss, damping = (_smooth(s, SOURCE_INERTIA) for s in sources)
    coarticulated = np.array([_smooth(formant, TRACT_INERTIA) for formant in formants])
    return Tracks(coarticulated, voicing, aspiration, frication, hiss, damping, pitch)


def _smooth(track: Float64Array, seconds: float) -> Float64Array:
    reach = round(seconds / STEP / 2)
    window = np.hanning(2 * reach + 3)[1:-1]
    extended = np.concatenate([track[:1].repeat(reach), track, track[-1:].repeat(reach)])
    return np.convolve(extended, window / window.sum(), "valid")
