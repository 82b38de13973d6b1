"""Whether a phone's model has learnt silence, judged from the models alone in any feature space."""

import numpy as np

from hmmdiv.arrays import Float64Array, IntArray
from hmmdiv.model.mixtures import Mixtures

MOST_SILENT_SHARE, MOST_SILENT_FRAMES = 0.8, 20
"""Of a pass through a phone. A stop's closure or a weak fricative's middle is silent too."""
NEARER, BEYOND = 2.0, 2.75
"""A state describes muted audio if it is NEARER times nearer to silence than to other phones, and
BEYOND times as far from them as silence is. A fricative lost in noise reaches 2.4."""
_NEIGHBOUR_RANGE = (0.5, 3.0)
"""Limits on the distance to the nearest other phone, in medians of that distance.

Without them two failed phones would vouch for each other, and a lone fricative would fail.
"""


def phones_like_silence(
    mixtures: Mixtures, phones: dict[str, tuple[IntArray, Float64Array]], silence: IntArray
) -> list[str]:
    """The phones that have learnt silence, given each one's states and expected frames in them.

    A state is silent if it is nearer to a state of silence than to any of another phone.
    """
    distances = _symmetric_divergences(mixtures)
    to_silence = distances[:, silence].min(axis=1)
    distances[:, silence] = np.inf
    for states, _ in phones.values():
        distances[np.ix_(states, states)] = np.inf
    to_phone = distances.min(axis=1)
    typical = np.median(np.delete(to_phone, silence)) if phones else np.inf
    if not 0 < typical < np.inf:
        return []  # A single phone, or a flat start.
    to_phone = to_phone.clip(*(typical * limit for limit in _NEIGHBOUR_RANGE))

    def has_failed(states: IntArray, frames: Float64Array) -> bool:
        silent_frames = frames[to_phone[states] > to_silence[states]].sum()
        silence_to_others = np.delete(distances[silence], states, axis=1).min()
        least = np.maximum(NEARER * to_silence[states], BEYOND * silence_to_others)
        beyond = to_phone[states] > least
        most = min(MOST_SILENT_FRAMES, MOST_SILENT_SHARE * frames.sum())
        return bool(silent_frames > most or beyond.any())

    return [name for name, (states, frames) in phones.items() if has_failed(states, frames)]


def _symmetric_divergences(mixtures: Mixtures) -> Float64Array:
    """KL in both directions, summed, between single Gaussians with each state's two moments."""
    weights = mixtures.weights[..., None]
    means = (weights * mixtures.means).sum(axis=1)
    variances = (weights * (mixtures.variances + (mixtures.means - means[:, None]) ** 2)).sum(
        axis=1
    )
    precisions = 1 / variances
    squares = (
        (variances + means**2) @ precisions.T
        - 2 * means @ (means * precisions).T
        + (means**2 * precisions).sum(axis=1)
    )
    result: Float64Array = ((squares + squares.T) / 2 - means.shape[1]).round(9)
    return result
