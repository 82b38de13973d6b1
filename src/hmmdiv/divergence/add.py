"""ADD between all the models of two sets, and RADD and GADD from it (Silva and Narayanan, 2004)."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hmmdiv.arrays import Float64Array, IntArray
from hmmdiv.divergence.chains import Chains, expected_visits
from hmmdiv.divergence.states import StateDivergence
from hmmdiv.errors import InputError
from hmmdiv.model.mixtures import Mixtures
from hmmdiv.model.model_set import ModelSet

BLOCK_STATES = 128
"""Models are paired in blocks of this many states, whose visits stay in the cache."""


class _Block(NamedTuple):
    positions: IntArray
    """Of the models in their set."""
    chains: Chains
    pool: IntArray
    """Each tied state once, by its index in the set's pool. `chains.states` counts within these."""
    mixtures: Mixtures


def add_matrices(
    first: ModelSet, second: ModelSet, divergences: Sequence[StateDivergence | Float64Array]
) -> list[Float64Array]:
    """For each state divergence, its expected sum until either model exits (equation 12).

    A divergence that is known already is given as a table between the two sets' pools.
    Each result has shape (..., len(first), len(second)), with the divergence's leading axes.
    """
    rows = list(_blocks(first))
    columns = rows if first is second else list(_blocks(second))
    _require_comparable(first, rows, second, columns)
    results: dict[int, Float64Array] = {}
    for done, row in enumerate(rows):
        for column in columns[done:] if first is second else columns:
            visits = expected_visits(row.chains, column.chains)
            for index, divergence in enumerate(divergences):
                if isinstance(divergence, np.ndarray):
                    costs = divergence[np.ix_(row.pool, column.pool)]
                else:
                    costs = divergence(row.mixtures, column.mixtures)
                costs = costs[..., row.chains.states, :][..., column.chains.states]
                sums = (visits * costs).sum(axis=-3).sum(axis=-1)
                if index not in results:
                    results[index] = np.empty((*sums.shape[:-2], len(first), len(second)))
                if row is column:  # Equal but for rounding; users test for symmetry exactly.
                    sums = (sums + sums.mT) / 2
                results[index][..., row.positions[:, None], column.positions] = sums
                if first is second:
                    results[index][..., column.positions[:, None], row.positions] = sums.mT
    return list(results.values())


def one_a_frame(first: Mixtures, second: Mixtures) -> Float64Array:
    """The cost under which ADD is the number of frames that two models are expected to share."""
    return np.ones((len(first.weights), len(second.weights)))


def relative(add: Float64Array) -> Float64Array:
    """RADD(a, b) = ADD(a, b) − ADD(a, a) (equation 13), over the last two axes."""
    return add - np.diagonal(add, axis1=-2, axis2=-1)[..., None]


def global_mean(add: Float64Array) -> Float64Array:
    """GADD: the mean of RADD over all n² ordered pairs (equation 14)."""
    return relative(add).mean(axis=(-2, -1))


def _blocks(models: ModelSet) -> Iterator[_Block]:
    topologies = list(models.topologies.values())
    waiting = sorted(range(len(topologies)), key=lambda position: -len(topologies[position].states))
    while waiting:
        count = max(1, BLOCK_STATES // len(topologies[waiting[0]].states))
        positions, waiting = waiting[:count], waiting[count:]
        chains = Chains.of([topologies[position] for position in positions])
        used, within = np.unique(chains.states, return_inverse=True)
        yield _Block(
            np.array(positions), chains._replace(states=within), used, models.mixtures.take(used)
        )


def _require_comparable(
    first: ModelSet, rows: list[_Block], second: ModelSet, columns: list[_Block]
) -> None:
    if not (rows and columns):
        raise InputError("There are no models to compare. Give at least one.")
    features = [models.mixtures.means.shape[2] for models in (first, second)]
    if features[0] != features[1]:
        raise InputError(
            f"Models of {features[0]} features cannot be compared with models of {features[1]}. "
            "Train both on the same features."
        )
    if (one := _endless(first, rows)) is not None and (
        other := _endless(second, columns)
    ) is not None:
        raise InputError(
            f'ADD does not exist between "{one}" and "{other}": both can run for ever, so the sum '
            "over frames has no limit. Give each an exit, by letting a row of its transitions add "
            "up to less than 1."
        )


def _endless(models: ModelSet, blocks: list[_Block]) -> str | None:
    """The name of a model that can run for ever, if there is one."""
    for block in blocks:
        if (endless := block.chains.endless()).any():
            return list(models)[block.positions[endless.argmax()]]
    return None
