"""ADD between all the models of two sets, and GADD from it (Silva and Narayanan, 2004)."""

from collections.abc import Sequence

import numpy as np

from hmmdiv.arrays import Float64Array
from hmmdiv.divergence.blocks import blocks_of
from hmmdiv.divergence.chains import expected_visits
from hmmdiv.divergence.checks import require_comparable, require_one_to_end
from hmmdiv.divergence.radd import relative
from hmmdiv.divergence.states import StateDivergence
from hmmdiv.model.mixtures import Mixtures
from hmmdiv.model.model_set import ModelSet


def add_matrices(
    first: ModelSet, second: ModelSet, divergences: Sequence[StateDivergence | Float64Array]
) -> list[Float64Array]:
    """Return ADD under each state divergence: its expected sum until an exit (equation 12).

    A divergence that is known already is given as a table between the two sets' pdfs.
    Each result has shape (..., len(first), len(second)), with the divergence's leading axes.
    """
    require_comparable(first, second)
    require_one_to_end(first, second)
    rows = list(blocks_of(first))
    columns = rows if first is second else list(blocks_of(second))
    results: dict[int, Float64Array] = {}
    for done, row in enumerate(rows):
        for column in columns[done:] if first is second else columns:
            visits = expected_visits(row.chains, column.chains)
            for index, divergence in enumerate(divergences):
                if isinstance(divergence, np.ndarray):
                    costs = divergence[np.ix_(row.pdfs, column.pdfs)]
                else:
                    costs = divergence(row.mixtures, column.mixtures)
                sums = (visits * row.by_state(costs, column)).sum(axis=-3).sum(axis=-1)
                if index not in results:
                    results[index] = np.empty((*sums.shape[:-2], len(first), len(second)))
                if row is column:  # Equal but for rounding; users test for symmetry exactly.
                    sums = (sums + sums.mT) / 2
                results[index][..., row.positions[:, None], column.positions] = sums
                if first is second:
                    results[index][..., column.positions[:, None], row.positions] = sums.mT
    return list(results.values())


def one_a_frame(first: Mixtures, second: Mixtures) -> Float64Array:
    """Return costs of 1, under which ADD is the expected number of frames before either exit."""
    return np.ones((len(first.weights), len(second.weights)))


def global_mean(add: Float64Array) -> Float64Array:
    """Return GADD, the mean of RADD over all n² ordered pairs (equation 14)."""
    return relative(add).mean(axis=(-2, -1))
