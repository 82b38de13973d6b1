"""Plain text on figures, some twenty times as fast as matplotlib's `Text`.

A study's figures hold thousands of labels but few different ones, so a PNG gets each from a cache
of pixels. PDF and SVG get real text. Nothing is read as mathematics: a `$` is a dollar sign.
"""

import math
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

SIZE = 7.0
SMALL = 6.0
INK = "#1a1a1a"

# The font comes with matplotlib, so figures are the same everywhere, and it covers the IPA.
_FAMILY = "DejaVu Sans"
CAP_HEIGHT = 0.73


class Style(NamedTuple):
    """How a label looks, and which of its points is put at the given place."""

    size: float = SIZE
    along: float = 0.5
    """0 is the start of the text, and 1 its end."""
    across: float = 0.5
    """0 is the baseline, and 1 the top of a capital."""
    upward: bool = False
    colour: str = INK


@cache
def _font(size: float) -> FontProperties:
    return FontProperties(family=[_FAMILY], size=size)


@cache
def _advance(text: str) -> float:
    # Matplotlib measures ink. Between two bars, the room at the text's ends counts too.
    framed, bars = (
        text_to_path.get_text_width_height_descent(line, _font(1), ismath=False)[0]
        for line in (f"|{text}|", "||")
    )
    return framed - bars


def text_width(text: str, size: float = SIZE) -> float:
    """In points."""
    return size * _advance(text)


def shortened(text: str, points: float, size: float = SIZE) -> str:
    """One line, no wider than `points`. The middle goes, as names tend to differ at their ends."""
    text = " ".join(text.split())
    if text_width(text, size) <= points:
        return text
    for kept in range(min(len(text) // 2, int(points / size) + 1), 0, -1):
        if text_width(short := f"{text[:kept]}…{text[-kept:]}", size) <= points:
            return short
    return "…"


def letter(renderer: RendererBase, text: str, x: float, y: float, style: Style) -> None:
    """Draw one line of text at a place given in display units."""
    if not text:
        return
    point = float(np.asarray(renderer.points_to_pixels(1.0)))
    along = style.along * text_width(text, style.size) * point
    across = style.across * CAP_HEIGHT * style.size * point
    x, y = (x + across, y - along) if style.upward else (x - along, y - across)
    if not isinstance(renderer, RendererAgg):
        _draw_text(renderer, text, x, y, style)
        return
    pixels, margin = _stamp(text, style.size, style.colour, renderer.dpi)
    if style.upward:
        pixels, corner = np.rot90(pixels, -1), (x + margin - len(pixels), y - margin)
    else:
        corner = (x - margin, y - margin)
    renderer.draw_image(_plain_context(), round(corner[0]), round(corner[1]), pixels)


def _draw_text(renderer: RendererBase, text: str, x: float, y: float, style: Style) -> None:
    context = renderer.new_gc()
    context.set_foreground(style.colour)
    if renderer.flipy():
        y = renderer.get_canvas_width_height()[1] - y
    renderer.draw_text(context, x, y, text, _font(style.size), 90 * style.upward)
    context.restore()


@cache
def _plain_context() -> Any:
    return RendererAgg(1, 1, 72).new_gc()


@cache
def _stamp(text: str, size: float, colour: str, dpi: float) -> tuple[Any, int]:
    """The text's pixels, bottom row first, and the margin left of it and under its baseline."""
    em = size * dpi / 72
    margin = math.ceil(0.35 * em)
    canvas = RendererAgg(math.ceil(1.1 * _advance(text) * em) + 2 * margin, 4 * margin, dpi)
    _draw_text(canvas, text, margin, margin, Style(size, colour=colour))
    return np.asarray(canvas.buffer_rgba())[::-1].copy(), margin
