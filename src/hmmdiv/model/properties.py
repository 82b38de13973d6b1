"""What an HMM implies about durations and frames, in closed form (Bilmes, sections 4.4 and 4.7)."""

from typing import TYPE_CHECKING

import numpy as np

from hmmdiv.arrays import Float64Array
from hmmdiv.errors import InputError

if TYPE_CHECKING:
    from hmmdiv.model.hmm import Hmm

_SQUARINGS = 64


def stationary_distribution(hmm: "Hmm") -> Float64Array:
    """Return the share of frames that each state emits in the long run, shape (S,).

    A model that exits is started again at once, as if its phone were said over and over; the
    shares are then those of its expected visits. Where the chain has several stationary
    distributions, this is the one that `start` leads to on average.
    """
    # Staying put half the time changes no share, and makes a periodic chain settle.
    power = (np.eye(hmm.states) + _restarted(hmm)) / 2
    for _ in range(_SQUARINGS):
        power = power @ power
        power /= power.sum(axis=1, keepdims=True)
    return hmm.start / hmm.start.sum() @ power


def expected_visits(hmm: "Hmm") -> Float64Array:
    """Return the mean number of frames in each state in one pass, πᵀ (I − A)⁻¹, shape (S,).

    Their sum is the mean duration. It is infinite for a state that a path can return to for ever.
    """
    transitions = _transitions(hmm)
    reaches = reachable(transitions)
    transient = (reaches @ hmm.exits > 0) | (reaches > reaches.T).any(axis=1)
    visits = np.where(hmm.start @ reaches > 0, np.inf, 0.0)
    among = transitions[np.ix_(transient, transient)]
    visits[transient] = np.linalg.solve(np.eye(len(among)) - among.T, hmm.start[transient])
    return visits


def duration_distribution(hmm: "Hmm", longest: int) -> Float64Array:
    """Return the probability that one pass emits exactly d frames, for d from 0 to `longest`.

    That is πᵀ Aᵈ⁻¹ exits, and for no frames the chance of skipping the model. What the result
    lacks of 1 is the chance of a longer pass.
    """
    if longest < 0:
        raise InputError(f"longest is {longest}. Give a number of frames, 0 or more.")
    exits, transitions = hmm.exits, _transitions(hmm)
    if not exits.any():
        raise InputError(
            "The model has no exit, so it has no duration. "
            "Let a row of its transitions add up to less than 1."
        )
    probabilities, running = [hmm.skip], hmm.start
    for _ in range(longest):
        probabilities.append(float(running @ exits))
        running = running @ transitions
    return np.array(probabilities)


def autocovariance(hmm: "Hmm", lags: int) -> Float64Array:
    """Return cov(Xₜ, Xₜ₊ₕ) for h from 0 to `lags`, shape (lags + 1, D, D), Xₜ down the rows.

    The chain is in its `stationary_distribution` π, restarted when it exits. With μ the states'
    means less the overall mean, this is Σᵢⱼ πᵢ (Aʰ)ᵢⱼ μᵢ μⱼᵀ. Frames are independent given their
    states, so the spread within a state counts at lag 0 alone.
    """
    if lags < 0:
        raise InputError(f"lags is {lags}. Give a number of frames, 0 or more.")
    stationary, chain = stationary_distribution(hmm), _restarted(hmm)
    weights = hmm.weights / hmm.weights.sum(axis=1, keepdims=True)
    means = hmm.means - np.einsum("s,sm,smd->d", stationary, weights, hmm.means)
    mass = stationary[:, None] * weights
    covariances = [
        np.einsum("sm,smd,sme->de", mass, means, means)
        + np.diag(np.einsum("sm,smd->d", mass, hmm.variances))
    ]
    state_means = later_means = np.einsum("sm,smd->sd", weights, means)
    for _ in range(lags):
        later_means = chain @ later_means
        covariances.append((stationary * state_means.T) @ later_means)
    return np.array(covariances)


def reachable(transitions: Float64Array) -> Float64Array:
    """Return 1 where the column's state can be reached from the row's, or is it, and else 0."""
    states = transitions.shape[-1]
    reaches = np.sign(transitions + np.eye(states))
    for _ in range(states.bit_length()):
        reaches = np.sign(reaches @ reaches)
    return reaches


def _transitions(hmm: "Hmm") -> Float64Array:
    """Return the transitions without a file's rounding, so that a row and its exit add up to 1."""
    return hmm.transitions / (hmm.transitions.sum(axis=1) + hmm.exits)[:, None]


def _restarted(hmm: "Hmm") -> Float64Array:
    return _transitions(hmm) + np.outer(hmm.exits, hmm.start / hmm.start.sum())
