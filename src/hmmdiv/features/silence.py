"""Which frames of an utterance hold speech, judged from its static cepstra.

Every threshold is relative to the utterance's peak or to the background near a frame. None is a
percentile of all frames, which would move with the amount of silence. Levels are in decibels.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from hmmdiv.arrays import Float32Array, Float64Array, IntArray
from hmmdiv.features.matrices import CHANNELS, Convention, cepstral_matrix

Mask = NDArray[np.bool_]

SMOOTHING = 11
"""A median over this many frames ignores a click, and follows the shortest vowel."""
KNOCK_FRAMES, KNOCK_RISE, KNOCK_RISE_APART = 40, 20, 15
"""A knock is this far above the level that so many frames reach, or less if it stands apart from
the speech. A sentence's loudest syllable is typically 4 dB above, and very rarely 15."""
SYLLABLE_FRAMES, SYLLABLE_RISE = 151, 8
"""Syllables rise at least this far, and fall again within so many frames. Room noise does not."""
BACKGROUND_FRAMES = 301
"""The background is the level that a stretch of this many frames stays above."""
VOICE_CHANNELS = slice(1, 10)
"""The first formant's band, where a voice is strongest and breath and clicks are weak."""
VOICE_THRESHOLDS = ((10, -np.inf), (25, 10), (np.inf, 15))
"""A voice is at most the first of a pair under the peak, and over the second above the background.

The first pair keeps a held vowel, which is its own background, and the last a distant speaker.
"""
REPEATING_FRAMES, REPEATING_RANGE, REPEATING_UNDER_PEAK = 51, 2, 6
"""A sound that returns this often for three seconds, within this range and this far under the
peak, is a machine's. Syllables vary more."""
CONSONANT_FRAMES, CONSONANT_RISE = 30, 8
"""So near a voice, any sound so far above the background may be a consonant."""
MARGIN = 15
"""Frames kept on each side of speech, for its weakest edges and for the silence models."""
LOUD_RANGE = 20
"""Frames this near the peak give the cepstral mean. They are above any ordinary background."""
LOUD_LEVEL = 9
"""Where their mean level is put. It lies there in HTK's features of an ordinary sentence, so the
models still suit those. No result of a study depends on it."""

MUTED_RANGE = 55
"""No room is so far under a voice: the frame was muted by a noise gate, a codec or an editor."""
FILL_RANGE = 35
"""A muted frame is put at least this far under the peak, as an ordinary background is."""
FILL_JITTER = 2.0
"""The standard deviation of a channel of steady noise. Without it variances would collapse."""
_ROUNDING = 1e-3


def trimmed(statics: Float32Array, convention: Convention) -> tuple[Float32Array, IntArray]:
    """The statics of the frames in or near speech, less the speech's mean, and their indices.

    Faint noise replaces muted frames, and completes the margin of a recording that was cut
    tightly. The frames added at an end repeat its index.
    """
    level, digital = levels(statics, convention), _digital_silence(statics, convention)
    is_trimmed = np.abs(_speech_mean(statics[_loud(level)], convention)).max() < _ROUNDING
    if is_trimmed or digital.all():
        return statics, np.arange(len(statics))
    peak = _peak(_smoothed(level[~digital]))
    muted = _with_straddling_ends(digital | (level < peak - MUTED_RANGE))
    background = _background(statics[~muted], peak, convention)

    # Muted ends are no part of the recording's background.
    first, last = np.flatnonzero(~muted)[[0, -1]]
    filled = np.where(muted[:, None], background, statics)[first : last + 1]
    speech = np.zeros(len(filled) + 2 * MARGIN, bool)
    speech[MARGIN:-MARGIN] = _speech(filled, convention)
    wanted = np.flatnonzero(_within(speech, MARGIN)) + first - MARGIN
    positions = wanted.clip(0, len(statics) - 1)
    muted = muted[positions] | (positions != wanted)
    kept = np.where(muted[:, None], background, statics[positions]).astype(np.float32)
    loud = _loud(levels(kept, convention))
    kept -= _speech_mean(kept[loud], convention)
    if muted.any():
        # Utterances get different noise, and the same utterance always the same.
        noise = np.random.default_rng(loud.sum()).normal(0, FILL_JITTER, (muted.sum(), CHANNELS))
        kept[muted] += noise @ _to_cepstra(convention)
    return kept, positions


def levels(
    statics: Float32Array, convention: Convention, channels: slice = slice(None)
) -> Float64Array:
    """Each frame's mean level over some mel channels, up to a constant of the utterance."""
    result: Float64Array = statics @ _to_channels(convention)[:, channels].mean(axis=1)
    return result


def _peak(smoothed: Float64Array) -> float:
    """The highest level of the speech, which a knock may pass."""
    highest = float(smoothed.max())
    if len(smoothed) < KNOCK_FRAMES:
        return highest
    sustained = float(np.partition(smoothed, -KNOCK_FRAMES)[-KNOCK_FRAMES])
    if highest - sustained <= KNOCK_RISE_APART:
        return highest
    sounds, _ = ndimage.label(smoothed > sustained - LOUD_RANGE)
    is_apart = np.sum(sounds == sounds[smoothed.argmax()]) <= KNOCK_FRAMES
    # A single word is brief and far louder than its room too, but has no syllables under it.
    under = smoothed < sustained + SYLLABLE_RISE
    is_over_speech = np.sum(_rise(smoothed, SYLLABLE_FRAMES)[under] > SYLLABLE_RISE) >= KNOCK_FRAMES
    is_knock = is_over_speech and (is_apart or highest - sustained > KNOCK_RISE)
    return sustained if is_knock else highest


def _loud(level: Float64Array) -> Mask:
    loud: Mask = level >= _peak(_smoothed(level)) - LOUD_RANGE
    return loud


def _speech_mean(loud: Float32Array, convention: Convention) -> Float64Array:
    """What to subtract from the statics, given those of the loud frames."""
    return np.asarray(loud.mean(axis=0, dtype=np.float64) - LOUD_LEVEL * _one_decibel(convention))


def _digital_silence(statics: Float32Array, convention: Convention) -> Mask:
    """Zero samples give the lowest frame that there can be, and the same one every time."""
    lowest = statics[levels(statics, convention).argmin()]
    same: Mask = (np.abs(statics - lowest) < _ROUNDING).all(axis=1)
    return same & (same.sum() > 1)


def _with_straddling_ends(muted: Mask) -> Mask:
    """The two frames beside a muted end have windows that reach into it."""
    first, last = np.flatnonzero(~muted)[[0, -1]]
    widened = muted.copy()
    widened[: first + 2] |= first > 0
    widened[last - 1 :] |= last < len(muted) - 1
    return muted if widened.all() else widened


def _background(audible: Float32Array, peak: float, convention: Convention) -> Float64Array:
    """The mean of the quietest tenth of the frames, made quieter if a gate left only speech."""
    level = levels(audible, convention)
    tenth = (len(level) - 1) // 10
    quiet = level <= np.partition(level, tenth)[tenth]
    excess = max(0.0, level[quiet].mean() - (peak - FILL_RANGE))
    frame: Float64Array = audible[quiet].mean(axis=0) - excess * _one_decibel(convention)
    return frame


def _speech(statics: Float32Array, convention: Convention) -> Mask:
    voice = _smoothed(levels(statics, convention, VOICE_CHANNELS))
    level = _smoothed(levels(statics, convention))
    under_peak, rise = voice[level <= _peak(level)].max() - voice, _rise(voice)
    voiced: Mask = np.logical_or.reduce(
        [(under_peak <= most) & (rise > least) for most, least in VOICE_THRESHOLDS]
    )
    if len(voice) >= BACKGROUND_FRAMES:
        voiced &= ~_repeating(voice) | (under_peak <= REPEATING_UNDER_PEAK)
    audible = _rise(level) > CONSONANT_RISE
    speech: Mask = voiced | (audible & _within(voiced, CONSONANT_FRAMES))
    if not speech[level.argmax()]:
        # A hiss such as "sss" has no voice, and a faint thump elsewhere may have passed for one.
        speech |= audible & (level >= level.max() - LOUD_RANGE)
    return speech


def _repeating(level: Float64Array) -> Mask:
    """The frames of every long stretch whose peaks are all of one height."""
    peaks = ndimage.maximum_filter1d(level, REPEATING_FRAMES)
    highest = ndimage.maximum_filter1d(peaks, BACKGROUND_FRAMES)
    lowest = ndimage.minimum_filter1d(peaks, BACKGROUND_FRAMES, mode="constant", cval=-np.inf)
    return _within(highest - lowest < REPEATING_RANGE, BACKGROUND_FRAMES // 2)


def _smoothed(level: Float64Array) -> Float64Array:
    return np.asarray(ndimage.median_filter(level, SMOOTHING, mode="mirror"))


def _rise(level: Float64Array, frames: int = BACKGROUND_FRAMES) -> Float64Array:
    """Above the background, which is a morphological opening: it follows a change of room."""
    lowest = ndimage.minimum_filter1d(level, frames, mode="nearest")
    return np.asarray(level - ndimage.maximum_filter1d(lowest, frames, mode="nearest"))


def _within(chosen: Mask, frames: int) -> Mask:
    return np.asarray(ndimage.maximum_filter1d(chosen, 2 * frames + 1))


@cache
def _one_decibel(convention: Convention) -> Float64Array:
    """What a gain of one decibel adds to the statics."""
    return np.asarray(_to_cepstra(convention).sum(axis=0))


@cache
def _to_cepstra(convention: Convention) -> Float64Array:
    """From channels in decibels. HTK's channels are magnitudes, and librosa's are powers."""
    nats = float(np.log(10)) / (20 if convention == "htk" else 10)
    return nats * cepstral_matrix(convention).astype(np.float64)


@cache
def _to_channels(convention: Convention) -> Float64Array:
    return np.asarray(np.linalg.pinv(_to_cepstra(convention)), np.float64)
