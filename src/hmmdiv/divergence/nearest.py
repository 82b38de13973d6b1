"""A distance for finding similar phones. docs/divergence.md says why ADD will not do."""

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from hmmdiv.arrays import Float64Array
from hmmdiv.divergence.blocks import blocks_of
from hmmdiv.divergence.chains import expected_frames
from hmmdiv.divergence.checks import require_all_to_end, require_comparable
from hmmdiv.divergence.states import state_divergence
from hmmdiv.errors import InputError
from hmmdiv.model.model_set import ModelSet

NEAREST_COLUMNS = ("phone", "rank", "other", "distance")


def phone_distances(first: ModelSet, second: ModelSet) -> Float64Array:
    """Return the distance between every two models: 0 if equal, and about 1 if unrelated.

    A broad, much-trained model is near everything. So each distance is divided by what is to be
    expected of its row and its column, in the table of all the models of both sets.
    """
    require_comparable(first, second)
    require_all_to_end(first)
    require_all_to_end(second)
    across = _to_nearest_states(first, second)
    rows, columns = (
        (across if first is second else _to_nearest_states(models, models)).sum(axis=1)
        + across.sum(axis=axis)
        for models, axis in ((first, 1), (second, 0))
    )
    total = rows.sum() + columns.sum()
    return np.divide(
        across * total, np.outer(rows, columns), out=np.zeros_like(across), where=across > 0
    )


def nearest_rows(
    first: ModelSet, second: ModelSet, count: int
) -> list[tuple[str, int, str, float]]:
    """Return the NEAREST_COLUMNS of each phone's `count` nearest. None is its own nearest."""
    names, rows = list(second), []
    for own, (name, row) in enumerate(zip(first, phone_distances(first, second), strict=True)):
        order = row.argsort(kind="stable")
        others = order[order != own] if first is second else order
        rows += [(name, k, names[j], float(row[j])) for k, j in enumerate(others[:count], 1)]
    return rows


def proposed_merges(models: ModelSet, count: int) -> dict[str, str]:
    """Return a map from each of `count` phones to the commonest phone of its cluster.

    Clusters grow by complete linkage, so that all the members of one are near each other.
    """
    if not 0 < count < len(models):
        raise InputError(f"{len(models)} phones do not allow {count} merges. Ask for fewer.")
    steps = linkage(squareform(phone_distances(models, models), checks=False), "complete")
    clusters = dict(enumerate([name] for name in models))
    for step, (one, other, _, _) in enumerate(steps[:count].astype(int)):
        clusters[len(models) + step] = clusters.pop(one) + clusters.pop(other)
    examples = models.phone_counts or {}
    merges = {}
    for cluster in clusters.values():
        kept, *others = sorted(cluster, key=lambda name: (-examples.get(name, 0), name))
        merges.update(dict.fromkeys(others, kept))
    return merges


def _to_nearest_states(first: ModelSet, second: ModelSet) -> Float64Array:
    """Return the mean J from a model's frames to the other's nearest state, both ways added."""
    divergence = state_divergence("variational")
    rows, columns = (
        [
            (block, frames / frames.sum(axis=1, keepdims=True))
            for block in blocks_of(models)
            for frames in [expected_frames(block.chains)]
        ]
        for models in (first, second)
    )
    result = np.empty((len(first), len(second)))
    for row, row_occupancy in rows:
        for column, column_occupancy in columns:
            costs = row.by_state(divergence(row.mixtures, column.mixtures), column)
            there = np.einsum("as,asb->ab", row_occupancy, costs.min(axis=3))
            back = np.einsum("bt,abt->ab", column_occupancy, costs.min(axis=1))
            result[np.ix_(row.positions, column.positions)] = there + back
    # The variational J can fall below zero, and between equal states it is zero but for rounding.
    return np.where(result < 1e-9, 0, result)
