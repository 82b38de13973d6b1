"""The models before the first iteration, which need no time marks."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from hmmdiv.arrays import Float32Array, Float64Array
from hmmdiv.corpus.manifest import Utterance
from hmmdiv.errors import InputError
from hmmdiv.inference.bigram import estimate_bigram
from hmmdiv.inference.dataset import Batch, Dataset
from hmmdiv.inference.posteriors import TranscribedDataset
from hmmdiv.model.mixtures import Mixtures
from hmmdiv.model.model_set import FrontEnd, ModelSet
from hmmdiv.model.topology import left_to_right
from hmmdiv.settings.recipe import ModelSettings, RecipeSections
from hmmdiv.symbols import NON_SPEECH, PAUSE

_LEAST_VARIANCE = 1e-8
"""A feature that varies less than this over a whole group is digital silence."""


def flat_start(
    data: TranscribedDataset, recipe: RecipeSections, warp_reference: Mixtures | None = None
) -> ModelSet:
    """Give every state the global mean and variance of the speech.

    If the recipe warps and no reference is given, one is trained on this speech.
    """
    mean, variance = global_moments(data.dataset)
    topologies, pool_size = {}, 0
    for name in data.names:
        if name != PAUSE:
            shape = ModelSettings() if name in NON_SPEECH else recipe.model
            topologies[name] = left_to_right(shape, pool_size)
            pool_size += shape.states
    models = ModelSet(
        flat_mixtures((pool_size, 1), mean, variance),
        topologies,
        variance_floor=recipe.training.variance_floor * variance,
        features=recipe.features,
        front_end=FrontEnd(warp_reference),
    )
    if recipe.features.normalize or recipe.features.warp:
        models = _among_normalized_speakers(models, data.dataset, recipe)
    return with_transcripts(data.dataset.utterances)(models)


def with_transcripts(utterances: Sequence[Utterance]) -> Callable[[ModelSet], ModelSet]:
    """What gives any models the bigram, phone counts and words of these training utterances."""
    return partial(
        replace,
        bigram=estimate_bigram(utterances),
        phone_counts=Counter(phone for u in utterances for phone in u.phones),
        lexicon={
            word.text: word.pronunciations for u in utterances for word in u.words if word.text
        },
    )


def global_moments(dataset: Dataset) -> tuple[Float64Array, Float64Array]:
    """The mean and variance of all frames."""
    count, sums, squares = np.sum(list(dataset.map(_power_sums)), axis=0)
    mean = sums / np.maximum(count, 1)
    variance = squares / np.maximum(count, 1) - mean**2
    if variance.min() < _LEAST_VARIANCE:
        raise InputError("The training recordings hold no sound. Check the files and the channel.")
    return mean, variance


def flat_mixtures(shape: tuple[int, ...], mean: Float64Array, variance: Float64Array) -> Mixtures:
    """A pool of (states, components) Gaussians that are all the same."""
    return Mixtures(
        np.full(shape, 1 / shape[1]), *(np.tile(v, (*shape, 1)) for v in (mean, variance))
    )


def _among_normalized_speakers(
    models: ModelSet, dataset: Dataset, recipe: RecipeSections
) -> ModelSet:
    from hmmdiv.adaptation.speakers import adapted
    from hmmdiv.adaptation.warps import train_reference

    if recipe.features.warp and models.front_end.warp_reference is None:
        reference = train_reference(dataset, recipe.features)
        models = replace(models, front_end=FrontEnd(warp_reference=reference))
    mean, variance = global_moments(adapted(models, dataset))
    return replace(
        models,
        mixtures=flat_mixtures(models.mixtures.weights.shape, mean, variance),
        variance_floor=recipe.training.variance_floor * variance,
    )


def _power_sums(_: Batch, frames: Float32Array) -> Float64Array:
    wide, ones = frames.astype(np.float64), np.ones(len(frames))
    return np.array([np.full(wide.shape[1], len(wide)), ones @ wide, ones @ wide**2])
