"""Separability: an approximation to the mean posterior of a frame's own phone.

On average a frame from state i is exp(−KL(i‖j)) times as likely under state j. With J / 2 for KL,
and q for each state's share of all frames, Bayes' rule gives the frame's own phone

    P(i) = Σ_{j in i's phone} q_j exp(−J_ij / 2) / Σ_j q_j exp(−J_ij / 2)

and separability is Σ_i q_i P(i).
"""

import numpy as np

from hmmdiv.arrays import Float64Array
from hmmdiv.divergence.chains import expected_frames
from hmmdiv.divergence.checks import require_all_to_end, require_comparable
from hmmdiv.errors import InputError
from hmmdiv.model.chains import PaddedChains
from hmmdiv.model.model_set import ModelSet


def mean_posterior(models: ModelSet, divergences: Float64Array) -> float:
    """Return separability, given J between every two of the set's pdfs.

    A set that does not know how often its phones occur counts them as equally frequent.
    """
    require_comparable(models, models)
    require_all_to_end(models)
    chains = PaddedChains.of(models.topologies.values())
    counts = models.phone_counts or dict.fromkeys(models, 1)
    frames = expected_frames(chains) * [[counts.get(name, 0)] for name in models]
    if not frames.any():
        raise InputError("None of these models has a training example. Give at least one that has.")
    priors = np.zeros((len(models), len(divergences)))
    np.add.at(priors, (np.arange(len(models))[:, None], chains.states), frames / frames.sum())
    evidence = priors @ np.exp(-divergences / 2)
    used = priors.any(axis=0)
    return float(((priors * evidence).sum(axis=0)[used] / evidence.sum(axis=0)[used]).sum())
