"""What every part is given."""

import shutil
from argparse import Namespace
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]


class Setting(NamedTuple):
    """The work folder, and the command line."""

    work: Path
    options: Namespace

    def fresh(self, name: str) -> Path:
        """An empty folder in the work folder."""
        folder = self.work / name
        if folder.exists():
            shutil.rmtree(folder)
        folder.mkdir()
        return folder
