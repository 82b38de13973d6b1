"""Join the tables of jobs that each did a few iterations."""

import shutil
from pathlib import Path

from hmmdiv.files.whole import written_whole


def run(parts: list[Path], table: Path) -> None:
    """Write the rows of all parts under one header."""
    with written_whole(table) as partial, partial.open("wb") as joined:
        for number, part in enumerate(parts):
            with part.open("rb") as rows:
                if number:
                    rows.readline()
                shutil.copyfileobj(rows, joined)
