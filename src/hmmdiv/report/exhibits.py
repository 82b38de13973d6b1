"""Make every figure and table, and write its files."""

import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from matplotlib.text import Text

from hmmdiv.files.whole import write_text
from hmmdiv.report.contents import SECTIONS, Plot, Table
from hmmdiv.report.drawing import draw_figure
from hmmdiv.report.listing import Listing
from hmmdiv.report.style import save_figure, styled
from hmmdiv.report.view import View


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
    least_points: float = 0
    """The size of a figure's smallest lettering."""


_jobs: list[tuple[str, Plot | Table, View]] = []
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
    made = partial(Made, section, exhibit.name, view.recipe, view.group)
    stem = exhibit.stem(view)
    if isinstance(exhibit, Plot):
        figure = draw_figure(exhibit, view)
        files = [f"{stem}.{suffix}" for suffix in dict.fromkeys(["png", *view.settings.formats])]
        with styled(view.fonts.families):
            save_figure(figure, [folder / name for name in files])
        least = min(text.get_fontsize() for text in figure.findobj(Text) if text.get_text())
        return made(str(figure.get_label()), files, None, figure.get_figwidth(), float(least))
    if (listing := exhibit.make(view)) is None or not listing.rows:
        return None
    listing = listing._replace(caption=". ".join([*view.marks, listing.caption]))
    write_text(folder / f"{stem}.tex", listing.latex())
    return made(listing.caption, [f"{stem}.tex"], listing)
