"""Phone maps that the models themselves propose: between two sets, and within one."""

from collections.abc import Mapping
from numbers import Integral
from typing import TYPE_CHECKING

from hmmdiv.divergence.nearest import NEAREST_COLUMNS, nearest_rows, proposed_merges
from hmmdiv.errors import InputError
from hmmdiv.model.hmm import Hmm
from hmmdiv.model.model_set import ModelSet
from hmmdiv.parallel import one_blas_thread

if TYPE_CHECKING:
    import pandas as pd


@one_blas_thread()
def nearest_phones(
    models: Mapping[str, Hmm], others: Mapping[str, Hmm] | None = None, *, count: int = 1
) -> "pd.DataFrame":
    """Returns each phone's `count` nearest among `others`, or among the rest of its own set.

    The columns are phone, rank, other and distance. Saved as TSV or CSV, the table is a
    `phone_map`. Silence and rare phones are left out, as by `ModelSet.measured`.
    """
    import pandas as pd

    _require_count(count)
    first = ModelSet.of(models).measured()
    second = first if others is None else ModelSet.of(others).measured()
    return pd.DataFrame(nearest_rows(first, second, count), columns=NEAREST_COLUMNS)


@one_blas_thread()
def merge_phones(models: Mapping[str, Hmm], count: int) -> dict[str, str]:
    """Returns a `phone_map` that merges `count` phones, each into the commonest of its cluster."""
    _require_count(count)
    return proposed_merges(ModelSet.of(models).measured(), count)


def _require_count(count: object) -> None:
    if not isinstance(count, Integral) or count < 1:
        raise InputError(f"count is {count!r}. Give a whole number, 1 or more.")
