"""What the report holds, in order. To add a figure or a table, write its function and list it."""

from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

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
from hmmdiv.report.sheet import Sheet
from hmmdiv.report.view import View
from hmmdiv.settings.names import folder_name


class Exhibit(NamedTuple):
    """A figure or table, made once for the study, for each recipe, or for each of their groups.

    Its files take the name of `make`, which returns None where the study has nothing to show.
    """

    make: Callable[[View], Sheet | Listing | None]
    per: Literal["study", "recipe", "group"] = "recipe"

    def views(self, study: View) -> list[View]:
        """Everything that it is made for."""
        if self.per == "study":
            return [study]
        groups = study.groups if self.per == "group" else [None]
        return [study.of(recipe, group) for recipe in study.recipes for group in groups]

    def stem(self, view: View) -> PurePosixPath:
        """Its place under figures/: NAME, RECIPE/NAME or RECIPE/NAME-GROUP."""
        name = self.make.__name__ + (f"-{folder_name(view.group)}" if view.group else "")
        return PurePosixPath(folder_name(view.recipe) if view.recipe else "", name)


SECTIONS = {
    "The corpus": [
        Exhibit(listings.corpus),
        Exhibit(listings.skipped, "study"),
    ],
    "Does GADD track accuracy?": [
        Exhibit(listings.results),
        Exhibit(training.gadd_accuracy),
        Exhibit(training.learning_curves),
        Exhibit(training.correlations),
        Exhibit(listings.measures_compared),
        Exhibit(listings.windows),
    ],
    "Groups compared": [
        Exhibit(comparisons.by_age),
        Exhibit(listings.groups_compared),
        Exhibit(listings.across_groups),
        Exhibit(listings.group_differences),
    ],
    "Warps, MMI and tuning": [
        Exhibit(adaptation.warps),
        Exhibit(adaptation_listings.warps_by_group),
        Exhibit(adaptation.mmi),
        Exhibit(adaptation_listings.tuning),
    ],
    "Models on other groups": [
        Exhibit(cross_groups.cross_groups),
        Exhibit(diagnostic_listings.cross_differences),
    ],
    "Recipes compared": [
        Exhibit(comparisons.recipes, "study"),
        Exhibit(listings.recipes_compared, "study"),
        Exhibit(listings.recipe_differences, "study"),
        Exhibit(listings.recipe_ranks, "study"),
    ],
    "Phones": [
        Exhibit(matrices.add_matrices, "group"),
        Exhibit(matrices.dendrogram, "group"),
        Exhibit(matrices.confusions, "group"),
        Exhibit(phones.confusion_radd),
        Exhibit(phones.phone_accuracy),
        Exhibit(listings.phone_correlations),
        Exhibit(listings.closer),
        Exhibit(listings.left_out),
    ],
    "What the models capture": [
        Exhibit(diagnostic_listings.aligned),
        Exhibit(durations.durations),
        Exhibit(durations.phone_durations, "group"),
        Exhibit(durations.states, "group"),
        Exhibit(dependence.autocovariance),
        Exhibit(dependence.information),
        Exhibit(dependence.information_same_feature),
        Exhibit(diagnostic_listings.neighbours),
    ],
}
