"""Phone recognition of one group's test speakers, with the models of each iteration."""

import sys
from collections.abc import Iterator
from pathlib import Path

from hmmdiv.adaptation.on_demand import AdaptingDataset
from hmmdiv.files.tsv import write_rows
from hmmdiv.inference.bigram import perplexity
from hmmdiv.inference.decode import Decoder
from hmmdiv.inference.loop import phone_loop
from hmmdiv.inference.phone_errors import Errors
from hmmdiv.inference.scoring import Scorer, accuracy
from hmmdiv.model.storage import read_models
from hmmdiv.settings.recipe import RecognitionSettings
from hmmdiv.study.datasets import StoredDataset
from hmmdiv.study.layout import Layout
from hmmdiv.study.search import record_search, study_bigram, tuned

COLUMNS = ("iteration", "utterance", "reference", "hypothesis", *Errors._fields, "reference_phones")


def run(
    output: Path,
    recipe: str,
    place: str,
    settings: RecognitionSettings,
    first: int,
    last: int,
    table: Path,
    threads: int = 1,
) -> None:
    """Write the hypotheses and errors of iterations `first` to `last` as `table`."""
    layout = Layout(output)
    experiment = layout.experiment_at(recipe, place)
    models = read_models(experiment.models(first))
    assert models.features is not None
    stored = StoredDataset(layout, models.features, threads, experiment.group)
    tested = stored.side("test", experiment.fold)
    dataset = AdaptingDataset(tested)
    settings = tuned(settings, layout, recipe, experiment.fold)
    bigram = study_bigram(models, settings, layout, experiment.fold)
    grammar = phone_loop(bigram, settings.bigram_weight, settings.insertion_penalty)
    scorer = Scorer(tested.utterances, layout.folding(), settings.pronunciations)

    def rows() -> Iterator[tuple[object, ...]]:
        for iteration in range(first, last + 1):
            current = read_models(experiment.models(iteration))
            scored = scorer.score(Decoder(current, grammar).transcribe(dataset.adapted_to(current)))
            for utterance, one in zip(tested.utterances, scored, strict=True):
                texts = " ".join(one.reference), " ".join(one.hypothesis)
                yield iteration, utterance.name, *texts, *one.errors, one.reference_phones
            print(
                f"{recipe}/{place}: iteration {iteration}, accuracy {accuracy(scored):.2f}",
                file=sys.stderr,
            )

    write_rows(table, COLUMNS, rows())
    if first == 1:
        record_search(experiment, settings, perplexity(bigram, tested.utterances))
    if first == 1 and models.features.warp:
        sides = {"train": AdaptingDataset(stored.side("train", experiment.fold)), "test": dataset}
        warps = (
            (speaker, split, round(warp, 3))
            for split, side in sides.items()
            for (_, speaker), warp in side.adapter.warps_for(models).items()
        )
        write_rows(experiment.warps, ("speaker", "split", "warp"), warps)
