"""Standard errors from leaving out one test speaker at a time, and Student's t intervals."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hmmdiv.arrays import Float64Array

ALPHA = 0.05
"""How often an interval may miss."""

ROUNDING = 1e-9
"""A standard error below this, in points, is that of speakers who do not differ."""


@dataclass(frozen=True)
class Jackknife:
    """A statistic of one group's test speakers, and its value without each of them in turn."""

    observed: Float64Array
    left_out: Float64Array
    """Has a first axis of speakers. All NaN if there is one."""
    speakers: list[str]
    effective_speakers: float
    """Kish's 1 / Σ share², which is less than their number if some speak more than others."""

    def apply(self, function: Callable[[Float64Array], Any]) -> "Jackknife":
        """The statistic that a function of the last axis makes of this one."""
        return replace(self, observed=function(self.observed), left_out=function(self.left_out))

    def __getitem__(self, index: int | slice) -> "Jackknife":
        return self.apply(lambda series: series[..., index])

    def __sub__(self, other: "Jackknife") -> "Jackknife":
        """The difference between two statistics of the same speakers, paired by speaker."""
        if self.speakers != other.speakers:
            raise ValueError("a paired difference needs the same speakers on both sides")
        return replace(
            self, observed=self.observed - other.observed, left_out=self.left_out - other.left_out
        )

    @property
    def deviations(self) -> Float64Array:
        """A row a speaker. Their squares sum to the variance, and products to a covariance."""
        return (self.left_out - self.left_out.mean(axis=0)) * np.sqrt(1 - 1 / len(self.speakers))

    @property
    def standard_error(self) -> Float64Array:
        """In the shape of `observed`."""
        return np.asarray(np.linalg.norm(self.deviations, axis=0))

    @property
    def unbiased(self) -> Float64Array:
        """`observed` less Quenouille's estimate of its bias."""
        bias = (len(self.speakers) - 1) * (self.left_out.mean(axis=0) - self.observed)
        return np.asarray(self.observed - bias)

    @property
    def degrees_of_freedom(self) -> float:
        """Of the standard error."""
        return max(1.0, self.effective_speakers - 1)


def t_quantile(degrees_of_freedom: ArrayLike, alpha: float = ALPHA) -> Any:
    """How many standard errors a two-sided interval reaches each way."""
    # scipy.stats takes half a second to import, and the report needs neither.
    from scipy.special import stdtrit

    return -stdtrit(degrees_of_freedom, alpha / 2)


def t_interval(
    value: Float64Array, error: Float64Array, degrees_of_freedom: ArrayLike, alpha: float = ALPHA
) -> tuple[Float64Array, Float64Array]:
    """The low and high ends. NaN where the standard error is missing or zero."""
    reach = t_quantile(degrees_of_freedom, alpha) * np.where(error > ROUNDING, error, np.nan)
    return rounded_outwards(value - reach, value + reach)


def ratio_interval(numerator: Jackknife, denominator: Jackknife) -> tuple[Any, Any]:
    """Fieller's interval: every ratio c for which a t test lets numerator − c × denominator be 0.

    Takes a series of numerators over one denominator. The interval spans those with and without
    the correction of bias, so it holds the observed ratio. Its ends are infinite unless the
    denominator is clearly positive.
    """
    t_squared = t_quantile(numerator.degrees_of_freedom) ** 2
    dx, dy = numerator.deviations, denominator.deviations
    x = np.array([numerator.observed, numerator.unbiased])
    y = np.array([denominator.observed, denominator.unbiased])[:, None]
    # The test passes where a c² − 2 b c + k ≤ 0.
    a = y * y - t_squared * (dy @ dy)
    b = x * y - t_squared * (dy @ dx)
    k = x * x - t_squared * np.square(dx).sum(axis=0)
    if (a <= 0).any() or (y <= 0).any():
        return numerator.observed - np.inf, numerator.observed + np.inf
    root = np.sqrt(np.maximum(0, b * b - a * k))
    return ((b - root) / a).min(axis=0), ((b + root) / a).max(axis=0)


def rounded_outwards(low: Any, high: Any) -> tuple[Any, Any]:
    """An interval's ends to four decimals, such that it holds all that it held."""
    return np.floor(low * 1e4) / 1e4, np.ceil(high * 1e4) / 1e4


def why_no(what: str, error: float) -> str:
    """Why this standard error gives no interval or test, or "" if it gives one."""
    if np.isnan(error):
        return f"no {what}: one test speaker"
    return "" if error > ROUNDING else f"no {what}: the test speakers do not differ"
