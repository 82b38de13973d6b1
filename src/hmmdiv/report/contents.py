"""What the report holds, in order. To add a figure or a table, write its function and list it."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from pathlib import PurePosixPath
from typing import Generic, Literal, TypeVar

from matplotlib.figure import Figure

from hmmdiv.report.figures import (
    adaptation,
    breakdown,
    comparisons,
    cross_groups,
    dependence,
    durations,
    matrices,
    model_sets,
    phones,
    training,
)
from hmmdiv.report.listing import Listing
from hmmdiv.report.listings import breakdown as breakdown_tables
from hmmdiv.report.listings import diagnostics, groups, recipes, tracking
from hmmdiv.report.listings import phones as phone_tables
from hmmdiv.report.listings import training as training_tables
from hmmdiv.report.view import View
from hmmdiv.settings.names import folder_name

Shown = TypeVar("Shown")


@dataclass(frozen=True)
class Exhibit(Generic[Shown]):
    """A figure or table, made once for the study, for each recipe, or for each of their groups.

    It takes the name of `make`. With `needs`, a table and perhaps one of its columns, it is made
    only where that holds a value; with `when`, only where that is true. Of one that is `folded`,
    the page at first shows only the title.
    """

    make: Callable[[View], Shown]
    per: Literal["study", "recipe", "group"] = "recipe"
    needs: str = "groups"
    _: KW_ONLY
    title: str = ""
    folded: bool = True
    when: Callable[[View], bool] = lambda view: True

    @property
    def name(self) -> str:
        """What its files and `hmmdiv.load_results` call it."""
        return self.make.__name__

    def views(self, study: View, recipes: list[str] | None = None) -> list[View]:
        """Everything that it is made for, among these recipes or else the main ones."""
        groups = study.groups if self.per == "group" else [None]
        each = [study.of(name, group) for name in recipes or study.main_recipes for group in groups]
        views = [study] if self.per == "study" else each
        return [view for view in views if view.has(*self.needs.split()) and self.when(view)]

    def stem(self, view: View) -> PurePosixPath:
        """Its place under figures/: NAME, RECIPE/NAME or RECIPE/NAME-GROUP."""
        name = self.name + (f"-{folder_name(view.group)}" if view.group else "")
        return PurePosixPath(folder_name(view.recipe) if view.recipe else "", name)


class Plot(Exhibit[Figure]):
    """A figure, whose label is its caption."""


class Table(Exhibit[Listing | None]):
    """A table. It is left out where it has no rows, or `make` returns None."""


def _several_recipes(view: View) -> bool:
    return len(view.main_recipes) > 1


def _several_runs(view: View) -> bool:
    return len(view.recipes) > 1


def _is_base(view: View) -> bool:
    return view.recipe in set(view.tables["learning_curves"]["base_recipe"])


SECTIONS: dict[str, list[Plot | Table]] = {
    "Summary": [
        Plot(comparisons.accuracy, title="Accuracy by group", folded=False),
        Table(groups.summary, title="Final results", folded=False),
    ],
    "Groups": [
        Table(groups.test_only, needs="test_only group", title="Test-only groups", folded=False),
        Plot(cross_groups.cross_groups, needs="cross_groups", title="Models on other groups"),
        Table(groups.cross_differences, needs="cross_groups", title="The cost of other models"),
        Table(groups.group_differences, title="Differences between groups"),
        Plot(comparisons.by_age, title="Accuracy and GADD by group"),
        Table(groups.groups_compared, title="GADD on the common phones"),
        Table(
            groups.across_groups,
            title="Correlations across groups",
            when=lambda view: len(view.groups) > 1,
        ),
    ],
    "Breakdown": [
        Plot(
            breakdown.breakdown_speakers,
            needs="breakdown",
            title="Each speaker's accuracy",
            folded=False,
        ),
        Table(
            breakdown_tables.breakdown_differences,
            needs="breakdown_differences",
            title="Differences by attribute",
            folded=False,
        ),
        Table(breakdown_tables.breakdown, needs="breakdown", title="Accuracy by attribute"),
        Table(
            breakdown_tables.breakdown_left_out,
            "study",
            "breakdown_left_out column",
            title="Speakers left out",
        ),
    ],
    "Phones": [
        Table(
            phone_tables.hardest_phones,
            "group",
            "hardest_phones",
            title="The hardest phones",
            folded=False,
        ),
        Plot(matrices.confusions, "group", title="Confusions"),
        Plot(matrices.held_out_matrix, "group", "held_out_matrix", title="Held-out confusions"),
        Plot(phones.phone_accuracy, title="Phones' accuracy against distance"),
        Plot(phones.confusion_radd, title="Confusions against distance"),
        Table(phone_tables.phone_correlations, title="Distances against errors"),
        Plot(matrices.dendrogram, "group", title="Phones clustered"),
        Plot(matrices.add_matrices, "group", title="Distances between phones"),
        Table(phone_tables.closer, title="Models closer to others"),
        Table(phone_tables.left_out, title="Phones left out of GADD"),
    ],
    "Divergence": [
        Plot(training.gadd_accuracy, title="Accuracy against GADD", folded=False),
        Table(tracking.results, title="The paper's correlation"),
        Table(tracking.model_ranks, "study", "model_ranks group", title="Sets of models ranked"),
        Plot(
            model_sets.ranking_by_gadd,
            "study",
            "model_ranks group",
            title="Sets of models by GADD",
            when=_several_runs,
        ),
        Plot(
            model_sets.ranking_by_held_out,
            "study",
            "model_sets held_out_separability",
            title="Sets of models by held-out separability",
            when=_several_runs,
        ),
        Plot(training.correlations, title="Measures beside controls"),
        Plot(training.learning_curves, title="Training, iteration by iteration"),
        Table(tracking.measures_compared, title="Every measure's correlations"),
        Table(tracking.windows, title="Every run of nine iterations"),
    ],
    "Recipes": [
        Plot(
            comparisons.recipes,
            "study",
            title="Recipes compared",
            folded=False,
            when=_several_recipes,
        ),
        Plot(
            model_sets.amounts,
            needs="learning_curves",
            title="Amounts of training speech",
            folded=False,
            when=_is_base,
        ),
        Table(recipes.by_amount, needs="learning_curves", title="Results by amount of speech"),
        Table(recipes.recipes_compared, "study", title="Accuracy by recipe", when=_several_recipes),
        Table(recipes.recipe_differences, "study", title="Differences between recipes"),
        Table(recipes.recipe_ranks, "study", title="Recipes ranked by each measure"),
    ],
    "Training": [
        Table(training_tables.tuning, needs="tuning", title="Search weights"),
        Table(training_tables.held_out, needs="held_out", title="Held-out speech"),
        Plot(adaptation.warps, needs="warps", title="Warps"),
        Table(training_tables.warps_by_group, needs="warps", title="Warps by group"),
        Plot(adaptation.mmi, needs="iterations mmi_objective", title="Discriminative training"),
    ],
    "Diagnostics": [
        Table(diagnostics.aligned, needs="aligned", title="The aligned test speech"),
        Plot(durations.durations, needs="durations", title="Durations"),
        Plot(durations.phone_durations, "group", "durations", title="Durations by phone"),
        Plot(durations.states, "group", "states", title="Time in each state"),
        Plot(dependence.autocovariance, needs="autocovariance", title="Autocovariance"),
        Plot(dependence.information, needs="information", title="Information between frames"),
        Plot(
            dependence.information_same_feature,
            needs="information",
            title="Information within each feature",
        ),
        Table(diagnostics.neighbours, needs="neighbours", title="Neighbouring frames"),
    ],
    "Corpus": [
        Table(groups.corpus, title="The groups' speech"),
        Table(groups.untrained_groups, "study", "test_only group", title="Test-only speech"),
        Table(groups.skipped, "study", title="Skipped utterances"),
    ],
}
