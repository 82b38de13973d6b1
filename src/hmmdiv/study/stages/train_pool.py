"""The part of one recipe's training that all groups share."""

import sys
from pathlib import Path

from hmmdiv.files.tsv import write_rows
from hmmdiv.inference.posteriors import TranscribedDataset
from hmmdiv.model.storage import read_models, save_models
from hmmdiv.settings.recipe import RecipeSections
from hmmdiv.study.datasets import StoredDataset
from hmmdiv.study.layout import Layout, fold_of
from hmmdiv.study.training_log import log_line, log_row
from hmmdiv.training.flat_start import flat_start
from hmmdiv.training.schedule import train


def run(
    output: Path,
    recipe: str,
    directory: str,
    settings: RecipeSections,
    first: int,
    last: int,
    threads: int = 1,
) -> None:
    """Write the models of iterations `first` to `last`, and how each fits each group.

    Iteration 0 is the flat start, which holds the reference for every group's warps.
    """
    layout, fold = Layout(output), fold_of(directory)
    all_groups = layout.pooled(recipe, fold)
    stored = StoredDataset(layout, recipe, settings.features, threads)
    dataset = stored.training(fold, settings.training.speaker_share)
    data, utterances = TranscribedDataset(dataset), dataset.utterances
    if first == 0:
        save_models(models := flat_start(data, settings), all_groups.models(0))
    else:
        models = read_models(all_groups.models(first - 1))

    groups = dict.fromkeys(u.group for u in utterances)
    members = {group: [u.group == group for u in utterances] for group in groups}
    with_mmi = settings.training.mmi_iterations > 0
    for iteration in train(models, data, settings.training, range(max(first, 1), last + 1)):
        save_models(iteration.models, all_groups.models(iteration.number))
        row = log_row(iteration, with_mmi)
        rows = ((group, *log_row(iteration, with_mmi, members[group]).values()) for group in groups)
        write_rows(all_groups.fits(iteration.number), ["group", *row], rows)
        print(f"{recipe}/all groups: {log_line(row)}", file=sys.stderr)
