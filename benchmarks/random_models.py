"""Seeded models of the default recipe's size."""

import numpy as np

from hmmdiv import Hmm
from hmmdiv.model.mixtures import Mixtures

STATES, GAUSSIANS, FEATURES = 3, 8, 39


def random_mixtures(rng: np.random.Generator, states: int = STATES) -> Mixtures:
    """Close enough together that a frame's state is in doubt."""
    shape = (states, GAUSSIANS, FEATURES)
    weights = rng.dirichlet(np.full(GAUSSIANS, 5), states)
    return Mixtures(weights, rng.normal(0, 0.3, shape), rng.uniform(0.7, 1.4, shape))


def random_phone(rng: np.random.Generator) -> Hmm:
    """Left to right, with self-loops in the range of trained phones'."""
    stay = rng.uniform(0.55, 0.85, STATES)
    transitions = np.diag(stay) + np.diag(1 - stay[:-1], k=1)
    return Hmm(np.eye(STATES)[0], transitions, *random_mixtures(rng))
