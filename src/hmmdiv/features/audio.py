"""Recordings as one channel of float32 samples, full scale at ±1."""

import os
from pathlib import Path
from typing import Literal

import numpy as np
import soundfile
from numpy.typing import ArrayLike

from hmmdiv.arrays import Float32Array
from hmmdiv.errors import InputError
from hmmdiv.files.audio_limits import LOUDEST, MAX_CHANNELS


def read_audio(
    path: str | Path,
    start: float | None = None,
    end: float | None = None,
    channel: int | None = None,
    rate: int | None = None,
) -> tuple[Float32Array, int]:
    """The samples from `start` to `end` seconds, and their rate in Hz.

    `channel` counts from 1; None mixes all channels down. The format is told from the file's
    content, not from its name.
    """
    try:
        with (
            Path(path).open("rb", buffering=0) as stream,
            # libsndfile closes a descriptor that it cannot read, so it gets one of its own.
            soundfile.SoundFile(os.dup(stream.fileno())) as sound,
        ):
            target, rate = rate, sound.samplerate
            first = min(round((start or 0) * rate), sound.frames)
            last = sound.frames if end is None else min(round(end * rate), sound.frames)
            if first:
                sound.seek(first)
            # libsndfile converts in small pieces, but reads its own type in one.
            dtype: Literal["int16", "float32"] = "int16" if sound.subtype == "PCM_16" else "float32"
            samples = sound.read(max(last - first, 0), dtype=dtype, always_2d=True)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Restore the recording.") from None
    except soundfile.LibsndfileError as error:
        raise InputError(
            f"{path} cannot be read as audio ({error.error_string.rstrip('.')}). Replace it with "
            "a whole WAV or FLAC file; `sph2pipe -f wav IN OUT` converts compressed SPHERE."
        ) from None
    if channel is not None and not 1 <= channel <= samples.shape[1]:
        raise InputError(
            f"{path} has no channel {channel}. Choose one from 1 to {samples.shape[1]}."
        )
    try:
        signal = mono(samples if channel is None else samples[:, channel - 1])
        return resampled(signal, rate, target or rate), target or rate
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def mono(samples: ArrayLike) -> Float32Array:
    """Mix down (samples,) or (samples, channels). Integers span their type, floats ±1."""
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
    if scaled.ndim == 1:
        return scaled
    channels = scaled.shape[1]
    return scaled[:, 0] if channels == 1 else scaled @ np.full(channels, 1 / channels, np.float32)


def resampled(samples: Float32Array, rate: float, target: int) -> Float32Array:
    """One channel at the `target` rate."""
    if rate == target:
        return samples
    import soxr

    return soxr.resample(samples, rate, target)
