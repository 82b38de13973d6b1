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
    only where that holds a value. Of one that is `folded`, the page at first shows only the title.
    """

    make: Callable[[View], Shown]
    per: Literal["study", "recipe", "group"] = "recipe"
    needs: str = "groups"
    title: str = ""
    folded: bool = True

    @property
    def name(self) -> str:
        """What its files and `hmmdiv.load_results` call it."""
        return self.make.__name__

    def views(self, study: View) -> list[View]:
        """Everything that it is made for."""
        groups = study.groups if self.per == "group" else [None]
        each = [study.of(recipe, group) for recipe in study.main_recipes for group in groups]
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
    "Summary": [
        Plot(comparisons.accuracy, title="Accuracy by group", folded=False),
        Table(listings.summary, title="The groups in brief", folded=False),
    ],
    "Groups": [
        Plot(cross_groups.cross_groups, needs="cross_groups", title="Models on other groups"),
        Table(listings.group_differences, title="Differences between groups"),
        Plot(comparisons.by_age, title="Accuracy and GADD by group"),
        Table(listings.groups_compared, title="GADD on the common phones"),
        Table(listings.across_groups, title="Correlations across groups"),
        Table(diagnostic_listings.cross_differences, needs="cross_groups", title="Other groups"),
    ],
    "Phones": [
        Plot(matrices.confusions, "group", title="Confusions", folded=False),
        Plot(phones.phone_accuracy, title="Phones' accuracy against distance"),
        Plot(phones.confusion_radd, title="Confusions against distance"),
        Table(listings.phone_correlations, title="Distances against errors"),
        Plot(matrices.dendrogram, "group", title="Phones clustered"),
        Plot(matrices.add_matrices, "group", title="Distances between phones"),
        Table(listings.closer, title="Models closer to others"),
        Table(listings.left_out, title="Phones left out of GADD"),
    ],
    "Divergence": [
        Plot(training.gadd_accuracy, title="Accuracy against GADD", folded=False),
        Table(listings.results, title="The paper's correlation"),
        Plot(training.correlations, title="Measures beside controls"),
        Plot(training.learning_curves, title="Training, iteration by iteration"),
        Table(listings.measures_compared, title="Every measure's correlations"),
        Table(listings.windows, title="Every run of nine iterations"),
    ],
    "Recipes": [
        Plot(comparisons.recipes, "study", "recipe_differences", "Recipes compared", False),
        Table(listings.recipes_compared, "study", title="Each recipe's accuracy"),
        Table(listings.recipe_differences, "study", title="Differences between recipes"),
        Table(listings.recipe_ranks, "study", title="Recipes ranked by each measure"),
    ],
    "Training": [
        Plot(adaptation.warps, needs="warps", title="Warps"),
        Table(adaptation_listings.warps_by_group, needs="warps", title="Warps by group"),
        Plot(adaptation.mmi, needs="iterations mmi_objective", title="Discriminative training"),
        Table(adaptation_listings.tuning, needs="tuning", title="Search weights"),
    ],
    "Diagnostics": [
        Table(diagnostic_listings.aligned, needs="aligned", title="The aligned test speech"),
        Plot(durations.durations, needs="durations", title="Durations"),
        Plot(durations.phone_durations, "group", "durations", "Durations by phone"),
        Plot(durations.states, "group", "states", "Time in each state"),
        Plot(dependence.autocovariance, needs="autocovariance", title="Autocovariance"),
        Plot(dependence.information, needs="information", title="Information between frames"),
        Plot(dependence.information_same_feature, needs="information", title="In one feature"),
        Table(diagnostic_listings.neighbours, needs="neighbours", title="Neighbouring frames"),
    ],
    "Corpus": [
        Table(listings.corpus, title="The groups' speech"),
        Table(listings.skipped, "study", title="Skipped utterances"),
    ],
}
