"""Average-linkage clustering of phones. SciPy's takes longer to import than this takes to run."""

from typing import NamedTuple

import numpy as np

from hmmdiv.analysis.matrices import AddMatrix


class Merge(NamedTuple):
    """Two clusters, each a list of phones in leaf order, and the mean distance between them."""

    left: list[str]
    right: list[str]
    height: float


def cluster_phones(matrix: AddMatrix) -> list[Merge]:
    """The merges, lowest first. The distance is the mean of RADD(a, b) and RADD(b, a)."""
    distances = (matrix.radd + matrix.radd.T) / 2
    np.fill_diagonal(distances, np.inf)
    clusters = [[phone] for phone in matrix.phones]
    merges = []
    for _ in clusters[1:]:
        first, second = divmod(int(distances.argmin()), len(distances))
        left, right = clusters[first], clusters[second]
        merges.append(Merge(left, right, float(distances[first, second])))
        clusters[first] = left + right
        summed = len(left) * distances[first] + len(right) * distances[second]
        distances[first] = distances[:, first] = summed / len(clusters[first])
        distances[second] = distances[:, second] = np.inf
    return merges


def leaf_order(matrix: AddMatrix) -> list[str]:
    """The phones as a dendrogram lists them."""
    merges = cluster_phones(matrix)
    return merges[-1].left + merges[-1].right if merges else matrix.phones
