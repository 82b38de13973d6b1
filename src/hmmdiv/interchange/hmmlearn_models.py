"""Models from hmmlearn, which is not imported: only the model's attributes are read."""

from typing import Any

import numpy as np

from hmmdiv.arrays import Float64Array
from hmmdiv.errors import InputError
from hmmdiv.model.hmm import Hmm


def from_hmmlearn(model: Any, *, frames: float | None = None) -> Hmm:
    """Convert a fitted GaussianHMM or GMMHMM with diagonal or spherical covariances.

    hmmlearn's models never end, so ADD between two of them does not exist. `frames` gives the
    model a mean length, by the same chance of leaving from every state.
    """
    kind = type(model).__name__
    if not hasattr(model, "means_"):
        raise InputError(f"This {kind} has no means. Give a fitted GaussianHMM or GMMHMM.")
    if model.covariance_type not in ("diag", "spherical"):
        raise InputError(
            f'hmmdiv cannot represent covariance_type="{model.covariance_type}". '
            'Fit the model with covariance_type="diag".'
        )
    if frames is not None and not frames >= 1:
        raise InputError(f"frames is {frames}. Give the mean length of a sequence, at least 1.")
    means = np.asarray(model.means_)
    states, features = len(means), means.shape[-1]
    if means.ndim == 3:
        weights = _probabilities(model, "weights_")
        variances = np.broadcast_to(np.reshape(model.covars_, (*means.shape[:2], -1)), means.shape)
    else:
        # GaussianHMM shows full matrices, and once fitted repeats a spherical one for each feature.
        diagonals = np.diagonal(model.covars_, axis1=1, axis2=2).reshape(states, -1, features)
        weights, means, variances = np.ones((states, 1)), means[:, None], diagonals[:, :1]
    stay = 1 if frames is None else 1 - 1 / frames
    start, transitions = _probabilities(model, "startprob_"), _probabilities(model, "transmat_")
    return Hmm(start, stay * transitions, weights, means, variances)


def _probabilities(model: Any, attribute: str) -> Float64Array:
    """Rows that add up to 1. In an `Hmm`, whatever one lacked would be a way out of the model."""
    if getattr(model, attribute, None) is None:
        raise InputError(f"This {type(model).__name__} has no {attribute}. Fit it, or set that.")
    rows = np.asarray(getattr(model, attribute), np.float64)
    totals = rows.sum(axis=-1, keepdims=True)
    # hmmlearn makes the same test before it scores.
    if len(wrong := np.flatnonzero(~np.isclose(totals, 1))):
        row = f"Row {wrong[0]} of {attribute}" if rows.ndim > 1 else attribute
        raise InputError(
            f"{row} adds up to {totals.flat[wrong[0]]:g} and not to 1, so hmmlearn cannot score "
            "this model either. Fit it again with fewer states or more frames."
        )
    return rows / totals
