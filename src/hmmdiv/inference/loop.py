"""The phone loop: which models recognition may string together, and at what cost."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hmmdiv.arrays import Float64Array
from hmmdiv.kernels.networks import NOTHING, Network
from hmmdiv.kernels.trellis import START
from hmmdiv.model.model_set import Bigram
from hmmdiv.symbols import SILENCE


class Grammar(NamedTuple):
    """Log weights from each unit (row) to each (column); −inf where there is no link.

    The extra last row begins a path, and the extra last column ends one.
    """

    units: Sequence[str]
    log_weights: Float64Array  # (U + 1, U + 1)

    def network(self, names: Sequence[str]) -> Network:
        """Return the grammar as a `Network`, with models numbered as in `names`."""
        sources, targets = np.nonzero(np.isfinite(self.log_weights))
        begun = np.where(sources == len(self.units), START, sources)
        return Network(
            np.array([names.index(unit) for unit in self.units]),
            np.column_stack([begun, targets, np.full_like(sources, NOTHING)]),
            self.log_weights[sources, targets],
        )


def phone_loop(bigram: Bigram, bigram_weight: float, insertion_penalty: float) -> Grammar:
    """Return the grammar of silence, one or more phones, silence. Each unit pays the penalty."""
    count = len(bigram.phones)
    opening, closing, edge = count, count + 1, count + 2
    scaled = bigram_weight * bigram.log_probabilities + insertion_penalty
    log_weights = np.full((count + 3, count + 3), -np.inf)
    log_weights[: count + 1, :count] = scaled[:, :count]
    log_weights[:count, closing] = scaled[:count, count]
    log_weights[edge, opening] = insertion_penalty
    log_weights[closing, edge] = 0
    return Grammar([*bigram.phones, SILENCE, SILENCE], log_weights)
