"""One hidden Markov model with Gaussian-mixture states."""

import numpy as np
from numpy.typing import ArrayLike

from hmmdiv.arrays import Float64Array
from hmmdiv.errors import InputError
from hmmdiv.model.mixtures import Mixtures

ROUNDING = 1e-6
"""A shortfall from 1 under this is rounding in a file, not a way out of the model."""
_EXCESS = 1e-4
"""How far over 1 probabilities printed with few digits may add up."""


def shortfall(probabilities: Float64Array) -> Float64Array:
    """What the last axis lacks of summing to 1, with rounding counted as nothing."""
    lack = 1 - probabilities.sum(axis=-1)
    return np.where(lack < ROUNDING, 0.0, lack)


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
