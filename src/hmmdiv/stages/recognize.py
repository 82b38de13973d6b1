"""Phone recognition of one group's test speakers, with the models of each iteration."""

import sys
from collections.abc import Iterator
from pathlib import Path

from hmmdiv.adaptation.on_demand import AdaptingSpeech
from hmmdiv.files.tsv import write_rows
from hmmdiv.inference.bigram import perplexity
from hmmdiv.inference.loop import phone_loop
from hmmdiv.model.storage import read_models
from hmmdiv.recognition.decode import Decoder
from hmmdiv.recognition.scoring import Errors, Scorer, accuracy
from hmmdiv.settings.recipe import RecognitionSettings
from hmmdiv.stages.layout import Results
from hmmdiv.stages.search import record_search, study_bigram, tuned
from hmmdiv.stages.stored_speech import StoredSpeech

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
    models = read_models(cell.models(first))
    assert models.features is not None
    stored = StoredSpeech(results, models.features, threads, cell.group)
    tested = stored.side("test", cell.fold)
    speech = AdaptingSpeech(tested)
    settings = tuned(settings, results, recipe, cell.fold)
    bigram = study_bigram(models, settings, results, cell.fold)
    grammar = phone_loop(bigram, settings.bigram_weight, settings.insertion_penalty)
    scorer = Scorer((u.phones for u in tested.utterances), results.folding())

    def rows() -> Iterator[tuple[object, ...]]:
        for iteration in range(first, last + 1):
            current = read_models(cell.models(iteration))
            scored = scorer.score(Decoder(current, grammar).transcribe(speech.heard_by(current)))
            for utterance, (said, heard, errors) in zip(tested.utterances, scored, strict=True):
                yield iteration, utterance.name, " ".join(said), " ".join(heard), *errors
            print(
                f"{recipe}/{place}: iteration {iteration}, accuracy {accuracy(scored):.2f}",
                file=sys.stderr,
            )

    write_rows(table, COLUMNS, rows())
    if first == 1:
        record_search(cell, settings, perplexity(bigram, tested.utterances))
    if first == 1 and models.features.warp:
        sides = {"train": AdaptingSpeech(stored.side("train", cell.fold)), "test": speech}
        warps = (
            (speaker, split, round(warp, 3))
            for split, side in sides.items()
            for (_, speaker), warp in side.adapter.warps_for(models).items()
        )
        write_rows(cell.warps, ("speaker", "split", "warp"), warps)
