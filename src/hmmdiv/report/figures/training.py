"""Figures with a point for each iteration."""

import numpy as np

from hmmdiv.analysis.tables import distinct, select
from hmmdiv.analysis.tracking import CONTROLS, PAPER_R, PAPER_STEPS, headline
from hmmdiv.report.figures.small_multiples import panel_a_group
from hmmdiv.report.lettering import INK, SMALL, Style
from hmmdiv.report.looks import (
    BLUE,
    GREY,
    GUIDE,
    VERMILION,
    Look,
    distinct_looks,
    ordered_looks,
    plot_estimates,
    shade_groups,
)
from hmmdiv.report.panel import Ruler
from hmmdiv.report.sheet import ONE_COLUMN, TWO_COLUMNS, Sheet
from hmmdiv.report.view import View
from hmmdiv.report.wording import DASH, iterations_up_to, measure_label, number


def learning_curves(view: View) -> Sheet:
    """Accuracy, GADD and log-likelihood by iteration."""
    log = view.rows("iterations", group=view.groups[0])
    splits = log[log["mixtures"].diff() > 0]
    sheet = Sheet(
        TWO_COLUMNS,
        "Phone accuracy on the test speakers, GADD, and log-likelihood of the training data after "
        "each iteration."
        + " Dashed lines mark where Gaussians were split, with the number a state from there on."
        * (not splits.empty)
        + " Bands are one standard error over the folds." * ("gadd_se" in log),
    )
    looks = ordered_looks(view.groups)
    sheet.legend(looks, "Group")
    titles = {
        "accuracy": "Accuracy (%)",
        "gadd": "GADD (nats)",
        "log_likelihood": "Log-likelihood per frame",
    }
    panels = sheet.grid(3, 3, 1.9, left=0.56, indent=-0.1)
    last = view.last_iteration
    for panel, title in zip(panels, titles.values(), strict=True):
        panel.x, panel.y.title = Ruler("Iteration", whole_numbers=True), title
        panel.set_xlim(0.5, last + 0.5)
        for iteration, mixtures in zip(splits["iteration"], splits["mixtures"], strict=True):
            panel.axvline(iteration - 0.5, **GUIDE)
            label = Style(SMALL, across=0, colour=GREY)
            panel.write(number(mixtures), (iteration - 1) / last, 1.02, label)
    for group, look in looks.items():
        rows = view.rows("iterations", group=group)
        x, every = rows["iteration"].to_numpy(), 1 + last // 25
        for panel, column in zip(panels, titles, strict=True):
            panel.plot(x, rows[column].to_numpy(), **look, markersize=2.2, markevery=every)
        if "gadd_se" in rows:
            band = rows["gadd"] - rows["gadd_se"], rows["gadd"] + rows["gadd_se"]
            panels[1].fill_between(x, *band, color=look["color"], alpha=0.2, linewidth=0)
    return sheet


def gadd_accuracy(view: View) -> Sheet:
    """The paper's claim, a panel a group."""
    last = view.last_iteration
    early = min(last, PAPER_STEPS)
    looks: dict[str, Look] = {iterations_up_to(early): {"color": BLUE, "marker": "o"}}
    if last > early:
        looks["later iterations"] = {"color": VERMILION, "marker": "^", "markerfacecolor": "white"}
    sheet, panels = panel_a_group(
        view,
        ("GADD (nats)", "Accuracy (%)"),
        "Phone accuracy against GADD, a point an iteration. The line is the least-squares fit to "
        f"{iterations_up_to(early)}, and r is Pearson's over the iterations in brackets. Each "
        "panel has its own scales.",
        {name: look | {"linestyle": "none"} for name, look in looks.items()},
    )
    for group, panel in panels.items():
        points = view.rows("iterations", group=group)[["gadd", "accuracy"]].to_numpy(float)
        for part, look in zip((points[:early], points[early:]), looks.values(), strict=False):
            panel.plot(*part.T, linestyle="none", **look)
        found = view.rows("correlations", group=group, measure="gadd", first_iteration=1)
        for line, (end, r) in enumerate(
            zip(found.last_iteration[::-1], found.r[::-1], strict=True)
        ):
            text = f"r(1{DASH}{end}) = {number(r, 3)}" if r == r else ""
            panel.write(text, 1, 0.04 + 0.1 * line, Style(SMALL, along=1, across=0))
        if np.isfinite(found["r"].iloc[0]):
            x, y = points[:early].T
            ends = np.array([x.min(), x.max()])
            panel.plot(ends, np.polyval(np.polyfit(x, y, 1), ends), color=GREY, lw=0.6, zorder=1)
    return sheet


def correlations(view: View) -> Sheet:
    """How well each measure and control tracks accuracy."""
    table = view.rows("correlations")
    early, whole = headline(table, whole=False), headline(table, whole=True)
    last = view.last_iteration
    parts = [(early, "r")] * (last > PAPER_STEPS) + [(whole, "r"), (whole, "r_partial")]
    looks = distinct_looks([name for name in distinct(table, "measure") if name not in CONTROLS])
    for control, marker, colour in zip(CONTROLS, "os", (INK, GREY), strict=True):
        looks[control] = {"color": colour, "marker": marker, "markerfacecolor": "white"}
    groups, note = view.flagged_groups()
    sheet = Sheet(
        TWO_COLUMNS if len(view.groups) > 2 else ONE_COLUMN,
        "Pearson's r between accuracy and each measure, beside two controls (open marks) that know "
        f"nothing of the distances between models. The dashed line is the paper's {PAPER_R}. The "
        "last panel shows what is left of r once log-likelihood is accounted for. Bars are 95% "
        "intervals from resampling the test speakers. A missing mark is an undefined r." + note,
    )
    sheet.legend({measure_label(name): look | {"ls": "none"} for name, look in looks.items()})
    names = Ruler()
    panels = sheet.grid(
        len(parts), 1, 1.25, under=names.name([*groups.values()], sheet.width - 0.6)
    )
    offsets = (np.arange(len(looks)) - (len(looks) - 1) / 2) * 0.8 / len(looks)
    size = min(3.5, max(2, 60 * (sheet.width - 0.6) / len(view.groups) / len(looks)))
    for panel, (rows, column) in zip(panels, parts, strict=True):
        window = iterations_up_to(rows["last_iteration"].iloc[0])
        panel.heading = window.capitalize() + ", given log-likelihood" * (column != "r")
        panel.x, panel.y.title = names, "r" if column == "r" else "Partial r"
        shade_groups(panel, len(view.groups))
        panel.axhline(PAPER_R if column == "r" else 0, **GUIDE)
        for (measure, look), offset in zip(looks.items(), offsets, strict=True):
            own = select(rows, measure=measure)
            r, low, high = (own[column + end] for end in ("", "_low", "_high"))
            plot_estimates(panel, np.arange(len(own)) + offset, r, low, high, look | {"ms": size})
        if undefined := rows[column].isna().all():
            panel.write("Undefined: see correlations.tsv", 0.5, 0.25, Style(colour=GREY))
        if undefined or column != "r":
            panel.set_ylim(-1.05, 1.05)
    sheet.x_title("Group")
    return sheet
