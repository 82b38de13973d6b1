"""Training as a list of steps, each from one model set to the next."""

import time
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from hmmdiv.errors import InputError
from hmmdiv.inference.posteriors import TranscribedDataset
from hmmdiv.model.mixtures import split_heaviest
from hmmdiv.model.model_set import ModelSet
from hmmdiv.model.topology import with_pauses
from hmmdiv.settings.recipe import TrainingSettings
from hmmdiv.training.accumulate import Fit, accumulate, measure_fit
from hmmdiv.training.dataset import TrainingDataset
from hmmdiv.training.update import UpdateCounts, update, with_prior

MOST_UNALIGNED = 0.5
"""If more of the utterances than this have no path, the models do not suit the speech."""


class Iteration(NamedTuple):
    """The models after an update. `fit` is theirs, not that of the models before it."""

    number: int
    models: ModelSet
    fit: Fit
    counts: UpdateCounts
    seconds: float
    objective: Fit | None = None
    """MMI's, from the iteration that it starts from on."""


def train(
    models: ModelSet,
    data: TranscribedDataset,
    settings: TrainingSettings,
    iterations: range,
    prior: ModelSet | None = None,
) -> Iterator[Iteration]:
    """Run a range of iterations from the models before its first. Any split gives the same.

    `data` holds stored features, which are adapted here. With a `prior`, updates are MAP.
    """
    dataset, mmi_from = TrainingDataset(data), len(settings.mixtures) + 1
    if settings.mmi_iterations:
        from hmmdiv.training import mmi
    statistics, mmi_statistics = None, None
    for number in iterations:
        started = time.perf_counter()
        if _changes(models, settings, number):
            models, mmi_statistics = _prepared(models, dataset, settings, number), None
        adapted = dataset.adapted_to(models)

        if number < mmi_from:
            statistics = statistics or accumulate(models, adapted)
            _require_paths(statistics.fit)
            if prior is not None:
                statistics = with_prior(statistics, prior, settings.prior_frames)
            models, counts = update(models, statistics)
            if settings.mmi_iterations and number + 1 == mmi_from:
                mmi_statistics = mmi.accumulate_mmi(models, adapted, settings)
        else:
            mmi_statistics = mmi_statistics or mmi.accumulate_mmi(models, adapted, settings)
            models, counts, mmi_statistics = mmi.improve(
                models, mmi_statistics, adapted, settings, prior
            )

        # The next E-step measures these models for free, unless they are about to change.
        goes_on = number + 1 in iterations and number + 1 < mmi_from
        if goes_on and not _changes(models, settings, number + 1):
            statistics = accumulate(models, adapted)
            fit = statistics.fit
        else:
            statistics, fit = None, measure_fit(models, adapted)
        fit, seconds = dataset.with_jacobians(fit, models), time.perf_counter() - started
        yield Iteration(
            number, models, fit, counts, seconds, mmi_statistics and mmi_statistics.objective
        )


def _projects(models: ModelSet, settings: TrainingSettings, number: int) -> bool:
    return number == settings.lda_at and models.features is not None and models.features.splice > 0


def _changes(models: ModelSet, settings: TrainingSettings, number: int) -> bool:
    moves = _projects(models, settings, number) or number in settings.fmllr_at
    return moves or _grown(models, settings, number) is not models


def _prepared(
    models: ModelSet, dataset: TrainingDataset, settings: TrainingSettings, number: int
) -> ModelSet:
    """The models as the iteration's E-step is to find them."""
    if _projects(models, settings, number):
        from hmmdiv.training.spaces import projected

        models = projected(models, dataset, settings.variance_floor)
    if number in settings.fmllr_at:
        from hmmdiv.training.spaces import as_fmllr_target

        models = as_fmllr_target(models, dataset)
    return _grown(models, settings, number)


def _grown(models: ModelSet, settings: TrainingSettings, number: int) -> ModelSet:
    """The models with the pauses and components that the iteration calls for."""
    if number == settings.pauses_from:
        models = with_pauses(models)
    components = settings.mixtures[:number][-1]
    if components > models.mixtures.weights.shape[1]:
        mixtures = split_heaviest(models.mixtures, components)
        models = replace(models, mixtures=mixtures)
    return models


def _require_paths(fit: Fit) -> None:
    total = fit.utterances + len(fit.unaligned)
    if len(fit.unaligned) > MOST_UNALIGNED * total:
        raise InputError(
            f"{len(fit.unaligned)} of {total} training utterances have fewer frames than their "
            "transcripts have states. Lower model.states or model.chain, or set model.skips."
        )
