"""Mixtures brought to equal numbers of components, for the methods that pair components."""

from collections.abc import Callable

import numpy as np

from hmmdiv.arrays import Float64Array, IntArray
from hmmdiv.model.mixtures import Mixtures, split_heaviest


def reordered(mixtures: Mixtures, order: IntArray) -> Mixtures:
    """Return the mixtures with each one's components in the order of its row of `order`."""
    rows = np.arange(len(order))[:, None]
    return Mixtures(*(array[rows, order] for array in mixtures))


def at_equal_counts(
    divergences: Callable[[Mixtures, Mixtures], Float64Array], first: Mixtures, second: Mixtures
) -> Float64Array:
    """Apply `divergences`, which needs equal counts and no zero weight, to any mixtures."""
    if first.weights.shape[1] == second.weights.shape[1] and (
        first.weights.all() and second.weights.all()
    ):
        return divergences(first, second)
    result = np.empty((len(first.weights), len(second.weights)))
    seconds = _by_count(second)
    for rows, left in _by_count(first):
        for columns, right in seconds:
            count = max(left.weights.shape[1], right.weights.shape[1])
            result[np.ix_(rows, columns)] = divergences(_grown(left, count), _grown(right, count))
    return result


def _by_count(mixtures: Mixtures) -> list[tuple[IntArray, Mixtures]]:
    """Return the indices and mixtures of each size, without their absent components."""
    absent = mixtures.weights == 0
    counts = (~absent).sum(axis=1)
    present_first = np.argsort(absent, axis=1, kind="stable")
    groups = {count: np.flatnonzero(counts == count) for count in set(counts.tolist())}
    return [
        (rows, reordered(mixtures.take(rows), present_first[rows, :count]))
        for count, rows in groups.items()
    ]


def _grown(mixtures: Mixtures, components: int) -> Mixtures:
    """Return the same densities with more components, by halving the heaviest repeatedly."""
    for count in range(mixtures.weights.shape[1], components):
        mixtures = split_heaviest(mixtures, count + 1, offset=0)
    return mixtures
