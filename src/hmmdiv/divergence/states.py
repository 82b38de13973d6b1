"""A state divergence between every two pdfs of two sets, in bounded memory."""

import importlib
from collections.abc import Callable, Iterable
from functools import partial
from typing import get_args

import numpy as np

from hmmdiv.arrays import Float64Array
from hmmdiv.errors import InputError
from hmmdiv.model.mixtures import Mixtures
from hmmdiv.settings.divergence import Method

StateDivergence = Callable[[Mixtures, Mixtures], Float64Array]
"""From K and L mixtures to an array of shape (..., K, L), symmetric in the two."""

TILE_GAUSSIANS = 1024
"""All pairs of two tiles' Gaussians take 8 MB."""


def state_divergence(method: str, seed: int = 0) -> StateDivergence:
    """Return the named method as a function that takes any number of mixtures."""
    if method not in get_args(Method):
        raise InputError(f'There is no method "{method}". Use {", ".join(get_args(Method))}.')
    module = importlib.import_module(f"hmmdiv.divergence.methods.{method}")
    return partial(in_tiles, partial(module.state_divergences, seed=seed))


def with_bound(methods: Iterable[str]) -> list[str]:
    """Return `bound`, the paper's method, which a study always computes, and then the others."""
    return list(dict.fromkeys(["bound", *methods]))


def in_tiles(divergence: StateDivergence, first: Mixtures, second: Mixtures) -> Float64Array:
    """Apply `divergence` to centred parts of the mixtures, and join the results."""
    centre = np.tensordot(first.weights, first.means, 2) / len(first.weights)
    rows = _tiles(first, centre)
    columns = rows if first is second else _tiles(second, centre)
    return np.block([[divergence(row, column) for column in columns] for row in rows])


def _tiles(mixtures: Mixtures, centre: Float64Array) -> list[Mixtures]:
    weights, means, variances = mixtures
    step = max(1, TILE_GAUSSIANS // weights.shape[1])
    parts = (slice(start, start + step) for start in range(0, len(weights), step))
    return [Mixtures(weights[part], means[part] - centre, variances[part]) for part in parts]
