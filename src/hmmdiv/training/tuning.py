"""The bigram weight and penalty, chosen on training speakers that the models never heard."""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from statistics import fmean
from typing import NamedTuple

from hmmdiv.adaptation.on_demand import AdaptingDataset
from hmmdiv.corpus.manifest import Utterance
from hmmdiv.corpus.splits import lot
from hmmdiv.errors import InputError
from hmmdiv.inference.dataset import Dataset
from hmmdiv.inference.scoring import Scorer, accuracy
from hmmdiv.inference.search import decoder_of, search_setter
from hmmdiv.model.model_set import SearchWeights
from hmmdiv.settings.recipe import RecipeSections
from hmmdiv.training.series import final_models

HELD_OUT_SHARE = 0.25
_STEPS = (4, 2, 1)

Point = tuple[float, float]
"""A bigram weight and an insertion penalty."""


class Tuning(NamedTuple):
    """The outcome of the search for the best weights."""

    trials: list[tuple[SearchWeights, float]]
    """Each pair that was tried with its mean accuracy over the groups, best first."""
    held_out_speakers: int


def tune_search(
    training: Dataset, recipe: RecipeSections, seed: int, folding: Mapping[str, str]
) -> Tuning:
    """Trains the recipe again without some speakers, and returns their accuracy at each pair."""
    held, settings = held_out_speakers(training.utterances, seed), recipe.recognition
    kept = training.only(lambda u: u.speaker not in held)
    held_out = training.only(lambda u: u.speaker in held).by_group()

    tests = []
    for group, models in final_models(kept, recipe).items():
        if dataset := held_out.get(group):
            models = search_setter(models, settings, kept.utterances)(models)
            scorer = Scorer(dataset.utterances, folding, settings.pronunciations)
            tests.append((models, AdaptingDataset(dataset).adapted_to(models), scorer))

    def mean_accuracy(point: Point) -> float:
        accuracies = (
            accuracy(scorer.score(decoder_of(models, SearchWeights(*point)).transcribe(dataset)))
            for models, dataset, scorer in tests
        )
        return round(fmean(accuracies), 4)

    trials = climb(mean_accuracy, (settings.bigram_weight, settings.insertion_penalty))
    return Tuning([(SearchWeights(*point), value) for point, value in trials], len(held))


def held_out_speakers(training: Sequence[Utterance], seed: int) -> set[str]:
    """A quarter of each group's speakers, rounded up, but never a group's last."""
    groups: dict[str, set[str]] = {}
    for utterance in training:
        groups.setdefault(utterance.group, set()).add(utterance.speaker)
    held: set[str] = set()
    for speakers in groups.values():
        for speaker in sorted(speakers, key=lambda name: lot(seed, f"held out {name}")):
            wanted = len(speakers & held) < math.ceil(HELD_OUT_SHARE * len(speakers))
            if wanted and all(others - held - {speaker} for others in groups.values()):
                held.add(speaker)
    if not held:
        raise InputError(
            "recognition.tune needs a group with two training speakers, so that one can be held "
            "out. Merge groups, or turn it off."
        )
    return held


def climb(accuracy: Callable[[Point], float], start: Point) -> list[tuple[Point, float]]:
    """Move to the best of the eight neighbours, in ever smaller steps. All tried, best first."""
    tried = {start: accuracy(start)}
    for step in _STEPS:
        centre = None
        while centre != (best := max(tried, key=tried.__getitem__)):
            centre = best
            for across, down in product((-step, 0, step), repeat=2):
                point = (best[0] + across, best[1] + down)
                if point[0] >= 0 and point not in tried:
                    tried[point] = accuracy(point)
    return sorted(tried.items(), key=lambda item: -item[1])
