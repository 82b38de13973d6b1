"""Any one figure of a study, by name, as a matplotlib `Figure`."""

import re

from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text

from hmmdiv.errors import InputError
from hmmdiv.report.choosing import one_of
from hmmdiv.report.contents import SECTIONS, Plot
from hmmdiv.report.looks import VERMILION
from hmmdiv.report.style import DPI, SMALL, styled
from hmmdiv.report.view import View
from hmmdiv.report.wording import listed

_FOOT = 0.11
"""The inches under the axes that a study's marks take."""

PLOTS = {one.name: one for section in SECTIONS.values() for one in section if isinstance(one, Plot)}


def figure_names(study: View) -> list[str]:
    """The names of the figures that the study's tables allow, in the report's order."""
    return [name for name, plot in PLOTS.items() if plot.views(study)]


def named_figure(
    study: View, name: str, recipe: str | None = None, group: str | None = None
) -> Figure:
    """One figure, for one of the study's recipes and groups if it is drawn for each."""
    if name not in (names := figure_names(study)):
        cause = "lacks the tables for the" if name in PLOTS else "has no"
        raise InputError(f'This study {cause} figure "{name}". Its figures are {listed(names)}.')
    plot = PLOTS[name]
    if group is not None and plot.per != "group":
        raise InputError(f'The figure "{name}" shows all groups together. Leave out the group.')
    if recipe is not None and plot.per == "study":
        raise InputError(f'The figure "{name}" shows all recipes together. Leave out the recipe.')
    if plot.per != "study":
        recipes = [str(view.recipe) for view in plot.views(study, study.recipes)]
        if recipe is None:
            recipes = [one for one in recipes if one in study.main_recipes]
        recipe = one_of(recipes, recipe, "recipe", f'The figure "{name}"')
    if plot.per == "group":
        groups = [view.group for view in plot.views(study, [str(recipe)])]
        group = one_of(groups, group, "group", f'The figure "{name}"')
    return draw_figure(plot, study.of(recipe, group))


def draw_figure(plot: Plot, view: View) -> Figure:
    """The figure in the report's style, with the study's marks, such as of synthetic speech."""
    with styled(view.fonts.families):
        figure = plot.make(view)
        figure.set_label(". ".join([*view.marks, f"{figure.get_label()}{_key(figure, view)}"]))
        marks = ". ".join(view.marks)
        foot = _FOOT * bool(marks)
        height = round((figure.get_figheight() + foot) * DPI) / DPI
        figure.set_figheight(height)
        rest = (0, foot / height, 1, 1 - foot / height)
        figure.set_layout_engine(ConstrainedLayoutEngine(rect=rest))
        if marks:
            figure.text(0.99, 0.04 / height, marks, size=SMALL, color=VERMILION, ha="right")
    for axes in figure.axes:
        # These hold no user's name, and whoever changes them expects matplotlib's mathematics.
        axes.xaxis.label.set_parse_math(True)
        axes.yaxis.label.set_parse_math(True)
    return figure


def _key(figure: Figure, view: View) -> str:
    """A sentence on the names that this figure shows as numbers, if there are any."""
    if not view.fonts.stand_ins:
        return ""
    # Ticks have no text until they are asked for it.
    axes = [axis for one in figure.axes for axis in (one.xaxis, one.yaxis)]
    ticks = [label for axis in axes for label in axis.get_ticklabels(which="both")]
    shown = set(re.findall(r"#\d+", " ".join(t.get_text() for t in ticks + figure.findobj(Text))))
    key = [
        f"{number} is {name}" for name, number in view.fonts.stand_ins.items() if number in shown
    ]
    return f" For want of a font, {listed(key)}." if key else ""
