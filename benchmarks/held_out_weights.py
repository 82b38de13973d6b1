"""How near the weights chosen on held-out speakers come to the best pair on the test speakers.

    python -m benchmarks.held_out_weights RESULTS [RECIPE ...]

RESULTS is a study's output folder, of which only the corpus and the features are read. The recipes
are those of config/recipes.yaml. Accuracies are means over the groups, of the last models.
"""

import sys
from itertools import product
from pathlib import Path
from statistics import fmean

from hmmdiv.adaptation.on_demand import AdaptingDataset
from hmmdiv.inference.search import search_setter
from hmmdiv.model.model_set import SearchWeights
from hmmdiv.parallel import one_blas_thread
from hmmdiv.settings.load import parse_study, read_config
from hmmdiv.settings.recipe import USUAL_WEIGHTS, Recipe
from hmmdiv.study.datasets import StoredDataset
from hmmdiv.study.layout import Layout
from hmmdiv.training.held_out import hold_out, train_on_kept
from hmmdiv.training.series import final_models
from hmmdiv.training.tuning import ScoredSpeech, tune_search

RECIPES = Path(__file__).parents[1] / "config" / "recipes.yaml"
SEED = 0


def compare(layout: Layout, recipe: Recipe) -> str:
    """Returns lines with the test accuracy of the usual, the chosen and the best pairs."""
    stored = StoredDataset(layout, recipe.name, recipe.features, 1)
    training, settings, folding = stored.training(None, 1), recipe.recognition, layout.folding()
    division = hold_out(training, training, SEED)
    trained = {group: series[-1] for group, series in train_on_kept(division, recipe)}
    chosen, *_ = tune_search(division, trained, settings, SEED, folding)
    usual = SearchWeights(**USUAL_WEIGHTS)
    found: dict[SearchWeights, list[float]] = {}

    tests = []
    for group, models in final_models(training, recipe).items():
        models = search_setter(models, settings, training.utterances)(models)
        speech = AdaptingDataset(stored.test(None, group)).adapted_to(models)
        tests.append(ScoredSpeech(models, speech, settings, folding))

    def mean_accuracy(weights: SearchWeights) -> float:
        if weights not in found:
            found[weights] = [test.accuracy(weights) for test in tests]
        return fmean(found[weights])

    best = max((usual, chosen.weights), key=mean_accuracy)
    for ratio, step in ((1.25, 4), (1.1, 2), (1.1, 1)):
        centre = None
        while centre != best:
            weight, penalty = centre = best
            near = product((weight, weight / ratio, weight * ratio), (0, -step, step))
            best = max(
                (SearchWeights(round(w, 2), penalty + p) for w, p in near), key=mean_accuracy
            )
    lines = [
        f"{recipe.name}: {name} ({weights[0]:g}, {weights[1]:g}) {mean_accuracy(weights):.2f}"
        for name, weights in (("usual", usual), ("chosen", chosen.weights), ("best", best))
    ]
    each = fmean(map(max, zip(*found.values(), strict=True)))
    return "\n".join([*lines, f"{recipe.name}: each group's own best of {len(found)} {each:.2f}"])


@one_blas_thread()
def main(results: str, *names: str) -> None:
    """Print the comparison for each recipe."""
    study = parse_study(read_config([RECIPES]) | {"corpus": {"format": "synthetic"}})
    recipes = {recipe.name: recipe for recipe in study.recipes}
    for name in names or ("default", "statics", "five-states"):
        print(compare(Layout(results), recipes[name]), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
