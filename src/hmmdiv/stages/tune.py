"""Choose one recipe's bigram weight and penalty without hearing a test speaker."""

import sys
from pathlib import Path
from statistics import fmean

from hmmdiv.adaptation.speakers import adapted
from hmmdiv.corpus.manifest import read_manifest
from hmmdiv.features.store import FeatureStore
from hmmdiv.files.tsv import read_rows, write_rows
from hmmdiv.inference.loop import phone_loop
from hmmdiv.inference.speech import Speech
from hmmdiv.recognition.decode import Decoder
from hmmdiv.recognition.scoring import count_errors, scored_phones
from hmmdiv.settings.recipe import RecipeSections
from hmmdiv.stages.layout import Results
from hmmdiv.stages.recognize import _decoded, chosen_bigram
from hmmdiv.training.tuning import Point, climb, final_models, held_out_speakers


def run(
    output: Path,
    recipe: str,
    fold: int | None,
    settings: RecipeSections,
    seed: int,
    threads: int = 1,
) -> None:
    """Train again without some training speakers, and write their accuracy at each point tried."""
    results = Results(output)
    training = [u for u in read_manifest(results.utterances) if u.split_in(fold) == "train"]
    held = held_out_speakers(training, seed)
    kept = [u for u in training if u.speaker not in held]
    store = FeatureStore(results.features(settings.features), settings.features)
    folding = {row["phone"]: row["scored_as"] for row in read_rows(results.scoring_map)}

    trials = []
    for group, models in final_models(Speech(kept, store, threads), settings).items():
        if utterances := [u for u in training if u.group == group and u.speaker in held]:
            speech = adapted(models, Speech(utterances, store, threads))
            bigram = chosen_bigram(models, settings.recognition, lambda: kept)
            references = [scored_phones(u.phones, folding) for u in utterances]
            trials.append((models, bigram, speech, references))

    def mean_accuracy(point: Point) -> float:
        accuracies = []
        for models, bigram, speech, references in trials:
            paths = _decoded(Decoder(models, phone_loop(bigram, *point)), speech)
            heard = (scored_phones(path.names, folding) for path in paths)
            wrong = sum(map(sum, map(count_errors, references, heard)))
            accuracies.append(100 * (1 - wrong / max(1, sum(map(len, references)))))
        return round(fmean(accuracies), 4)

    start = settings.recognition.bigram_weight, settings.recognition.insertion_penalty
    rows = [(*point, accuracy) for point, accuracy in climb(mean_accuracy, start)]
    write_rows(
        results.tuning(recipe, fold), ("bigram_weight", "insertion_penalty", "accuracy"), rows
    )
    weight, penalty, accuracy = rows[0]
    print(
        f"{recipe}: bigram weight {weight:g} and penalty {penalty:g} give {accuracy:.2f} on "
        f"{len(held)} held-out training speakers",
        file=sys.stderr,
    )
