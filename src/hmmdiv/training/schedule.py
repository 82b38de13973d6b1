"""Training as a list of steps, each from one model set to the next."""

import time
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from hmmdiv.errors import InputError
from hmmdiv.inference.posteriors import TranscribedSpeech
from hmmdiv.model.mixtures import split_heaviest
from hmmdiv.model.model_set import ModelSet
from hmmdiv.model.topology import with_pauses
from hmmdiv.settings.recipe import TrainingSettings
from hmmdiv.training.accumulate import Fit, accumulate, measure_fit
from hmmdiv.training.update import Repairs, update

SPLIT_OFFSET = 0.2
"""How many standard deviations the halves of a split component move, as in HTK."""

MOST_UNALIGNED = 0.5
"""If more of the utterances than this have no path, the models do not suit the speech."""


class Iteration(NamedTuple):
    """The models after an update. `fit` is theirs, not that of the models before it."""

    number: int
    models: ModelSet
    fit: Fit
    repairs: Repairs
    seconds: float


def train(
    models: ModelSet, data: TranscribedSpeech, settings: TrainingSettings, iterations: range
) -> Iterator[Iteration]:
    """Run a range of iterations from the models before its first. Any split gives the same."""
    statistics = None
    for number in iterations:
        started = time.perf_counter()
        if statistics is None:
            models = _grown(models, settings, number)
            statistics = accumulate(models, data)
            _require_paths(statistics.fit)
        models, repairs = update(models, statistics)

        # The next E-step measures these models for free, unless they are about to grow.
        if number + 1 in iterations and _grown(models, settings, number + 1) is models:
            statistics = accumulate(models, data)
            fit = statistics.fit
        else:
            statistics, fit = None, measure_fit(models, data)
        yield Iteration(number, models, fit, repairs, time.perf_counter() - started)


def _grown(models: ModelSet, settings: TrainingSettings, number: int) -> ModelSet:
    """The models with the pauses and components that the iteration calls for."""
    if number == settings.pauses_from:
        models = with_pauses(models)
    components = settings.mixtures[number - 1]
    if components > models.mixtures.weights.shape[1]:
        mixtures = split_heaviest(models.mixtures, components, offset=SPLIT_OFFSET)
        models = replace(models, mixtures=mixtures)
    return models


def _require_paths(fit: Fit) -> None:
    total = fit.utterances + len(fit.unaligned)
    if len(fit.unaligned) > MOST_UNALIGNED * total:
        raise InputError(
            f"{len(fit.unaligned)} of {total} training utterances have fewer frames than their "
            "transcripts have states. Lower model.states or model.chain, or set model.skips."
        )
