"""How frames depend on each other, measured on real speech or on a model's samples.

Each function takes sequences, arrays of shape (frames, D), and pairs frames only within one.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from hmmdiv.arrays import Float64Array, FloatArray, IntArray
from hmmdiv.errors import InputError

BINS = 8
"""Equally filled ranges that a feature is cut into, to count pairs of values."""
TRIALS = 4096
CANDIDATES = 1 << 15
"""Frames whose predecessor is sought, and the most that it is sought among: 15 bits at best."""
PAIRS_PER_FEATURE = 10
"""A state with fewer pairs of frames than this for each feature cannot fit a predictor."""
_BLOCK_VALUES = 1 << 20


def least_states(bits: float) -> float:
    """Return the fewest states that can pass `bits` from frame to frame (Bilmes, theorem 5.1)."""
    return 2.0**bits


class NeighbourDependence(NamedTuple):
    """Lower bounds, in bits, on what a frame and the one before it tell about each other."""

    total: float
    """I(Xₜ; Xₜ₋₁)."""
    given_state: float
    """I(Xₜ; Xₜ₋₁ | Qₜ), which an HMM takes to be 0."""

    @property
    def least_states(self) -> float:
        """No HMM with fewer states than this describes the frames."""
        return least_states(self.total)

    @property
    def least_splits(self) -> float:
        """The same bound within the given states: into how many each must split, on average."""
        return least_states(self.given_state)


def empirical_autocovariance(sequences: Sequence[ArrayLike], lags: int) -> Float64Array:
    """Return cov(Xₜ, Xₜ₊ₕ) about the overall mean for h from 0 to `lags`: (lags + 1, D, D)."""
    frames, following = _joined(sequences, lags)
    frames = frames - frames.mean(axis=0, dtype=np.float64)
    earlier = (np.flatnonzero(following >= lag) for lag in range(lags + 1))
    return np.array([frames[t].T @ frames[t + lag] / len(t) for lag, t in enumerate(earlier)])


def mutual_information(sequences: Sequence[ArrayLike], lags: int) -> Float64Array:
    """Return the bits between feature i of a frame and feature j h frames later, at [h, i, j].

    The shape is (lags + 1, D, D); the mean over both features is the curve of Bilmes's figure 7.
    Counting values in BINS ranges sees dependence that is no correlation, but at most 3 bits of
    it. Miller and Madow's correction takes off what chance gives, so independent frames scatter
    about 0, some just under it.
    """
    frames, following = _joined(sequences, lags)
    dimensions = frames.shape[1]
    edges = np.quantile(frames, np.arange(1, BINS) / BINS, axis=0)
    bins = (frames > edges[:, None]).sum(axis=0, dtype=np.uint8)
    indicators = np.eye(BINS, dtype=np.float32)
    step = max(_BLOCK_VALUES // (dimensions * BINS), 1)
    bits = np.empty((lags + 1, dimensions, dimensions))
    for lag in range(lags + 1):
        earlier = np.flatnonzero(following >= lag)
        counts = np.zeros((dimensions * BINS,) * 2)
        for t in np.split(earlier, range(step, len(earlier), step)):
            now, later = (
                indicators.take(bins[s], axis=0).reshape(len(t), -1) for s in (t, t + lag)
            )
            counts += now.T @ later
        joint = counts.reshape(dimensions, BINS, dimensions, BINS).transpose(0, 2, 1, 3)
        cells = joint.reshape(dimensions, dimensions, -1)
        bits[lag] = _entropy(joint.sum(axis=3)) + _entropy(joint.sum(axis=2)) - _entropy(cells)
    return bits


def neighbour_dependence(
    sequences: Sequence[ArrayLike], states: Sequence[ArrayLike], rng: np.random.Generator
) -> NeighbourDependence:
    """Return the dependence of frames on their predecessors, and what is left given the state.

    `states` holds a label for each frame of each sequence, as an alignment gives them. Both
    figures are lower bounds up to sampling error, whatever the frames' distribution; the formula
    for Gaussians is not, and can ask five states of a process that has two. Deltas are computed
    from neighbouring frames, so give the statics alone to measure the speech itself.
    """
    frames, following = _joined(sequences, 1)
    if [np.shape(labels) for labels in states] != [np.shape(s)[:1] for s in sequences]:
        raise InputError("states must hold one label for each frame of each sequence.")
    earlier = np.flatnonzero(following)
    labels = np.concatenate(states)[earlier + 1]
    order = np.argsort(labels, kind="stable")
    _, firsts = np.unique(labels[order], return_index=True)
    given_state = sum(
        len(t) / len(earlier) * _info_nce(frames, t, TRIALS * len(t) // len(earlier) + 1, rng)
        for t in np.split(earlier[order], firsts[1:])
    )
    return NeighbourDependence(_info_nce(frames, earlier, TRIALS, rng), given_state)


def _info_nce(
    frames: FloatArray, earlier: IntArray, trials: int, rng: np.random.Generator
) -> float:
    """Return the bits by which a predictor tells a frame's predecessor from other frames'.

    For any predictor q, I(X; Y) ≥ E log(q(x | y) / meanⱼ q(x | yⱼ)), with y among the yⱼ. Here q
    is linear with Gaussian errors, and is fitted on other pairs than it is judged on.
    """
    dimensions = frames.shape[1]
    if len(earlier) < PAIRS_PER_FEATURE * (dimensions + 1):
        return 0.0
    fitted, judged = np.array_split(rng.permutation(earlier)[: 2 * CANDIDATES], 2)
    centre, deviation = frames[fitted].mean(axis=0, dtype=np.float64), frames[fitted].std(axis=0)

    def scaled(t: IntArray) -> Float64Array:
        return (frames[t] - centre) / np.where(deviation > 0, deviation, 1)

    before, after = scaled(fitted), scaled(fitted + 1)
    slopes = np.linalg.lstsq(before, after)[0]
    errors = after - before @ slopes
    # The ridge keeps a constant or perfectly predicted feature from dividing by zero.
    covariance = errors.T @ errors / len(errors) + 1e-6 * np.eye(dimensions)
    whiten = np.linalg.inv(np.linalg.cholesky(covariance)).T
    predictions, targets = scaled(judged) @ slopes @ whiten, scaled(judged[:trials] + 1) @ whiten
    offsets = (predictions**2).sum(axis=1) / 2
    nats = 0.0
    step = _BLOCK_VALUES // len(judged)
    for first in range(0, len(targets), step):
        scores = targets[first : first + step] @ predictions.T - offsets
        scores -= scores.max(axis=1, keepdims=True)
        # Far smaller terms count for nothing, and would be slow subnormal numbers.
        likelihoods = np.exp(np.maximum(scores, -60, dtype=np.float32))
        nats += scores.diagonal(first).sum() - np.log(likelihoods.mean(axis=1)).sum()
    return max(float(nats / len(targets) / np.log(2)), 0.0)


def _entropy(counts: Float64Array) -> Float64Array:
    """Return the entropy in bits over the last axis, with Miller and Madow's correction."""
    total = counts.sum(axis=-1)
    plain = np.log(total) - (counts * np.log(np.maximum(counts, 1))).sum(axis=-1) / total
    return (plain + (np.count_nonzero(counts, axis=-1) - 1) / (2 * total)) / np.log(2)


def _joined(sequences: Sequence[ArrayLike], lags: int) -> tuple[FloatArray, IntArray]:
    """Return all frames end to end, and how many follow each in its own sequence."""
    arrays = [np.asarray(sequence) for sequence in sequences]
    if len({a.shape[1:] for a in arrays}) != 1 or arrays[0].ndim != 2 or not arrays[0].shape[1]:
        raise InputError("Give a list of sequences, each of shape (frames, D) with the same D.")
    longest = max(map(len, arrays))
    if not 0 <= lags < longest:
        raise InputError(
            f"A lag of {lags} does not fit: the longest sequence has {longest} frames. "
            "Give longer sequences, or a lag from 0 to one less than that."
        )
    frames = np.concatenate(arrays)
    if not np.isfinite(frames).all():
        raise InputError("The frames hold NaN or infinity.")
    return frames, np.concatenate([np.arange(len(array))[::-1] for array in arrays])
