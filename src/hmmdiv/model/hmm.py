"""One hidden Markov model with Gaussian-mixture states."""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from hmmdiv.arrays import Float64Array, IntArray
from hmmdiv.errors import InputError
from hmmdiv.model import properties
from hmmdiv.model.mixtures import Mixtures
from hmmdiv.model.sampling import Sample, sample_frames, sample_path

if TYPE_CHECKING:
    from hmmdiv.model.evaluation import Evaluator

ROUNDING = 1e-6
"""A shortfall from 1 under this is rounding in a file, not a way out of the model."""
_EXCESS = 1e-4
"""How far over 1 probabilities printed with few digits may add up."""


def shortfall(probabilities: Float64Array) -> Float64Array:
    """Return 1 less the sum over the last axis, or 0 where that is only rounding."""
    lack = 1 - probabilities.sum(axis=-1)
    return np.where(lack < ROUNDING, 0.0, lack)


def closed_chain(start: Float64Array, transitions: Float64Array) -> Float64Array:
    """Return (S + 1, S + 1) probabilities. The last row starts, and the last column exits."""
    chain = np.empty((len(start) + 1, len(start) + 1))
    chain[:-1, :-1], chain[-1, :-1] = transitions, start
    chain[:, -1] = shortfall(chain[:, :-1])
    return chain


class BestPath(NamedTuple):
    """The most likely states of a sequence, and the log-likelihood of both together."""

    log_likelihood: float
    states: IntArray  # (T,)


class Hmm:
    """An HMM with S emitting states, each a mixture of M diagonal Gaussians in D dimensions.

    `start` is (S,), `transitions` (S, S), `weights` (S, M), `means` and `variances` (S, M, D).
    What a row of `transitions` lacks of 1 is that state's exit, and what `start` lacks is the
    chance of skipping the model. A model with no exit may end in any state.
    """

    def __init__(
        self,
        start: ArrayLike,
        transitions: ArrayLike,
        weights: ArrayLike,
        means: ArrayLike,
        variances: ArrayLike,
    ) -> None:
        self.start = _frozen("start", start)
        self.transitions = _frozen("transitions", transitions)
        self.weights = _frozen("weights", weights)
        self.means = _frozen("means", means)
        self.variances = _frozen("variances", variances)
        self._check_shapes()
        self._check_values()

    @property
    def states(self) -> int:
        """The number of emitting states."""
        return len(self.start)

    @property
    def dimensions(self) -> int:
        """The number of features in a frame."""
        return self.means.shape[2]

    @property
    def exits(self) -> Float64Array:
        """Each state's probability of leaving the model, shape (S,)."""
        return shortfall(self.transitions)

    @property
    def skip(self) -> float:
        """The probability of passing the model by, emitting nothing."""
        return float(shortfall(self.start))

    @property
    def mixtures(self) -> Mixtures:
        """The states' output distributions."""
        return Mixtures(self.weights, self.means, self.variances)

    def log_likelihood(self, features: ArrayLike) -> float:
        """Return the natural log of the density of (T, D) features, or −inf with no path."""
        return self._evaluator.traverse(features, viterbi=False, backward=False).log_likelihood

    def viterbi(self, features: ArrayLike) -> BestPath:
        """Return the best path's log-likelihood, and its state at each frame."""
        found = self._evaluator.traverse(features, viterbi=True, backward=True)
        return BestPath(found.log_likelihood, found.path)

    def posteriors(self, features: ArrayLike) -> Float64Array:
        """Return the probability of each state at each frame given all the frames, shape (T, S)."""
        found = self._evaluator.traverse(features, viterbi=False, backward=True)
        return found.posteriors[:, : self.states].astype(np.float64)

    def state_log_likelihoods(self, features: ArrayLike) -> Float64Array:
        """Return the log density of each frame under each state's mixture, shape (T, S)."""
        return self._evaluator.emissions(features)[:, : self.states].copy()

    def sample(
        self, rng: np.random.Generator | int | None = None, frames: int | None = None
    ) -> Sample:
        """Return features and states of one pass through the model.

        With `frames` there are exactly so many, and the model starts again whenever it exits.
        """
        if frames is not None and frames < 0:
            raise InputError(f"frames is {frames}. Give zero or more.")
        rng = np.random.default_rng(rng)
        states = sample_path(closed_chain(self.start, self.transitions), rng, frames)
        return Sample(sample_frames(self.mixtures, states, rng), states)

    def stationary_distribution(self) -> Float64Array:
        """Return each state's long-run share of frames, if the model restarts at each exit."""
        return properties.stationary_distribution(self)

    def expected_visits(self) -> Float64Array:
        """Return the mean number of frames in each state in one pass, shape (S,)."""
        return properties.expected_visits(self)

    def duration_distribution(self, longest: int) -> Float64Array:
        """Return the probability that one pass emits d frames, for d from 0 to `longest`."""
        return properties.duration_distribution(self, longest)

    def autocovariance(self, lags: int) -> Float64Array:
        """Return the stationary cov(Xₜ, Xₜ₊ₕ) for h from 0 to `lags`, shape (lags + 1, D, D)."""
        return properties.autocovariance(self, lags)

    @cached_property
    def _evaluator(self) -> "Evaluator":
        from hmmdiv.model.evaluation import Evaluator  # numba takes half a second to import

        chain = closed_chain(self.start, self.transitions)
        if not self.exits.any():
            chain[:-1, -1] = 1
        return Evaluator(chain, self.mixtures)

    def __setattr__(self, name: str, value: object) -> None:
        # A changed array would not reach the evaluator that was laid out from the old one.
        if name in vars(self):
            raise AttributeError(f"An Hmm cannot change. Make a new one with other {name}.")
        super().__setattr__(name, value)

    def __repr__(self) -> str:
        states, components, dimensions = self.means.shape
        return f"<Hmm: {states} states, {components} Gaussians, {dimensions} features>"

    def _check_shapes(self) -> None:
        if self.means.ndim != 3 or self.means.size == 0:
            raise InputError(
                f"means has shape {self.means.shape}. Give (states, Gaussians, features)."
            )
        states, components, _ = self.means.shape
        expected = {
            "start": (states,),
            "transitions": (states, states),
            "weights": (states, components),
            "variances": self.means.shape,
        }
        for name, shape in expected.items():
            if getattr(self, name).shape != shape:
                raise InputError(
                    f"{name} has shape {getattr(self, name).shape}, but means of shape "
                    f"{self.means.shape} need {shape}."
                )

    def _check_values(self) -> None:
        for name in ("start", "transitions", "weights"):
            values = getattr(self, name)
            if values.min() < 0 or values.sum(axis=-1).max() > 1 + _EXCESS:
                raise InputError(f"{name} must hold probabilities that add up to at most 1.")
        if self.weights.sum(axis=1).min() < 1 - 10 * _EXCESS:
            raise InputError("Each state's weights must add up to 1.")
        if self.start.max() == 0:
            raise InputError("start is all zero. Give at least one state a chance to come first.")
        if self.variances.min() <= 0:
            raise InputError("variances must be above zero.")


def _frozen(name: str, values: ArrayLike) -> Float64Array:
    try:
        array = np.array(values, dtype=np.float64, order="C")
    except (TypeError, ValueError):
        raise InputError(f"{name} is not a rectangular array of numbers.") from None
    if not np.isfinite(array).all():
        raise InputError(f"{name} holds NaN or infinity.")
    array.flags.writeable = False
    return array
