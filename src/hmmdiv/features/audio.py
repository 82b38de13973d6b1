"""Recordings as one channel of float32 samples, full scale at ±1."""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from hmmdiv.arrays import Float32Array
from hmmdiv.errors import InputError
from hmmdiv.files.audio_limits import LOUDEST, MAX_CHANNELS
from hmmdiv.files.sound.faults import Unusable
from hmmdiv.files.sound.opening import Sound, open_sound
from hmmdiv.files.sound.silent import require_sound


def read_audio(
    path: str | Path,
    start: float | None = None,
    end: float | None = None,
    channel: int | None = None,
    rate: int | None = None,
) -> tuple[Float32Array, int]:
    """The samples from `start` to `end` seconds, and their rate in Hz.

    `channel` counts from 1; None mixes all channels down. A recording above `rate` is brought down
    to it. The format is told from the file's content, not from its name. A stretch with no sound
    is refused.
    """
    name = str(path)
    try:
        with open_sound(name, keep=start is not None or end is not None) as sound:
            first, last = sound.span(start, end)
            samples = sound.read(first, last)
        in_memory = sound._replace(read=lambda low, high: samples[low - first : high - first])
        require_sound(name, in_memory, (first, last), channel)
        signal = mono(samples if channel is None else samples[:, channel - 1])
    except Unusable as fault:
        raise InputError(fault.args[1]) from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    rate = min(rate or sound.rate, sound.rate)
    return resampled(signal, sound.rate, rate), rate


def require_audible(samples: ArrayLike, rate: float) -> None:
    """Refuse samples that are constant, or whose channels cancel when they are mixed."""
    scaled = _full_scale(samples)
    channels = scaled[:, None] if scaled.ndim == 1 else scaled
    sound = Sound(round(rate), channels.shape[1], len(channels), lambda a, b: channels[a:b])
    try:
        require_sound("The recording", sound, (0, sound.frames), None, "Give only channel {}.")
    except Unusable as fault:
        raise InputError(fault.args[1]) from None


def mono(samples: ArrayLike) -> Float32Array:
    """Mix down (samples,) or (samples, channels). Integers span their type, floats ±1."""
    scaled = _full_scale(samples)
    if scaled.ndim == 1:
        return scaled
    channels = scaled.shape[1]
    return scaled[:, 0] if channels == 1 else scaled @ np.full(channels, 1 / channels, np.float32)


def _full_scale(samples: ArrayLike) -> Float32Array:
    given = np.asarray(samples)
    if given.ndim not in (1, 2) or (given.ndim == 2 and not 1 <= given.shape[1] <= MAX_CHANNELS):
        raise InputError(
            f"The samples have shape {given.shape}. Give (samples,) or (samples, channels), with "
            f"at most {MAX_CHANNELS} channels; transpose an array that has channels first."
        )
    if given.dtype.kind == "f":
        if given.size and not (float(given.min()) >= -LOUDEST and float(given.max()) <= LOUDEST):
            raise InputError(
                "The samples hold NaN, infinity or values far past full scale. "
                "Export the recording again."
            )
        scaled = given.astype(np.float32, copy=False)
    elif given.dtype.kind in "iu" and given.itemsize <= 4:
        scaled = given.astype(np.float32)
        scaled *= 2.0 ** (1 - 8 * given.itemsize)
        if given.dtype.kind == "u":
            scaled -= 1
    else:
        raise InputError(
            f"Samples of type {given.dtype} have no known full scale. "
            "Give floats between -1 and 1, or integers of 8, 16 or 32 bits."
        )
    return scaled


def resampled(samples: Float32Array, rate: float, target: int) -> Float32Array:
    """One channel at the `target` rate."""
    if rate == target:
        return samples
    import soxr

    return soxr.resample(samples, rate, target)
