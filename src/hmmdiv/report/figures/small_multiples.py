"""A sheet with the same plot for every group."""

import math

from hmmdiv.report.lettering import Style
from hmmdiv.report.looks import Look
from hmmdiv.report.panel import Panel
from hmmdiv.report.sheet import EDGE, ONE_COLUMN, TWO_COLUMNS, Sheet
from hmmdiv.report.view import View


def panel_a_group(
    view: View,
    titles: tuple[str, str],
    caption: str,
    legend: dict[str, Look] | None = None,
    *,
    left: float = 0.3,
) -> tuple[Sheet, dict[str, Panel]]:
    """The sheet, and each group's panel. `titles` are those of x and y."""
    count = len(view.groups)
    columns = math.ceil(count / math.ceil(count / 5))
    sheet = Sheet(TWO_COLUMNS if columns > 2 else ONE_COLUMN, caption)
    if legend:
        sheet.legend(legend)
    top = sheet.height
    height = min(0.8 * sheet.width / columns, 2.0)
    panels = sheet.grid(count, columns, height, left=left, under=0.16, indent=0.14)
    sheet.write(titles[1], EDGE, (top + sheet.height) / 2, Style(upward=True))
    sheet.x_title(titles[0])
    for group, panel in zip(view.groups, panels, strict=True):
        panel.heading = f"Group {group}"
    return sheet, dict(zip(view.groups, panels, strict=True))
