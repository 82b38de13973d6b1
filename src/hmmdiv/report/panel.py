"""Axes whose frame, ticks and titles are one light artist. Matplotlib's own cost 25 ms a panel."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.transforms import IdentityTransform

from hmmdiv.report.lettering import (
    CAP_HEIGHT,
    INK,
    SIZE,
    SMALL,
    Style,
    letter,
    shortened,
    text_width,
)

TICK = 2.0
GAP = 1.5
_SMALLEST = 5.0
_MOST_TICKS = 8
_OVERHANG = 6.0
_LONGEST_NAME = 54.0
_FAINT = "#d4d4d4"


@dataclass
class Ruler:
    """One axis. Without `labels` it gets round numbers. Lengths are in points."""

    title: str = ""
    labels: dict[float, str] | None = None
    whole_numbers: bool = False
    size: float = SMALL
    upward: bool = False
    tiers: int = 1
    """Crowded labels take turns in this many rows."""

    def name(self, names: Sequence[str], inches: float, *, vertical: bool = False) -> float:
        """Put names at 0, 1, 2... of an axis this long. Returns the inches that they take up."""
        pitch = 72 * inches / max(len(names), 1)
        self.tiers = math.ceil(_SMALLEST / pitch)
        self.size = min(SMALL, math.floor(2 * pitch * self.tiers) / 2)
        room = _LONGEST_NAME if vertical else max(_LONGEST_NAME, pitch - 2 * GAP)
        self.labels = {i: shortened(name, room, self.size) for i, name in enumerate(names)}
        widest = self.widest(self.labels)
        widths = [text_width(text, self.size) for text in self.labels.values()]
        # Lying down, no label may touch the next, or stick out of the sheet at the end.
        neighbours = pairwise([*widths, pitch - 2 * _OVERHANG])
        self.upward = not vertical and any((a + b) / 2 > pitch - GAP for a, b in neighbours)
        depth = widest if vertical or self.upward else self.size
        return (TICK + self.tiers * (depth + GAP)) / 72

    def widest(self, labels: dict[float, str]) -> float:
        """The width of the longest label."""
        return max((text_width(text, self.size) for text in labels.values()), default=0)

    def ticks(self, limits: tuple[float, float], points: float, vertical: bool) -> dict[float, str]:
        """The label at each place: the closest round numbers that leave room between them."""
        if self.labels is not None:
            return self.labels
        low, high = sorted(limits)
        least = max((high - low) * max(1 / _MOST_TICKS, 11 / points), self.whole_numbers)
        power = math.floor(math.log10(least))
        for step in (first * 10.0**power for first in (1, 2, 5, 10, 20)):
            decimals = max(0, -math.floor(math.log10(step) + 1e-6))
            labels = {
                index * step: f"{index * step:.{decimals}f}".replace("-", "−")
                for index in range(math.ceil(low / step), math.floor(high / step) + 1)
            }
            apart = points * step / (high - low)
            if step >= least and (vertical or apart > self.widest(labels) + 3):
                break
        # A label at the right end may stick out only as far as the sheet's margin allows.
        reach = high - (self.widest(labels) / 2 - _OVERHANG) * (high - low) / points
        return {place: text for place, text in labels.items() if vertical or place <= reach}


class Panel(Axes):
    """Plot on it as on any Axes, on linear scales. Label it by `x`, `y`, `heading` and `write`."""

    def __init__(self, figure: Figure) -> None:
        super().__init__(figure, (0, 0, 1, 1))
        self.set_axis_off()
        self.x, self.y = Ruler(), Ruler()
        self.heading = ""
        self.notes: list[tuple[str, float, float, Style]] = []
        self.add_artist(_Frame(self)).set_zorder(10)

    def write(self, text: str, x: float, y: float, style: Style) -> None:
        """Put text at a place given as shares of the panel's width and height."""
        self.notes.append((text, x, y, style))


class _Frame(Artist):
    def __init__(self, panel: Panel) -> None:
        super().__init__()
        self.panel = panel

    def draw(self, renderer: RendererBase) -> None:
        panel = self.panel
        point = float(np.asarray(renderer.points_to_pixels(1.0)))
        left, bottom, right, top = panel.bbox.extents
        _stroke(renderer, [(left, top), (left, bottom), (left, bottom), (right, bottom)], INK)
        self._rule(renderer, point, vertical=False)
        self._rule(renderer, point, vertical=True)
        heading = shortened(panel.heading, (right - left) / point)
        letter(renderer, heading, left, top + 4 * point, Style(along=0, across=0))
        for text, x, y, style in panel.notes:
            letter(renderer, text, left + x * (right - left), bottom + y * (top - bottom), style)

    def _rule(self, renderer: RendererBase, point: float, *, vertical: bool) -> None:
        panel, box = self.panel, self.panel.bbox
        ruler, limits = (panel.y, panel.get_ylim()) if vertical else (panel.x, panel.get_xlim())
        start, length = (box.y0, box.height) if vertical else (box.x0, box.width)

        def place(share: float, out: float) -> tuple[float, float]:
            along = start + share * length
            return (box.x0 - out * point, along) if vertical else (along, box.y0 - out * point)

        labels = ruler.ticks(limits, length / point, vertical)
        if vertical or ruler.upward:
            style, depth = Style(ruler.size, along=1, upward=ruler.upward), ruler.widest(labels)
        else:
            style, depth = Style(ruler.size, across=1), CAP_HEIGHT * ruler.size
        places = [
            ((value - limits[0]) / (limits[1] - limits[0]), TICK + i % ruler.tiers * (depth + GAP))
            for i, value in enumerate(labels)
        ]
        ends = [end for share, out in places for end in (place(share, 0), place(share, out))]
        # The ticks of outer tiers pass behind the labels of inner ones.
        _stroke(renderer, ends, INK if ruler.tiers == 1 else _FAINT)
        for text, (share, out) in zip(labels.values(), places, strict=True):
            letter(renderer, text, *place(share, out + GAP), style)
        out = TICK + ruler.tiers * (depth + GAP) + 4
        title = Style(SIZE, across=0 if vertical else 1, upward=vertical)
        letter(renderer, ruler.title, *place(0.5, out), title)


def _stroke(renderer: RendererBase, ends: list[tuple[float, float]], colour: str) -> None:
    """A thin line between each two ends."""
    if not ends:
        return
    context = renderer.new_gc()
    context.set_foreground(colour)
    context.set_linewidth(0.5)
    path = Path(ends, [Path.MOVETO, Path.LINETO] * (len(ends) // 2))
    renderer.draw_path(context, path, IdentityTransform())
    context.restore()
