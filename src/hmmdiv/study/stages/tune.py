"""Choose one recipe's bigram weight and penalty without hearing a test speaker."""

import sys
from pathlib import Path

from hmmdiv.files.tsv import read_rows, write_rows
from hmmdiv.model.model_set import SearchWeights
from hmmdiv.model.storage import read_models
from hmmdiv.settings.recipe import RecipeSections
from hmmdiv.study.layout import Layout, fold_of
from hmmdiv.study.stages.hold_out import stored_division
from hmmdiv.training.tuning import tune_search


def run(
    output: Path, recipe: str, directory: str, settings: RecipeSections, seed: int, threads: int = 1
) -> None:
    """Write the accuracy of the models of `hold_out` at each pair tried, the chosen one first."""
    layout, fold = Layout(output), fold_of(directory)
    all_groups = layout.pooled(recipe, fold)
    division = stored_division(layout, recipe, fold, settings, seed, threads)
    groups = [
        row["group"] for row in read_rows(all_groups.held_out) if row["held_out"] != "nothing"
    ]
    trained = {group: read_models(all_groups.held_out_models(group)) for group in groups}
    trials = tune_search(division, trained, settings.recognition, seed, layout.folding())
    rows = [(*weights, accuracy) for weights, accuracy in trials]
    write_rows(all_groups.tuning, (*SearchWeights._fields, "accuracy"), rows)
    weight, penalty, best = rows[0]
    outcome = (
        "are not tuned, because no speech could be held out"
        if best is None
        else f"give {best:.2f} on held-out training speech"
    )
    print(f"{recipe}: bigram weight {weight:g} and penalty {penalty:g} {outcome}", file=sys.stderr)
