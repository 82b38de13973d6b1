"""A formant synthesiser after Klatt (1980): pulses and noise through a cascade of resonators."""

import numpy as np
import soxr
from numpy.typing import NDArray

from hmmdiv.arrays import Float64Array
from hmmdiv.corpus.synthetic.articulation import STEP, Tracks
from hmmdiv.corpus.synthetic.voice import Voice
from hmmdiv.kernels.compiled import kernel

RATE = 16000
UPPER_FORMANTS = (3500, 4500, 5500, 6500, 7500)
"""Those of a uniform tube of 17.5 cm, which fill the band."""
BANDWIDTHS = (80, 100, 150, 250, 300, 400, 500, 600)
OPEN_SHARE = 0.6
"""How much of each period the glottis is open."""
BREATHINESS = 0.03
FRICATION_GAIN = 4


def synthesise(tracks: Tracks, voice: Voice, rng: np.random.Generator) -> NDArray[np.int16]:
    """The sound of the tracks in a noisy room, at RATE.

    A man's tract is run at a rate `voice.scale` times as high and the result resampled, so that
    the whole spectral envelope, not only three formants, is stretched by exactly that factor.
    """
    rate, steps = RATE * voice.scale, len(tracks.pitch)
    formants = np.vstack([tracks.formants, np.outer(UPPER_FORMANTS, np.ones(steps))])
    bandwidths = np.outer(BANDWIDTHS, np.ones(steps))
    bandwidths[:3] *= tracks.damping
    hiss = np.minimum(tracks.hiss, 0.45 * RATE)
    speech = np.empty(int(steps * STEP * rate))
    _sound(
        np.column_stack([tracks.pitch / rate, tracks.voicing, tracks.aspiration, tracks.frication]),
        _poles(formants.T, bandwidths.T),
        _poles(hiss, 0.4 * hiss),
        rng.uniform(-1, 1, len(speech)),
        speech,
    )
    samples = soxr.resample(speech.astype(np.float32), rate, RATE)
    samples += voice.noise * samples.std() * rng.standard_normal(len(samples), np.float32)
    peak = rng.uniform(0.3, 0.9) * np.iinfo(np.int16).max
    return np.rint(samples * (peak / np.abs(samples).max())).astype(np.int16)


def _poles(frequencies: Float64Array, bandwidths: Float64Array) -> Float64Array:
    """b and c, on a new last axis, of the resonator y[n] = a x[n] + b y[n-1] + c y[n-2]."""
    radius = np.exp(-np.pi * bandwidths / RATE)
    poles = np.stack([2 * radius * np.cos(2 * np.pi * frequencies / RATE), -(radius**2)], axis=-1)
    return np.ascontiguousarray(poles)


@kernel
def _sound(
    sources: Float64Array,
    tract: Float64Array,
    constriction: Float64Array,
    noise: Float64Array,
    speech: Float64Array,
) -> None:
    """Fill `speech`, holding each step's sources and poles for an equal share of it."""
    steps, formants = tract.shape[:2]
    past = np.zeros((formants, 2))
    phase = hiss1 = hiss2 = 0.0
    for step in range(steps):
        cycles, voicing = sources[step, 0], sources[step, 1]
        aspiration, frication = sources[step, 2] + BREATHINESS * voicing, sources[step, 3]
        for n in range(step * len(speech) // steps, (step + 1) * len(speech) // steps):
            phase += cycles
            if phase >= 1:
                phase -= 1
            # The slope of the glottal flow t² - t³, which is what the lips radiate.
            t = phase / OPEN_SHARE
            x = aspiration * noise[n] + (voicing * t * (2 - 3 * t) if t < 1 else 0.0)
            for f in range(formants):
                b, c = tract[step, f, 0], tract[step, f, 1]
                x = (1 - b - c) * x + (b * past[f, 0] + c * past[f, 1])
                past[f, 0], past[f, 1] = x, past[f, 0]
            # Zeros at both ends of the band make this resonator a band-pass of gain 1.
            b, c = constriction[step, 0], constriction[step, 1]
            hiss = frication * noise[n] + b * hiss1 + c * hiss2
            speech[n] = x + FRICATION_GAIN * (1 + c) / 2 * (hiss - hiss2)
            hiss1, hiss2 = hiss, hiss1
