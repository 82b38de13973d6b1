"""Models from hmmlearn, which is not imported: only the model's attributes are read."""

from typing import Any

import numpy as np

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
        weights = model.weights_
        variances = np.broadcast_to(np.reshape(model.covars_, (*means.shape[:2], -1)), means.shape)
    else:
        # GaussianHMM shows full matrices, and once fitted repeats a spherical one for each feature.
        diagonals = np.diagonal(model.covars_, axis1=1, axis2=2).reshape(states, -1, features)
        weights, means, variances = np.ones((states, 1)), means[:, None], diagonals[:, :1]
    stay = 1 if frames is None else 1 - 1 / frames
    return Hmm(model.startprob_, stay * np.asarray(model.transmat_), weights, means, variances)
