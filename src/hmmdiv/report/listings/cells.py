"""The cells that several tables share."""

from math import nan
from typing import Any

import pandas as pd

from hmmdiv.analysis.accuracy import COUNTS
from hmmdiv.report.wording import number, with_error, with_interval

ERRORS = ["Substituted", "Deleted", "Inserted"]
ABOUT_ERRORS = " Errors are per 100 phones said."


def records(rows: pd.DataFrame) -> list[Any]:
    """The rows, each with its columns as attributes."""
    return list(rows.itertuples(index=False))


def accuracy_cell(row: Any, decimals: int = 1) -> str:
    """A row's accuracy, with its interval if the table has one."""
    low, high = (getattr(row, f"accuracy_{end}", nan) for end in ("low", "high"))
    return with_interval(row.accuracy, low, high, decimals)


def error_rates(row: Any) -> list[float]:
    """A row's substitutions, deletions and insertions per 100 reference phones."""
    *counts, phones = (getattr(row, name, nan) for name in COUNTS)
    return [100 * count / (phones or nan) for count in counts]


def error_cells(row: Any) -> list[str]:
    """The cells under `ERRORS`."""
    return [number(rate, 1) for rate in error_rates(row)]


def gadd_cell(row: Any) -> str:
    """A row's GADD, with its standard error if there are folds."""
    return with_error(row.gadd, getattr(row, "gadd_se", None), 1)
