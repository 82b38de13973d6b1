"""Figures of recipes that warp speakers or train discriminatively."""

import numpy as np

from hmmdiv.report.looks import BLUE, GUIDE, ordered_looks, plot_estimates, shade_groups
from hmmdiv.report.panel import Ruler
from hmmdiv.report.sheet import EDGE, ONE_COLUMN, TWO_COLUMNS, Sheet
from hmmdiv.report.view import View


def warps(view: View) -> Sheet | None:
    """The spread of warps in each group."""
    if "warps" not in view.tables or (table := view.rows("warps")).empty:
        return None
    sheet = Sheet(
        ONE_COLUMN if len(table) < 9 else TWO_COLUMNS,
        "The warps of each group's training and test speakers: median, quartiles and range. Each "
        "is chosen by likelihood, without transcripts. 1 is typical of all groups' training "
        "speakers, and a shorter vocal tract has a smaller warp.",
    )
    names = Ruler("Group")
    under = names.name(list(table["group"]), sheet.width - EDGE - 0.5) + 0.2
    (panel,) = sheet.grid(1, 1, 1.6, under=under)
    panel.x, panel.y.title = names, "Warp"
    x = np.arange(len(table))
    shade_groups(panel, len(x))
    panel.axhline(1, **GUIDE)
    panel.vlines(x, table["lower_quartile"], table["upper_quartile"], color=BLUE, linewidth=3)
    look = {"color": BLUE, "marker": "o", "markerfacecolor": "white", "markersize": 4}
    plot_estimates(panel, x, table["median"], table["least"], table["most"], look)
    return sheet


def mmi(view: View) -> Sheet | None:
    """What the objective, accuracy and GADD do under discriminative training."""
    log = view.rows("iterations")
    if "mmi_objective" not in log or (log := log[log["mmi_objective"].notna()]).empty:
        return None
    first, last = log["iteration"].min(), log["iteration"].max()
    sheet = Sheet(
        TWO_COLUMNS,
        f"MMI, which starts from the models of iteration {first}: its objective on each group's "
        "training speakers, accuracy on the test speakers, and GADD. The objective may step where "
        "speakers' transforms are estimated again, or a group's own bigram takes over from the "
        "pooled one.",
    )
    looks = ordered_looks(view.groups)
    sheet.legend(looks, "Group")
    titles = {
        "mmi_objective": "Objective per frame",
        "accuracy": "Accuracy (%)",
        "gadd": "GADD (nats)",
    }
    panels = sheet.grid(3, 3, 1.9, left=0.56, indent=-0.1)
    for panel, (column, title) in zip(panels, titles.items(), strict=True):
        panel.x, panel.y.title = Ruler("Iteration", whole_numbers=True), title
        panel.set_xlim(first - 0.5, last + 0.5)
        for group, look in looks.items():
            rows = log[log["group"] == group]
            panel.plot(*rows[["iteration", column]].to_numpy(float).T, **look, markersize=2.2)
    return sheet
