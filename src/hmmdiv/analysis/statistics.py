"""All the tables that follow from the gathered ones."""

import pandas as pd

from hmmdiv.analysis import differences, model_sets, phones, tracking
from hmmdiv.analysis.accuracy import accuracies_in
from hmmdiv.analysis.across_groups import across_groups_table
from hmmdiv.analysis.hardest_phones import hardest_phones_table
from hmmdiv.analysis.matrices import matrices_in
from hmmdiv.analysis.tables import distinct
from hmmdiv.analysis.training_size import with_sizes
from hmmdiv.settings.study import Study


def with_statistics(gathered: dict[str, pd.DataFrame], study: Study) -> dict[str, pd.DataFrame]:
    """The gathered tables and the statistics on them, by name.

    `training` becomes `iterations`, and `confusions` is summed over its speakers.
    """
    tables = dict(gathered)
    recipes, groups = distinct(tables["groups"], "recipe"), distinct(tables["groups"], "group")
    measures, confusions = tables["measures"], _over_speakers(tables["confusions"])
    accuracies = accuracies_in(tables["speakers"])
    projected = [recipe for recipe in study.recipes if recipe.features.splice]
    projected_at = {recipe.name: recipe.training.lda_at for recipe in projected}
    own_lda = [recipe.name for recipe in projected if not recipe.training.pooled_iterations]
    iterations = tracking.iterations_table(
        tables.pop("training"), tables["speakers"], measures, accuracies
    )
    matrices = matrices_in(tables["add"])
    last = iterations.groupby("recipe")["iteration"].max().to_dict()
    final = {key: matrix for key, matrix in matrices.items() if key.iteration == last[key.recipe]}
    each_phone = phones.phones_table(tables["phones"], confusions, final)
    pairs = phones.pairs_table(each_phone, confusions, final)
    sets = model_sets.model_sets_table(iterations, measures, tables["groups"], study.recipes)
    return tables | {
        "confusions": confusions,
        "common": with_sizes(tables["common"], tables["groups"]),
        "model_sets": sets,
        "model_ranks": model_sets.model_ranks_table(sets, study.recipes),
        "learning_curves": model_sets.learning_curves_table(sets),
        "hardest_phones": hardest_phones_table(tables["confusions"], each_phone),
        "iterations": iterations,
        "correlations": tracking.correlations_table(iterations, measures, accuracies, projected_at),
        "across_groups": across_groups_table(
            iterations, tables["common"], tables["groups"], own_lda
        ),
        "group_tests": differences.group_tests_table(accuracies, recipes, groups),
        "group_differences": differences.group_differences_table(accuracies, recipes, groups),
        "recipe_differences": differences.recipe_differences_table(accuracies, recipes, groups),
        "recipe_ranks": differences.recipe_ranks_table(accuracies, measures, recipes, groups),
        "phones": each_phone,
        "pairs": pairs,
        "phone_correlations": phones.phone_correlations_table(each_phone, pairs, final),
        "closer": phones.closer_table(matrices),
    }


def _over_speakers(confusions: pd.DataFrame) -> pd.DataFrame:
    keys = ["recipe", "group", "iteration", "phone", "heard"]
    return confusions.groupby(keys, sort=False)["count"].sum().reset_index()
