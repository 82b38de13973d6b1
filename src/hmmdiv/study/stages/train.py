"""Embedded Baum-Welch for one recipe and group."""

import sys
from pathlib import Path

from hmmdiv.files.tsv import read_rows, write_rows
from hmmdiv.inference.posteriors import TranscribedDataset
from hmmdiv.model.storage import read_models, save_models
from hmmdiv.settings.recipe import RecipeSections
from hmmdiv.study.datasets import StoredDataset
from hmmdiv.study.layout import Layout
from hmmdiv.study.training_log import Row, log_line, log_row
from hmmdiv.training.flat_start import with_transcripts
from hmmdiv.training.series import train_group


def run(
    output: Path,
    recipe: str,
    directory: str,
    settings: RecipeSections,
    first: int,
    last: int,
    table: Path,
    threads: int = 1,
) -> None:
    """Write the models of iterations `first` to `last`, and their log as `table`."""
    layout = Layout(output)
    experiment = layout.experiment_at(recipe, directory)
    group, fold = experiment.group, experiment.fold
    stored = StoredDataset(layout, recipe, settings.features, threads, group)
    dataset = stored.training(fold, settings.training.speaker_share)
    data = TranscribedDataset(dataset)
    all_groups, shared = layout.pooled(recipe, fold), settings.training.pooled_iterations

    rows: list[Row] = []
    if copied := range(first, min(last, shared) + 1):
        for_the_group = with_transcripts(dataset.utterances)
        for number in copied:
            save_models(
                for_the_group(read_models(all_groups.models(number))), experiment.checkpoint(number)
            )
            rows += [row for row in read_rows(all_groups.fits(number)) if row.pop("group") == group]

    if own := range(max(first, shared + 1), last + 1):
        pooled = read_models(all_groups.models(shared)) if settings.pools_groups else None
        previous = read_models(experiment.checkpoint(first - 1)) if first > shared + 1 else None
        for iteration in train_group(data, settings, own, pooled, previous):
            save_models(iteration.models, experiment.checkpoint(iteration.number))
            rows.append(log_row(iteration, settings.training.mmi_iterations > 0))
            print(f"{recipe}/{directory}: {log_line(rows[-1])}", file=sys.stderr)
        for name in iteration.fit.unaligned:
            print(
                f'Utterance "{name}" has too few frames for its states: not used.', file=sys.stderr
            )
    write_rows(table, list(rows[0]), (list(row.values()) for row in rows))
