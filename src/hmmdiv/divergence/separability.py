"""How surely one frame tells its phone: a bounded measure that follows accuracy as mixtures grow.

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
    """Separability, given J between every two mixtures of the set's pool.

    A set that does not know how often its phones occur counts them as equally frequent.
    """
    require_comparable(models, models)
    require_all_to_end(models)
    chains = PaddedChains.of(models.topologies.values())
    counts = models.phone_counts or dict.fromkeys(models, 1)
    frames = expected_frames(chains) * [[counts.get(name, 0)] for name in models]
    if not frames.any():
        raise InputError("None of these models has a training example. Give at least one that has.")
    shares = np.zeros((len(models), len(divergences)))
    np.add.at(shares, (np.arange(len(models))[:, None], chains.states), frames / frames.sum())
    evidence = shares @ np.exp(-divergences / 2)
    spoken = shares.any(axis=0)
    return float(((shares * evidence).sum(axis=0)[spoken] / evidence.sum(axis=0)[spoken]).sum())
