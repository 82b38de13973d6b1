"""One row from the rows of a cross-validation's folds."""

from collections.abc import Sequence

import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype


def average_folds(
    table: pd.DataFrame, keys: Sequence[str], with_error: Sequence[str] = ()
) -> pd.DataFrame:
    """Numbers are averaged, and anything else is the first fold's. Rows keep their order.

    Each column of `with_error` gains NAME_se, its standard deviation over the folds divided by the
    root of their number. A table whose `fold` column is empty only loses that column.
    """
    single = table["fold"].isna().all()
    table = table.drop(columns="fold")
    if single:
        return table
    folds = table.groupby(list(keys), sort=False, observed=True)
    averaged = folds.agg(
        {
            name: "mean" if is_numeric_dtype(kind) and not is_bool_dtype(kind) else "first"
            for name, kind in table.dtypes.items()
            if name not in keys
        }
    )
    for name in with_error:
        averaged[f"{name}_se"] = folds[name].sem()
    return averaged.reset_index()
