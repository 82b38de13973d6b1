"""Average-linkage clustering of phones by RADD."""

from typing import NamedTuple

import numpy as np

from hmmdiv.analysis.matrices import AddMatrix
from hmmdiv.arrays import Float64Array


class Merge(NamedTuple):
    """Two clusters, each a list of phones in leaf order, and the mean distance between them."""

    left: list[str]
    right: list[str]
    height: float


def phone_linkage(matrix: AddMatrix) -> Float64Array:
    """SciPy's linkage matrix. The distance is the mean of RADD(a, b) and RADD(b, a)."""
    from scipy.cluster.hierarchy import linkage

    distances = ((matrix.radd + matrix.radd.T) / 2)[np.triu_indices(len(matrix.phones), 1)]
    return np.asarray(linkage(distances, "average")) if len(distances) else np.empty((0, 4))


def cluster_phones(matrix: AddMatrix) -> list[Merge]:
    """The merges, lowest first. The cluster with the matrix's earlier phone goes on the left."""
    clusters = [[index] for index in range(len(matrix.phones))]
    merges = []
    for first, second, height, _ in phone_linkage(matrix).tolist():
        left, right = sorted([clusters[int(first)], clusters[int(second)]])
        clusters.append(left + right)
        names = [[matrix.phones[index] for index in side] for side in (left, right)]
        merges.append(Merge(names[0], names[1], height))
    return merges


def leaf_order(matrix: AddMatrix) -> list[str]:
    """The phones as a dendrogram lists them."""
    merges = cluster_phones(matrix)
    return merges[-1].left + merges[-1].right if merges else matrix.phones
