"""Make a finished figure quicker to lay out and save, without changing how it looks.

A matplotlib tick is five artists, and its label is measured six times on the way to a file. With a
tick for each phone, that is most of the time that a matrix takes.
"""

import numpy as np
from matplotlib.axis import Axis
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.ticker import FixedLocator

_FEW_TICKS = 8


def lighten_ticks(axis: Axis) -> None:
    """Turn a long run of named ticks into plain text and one line of marks.

    The first, the last and the deepest stay ticks, since they decide the layout. Afterwards the
    axis no longer follows `tick_params` or a new label, so this is only for a figure being saved.
    """
    if not axis.get_label_text():
        # An empty label is otherwise placed too, by measuring every tick.
        axis.set_label_coords(0.5, 0.5)
    locator, axes = axis.get_major_locator(), axis.axes
    if not isinstance(locator, FixedLocator) or len(places := np.array(locator())) <= _FEW_TICKS:
        return
    across, model = axis is axes.xaxis, axis.get_major_ticks(1)[0]
    points = np.outer(places, (1, 0) if across else (0, 1))
    names = axis.get_major_formatter().format_ticks(list(places))
    texts = [Text(x, y, name) for (x, y), name in zip(points, names, strict=True)]
    for text in texts:
        text.update_from(model.label1)
        text.set_figure(axes.figure)
    deepest = int(np.argmax([text.get_window_extent().size[int(across)] for text in texts]))
    kept = np.isin(np.arange(len(places)), [0, deepest, len(places) - 1])
    axis.set_major_locator(FixedLocator(list(places[kept])))
    marks = Line2D(*points[~kept].T)
    marks.update_from(model.tick1line)
    for artist in [marks, *(text for text, real in zip(texts, kept, strict=True) if not real)]:
        artist.set_clip_on(False)
        artist.set_in_layout(False)
        artist.set_zorder(axis.get_zorder())
        axes.add_artist(artist)
