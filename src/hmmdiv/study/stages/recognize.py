"""Phone recognition of one group's test speakers, with the models of each iteration."""

import sys
from collections.abc import Iterator
from pathlib import Path

from hmmdiv.adaptation.on_demand import AdaptingDataset
from hmmdiv.files.tsv import read_rows, write_rows
from hmmdiv.inference.bigram import perplexity
from hmmdiv.inference.phone_errors import Errors
from hmmdiv.inference.scoring import Scorer, accuracy
from hmmdiv.inference.search import decoder_of, search_setter
from hmmdiv.model.model_set import SearchWeights
from hmmdiv.model.storage import read_models, save_models
from hmmdiv.settings.recipe import RecognitionSettings
from hmmdiv.study.datasets import StoredDataset, training_utterances
from hmmdiv.study.layout import Layout

COLUMNS = ("iteration", "utterance", "reference", "hypothesis", *Errors._fields, "reference_phones")


def run(
    output: Path,
    recipe: str,
    directory: str,
    settings: RecognitionSettings,
    first: int,
    last: int,
    table: Path,
    share: float = 1,
    threads: int = 1,
) -> None:
    """Write the hypotheses of iterations `first` to `last` as `table`, and the models as used."""
    layout = Layout(output)
    experiment = layout.experiment_at(recipe, directory)
    models = read_models(experiment.checkpoint(first))
    assert models.features is not None
    stored = StoredDataset(layout, recipe, models.features, threads, experiment.group)
    tested = stored.test(experiment.fold)
    dataset = AdaptingDataset(tested)
    if settings.tuned:
        chosen, *_ = read_rows(layout.pooled(recipe, experiment.fold).tuning)
        settings = settings.model_copy(update={k: float(chosen[k]) for k in SearchWeights._fields})
    training = training_utterances(layout, recipe, experiment.fold, share)
    with_search = search_setter(models, settings, training)
    scorer = Scorer(tested.utterances, layout.folding(), settings.pronunciations)

    def rows() -> Iterator[tuple[object, ...]]:
        for iteration in range(first, last + 1):
            current = with_search(read_models(experiment.checkpoint(iteration)))
            save_models(current, experiment.models(iteration))
            scored = scorer.score(decoder_of(current).transcribe(dataset.adapted_to(current)))
            for utterance, one in zip(tested.utterances, scored, strict=True):
                texts = " ".join(one.reference), " ".join(one.hypothesis)
                yield iteration, utterance.name, *texts, *one.errors, one.reference_phones
            print(
                f"{recipe}/{directory}: iteration {iteration}, accuracy {accuracy(scored):.2f}",
                file=sys.stderr,
            )

    write_rows(table, COLUMNS, rows())
    if first == 1:
        used = with_search(models)
        assert used.bigram is not None and used.search is not None
        row = round(perplexity(used.bigram, tested.utterances), 4), settings.bigram, *used.search
        write_rows(experiment.bigram, ("perplexity", "bigram", *SearchWeights._fields), [row])
    if first == 1 and models.features.warp:
        sides = {"train": AdaptingDataset(stored.training(experiment.fold, share)), "test": dataset}
        warps = (
            (speaker, split, round(warp, 3))
            for split, side in sides.items()
            for (_, speaker), warp in side.adapter.warps_for(models).items()
        )
        write_rows(experiment.warps, ("speaker", "split", "warp"), warps)
