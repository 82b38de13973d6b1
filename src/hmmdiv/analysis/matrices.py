"""The rows of the ADD table as square matrices."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from hmmdiv.analysis.tables import damaged
from hmmdiv.arrays import Float64Array
from hmmdiv.divergence.radd import relative


class AddMatrix(NamedTuple):
    """ADD between every two phones of one model set."""

    phones: list[str]
    add: Float64Array

    @property
    def radd(self) -> Float64Array:
        """Each row less its phone's ADD from itself."""
        return relative(self.add)

    def in_order(self, phones: Sequence[str]) -> "AddMatrix":
        """The matrix of these phones, in this order."""
        places = [self.phones.index(phone) for phone in phones]
        return AddMatrix(list(phones), self.add[np.ix_(places, places)])


class MatrixKey(NamedTuple):
    """Which models, measured how."""

    recipe: str
    group: str
    iteration: int
    method: str


Matrices = dict[MatrixKey, AddMatrix]


def matrices_in(add: pd.DataFrame) -> Matrices:
    """Every matrix in the table, in the table's order."""
    codes, names = pd.factorize(pd.concat([add["phone"], add["other"]]))
    names, (rows, columns) = np.array(names, object), codes.reshape(2, -1)
    values = add["add"].to_numpy(float)
    blocks: dict[Any, Any] = add.groupby(list(MatrixKey._fields), observed=True).indices
    matrices = {}
    for (recipe, group, iteration, method), block in sorted(blocks.items(), key=lambda b: b[1][0]):
        present = np.union1d(rows[block], columns[block])
        matrix = np.full((len(present), len(present)), np.nan)
        places = present.searchsorted(rows[block]), present.searchsorted(columns[block])
        matrix[places] = values[block]
        key = MatrixKey(recipe, group, int(iteration), method)
        if np.isnan(matrix).any():
            raise damaged("add.tsv", f"has only part of group {group}'s iteration {iteration}")
        matrices[key] = AddMatrix(list(names[present]), matrix)
    return matrices
