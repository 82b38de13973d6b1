"""What the report holds, in order. To add a figure or a table, write its function and list it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Generic, Literal, TypeVar

from matplotlib.figure import Figure

from hmmdiv.report import adaptation_listings, diagnostic_listings, listings
from hmmdiv.report.figures import (
    adaptation,
    comparisons,
    cross_groups,
    dependence,
    durations,
    matrices,
    phones,
    training,
)
from hmmdiv.report.listing import Listing
from hmmdiv.report.view import View
from hmmdiv.settings.names import folder_name

Shown = TypeVar("Shown")


@dataclass(frozen=True)
class Exhibit(Generic[Shown]):
    """A figure or table, made once for the study, for each recipe, or for each of their groups.

    It takes the name of `make`. With `needs`, a table and perhaps one of its columns, it is made
    only where that holds a value.
    """

    make: Callable[[View], Shown]
    per: Literal["study", "recipe", "group"] = "recipe"
    needs: str = "groups"

    @property
    def name(self) -> str:
        """What its files and `hmmdiv.load_results` call it."""
        return self.make.__name__

    def views(self, study: View) -> list[View]:
        """Everything that it is made for."""
        groups = study.groups if self.per == "group" else [None]
        each = [study.of(recipe, group) for recipe in study.recipes for group in groups]
        views = [study] if self.per == "study" else each
        return [view for view in views if view.has(*self.needs.split())]

    def stem(self, view: View) -> PurePosixPath:
        """Its place under figures/: NAME, RECIPE/NAME or RECIPE/NAME-GROUP."""
        name = self.name + (f"-{folder_name(view.group)}" if view.group else "")
        return PurePosixPath(folder_name(view.recipe) if view.recipe else "", name)


class Plot(Exhibit[Figure]):
    """A figure, whose label is its caption."""


class Table(Exhibit[Listing | None]):
    """A table. It is left out where it has no rows, or `make` returns None."""


SECTIONS: dict[str, list[Plot | Table]] = {
    "The corpus": [
        Table(listings.corpus),
        Table(listings.skipped, "study"),
    ],
    "Does GADD track accuracy?": [
        Table(listings.results),
        Plot(training.gadd_accuracy),
        Plot(training.learning_curves),
        Plot(training.correlations),
        Table(listings.measures_compared),
        Table(listings.windows),
    ],
    "Groups compared": [
        Plot(comparisons.by_age),
        Table(listings.groups_compared),
        Table(listings.across_groups),
        Table(listings.group_differences),
    ],
    "Warps, MMI and tuning": [
        Plot(adaptation.warps, needs="warps"),
        Table(adaptation_listings.warps_by_group, needs="warps"),
        Plot(adaptation.mmi, needs="iterations mmi_objective"),
        Table(adaptation_listings.tuning, needs="tuning"),
    ],
    "Models on other groups": [
        Plot(cross_groups.cross_groups, needs="cross_groups"),
        Table(diagnostic_listings.cross_differences, needs="cross_groups"),
    ],
    "Recipes compared": [
        Plot(comparisons.recipes, "study", needs="recipe_differences"),
        Table(listings.recipes_compared, "study"),
        Table(listings.recipe_differences, "study"),
        Table(listings.recipe_ranks, "study"),
    ],
    "Phones": [
        Plot(matrices.add_matrices, "group"),
        Plot(matrices.dendrogram, "group"),
        Plot(matrices.confusions, "group"),
        Plot(phones.confusion_radd),
        Plot(phones.phone_accuracy),
        Table(listings.phone_correlations),
        Table(listings.closer),
        Table(listings.left_out),
    ],
    "What the models capture": [
        Table(diagnostic_listings.aligned, needs="aligned"),
        Plot(durations.durations, needs="durations"),
        Plot(durations.phone_durations, "group", needs="durations"),
        Plot(durations.states, "group", needs="states"),
        Plot(dependence.autocovariance, needs="autocovariance"),
        Plot(dependence.information, needs="information"),
        Plot(dependence.information_same_feature, needs="information"),
        Table(diagnostic_listings.neighbours, needs="neighbours"),
    ],
}
