"""One recipe's final models of every group: on every group's test speakers, and on each other."""

import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations_with_replacement
from pathlib import Path

import numpy as np

from hmmdiv.adaptation.speakers import adapted
from hmmdiv.arrays import IntArray
from hmmdiv.divergence.add import add_matrices
from hmmdiv.divergence.estimate import mean_and_error
from hmmdiv.divergence.states import state_divergence, with_bound
from hmmdiv.files.tsv import write_rows
from hmmdiv.inference.bigram import perplexity
from hmmdiv.inference.dataset import Dataset
from hmmdiv.inference.decode import Decoder
from hmmdiv.inference.phone_errors import Errors
from hmmdiv.inference.scoring import Scorer
from hmmdiv.inference.search import decoder_of
from hmmdiv.model.model_set import ModelSet
from hmmdiv.model.storage import read_models
from hmmdiv.settings.divergence import DivergenceSettings
from hmmdiv.settings.recipe import RecipeSections
from hmmdiv.study.datasets import StoredDataset
from hmmdiv.study.layout import CROSS_GROUPS, Experiment, Layout

SCORE_COLUMNS = (
    *("group", "fold", "other", "speaker"),
    *(*Errors._fields, "reference_phones", "bigram_perplexity"),
)
ADD_COLUMNS = ("group", "fold", "other", "method", "phone", "add", "reason")

OTHER_SPACE = "the two groups' models lie in different feature spaces"
NO_PHONE = "no phone is measured in all groups"

Row = tuple[object, ...]


def run(
    output: Path,
    recipe: str,
    folds: int | None,
    settings: RecipeSections,
    seed: int,
    threads: int = 1,
) -> None:
    """Write cross_groups.tsv and cross_add.tsv in the recipe's folder."""
    layout = Layout(output)
    last = settings.training.iterations
    final = {
        experiment: read_models(experiment.models(last))
        for experiment in layout.experiments(recipe, folds)
    }
    paths = layout.recipe_tables(recipe, CROSS_GROUPS)
    scores = _scores(layout, recipe, final, settings, threads)
    write_rows(paths["cross_groups"], SCORE_COLUMNS, scores)
    write_rows(paths["cross_add"], ADD_COLUMNS, _distances(final, settings.divergence, seed))


def _scores(
    layout: Layout,
    recipe: str,
    final: Mapping[Experiment, ModelSet],
    settings: RecipeSections,
    threads: int,
) -> Iterator[Row]:
    """A speaker has one side and one fold in all groups, so no model of that fold has met them."""
    stored, folding = StoredDataset(layout, recipe, settings.features, threads), layout.folding()
    for experiment, models in final.items():
        assert models.bigram is not None
        decoder = decoder_of(models)
        for other, tested in stored.test(experiment.fold).by_group().items():
            dataset = adapted(models, tested)
            surprise = round(perplexity(models.bigram, tested.utterances), 4)
            scorer = Scorer(dataset.utterances, folding, settings.recognition.pronunciations)
            for speaker, counts in _errors_by_speaker(decoder, dataset, scorer).items():
                yield experiment.group, experiment.fold, other, speaker, *counts.tolist(), surprise
        where = f", fold {experiment.fold}" if experiment.fold else ""
        print(
            f"Tested the models of group {experiment.group}{where} on every group", file=sys.stderr
        )


def _errors_by_speaker(decoder: Decoder, dataset: Dataset, scorer: Scorer) -> dict[str, IntArray]:
    counts: dict[str, IntArray] = defaultdict(lambda: np.zeros(4, np.int64))
    scored = scorer.score(decoder.transcribe(dataset))
    for utterance, one in zip(dataset.utterances, scored, strict=True):
        counts[utterance.speaker] += (*one.errors, one.reference_phones)
    return counts


def _distances(
    final: Mapping[Experiment, ModelSet], settings: DivergenceSettings, seed: int
) -> Iterator[Row]:
    """Over the phones that all groups measure, so that any two means can be compared."""
    measured = (set(models.measured(settings.min_examples)) for models in final.values())
    phones = sorted(set.intersection(*measured))
    methods = with_bound(settings.methods)
    costs = [state_divergence(method, seed) for method in methods]
    for one, other in combinations_with_replacement(final, 2):
        if one.fold != other.fold:
            continue
        key, first, second = (one.group, one.fold, other.group), final[one], final[other]
        if not (phones and first.shares_space_with(second)):
            reason = OTHER_SPACE if phones else NO_PHONE
            yield from ((*key, method, None, None, reason) for method in methods)
            continue
        matrices = add_matrices(first.select(phones), second.select(phones), costs)
        for method, matrix in zip(methods, matrices, strict=True):
            same = mean_and_error(matrix, axes=2)[0].diagonal().tolist()
            yield from ((*key, method, *pair, "") for pair in zip(phones, same, strict=True))
