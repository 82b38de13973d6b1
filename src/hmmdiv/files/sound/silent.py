"""Finds recordings, and stretches of them, that hold no sound."""

import numpy as np

from hmmdiv.files.sound.faults import Unusable
from hmmdiv.files.sound.opening import Sound

DITHER = 2 / 32768
"""The range of digital silence that was dithered to 16 bits: one step either way."""
CANCELLED = 1e-4
"""A mix with under this share of its channels' power, 40 dB down, holds only their mismatch."""

_GLANCE_SAMPLES = 256


def require_sound(
    path: str,
    sound: Sound,
    span: tuple[int, int],
    channel: int | None,
    choice: str = "Choose channel {} with corpus.channel.",
) -> None:
    """Raise Unusable unless the channel, or else the mix of all, has sound in a stretch.

    A glance at the middle settles nearly every case. The rest is read only if that finds nothing.
    `choice` says how to choose a channel that does have sound.
    """
    if channel is not None and not 1 <= channel <= sound.channels:
        raise Unusable(
            "bad channel",
            f"{path} has no channel {channel}. Choose one from 1 to {sound.channels}.",
        )
    first, last = span
    if first == last:
        return
    mixed = channel is None and sound.channels > 1
    # Speech may cancel though the noise of a pause does not, so a mix needs a longer glance.
    reach, middle = sound.rate if mixed else _GLANCE_SAMPLES, (first + last) // 2
    for stretch in ((max(first, middle - reach), min(last, middle + reach)), span):
        samples = sound.read(*stretch)
        floor = DITHER * 32768 if samples.dtype == np.int16 else DITHER
        if not (
            _cancels(samples, floor) if mixed else _is_flat(samples[:, (channel or 1) - 1], floor)
        ):
            return
    times = f" from {first / sound.rate:g} to {last / sound.rate:g} s"
    where = "" if span == (0, sound.frames) else times
    sounding = [n for n, column in enumerate(samples.T, 1) if not _is_flat(column, floor)]
    if not sounding:
        check = "Check the times and the recording." if where else "Replace it, or leave it out."
        raise Unusable("silent recording", f"{path} has no sound{where}. {check}")
    remedy = choice.format(sounding[0])
    if mixed:
        raise Unusable(
            "channels cancel", f"{path} has channels that cancel when mixed{where}. {remedy}"
        )
    raise Unusable("silent recording", f"{path} has no sound in channel {channel}{where}. {remedy}")


def _is_flat(signal: np.ndarray, floor: float) -> bool:
    """Whether the samples stay within `floor`. NaN, which is refused elsewhere, does not."""
    return float(signal.max()) - float(signal.min()) <= floor


def _cancels(samples: np.ndarray, floor: float) -> bool:
    """Whether the mix of the columns is flat, or far weaker than they are."""
    channels = np.ascontiguousarray(samples.T, np.float32)
    with np.errstate(invalid="ignore", over="ignore"):
        mix = channels.mean(axis=0)
        return _is_flat(mix, floor) or bool(mix.var() < CANCELLED * channels.var(axis=1).mean())
