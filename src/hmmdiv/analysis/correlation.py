"""Correlation coefficients that are NaN, with a reason, wherever a number would mislead.

A series lies along the last axis. Given stacks of series, a coefficient is computed for every pair,
as by `numpy.inner`.
"""

import numpy as np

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
    direction = _unit(given)

    def residual(series: Float64Array) -> Float64Array:
        unit = _unit(series)
        left = unit - np.inner(unit, direction)[..., None] * direction
        # The line takes up one more point, and what an exact line leaves is rounding.
        usable = (np.linalg.norm(left, axis=-1, keepdims=True) > 1e-6) & (len(given) > LEAST_POINTS)
        return np.where(usable, left, np.nan)

    return pearson(residual(x), residual(y))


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
