"""Embedded Baum-Welch for one recipe and group."""

import sys
from pathlib import Path

from hmmdiv.corpus.manifest import read_manifest
from hmmdiv.features.store import FeatureStore
from hmmdiv.files.tsv import write_rows
from hmmdiv.inference.posteriors import TranscribedSpeech
from hmmdiv.inference.speech import Speech
from hmmdiv.model.storage import read_models, save_models
from hmmdiv.settings.recipe import RecipeSections
from hmmdiv.stages.layout import Results
from hmmdiv.training.flat_start import flat_start
from hmmdiv.training.schedule import Iteration, train

_LOG_LINE = (
    "iteration {iteration}, log-likelihood {log_likelihood:.3f}, {gaussians} Gaussians, "
    "{frames:,} frames, {utterances:,} utterances, {floored_variances} floored, "
    "{starved_states} starved, {seconds:.1f} s"
)


def run(
    output: Path,
    recipe: str,
    place: str,
    settings: RecipeSections,
    first: int,
    last: int,
    table: Path,
    threads: int = 1,
) -> None:
    """Write the models of iterations `first` to `last`, and their log as `table`."""
    results = Results(output)
    cell = results.cell_at(recipe, place)
    group, fold = cell.group, cell.fold
    utterances = [
        u for u in read_manifest(results.utterances, group) if u.split_in(fold) == "train"
    ]
    store = FeatureStore(results.features(settings.features), settings.features)
    data = TranscribedSpeech(Speech(utterances, store, threads))
    models = flat_start(data, settings) if first == 1 else read_models(cell.models(first - 1))

    rows = []
    for iteration in train(models, data, settings.training, range(first, last + 1)):
        save_models(iteration.models, cell.models(iteration.number))
        rows.append(row := _row(iteration))
        print(f"{recipe}/{place}: {_LOG_LINE.format(**row)}", file=sys.stderr)
    for name in iteration.fit.unaligned:
        print(f'Utterance "{name}" has too few frames for its states: not used.', file=sys.stderr)
    write_rows(table, list(rows[0]), (list(r.values()) for r in rows))


def _row(iteration: Iteration) -> dict[str, float]:
    weights, fit = iteration.models.mixtures.weights, iteration.fit
    return {
        "iteration": iteration.number,
        "mixtures": weights.shape[1],
        "log_likelihood": round(fit.log_likelihood / fit.frames, 5),
        "gaussians": weights.size,
        "frames": fit.frames,
        "utterances": fit.utterances,
        "unaligned": len(fit.unaligned),
        **iteration.repairs._asdict(),
        "seconds": round(iteration.seconds, 3),
    }
