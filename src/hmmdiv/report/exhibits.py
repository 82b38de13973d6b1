"""Make every figure and table, and write its files."""

import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import matplotlib

from hmmdiv.files.whole import write_text
from hmmdiv.report.contents import SECTIONS, Exhibit
from hmmdiv.report.lettering import SMALL, Style
from hmmdiv.report.listing import Listing
from hmmdiv.report.looks import VERMILION
from hmmdiv.report.sheet import STYLE
from hmmdiv.report.view import View

SYNTHETIC = "Synthetic speech"


class Made(NamedTuple):
    """A figure or table that has been written."""

    section: str
    name: str
    recipe: str | None
    group: str | None
    caption: str
    files: list[str]
    """Under figures/. A figure's first is its PNG."""
    listing: Listing | None = None
    inches: float = 0


_jobs: list[tuple[str, Exhibit, View]] = []
"""Forked workers inherit the views here, which spares sending them the tables."""


def make_exhibits(study: View, folder: Path, processes: int) -> list[Made]:
    """Write all that the study has to show into `folder`, and return it in the report's order."""
    _jobs[:] = [
        (section, exhibit, view)
        for section, exhibits in SECTIONS.items()
        for exhibit in exhibits
        for view in exhibit.views(study)
    ]
    work, indices = partial(_make, folder), range(len(_jobs))
    # A user's matplotlibrc must not change the figures.
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(STYLE)
        # Only a fork starts without importing everything again, and only Linux forks safely.
        if processes > 1 and sys.platform == "linux":
            with ProcessPoolExecutor(processes, multiprocessing.get_context("fork")) as pool:
                made = list(pool.map(work, indices))
        else:
            made = list(map(work, indices))
    _jobs.clear()
    return [one for one in made if one is not None]


def _make(folder: Path, index: int) -> Made | None:
    section, exhibit, view = _jobs[index]
    shown = exhibit.make(view)
    if shown is None:
        return None
    caption = f"{SYNTHETIC}. " * view.synthetic + shown.caption
    made = partial(Made, section, exhibit.make.__name__, view.recipe, view.group, caption)
    stem = exhibit.stem(view)
    if isinstance(shown, Listing):
        write_text(folder / f"{stem}.tex", shown._replace(caption=caption).latex())
        return made([f"{stem}.tex"], shown)
    if view.synthetic:
        shown.line(SYNTHETIC, Style(SMALL, along=1, colour=VERMILION))
    files = [f"{stem}.{suffix}" for suffix in dict.fromkeys(["png", *view.settings.formats])]
    for name in files:
        shown.save(folder / name)
    return made(files, inches=shown.width)
