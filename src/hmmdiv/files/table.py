"""Tables as people save them: CSV with any usual separator, TSV or Excel."""

import csv
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from hmmdiv.errors import InputError
from hmmdiv.files.text import MAX_BYTES, read_text
from hmmdiv.files.tsv import unprotect

MAX_TITLE_ROWS = 50
_SEPARATORS = "\t,;|"

Cells = tuple[int, list[str]]


class Table(NamedTuple):
    """Column names, and each row's line and cells. Every cell is text."""

    columns: list[str]
    rows: list[tuple[int, dict[str, str]]]


def column_key(name: str) -> str:
    """Return the form in which column names are compared."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def unquoted(cell: str) -> str:
    """Return a cell's text without the marks that a spreadsheet or hmmdiv put around it."""
    cell = cell.strip()
    quoted = len(cell) > 1 and cell[0] == cell[-1] == '"'
    return unprotect(cell[1:-1].replace('""', '"') if quoted else cell)


def read_spreadsheet(path: Path, required: Collection[str], names: Mapping[str, str]) -> Table:
    """Read the table whose header is the first row that has the required columns.

    `names` gives the file's own name for a column, by the name that it should take.
    """
    if path.suffix.lower() == ".xls":
        raise InputError(f"{path} is in Excel's old format. Save it as .xlsx or CSV.")
    renamed = {column_key(theirs): column_key(ours) for ours, theirs in names.items()}
    nearest: tuple[int, int, list[str]] = (0, 0, [])
    for rows in _sheets(path) if zipfile.is_zipfile(path) else _separated(path):
        filled = (row for row in rows if any(map(str.strip, row[1])))
        for _, cells in islice(filled, MAX_TITLE_ROWS):
            header = _header(cells, renamed)
            if set(required) <= set(header):
                return _table(path, header, filled)
            named = [cell for cell in cells if cell.strip()]
            rank = (len(set(required) & set(header)), len(named))
            if rank > nearest[:2]:
                nearest = (*rank, named)
    seen = f" The likeliest header is: {', '.join(nearest[2])[:300]}." if nearest[2] else ""
    if swapped := [ours for ours, theirs in names.items() if column_key(theirs) in required]:
        seen += f" In corpus.columns, did you mean {{{names[swapped[0]]}: {swapped[0]}}}?"
    raise InputError(
        f"{path} has no header row with the columns {', '.join(required)}.{seen} Add or rename "
        "the columns, or give your names for them in corpus.columns, as in {speaker: child_id}."
    )


def _header(cells: list[str], renamed: Mapping[str, str]) -> list[str]:
    keys = [column_key(unprotect(cell)) for cell in cells]
    taken = {renamed[key] for key in keys if key in renamed}
    return [renamed.get(key, "" if key in taken else key) for key in keys]


def _table(path: Path, header: list[str], rows: Iterable[Cells]) -> Table:
    columns = [name for name in header if name]
    if twice := [name for name, count in Counter(columns).items() if count > 1]:
        raise InputError(f'{path} has two columns named "{twice[0]}". Rename or remove one.')
    table = Table(columns, [])
    too_long = []
    for line, cells in rows:
        if any(map(str.strip, cells[len(header) :])):
            too_long.append(
                f"{path}, line {line}: {len(cells)} cells under {len(header)} headings."
            )
        cells += [""] * (len(header) - len(cells))
        row = {name: unprotect(c.strip()) for name, c in zip(header, cells, strict=False) if name}
        table.rows.append((line, row))
    if too_long:
        remedy = "Put quotation marks around any cell that holds the separator."
        raise InputError("\n  ".join([*too_long[:10], remedy]))
    return table


def _separated(path: Path) -> Iterator[Iterator[Cells]]:
    """Return the file's rows under each separator in turn."""
    lines = read_text(path).split("\n")
    return (_rows(lines, separator) for separator in _SEPARATORS)


def _rows(lines: list[str], separator: str) -> Iterator[Cells]:
    """Yield each row. Where its quotation marks are not CSV's, a line is a row and they are text.

    Common Voice's sentences have unbalanced quotation marks, which must not swallow rows.
    """
    first = 0
    while first < len(lines):
        rest = (lines[at] + "\n" for at in range(first, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            cells, length = next(reader), reader.line_num
            if separator == "\t" and any("\t" in cell.partition("\n")[2] for cell in cells):
                raise csv.Error("the further lines are rows of a TSV")
        except csv.Error:
            balanced = separator != "\t" and lines[first].count('"') % 2 == 0
            quoting: Any = csv.QUOTE_MINIMAL if balanced else csv.QUOTE_NONE
            [cells] = csv.reader([lines[first]], reader.dialect, strict=False, quoting=quoting)
            cells, length = [unquoted(c) if c.count('"') == 2 else c for c in cells], 1
        yield first + 1, cells
        first += length


def _sheets(path: Path) -> Iterator[Iterator[Cells]]:
    """Return the rows of each sheet of a workbook."""
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise ValueError("it unpacks to over 1 GB")
        with path.open("rb") as stream, warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # Formatting can stretch them to a million rows.
            sheets = [[[*map(_shown, row)] for row in sheet.rows] for sheet in book.worksheets]
    except Exception as error:  # openpyxl lets out whatever its parsers raise.
        raise InputError(
            f"{path} is not an Excel workbook that can be read ({error}). Save it as .xlsx or CSV."
        ) from None
    return (enumerate(sheet, start=1) for sheet in sheets)


def _shown(cell: object) -> str:
    """Return a cell's text, with the leading zeros that its format shows, as in speaker 007."""
    value, shape = getattr(cell, "value", None), getattr(cell, "number_format", None) or ""
    if isinstance(value, int | float) and not isinstance(value, bool) and value == int(value):
        return str(int(value)).zfill(len(shape) if set(shape) == {"0"} else 0)
    return "" if value is None else str(value)
