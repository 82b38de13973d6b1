"""Phone recognition of one group's test speakers, with the models of each iteration."""

import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from hmmdiv.adaptation.on_demand import AdaptingSpeech
from hmmdiv.arrays import Float32Array
from hmmdiv.corpus.manifest import Utterance, read_manifest
from hmmdiv.features.store import FeatureStore
from hmmdiv.files.tsv import read_rows, write_rows
from hmmdiv.inference.bigram import estimate_bigram, perplexity, uniform_bigram
from hmmdiv.inference.loop import phone_loop
from hmmdiv.inference.speech import Batch, Speech
from hmmdiv.model.model_set import Bigram, ModelSet
from hmmdiv.model.storage import read_models
from hmmdiv.recognition.decode import Decoder, Hypothesis
from hmmdiv.recognition.scoring import Errors, count_errors, scored_phones
from hmmdiv.settings.recipe import RecognitionSettings
from hmmdiv.stages.layout import Results

COLUMNS = ("iteration", "utterance", "reference", "hypothesis", *Errors._fields)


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
    results = Results(output)
    cell = results.cell_at(recipe, place)
    group, fold = cell.group, cell.fold
    models = read_models(cell.models(first))
    assert models.features is not None
    everyone = read_manifest(results.utterances, group)
    utterances = [u for u in everyone if u.split_in(fold) == "test"]
    store = FeatureStore(results.features(models.features), models.features)
    speech = AdaptingSpeech(Speech(utterances, store, threads))
    settings = tuned(settings, results, recipe, fold)
    bigram = _bigram(models, settings, results, fold)
    grammar = phone_loop(bigram, settings.bigram_weight, settings.insertion_penalty)
    folding = {row["phone"]: row["scored_as"] for row in read_rows(results.scoring_map)}
    references = [scored_phones(utterance.phones, folding) for utterance in utterances]
    reference_phones = max(1, sum(map(len, references)))

    def rows() -> Iterator[tuple[object, ...]]:
        for iteration in range(first, last + 1):
            current = read_models(cell.models(iteration))
            hypotheses = _decoded(Decoder(current, grammar), speech.heard_by(current))
            wrong = 0
            for utterance, reference, path in zip(utterances, references, hypotheses, strict=True):
                heard = scored_phones(path.names, folding)
                errors = count_errors(reference, heard)
                wrong += sum(errors)
                yield iteration, utterance.name, " ".join(reference), " ".join(heard), *errors
            accuracy = 100 * (1 - wrong / reference_phones)
            print(
                f"{recipe}/{place}: iteration {iteration}, accuracy {accuracy:.2f}",
                file=sys.stderr,
            )

    write_rows(table, COLUMNS, rows())
    if first == 1:
        write_rows(cell.bigram, ["perplexity"], [[round(perplexity(bigram, utterances), 4)]])
    if first == 1 and models.features.warp:
        training = [u for u in everyone if u.split_in(fold) == "train"]
        sides = {"train": AdaptingSpeech(Speech(training, store, threads)), "test": speech}
        warps = (
            (speaker, split, round(warp, 3))
            for split, side in sides.items()
            for (_, speaker), warp in side.adapter.warps_for(models).items()
        )
        write_rows(cell.warps, ("speaker", "split", "warp"), warps)


def tuned(
    settings: RecognitionSettings, results: Results, recipe: str, fold: int | None
) -> RecognitionSettings:
    """The settings with the weight and penalty that recognition uses, which `tune` may choose."""
    if not settings.tune:
        return settings
    best, *_ = read_rows(results.tuning(recipe, fold))
    chosen = {key: float(best[key]) for key in ("bigram_weight", "insertion_penalty")}
    return settings.model_copy(update=chosen)


def _decoded(decoder: Decoder, speech: Speech) -> Iterator[Hypothesis]:
    def decode(batch: Batch, frames: Float32Array) -> list[Hypothesis]:
        return decoder.decode(frames, batch.first_frame)

    for hypotheses in speech.map(decode):
        yield from hypotheses


def _bigram(
    models: ModelSet, settings: RecognitionSettings, results: Results, fold: int | None
) -> Bigram:
    def training() -> Iterator[Utterance]:
        return (u for u in read_manifest(results.utterances) if u.split_in(fold) == "train")

    return chosen_bigram(models, settings, training)


def chosen_bigram(
    models: ModelSet, settings: RecognitionSettings, training: Callable[[], Iterable[Utterance]]
) -> Bigram:
    """The bigram that the settings ask for. `training` gives all groups' training utterances."""
    assert models.bigram is not None
    if settings.bigram == "shared":
        return estimate_bigram(training(), models.bigram.phones)
    return uniform_bigram(models.bigram.phones) if settings.bigram == "none" else models.bigram
