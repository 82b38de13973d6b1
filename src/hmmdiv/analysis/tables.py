"""The result tables as data frames, in the dialect of `hmmdiv.files.tsv`."""

import io
from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd

from hmmdiv.errors import InputError
from hmmdiv.files.tsv import print_rows, protect, unprotect
from hmmdiv.files.whole import write_text

FORMAT_VERSION = 1
"""Of the folder as a whole. versions.tsv records it as the version of `tables`."""

# A group may be called 06 and a phone NA, so these columns are never parsed.
TEXT_COLUMNS = frozenset(
    {
        *("recipe", "group", "speaker", "utterance", "phone", "other", "scored_as", "heard"),
        *("method", "measure", "reason", "kind", "key", "text", "package", "version"),
        *("reference", "hypothesis", "source", "column", "base_recipe", "picked_recipe"),
        *("heard_1", "heard_2", "heard_3"),
    }
)


def text_columns(header: Collection[str]) -> frozenset[str]:
    """The columns that hold text. A measure's `value` is a number, but a column's is a name."""
    return TEXT_COLUMNS | {"value"} if "column" in header else TEXT_COLUMNS


def read_table(path: Path, *, large: bool = False) -> pd.DataFrame:
    """A table's empty cells become "" in text and NaN in numbers.

    The text of a `large` table is kept as categories, which is quicker where it repeats.
    """
    try:
        header = _header(path)
        text = text_columns(header)
        table = pd.read_csv(
            path,
            sep="\t",
            dtype=dict.fromkeys(text, object),
            keep_default_na=False,
            na_values={name: [""] for name in header if name not in text},
        )
    except ValueError as error:
        raise damaged(path, f"cannot be read as a table ({str(error).strip()})") from None
    for name in text.intersection(table.columns):
        if large:
            table[name] = pd.Categorical.from_codes(*pd.factorize(table[name]))
        if any(cell.startswith("'") for cell in table[name].unique()):
            table[name] = table[name].map(unprotect)
    return table


def damaged(path: Path | str, fault: str) -> InputError:
    """The error for a table that is not as hmmdiv wrote it."""
    return InputError(f"{path} {fault}. Restore it, or delete it and run the workflow again.")


def _header(path: Path) -> list[str]:
    with path.open(encoding="utf-8-sig") as stream:
        return stream.readline().rstrip("\n").split("\t")


def write_table(path: Path, table: pd.DataFrame) -> None:
    """Write numbers to ten significant digits. `to_csv` is too slow for the ADD table."""
    columns = [_cells(table[name]) for name in table.columns]
    lines = ["\t".join(map(protect, table.columns)), *map("\t".join, zip(*columns, strict=True))]
    write_text(path, "\n".join(lines) + "\n")


def _cells(column: pd.Series) -> list[str]:
    if column.dtype == np.float64:
        return [f"{value:.10g}" if value == value else "" for value in (column + 0.0).tolist()]
    codes, values = pd.factorize(column)
    # A missing value has the code -1.
    return list(np.array([*map(_cell, values.tolist()), ""], object)[codes])


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    stream = io.StringIO()
    print_rows(stream, [str(value), ""], [])
    return stream.getvalue().removesuffix("\t\n")


def rows_where(table: pd.DataFrame, **equal: object) -> pd.DataFrame:
    """The rows whose named columns have the given values."""
    chosen = np.ones(len(table), bool)
    for name, value in equal.items():
        chosen &= table[name].to_numpy() == value
    return table[chosen]


def distinct(table: pd.DataFrame, column: str) -> list[str]:
    """A column's values in the order in which they first appear, which is display order."""
    return list(table[column].unique())
