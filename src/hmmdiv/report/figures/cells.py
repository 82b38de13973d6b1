"""A matrix as coloured cells, with names at its edges and numbers in it."""

from collections.abc import Mapping
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection, QuadMesh
from matplotlib.colors import Normalize
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D, IdentityTransform

from hmmdiv.arrays import Float64Array
from hmmdiv.report.figures.grids import name_ticks
from hmmdiv.report.style import SMALL

# As shares of the font's size.
_DIGIT_WIDTH, _DIGIT_HEIGHT = 0.64, 0.73
_LEGIBLE = 3.0
"""The least size of a number in a cell, in points."""


def show_matrix(
    axes: Axes,
    values: Float64Array,
    names: tuple[list[str], list[str]],
    colours: str,
    norm: Normalize,
    room: float,
) -> tuple[QuadMesh, float]:
    """Draw a square cell for each value, from the top left, with the names of rows and columns.

    Returns the cells, and about how many inches wide each is if all must fit in `room`.
    """
    side = room - name_ticks(axes.yaxis, names[0], room - 0.15)
    name_ticks(axes.xaxis, names[1], side)
    y, x = (np.arange(count + 1) - 0.5 for count in values.shape)
    axes.set(xlim=x[[0, -1]], ylim=y[[-1, 0]], aspect="equal")
    mesh = axes.pcolormesh(x, y, values, cmap=colours, norm=norm, rasterized=True)
    return mesh, side / max(values.shape)


def write_cells(
    axes: Axes, mesh: QuadMesh, texts: Mapping[tuple[int, ...], str], cell: float
) -> bool:
    """Write numbers by row and column in cells that are `cell` inches wide, if they are legible.

    Returns whether they are. They are outlines in one collection, which draws far sooner than text.
    """
    sizes = [min(SMALL, 72 * cell / (_DIGIT_WIDTH * len(text) + 0.3)) for text in texts.values()]
    # Most numbers share one size, and only the few longest are made smaller to fit.
    usual = np.quantile(sizes, 0.15, method="lower")
    if usual < _LEGIBLE:
        return False
    rows, columns = np.transpose(list(texts))
    colours = mesh.to_rgba(np.ma.asarray(mesh.get_array())[rows, columns])
    dark = (colours @ [0.3, 0.59, 0.11, 0] < 0.5) & (colours[:, 3] > 0)
    numbers = PathCollection(
        [_outline(text) for text in texts.values()],
        np.minimum(sizes, usual) ** 2,
        offsets=np.transpose([columns, rows]),
        offset_transform=axes.transData,
        transform=IdentityTransform(),
        facecolors=np.repeat(dark[:, None], 3, axis=1).astype(float),
        linewidths=0,
        snap=False,
        in_layout=False,
    )
    axes.add_collection(numbers, autolim=False)
    return True


@cache
def _outline(text: str) -> Path:
    """The text at size 1, centred on the origin."""
    path = TextPath((0, 0), text, size=1)
    x = np.asarray(path.vertices)[path.codes != Path.CLOSEPOLY, 0]
    return path.transformed(Affine2D().translate(-(x.min() + x.max()) / 2, -_DIGIT_HEIGHT / 2))
