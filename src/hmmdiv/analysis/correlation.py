"""Correlation coefficients that are NaN, with a reason, wherever a number would mislead.

A series lies along the last axis. Given stacks of series, a coefficient is computed for every pair,
as by `numpy.inner`.
"""

from statistics import NormalDist

import numpy as np

from hmmdiv.analysis.jackknife import ALPHA, Jackknife, ratio_interval, rounded_outwards, why_no
from hmmdiv.arrays import Float64Array

LEAST_POINTS = 3
"""Any two points lie on a line."""

# The tables hold ten significant digits, so a smaller relative spread is rounding.
_CONSTANT = 1e-9


def pearson(x: Float64Array, y: Float64Array) -> Float64Array:
    """Pearson's r."""
    return np.clip(np.inner(_unit(x), _unit(y)), -1, 1)


def spearman(x: Float64Array, y: Float64Array) -> Float64Array:
    """Spearman's rho. Ties share their mean rank."""
    return pearson(_ranks(x), _ranks(y))


def partial(x: Float64Array, y: Float64Array, given: Float64Array) -> Float64Array:
    """Pearson's r between what a straight line in the one series `given` leaves of x and of y."""

    def residual(series: Float64Array) -> Float64Array:
        left = _residual(_unit(series), given)
        # The line takes up one more point, and what an exact line leaves is rounding.
        usable = (np.linalg.norm(left, axis=-1, keepdims=True) > 1e-6) & (len(given) > LEAST_POINTS)
        return np.where(usable, left, np.nan)

    return pearson(residual(x), residual(y))


def interval_over_speakers(
    accuracy: Jackknife, measures: Float64Array, given: Float64Array | None = None
) -> tuple[Float64Array, Float64Array]:
    """The 95% interval of `pearson`, or with `given` of `partial`, for each fixed measure.

    r is the part of the accuracy curve that lies along the measure, over the curve's length, so it
    takes the interval of a ratio. Few speakers give a rough curve, which lowers r; percentiles or
    Fisher's z do not allow for that, and can cover under half the time where r is near 1.
    """
    observed = accuracy.observed
    r = pearson(observed, measures) if given is None else partial(observed, measures, given)
    if np.isnan(r).all() or why_no("interval", accuracy.standard_error.max()):
        return r * np.nan, r * np.nan
    curve = accuracy.apply(lambda series: _residual(series, given))
    directions = _unit(_residual(measures, given))
    low, high = ratio_interval(
        curve.apply(lambda series: np.inner(series, directions)),
        curve.apply(lambda series: np.linalg.norm(series, axis=-1)),
    )
    # Bounding each end by r carries its NaNs over, and undoes rounding where the ends meet.
    return rounded_outwards(np.clip(low, -1, r), np.clip(high, r, 1))


def fisher_interval(r: float, points: int) -> tuple[float, float]:
    """The 95% interval of Pearson's r on independent points, by Fisher's z. It needs four."""
    if points <= LEAST_POINTS:
        return np.nan, np.nan
    reach = np.tanh(NormalDist().inv_cdf(1 - ALPHA / 2) / np.sqrt(points - 3))
    # tanh(artanh(r) ± z), in a form that takes r = ±1.
    return rounded_outwards((r - reach) / (1 - r * reach), (r + reach) / (1 + r * reach))


def p_value(r: float, points: int) -> float:
    """How often so many independent points of unrelated normal variables give as large an |r|."""
    from scipy.special import betainc

    return float(betainc(points / 2 - 1, 0.5, 1 - r * r))


def why_undefined(points: str, series: dict[str, Float64Array]) -> str:
    """Why the named series have no correlation, or "" if they have one."""
    for name, values in series.items():
        if len(values) < LEAST_POINTS:
            return f"fewer than {LEAST_POINTS} {points}"
        if not np.isfinite(values).all():
            return f"{name} is missing"
        if np.isnan(_unit(values)).any():
            return f"{name} is constant"
    return ""


def _residual(series: Float64Array, given: Float64Array | None) -> Float64Array:
    """The series less its mean, and less a straight line in `given`."""
    centred = series - series.mean(axis=-1, keepdims=True)
    if given is None:
        return np.asarray(centred)
    direction = _unit(given)
    return np.asarray(centred - np.inner(centred, direction)[..., None] * direction)


def _unit(series: Float64Array) -> Float64Array:
    """Centred and scaled to length one."""
    if series.shape[-1] < LEAST_POINTS:
        return np.full((*series.shape[:-1], 1), np.nan)
    with np.errstate(invalid="ignore"):
        centred = series - series.mean(axis=-1, keepdims=True)
        length = np.sqrt(np.einsum("...i,...i", centred, centred))
        varies = length > _CONSTANT * np.sqrt(np.einsum("...i,...i", series, series))
        return centred / np.where(varies, length, np.nan)[..., None]


def _ranks(series: Float64Array) -> Float64Array:
    if series.ndim > 1:
        return np.array([_ranks(row) for row in series]).reshape(series.shape)
    if np.isnan(_unit(series)).any():
        return np.full(series.shape, np.nan)
    _, which, ties = np.unique(series, return_inverse=True, return_counts=True)
    return (np.cumsum(ties) - (ties - 1) / 2)[which]
