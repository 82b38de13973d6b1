"""The UTF-8 TSV tables that hmmdiv writes and reads back. Needs no pandas, so jobs start fast."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TextIO

from hmmdiv.files.whole import written_whole

# A lone "@" or "-" is a phone, and "-1.5" a number. Only text that a spreadsheet would compute
# or run gets the apostrophe that keeps it text.
_FORMULA = re.compile(r"'*(=.|[-+@].*[(|!])", re.DOTALL)

# A long recording's transcript is one field.
csv.field_size_limit(1 << 28)


@lru_cache(maxsize=4096)
def protect(text: str) -> str:
    """Return `text` with an apostrophe before it if a spreadsheet would run it as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unprotect(cell: str) -> str:
    """Return a cell without the apostrophe that `protect` added."""
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def print_rows(stream: TextIO, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write a table to an open stream. None becomes an empty cell."""
    writer = csv.writer(stream, delimiter="\t", lineterminator="\n")
    writer.writerow(map(protect, header))
    writer.writerows(
        [protect(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )


def write_rows(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write a table, whole or not at all."""
    with written_whole(path) as partial, partial.open("w", encoding="utf-8", newline="") as stream:
        print_rows(stream, header, rows)


def read_rows(path: Path) -> Iterator[dict[str, str]]:
    """Yield each row of a table that `write_rows` wrote, by column name, as text."""
    with path.open(encoding="utf-8", newline="") as stream:
        reader = csv.reader(stream, delimiter="\t")
        header = [unprotect(name) for name in next(reader)]
        for row in reader:
            cells = map(unprotect, row) if "'" in "".join(row) else row
            yield dict(zip(header, cells, strict=True))
