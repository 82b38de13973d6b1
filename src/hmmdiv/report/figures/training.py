"""Figures with a point for each iteration."""

import numpy as np
from matplotlib.figure import Figure

from hmmdiv.analysis.tables import distinct, rows_where
from hmmdiv.analysis.tracking import CONTROLS, LATE, PAPER_R, PAPER_STEPS, headline
from hmmdiv.report.cautions import HELD_OUT, about_held_out
from hmmdiv.report.figures.grids import (
    add_legend,
    add_note,
    axes_per_group,
    curves_by_iteration,
    grid,
    name_columns,
)
from hmmdiv.report.looks import (
    BLUE,
    GREY,
    GUIDE,
    VERMILION,
    Look,
    control_looks,
    distinct_looks,
    plot_estimates,
    shade_groups,
)
from hmmdiv.report.style import ONE_COLUMN, SMALL, TWO_COLUMNS
from hmmdiv.report.view import View
from hmmdiv.report.wording import DASH, iterations_up_to, measure_label, number

_ENDS = ("", "_low", "_high")


def learning_curves(view: View) -> Figure:
    """Accuracy, GADD, log-likelihood and held-out separability by iteration."""
    log = view.rows("iterations", group=view.groups[0])
    splits = log[log["mixtures"].diff() > 0]
    caption = (
        "Phone accuracy on the test speakers, GADD, and log-likelihood of the training data after "
        "each iteration."
        + " Dashed lines mark where Gaussians were split, with the number a state from there on."
        * (not splits.empty)
    )
    labels = {
        "accuracy": "Accuracy (%)",
        "gadd": "GADD (nats)",
        "log_likelihood": "Log-likelihood per frame",
    }
    if view.has("measures") and view.rows("measures", measure=HELD_OUT)["value"].notna().any():
        labels[HELD_OUT] = "Held-out separability"
        caption += about_held_out(view)
    figure, panels = curves_by_iteration(view, caption, labels)
    for axes in panels:
        above = {"transform": axes.get_xaxis_transform(), "ha": "center", "va": "bottom"}
        for iteration, mixtures in zip(splits["iteration"], splits["mixtures"], strict=True):
            axes.axvline(iteration - 0.5, **GUIDE)
            axes.text(iteration - 0.5, 1.01, number(mixtures), above, size=SMALL, color=GREY)
    return figure


def gadd_accuracy(view: View) -> Figure:
    """The paper's claim, a panel a group."""
    last = view.last_iteration
    early = min(last, PAPER_STEPS)
    looks: dict[str, Look] = {iterations_up_to(early): {"color": BLUE, "marker": "o"}}
    if last > early:
        looks["later iterations"] = {"color": VERMILION, "marker": "^", "markerfacecolor": "white"}
    figure, panels = axes_per_group(
        view,
        ("GADD (nats)", "Accuracy (%)"),
        "Phone accuracy against GADD, a point an iteration. The line is the least-squares fit to "
        f"{iterations_up_to(early)}, and r is Pearson's over the iterations in brackets. Each "
        "panel has its own scales.",
        {name: look | {"linestyle": "none"} for name, look in looks.items()},
    )
    for group, axes in panels.items():
        points = view.rows("iterations", group=group)[["gadd", "accuracy"]].to_numpy(float)
        for part, look in zip((points[:early], points[early:]), looks.values(), strict=False):
            axes.plot(*part.T, linestyle="none", **look)
        found = view.rows("correlations", group=group, measure="gadd", first_iteration=1)
        known = found.dropna(subset="r")[["last_iteration", "r"]].itertuples(index=False)
        add_note(axes, "\n".join(f"r(1{DASH}{k}) = {number(r, 3)}" for k, r in known), top=False)
        if np.isfinite(found["r"].iloc[0]):
            x, y = points[:early].T
            ends = np.array([x.min(), x.max()])
            axes.plot(ends, np.polyval(np.polyfit(x, y, 1), ends), color=GREY, lw=0.6, zorder=1)
    return figure


def correlations(view: View) -> Figure:
    """How well each measure and control tracks accuracy."""
    table = view.rows("correlations")
    early, whole = headline(table, whole=False), headline(table, whole=True)
    last = view.last_iteration
    parts = [(early, "r")] * (last > PAPER_STEPS) + [(whole, "r"), (whole, "r_partial")]
    late = view.has("correlations", "r_late_differences")
    parts += [(whole, "r_late_differences")] * late
    looks = distinct_looks([name for name in distinct(table, "measure") if name not in CONTROLS])
    looks |= control_looks([name for name in distinct(table, "measure") if name in CONTROLS])
    groups, note = view.flagged_labels()
    caption = (
        "Pearson's r between accuracy and each measure, beside controls (open marks) that know "
        f"nothing of the distances between models. The dashed line is the paper's {PAPER_R}. "
        "Partial r is what is left of r once log-likelihood is accounted for."
        + " The last panel asks whether a measure moves with accuracy after the first leaps." * late
        + f" Bars are {view.intervals}. A missing mark is an undefined r."
        + note
    )
    width = TWO_COLUMNS if len(groups) > 2 else ONE_COLUMN
    figure, panels = grid(caption, width, 1.4, len(parts))
    add_legend(figure, {measure_label(name): look | {"ls": "none"} for name, look in looks.items()})
    offsets = (np.arange(len(looks)) - (len(looks) - 1) / 2) * 0.8 / len(looks)
    size = min(3.5, max(2, 60 * (width - 0.6) / len(view.groups) / len(looks)))
    for axes, (rows, column) in zip(panels, parts, strict=True):
        window = iterations_up_to(rows["last_iteration"].iloc[0])
        title, label = {
            "r": (window.capitalize(), "r"),
            "r_partial": (f"{window.capitalize()}, given log-likelihood", "Partial r"),
            "r_late_differences": (f"Changes from iteration {LATE} on", "r of changes"),
        }[column]
        axes.set(title=title, ylabel=label)
        name_columns(figure, axes, groups)
        shade_groups(axes, len(view.groups))
        axes.axhline(PAPER_R if column == "r" else 0, **GUIDE)
        for (measure, look), offset in zip(looks.items(), offsets, strict=True):
            own = rows_where(rows, measure=measure).set_index("group").reindex(view.groups)
            x, estimates = (
                np.arange(len(own)) + offset,
                own.reindex(columns=[column + e for e in _ENDS]),
            )
            plot_estimates(axes, x, estimates, look | {"ms": size}, view.loose_bars)
        if undefined := rows[column].isna().all():
            add_note(axes, "Undefined: see correlations.tsv", top=False)
        if undefined or column != "r":
            axes.set_ylim(-1.05, 1.05)
    panels[-1].set_xlabel("Group")
    return figure
