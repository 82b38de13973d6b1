"""Choose one recipe's bigram weight and penalty without hearing a test speaker."""

import sys
from pathlib import Path

from hmmdiv.files.tsv import write_rows
from hmmdiv.model.model_set import SearchWeights
from hmmdiv.settings.recipe import RecipeSections
from hmmdiv.study.datasets import StoredDataset
from hmmdiv.study.layout import Layout, fold_of
from hmmdiv.training.tuning import tune_search


def run(
    output: Path, recipe: str, directory: str, settings: RecipeSections, seed: int, threads: int = 1
) -> None:
    """Train again without some training speakers, and write their accuracy at each point tried."""
    layout, fold = Layout(output), fold_of(directory)
    training = StoredDataset(layout, recipe, settings.features, threads).training(
        fold, settings.training.speaker_share
    )
    trials, speakers = tune_search(training, settings, seed, layout.folding())
    rows = [(*weights, accuracy) for weights, accuracy in trials]
    write_rows(layout.pooled(recipe, fold).tuning, (*SearchWeights._fields, "accuracy"), rows)
    weight, penalty, best = rows[0]
    print(
        f"{recipe}: bigram weight {weight:g} and penalty {penalty:g} give {best:.2f} on "
        f"{speakers} held-out training speakers",
        file=sys.stderr,
    )
