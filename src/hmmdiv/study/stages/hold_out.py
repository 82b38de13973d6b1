"""Train one recipe again without some training speakers, and measure it on those."""

import sys
from itertools import product
from pathlib import Path
from typing import NamedTuple

from hmmdiv.corpus.findings import counted
from hmmdiv.diagnostics.held_out_separability import MEASURED_SECONDS, segment_posteriors
from hmmdiv.files.tsv import write_rows
from hmmdiv.model.storage import save_models
from hmmdiv.settings.recipe import RecipeSections
from hmmdiv.study.datasets import StoredDataset
from hmmdiv.study.layout import Layout, fold_of
from hmmdiv.training.held_out import Division, Sample, hold_out, train_on_kept

MEASURE_COLUMNS = ("group", "iteration", "value")
MATRIX_COLUMNS = ("group", "iteration", "phone", "other", "posterior", "tokens")


class Held(NamedTuple):
    """What was held out of one group: a row of held_out.tsv."""

    held_out: str = "nothing"
    speakers: int = 0
    utterances: int = 0
    seconds: float = 0
    reason: str = "it has too little training speech to spare any"


def run(
    output: Path, recipe: str, directory: str, settings: RecipeSections, seed: int, threads: int = 1
) -> None:
    """Write each group's last models, what was held out and, if it is asked for, the measure."""
    layout, fold = Layout(output), fold_of(directory)
    all_groups = layout.pooled(recipe, fold)
    division = stored_division(layout, recipe, fold, settings, seed, threads)
    held = dict.fromkeys(layout.trained_groups(), Held())
    iterations = range(1, settings.training.iterations + 1)
    values: dict[tuple[str, int], float | None] = dict.fromkeys(product(held, iterations))
    cells = []
    for group, series in train_on_kept(division, settings):
        save_models(series[-1], all_groups.held_out_models(group))
        held[group] = _described(division, group)
        if settings.divergence.held_out:
            sample = Sample(division.held[group], MEASURED_SECONDS, seed)
            for iteration, models in enumerate(series, 1):
                found = segment_posteriors(models, sample.adapted_to(models))
                values[group, iteration] = found.separability
            cells += [(group, iterations[-1], *cell) for cell in found.cells()]

    write_rows(
        all_groups.held_out, ("group", *Held._fields), ((g, *row) for g, row in held.items())
    )
    if settings.divergence.held_out:
        write_rows(
            all_groups.held_out_measure, MEASURE_COLUMNS, ((*k, v) for k, v in values.items())
        )
        write_rows(all_groups.held_out_matrix, MATRIX_COLUMNS, cells)
    for group, row in held.items():
        amounts = {
            "speakers": counted(row.speakers, "speaker"),
            "utterances": counted(row.utterances, "utterance"),
        }
        because = f", because {row.reason}" if row.reason else ""
        told = f"held out {amounts.get(row.held_out, row.held_out)}{because}"
        print(f"{recipe}, group {group}: {told}.", file=sys.stderr)


def stored_division(
    layout: Layout, recipe: str, fold: int | None, settings: RecipeSections, seed: int, threads: int
) -> Division:
    """Returns the kept and the held-out speech. Tuning must get the same as the models did."""
    stored = StoredDataset(layout, recipe, settings.features, threads)
    training = stored.training(fold, settings.training.speaker_share)
    return hold_out(training, stored.training(fold, 1), seed)


def _described(division: Division, group: str) -> Held:
    held = division.held[group].utterances
    size = len({u.speaker for u in held}), len(held), round(sum(u.seconds for u in held), 1)
    if group in division.by_utterance:
        return Held("utterances", *size, "it has too few training speakers")
    return Held("speakers", *size, "")
