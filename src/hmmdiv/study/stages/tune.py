"""Choose one recipe's bigram weight and penalty without hearing a test speaker."""

import sys
from pathlib import Path
from statistics import fmean

from hmmdiv.adaptation.speakers import adapted
from hmmdiv.files.tsv import write_rows
from hmmdiv.inference.bigram import chosen_bigram
from hmmdiv.inference.decode import Decoder
from hmmdiv.inference.loop import phone_loop
from hmmdiv.inference.scoring import Scorer, accuracy
from hmmdiv.settings.recipe import RecipeSections
from hmmdiv.study.datasets import StoredDataset
from hmmdiv.study.layout import Layout
from hmmdiv.study.search import TUNED
from hmmdiv.training.series import final_models
from hmmdiv.training.tuning import Point, climb, held_out_speakers


def run(
    output: Path,
    recipe: str,
    fold: int | None,
    settings: RecipeSections,
    seed: int,
    threads: int = 1,
) -> None:
    """Train again without some training speakers, and write their accuracy at each point tried."""
    layout = Layout(output)
    training = StoredDataset(layout, settings.features, threads).side("train", fold)
    held = held_out_speakers(training.utterances, seed)
    kept = training.only(lambda u: u.speaker not in held)
    held_out = training.only(lambda u: u.speaker in held).by_group()

    trials = []
    for group, models in final_models(kept, settings).items():
        if dataset := held_out.get(group):
            bigram = chosen_bigram(models, settings.recognition, kept.utterances)
            scorer = Scorer(
                dataset.utterances, layout.folding(), settings.recognition.pronunciations
            )
            trials.append((models, bigram, adapted(models, dataset), scorer))

    def mean_accuracy(point: Point) -> float:
        accuracies = (
            accuracy(scorer.score(Decoder(models, phone_loop(bigram, *point)).transcribe(dataset)))
            for models, bigram, dataset, scorer in trials
        )
        return round(fmean(accuracies), 4)

    start = settings.recognition.bigram_weight, settings.recognition.insertion_penalty
    rows = [(*point, value) for point, value in climb(mean_accuracy, start)]
    write_rows(layout.tuning(recipe, fold), (*TUNED, "accuracy"), rows)
    weight, penalty, best = rows[0]
    print(
        f"{recipe}: bigram weight {weight:g} and penalty {penalty:g} give {best:.2f} on "
        f"{len(held)} held-out training speakers",
        file=sys.stderr,
    )
