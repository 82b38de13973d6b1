"""The sizes and matplotlib settings that all figures share, and how a figure is saved."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from matplotlib import style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from hmmdiv.files.whole import written_whole
from hmmdiv.report.light_ticks import lighten_ticks

# A journal's column widths in inches, and sizes of text in points.
ONE_COLUMN, TWO_COLUMNS = 3.35, 7.0
SIZE, SMALL = 7.0, 6.0
DPI = 300

_STYLE: dict[Any, Any] = {
    "figure.dpi": DPI,
    "font.size": SIZE,
    "text.hinting": "no_hinting",
    # A dollar sign in a user's name is a dollar sign.
    "text.parse_math": False,
    "axes.linewidth": 0.5,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": SIZE,
    "axes.titlepad": 4,
    # A fixed place spares matplotlib from measuring every tick to find one.
    "axes.titley": 1.0,
    "axes.labelpad": 3,
    "axes.formatter.useoffset": False,
    "lines.linewidth": 0.9,
    "lines.markersize": 3,
    "lines.markeredgewidth": 0.6,
    "legend.fontsize": SMALL,
    "legend.title_fontsize": SMALL,
    "legend.frameon": False,
    "legend.borderpad": 0,
    "legend.columnspacing": 1.2,
    "legend.handletextpad": 0.4,
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "hmmdiv",
}
# Dates would make each run's files differ, and harder compression is slow.
_SAVING: dict[str, dict[str, Any]] = {
    ".png": {"pil_kwargs": {"compress_level": 3}},
    ".pdf": {"dpi": 2 * DPI, "metadata": {"CreationDate": None}},
    ".svg": {"dpi": 2 * DPI, "metadata": {"Date": None}},
}


def styled(families: list[str]) -> AbstractContextManager[None]:
    """A context with our settings and these fonts, whatever the caller's matplotlibrc says."""
    return style.context(["default", _STYLE | {"font.family": families}])


def save_figure(figure: Figure, paths: Iterable[Path]) -> None:
    """Write the formats that the suffixes name, the same bytes every time. Call it `styled`.

    The figure is not meant to be changed afterwards.
    """
    # With one canvas, the layout and the PNG file share their measurements of text.
    FigureCanvasAgg(figure)
    for axes in figure.axes:
        lighten_ticks(axes.xaxis)
        lighten_ticks(axes.yaxis)
    # Left to `savefig`, the layout would be made again for each file, with a further drawing.
    if engine := figure.get_layout_engine():
        engine.execute(figure)
        figure.set_layout_engine(None)
    for path in paths:
        with written_whole(path) as partial:
            figure.savefig(partial, **_SAVING[path.suffix])
