"""The largest models that are read from other toolkits, and the checks that they all pass."""

from pathlib import Path

import numpy as np

from hmmdiv.arrays import Float64Array
from hmmdiv.errors import InputError
from hmmdiv.model.hmm import ROUNDING
from hmmdiv.model.model_set import ModelSet

MAX_STATES = 256
MAX_COMPONENTS = 2048
MAX_FEATURES = 4096
MAX_MEANS = 1 << 26
"""States × the largest mixture × features: 26,000 states of 64 Gaussians in 39 dimensions."""
SUM_TOLERANCE = 0.01
"""How far from 1 HTK lets a state's weights, or a row of transitions, add up."""


def rescaled(rows: Float64Array) -> Float64Array:
    """The rows, with each that nearly adds up to 1 scaled to do so. The others are left as faults.

    Toolkits floor probabilities after they normalise them, and print few digits.
    """
    totals = rows.sum(axis=-1, keepdims=True)
    error = abs(totals - 1)
    return rows / np.where((error >= ROUNDING) & (error <= SUM_TOLERANCE + ROUNDING), totals, 1)


def require_room(path: Path, states: int, components: int, features: int) -> None:
    """Refuse a pool before it is allocated: macros let a small file describe a huge one."""
    if states * components * features > MAX_MEANS:
        raise InputError(
            f"{path} has {states} states of up to {components} Gaussians in {features} dimensions, "
            f"over the limit of {MAX_MEANS:,} mean values. Give a smaller set of models."
        )


def require_valid(path: Path, models: ModelSet) -> None:
    """Refuse a set unless each of its members is a proper `Hmm`."""
    for name, topology in models.topologies.items():
        require_room(path, len(topology.states), *models.mixtures.means.shape[1:])
        try:
            models[name]
        except InputError as error:
            raise InputError(f'{path}, model "{name}": {error}') from None
