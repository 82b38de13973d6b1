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

SYNTHETIC = "Synthetic speech"
_FOOT = 0.11
"""The inches under the axes that the label of synthetic speech takes."""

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
    views = plot.views(study)
    if plot.per != "study":
        recipes = [str(view.recipe) for view in views]
        recipe = one_of(recipes, recipe, "recipe", f'The figure "{name}"')
    if plot.per == "group":
        group = one_of(study.groups, group, "group", f'The figure "{name}"')
    return draw_figure(plot, study.of(recipe, group))


def draw_figure(plot: Plot, view: View) -> Figure:
    """The figure in the report's style, marked if the speech is synthetic."""
    with styled(view.fonts.families):
        figure = plot.make(view)
        caption = f"{SYNTHETIC}. " * view.synthetic + f"{figure.get_label()}{_key(figure, view)}"
        figure.set_label(caption)
        foot = _FOOT * view.synthetic
        height = round((figure.get_figheight() + foot) * DPI) / DPI
        figure.set_figheight(height)
        rest = (0, foot / height, 1, 1 - foot / height)
        figure.set_layout_engine(ConstrainedLayoutEngine(rect=rest))
        if view.synthetic:
            figure.text(0.99, 0.04 / height, SYNTHETIC, size=SMALL, color=VERMILION, ha="right")
    for axes in figure.axes:
        # These hold no user's name, and whoever changes them expects matplotlib's mathematics.
        axes.xaxis.label.set_parse_math(True)
        axes.yaxis.label.set_parse_math(True)
    return figure


def _key(figure: Figure, view: View) -> str:
    """A sentence on the names that this figure shows as numbers, if there are any."""
    if not view.fonts.stand_ins:
        return ""
    shown = set(re.findall(r"#\d+", " ".join(text.get_text() for text in figure.findobj(Text))))
    key = [
        f"{number} is {name}" for name, number in view.fonts.stand_ins.items() if number in shown
    ]
    return f" For want of a font, {listed(key)}." if key else ""
