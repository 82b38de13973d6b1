"""What one recipe's final models capture of their groups' test speech."""

import sys
import zlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from hmmdiv.adaptation.speakers import adapted
from hmmdiv.diagnostics.aligned import align_all, stretches
from hmmdiv.diagnostics.dependence import Comparison, Covariance, Information, Neighbours
from hmmdiv.diagnostics.durations import Duration, DurationHistogram, State
from hmmdiv.files.tsv import write_rows
from hmmdiv.inference.dataset import Dataset
from hmmdiv.model.model_set import ModelSet
from hmmdiv.model.storage import read_models
from hmmdiv.settings.diagnostics import DiagnosticsSettings
from hmmdiv.settings.features import FeatureSettings
from hmmdiv.study.datasets import StoredDataset
from hmmdiv.study.layout import Layout, diagnosed_tables

COLUMNS = {
    "aligned": ("utterances", "unaligned", "speech_frames"),
    "durations": Duration._fields,
    "states": State._fields,
    "autocovariance": Covariance._fields,
    "information": Information._fields,
    "neighbours": Neighbours._fields,
}

Rows = Iterable[tuple[object, ...]]


def run(
    output: Path,
    recipe: str,
    folds: int | None,
    iteration: int,
    features: FeatureSettings,
    settings: DiagnosticsSettings,
    seed: int,
    threads: int = 1,
) -> None:
    """Write the tables that `settings` ask for in the recipe's folder."""
    layout = Layout(output)
    stored = StoredDataset(layout, recipe, features, threads)
    paths = layout.recipe_tables(recipe, diagnosed_tables(settings))
    tables: dict[str, list[tuple[object, ...]]] = {name: [] for name in paths}
    for experiment in layout.experiments(recipe, folds):
        models = read_models(experiment.checkpoint(iteration))
        dataset = stored.test(experiment.fold, experiment.group)
        rng = np.random.default_rng(
            [seed, zlib.crc32(experiment.group.encode()), experiment.fold or 0]
        )
        for name, rows in _diagnosed(models, dataset, settings, rng).items():
            tables[name] += [(experiment.group, experiment.fold, *row) for row in rows]
        directory = experiment.folder.relative_to(layout.recipe(recipe))
        *_, tested, unaligned, _ = tables["aligned"][-1]
        print(f"{recipe}/{directory}: {unaligned} of {tested} not aligned", file=sys.stderr)
    for name, path in paths.items():
        write_rows(path, ("group", "fold", *COLUMNS[name]), tables[name])


def _diagnosed(
    models: ModelSet, stored: Dataset, settings: DiagnosticsSettings, rng: np.random.Generator
) -> dict[str, Rows]:
    dataset = adapted(models, stored)
    aligned = list(align_all(models, dataset))
    frames = sum(part.stop - part.start for one in aligned for part in stretches(one.alignment))
    utterances = len(stored.utterances)
    tables: dict[str, Rows] = {"aligned": [(utterances, utterances - len(aligned), frames)]}
    if settings.durations:
        tally = DurationHistogram(models, (one.alignment for one in aligned))
        tables |= {"durations": tally.durations(), "states": tally.states()}
    if settings.dependence and frames:
        comparison = Comparison(models, aligned, stored.source, dataset.source, rng)
        tables |= {
            "autocovariance": comparison.autocovariances(),
            "information": comparison.information(),
            "neighbours": comparison.neighbours(),
        }
    return tables
