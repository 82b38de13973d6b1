"""The bigram weight and penalty, chosen on training speech that the models never heard."""

import math
from collections.abc import Callable, Mapping
from itertools import product
from statistics import fmean
from typing import NamedTuple

import numpy as np

from hmmdiv.inference.dataset import Dataset
from hmmdiv.inference.loop import phone_loop
from hmmdiv.inference.scoring import Scorer, accuracy
from hmmdiv.inference.search import decoder_of, search_setter
from hmmdiv.model.model_set import ModelSet, SearchWeights
from hmmdiv.parallel import map_in_order
from hmmdiv.settings.recipe import MOST_WEIGHT, RecognitionSettings
from hmmdiv.training.held_out import Division, Sample

TUNING_SECONDS = 1200
"""The most speech that is recognised, over all groups together."""

WEIGHT_STEP = math.sqrt(2)
"""The ratio between neighbouring bigram weights. Neighbouring penalties differ by the weight."""
_LEAST_WEIGHT = 0.5
"""A weight of 0 has no multiples to try, and would make no step for the penalty."""

Point = tuple[float, ...]
"""Steps from the start: one number for each setting that is being chosen."""


class Trial(NamedTuple):
    """A pair of weights, and the mean over the groups of its accuracy on held-out speech."""

    weights: SearchWeights
    accuracy: float | None


def tune_search(
    division: Division,
    trained: Mapping[str, ModelSet],
    settings: RecognitionSettings,
    seed: int,
    folding: Mapping[str, str],
) -> list[Trial]:
    """Returns the chosen weights, and then the others that were tried, best first.

    `trained` has each group's last models of the kept speech. If there are none, the starting
    weights are returned with no accuracy.
    """
    tests = []
    for group, models in trained.items():
        models = search_setter(models, settings, division.kept.utterances)(models)
        sample = Sample(division.held[group], TUNING_SECONDS / len(trained), seed)
        test = ScoredSpeech(models, sample.adapted_to(models), settings, folding)
        tests += [test] * test.has_phones
    if not tests:
        return [Trial(SearchWeights(*settings.weights), None)]

    def mean_accuracy(weights: SearchWeights) -> float:
        return round(fmean(test.accuracy(weights) for test in tests), 4)

    return choose_weights(mean_accuracy, settings)


def choose_weights(
    accuracy_of: Callable[[SearchWeights], float], settings: RecognitionSettings
) -> list[Trial]:
    """Searches the weights that the settings leave open. Returns the trials, the chosen first."""
    start = SearchWeights(*settings.weights)
    tried: dict[SearchWeights, float] = {}

    def weights_at(point: Point) -> SearchWeights:
        steps, (weight, penalty) = dict(zip(settings.tuned, point, strict=True)), start
        if "bigram_weight" in steps:
            weight = max(weight, _LEAST_WEIGHT) * WEIGHT_STEP ** steps["bigram_weight"]
            weight = round(min(weight, MOST_WEIGHT), 2)
        if "insertion_penalty" in steps:
            # Both scale with the acoustic scores, so the penalty is counted in weights.
            in_weights = penalty / max(start.bigram_weight, 1) + steps["insertion_penalty"]
            penalty = round(min(max(in_weights * max(weight, 1), -MOST_WEIGHT), MOST_WEIGHT), 2)
        return SearchWeights(weight, penalty)

    def height(point: Point) -> float:
        if (weights := weights_at(point)) not in tried:
            tried[weights] = accuracy_of(weights)
        return tried[weights]

    top = summit(height, len(settings.tuned))
    chosen = Trial(weights_at(top), height(top))
    others = (Trial(*item) for item in tried.items() if item[0] != chosen.weights)
    return [chosen, *sorted(others, key=lambda trial: -tried[trial.weights])]


def summit(height: Callable[[Point], float], dimensions: int) -> Point:
    """Climb in whole steps from the origin, and return the top of a quadratic fitted there.

    Accuracy on a little speech is rough. Smaller steps would chase its noise, which the fit to a
    point and all its neighbours averages out.
    """
    offsets = np.array(sorted(product((0, -1, 1), repeat=dimensions), key=np.count_nonzero))
    centre = np.zeros(dimensions)
    while True:
        heights = np.array([height(tuple((centre + offset).tolist())) for offset in offsets])
        if heights.argmax() == 0:
            break
        centre += offsets[heights.argmax()]
    coefficients = np.linalg.lstsq(_quadratic_terms(offsets), heights - heights[0])[0]
    # Of equally high points the first is the centre, so a flat surface leaves the start alone.
    between = np.array([*product(sorted(np.linspace(-1, 1, 17), key=abs), repeat=dimensions)])
    return tuple((centre + between[(_quadratic_terms(between) @ coefficients).argmax()]).tolist())


def _quadratic_terms(points: np.ndarray) -> np.ndarray:
    extended = np.column_stack([np.ones(len(points)), points])
    first, second = np.triu_indices(extended.shape[1])
    return extended[:, first] * extended[:, second]


class ScoredSpeech:
    """Speech whose frames are scored once, to be searched many times."""

    def __init__(
        self,
        models: ModelSet,
        dataset: Dataset,
        settings: RecognitionSettings,
        folding: Mapping[str, str],
    ) -> None:
        assert models.bigram is not None
        self._bigram, self._decoder = models.bigram, decoder_of(models)
        self._scorer = Scorer(dataset.utterances, folding, settings.pronunciations)
        self._threads = dataset.threads
        self._batches = list(
            dataset.map(lambda batch, x: (self._decoder.log_likelihoods(x), batch.first_frame))
        )
        nothing_heard = self._scorer.score([] for _ in dataset.utterances)
        self.has_phones = any(one.reference_phones for one in nothing_heard)

    def accuracy(self, weights: SearchWeights) -> float:
        decoder = self._decoder.with_weights_of(phone_loop(self._bigram, *weights))
        found = map_in_order(lambda batch: decoder.search(*batch), self._batches, self._threads)
        return accuracy(self._scorer.score(one.names for batch in found for one in batch))
