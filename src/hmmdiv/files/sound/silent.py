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
        channels = np.ascontiguousarray(samples.T, np.float32)
        signal = channels.mean(axis=0) if mixed else channels[(channel or 1) - 1]
        # Written so that NaN, which has a message of its own, passes.
        with np.errstate(invalid="ignore", over="ignore"):
            cancelled = mixed and signal.var() < CANCELLED * channels.var(axis=1).mean()
            if not (np.ptp(signal) <= floor or cancelled):
                return
    times = f" from {first / sound.rate:g} to {last / sound.rate:g} s"
    where = "" if span == (0, sound.frames) else times
    sounding = np.flatnonzero(np.ptp(channels, axis=1) > floor) + 1
    if not len(sounding):
        check = "Check the times and the recording." if where else "Replace it, or leave it out."
        raise Unusable("silent recording", f"{path} has no sound{where}. {check}")
    remedy = choice.format(sounding[0])
    if mixed:
        raise Unusable(
            "channels cancel", f"{path} has channels that cancel when mixed{where}. {remedy}"
        )
    raise Unusable("silent recording", f"{path} has no sound in channel {channel}{where}. {remedy}")
