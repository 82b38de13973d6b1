"""A figure at a journal's column width, filled from the top down. Lengths are in inches."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Affine2D, BboxTransformTo, ScaledTranslation, Transform
from PIL import Image

from hmmdiv.files.whole import written_whole
from hmmdiv.report.lettering import SMALL, Style, letter, shortened, text_width
from hmmdiv.report.panel import Panel

ONE_COLUMN = 3.35
TWO_COLUMNS = 7.0
DPI = 300

EDGE = 0.1
HEADING = 0.2
_LINE = 0.15

STYLE: dict[Any, Any] = {
    "lines.linewidth": 0.9,
    "lines.markersize": 3,
    "lines.markeredgewidth": 0.6,
    "axes.xmargin": 0.06,
    "axes.ymargin": 0.06,
    # A fixed place spares matplotlib from making ticks to find one.
    "axes.titley": 1.0,
    "text.hinting": "no_hinting",
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "hmmdiv",
}
_UNDATED: dict[str, dict[str, Any]] = {".pdf": {"CreationDate": None}, ".svg": {"Date": None}}


class Sheet:
    """Panels, legends and lines of text, with the caption that goes under them."""

    def __init__(self, width: float, caption: str) -> None:
        self.width, self.height, self.caption = width, 0.04, caption
        self.figure = Figure(dpi=DPI)
        self._places: list[tuple[Panel, float, float, float, float]] = []
        self._from_top_left = (
            Affine2D().scale(1, -1)
            + self.figure.dpi_scale_trans
            + ScaledTranslation(0, 1, BboxTransformTo(self.figure.bbox))
        )
        self._labels = _Labels(self._from_top_left)
        self.figure.add_artist(self._labels)

    def panel(self, left: float, top: float, width: float, height: float) -> Panel:
        """A panel anywhere. The caller makes room by adding to `height`."""
        panel = Panel(self.figure)
        self.figure.add_axes(panel)
        self._places.append((panel, left, top, width, height))
        return panel

    def grid(
        self,
        count: int,
        columns: int,
        height: float,
        *,
        left: float = 0.5,
        under: float = 0.34,
        indent: float = 0,
    ) -> list[Panel]:
        """Panels in rows, each with room for a heading and for what is left of it and under it."""
        across, down = (self.width - EDGE - indent) / columns, HEADING + height + under
        panels = [
            self.panel(
                indent + index % columns * across + left,
                self.height + index // columns * down + HEADING,
                across - left,
                height,
            )
            for index in range(count)
        ]
        self.height += -(-count // columns) * down
        return panels

    def legend(self, entries: Mapping[str, dict[str, Any]], title: str = "") -> None:
        """Names beside samples of their lines, in as many rows as they need."""
        self.write(title, EDGE, self.height + _LINE / 2, Style(SMALL, along=0))
        x = start = EDGE + (text_width(title, SMALL) / 72 + 0.08 if title else 0)
        for name, look in entries.items():
            name = shortened(name, 72 * (self.width - start - 0.4), SMALL)
            width = 0.24 + text_width(name, SMALL) / 72
            if x + width > self.width - EDGE / 2:
                x, self.height = start, self.height + _LINE
            y = self.height + _LINE / 2
            sample = Line2D([x, x + 0.1, x + 0.2], [y] * 3, markevery=[1], **look)
            sample.set_transform(self._from_top_left)
            self.figure.add_artist(sample)
            self.write(name, x + 0.24, y, Style(SMALL, along=0))
            x += width + 0.1
        self.height += _LINE

    def line(self, text: str, style: Style) -> None:
        """A line of text under all that is there."""
        self.write(
            text, EDGE + style.along * (self.width - 2 * EDGE), self.height + _LINE / 2, style
        )
        self.height += _LINE

    def x_title(self, text: str) -> None:
        """One title for the x axes of all the panels above."""
        self.line(text, Style(along=0.5 + 0.2 / self.width))

    def write(self, text: str, x: float, y: float, style: Style) -> None:
        """Text anywhere."""
        self._labels.labels.append((text, x, y, style))

    def save(self, path: Path) -> None:
        """Write the format that the suffix names, the same bytes every time."""
        width, height = self.width, round((self.height + 0.02) * DPI) / DPI
        self.figure.set_size_inches(width, height)
        for panel, left, top, across, down in self._places:
            panel.set_position(
                (left / width, 1 - (top + down) / height, across / width, down / height)
            )
        with written_whole(path) as partial:
            if path.suffix in _UNDATED:
                self.figure.savefig(partial, dpi=2 * DPI, metadata=_UNDATED[path.suffix])
                return
            canvas = FigureCanvasAgg(self.figure)
            canvas.draw()
            pixels = canvas.buffer_rgba()
            image = Image.frombytes("RGB", pixels.shape[1::-1], pixels, "raw", "RGBX")
            image.save(partial, compress_level=2, dpi=(DPI, DPI))


class _Labels(Artist):
    def __init__(self, transform: Transform) -> None:
        super().__init__()
        self.set_transform(transform)
        self.labels: list[tuple[str, float, float, Style]] = []

    def draw(self, renderer: RendererBase) -> None:
        for text, *place, style in self.labels:
            x, y = self.get_transform().transform(place)
            letter(renderer, text, x, y, style)
