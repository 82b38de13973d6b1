"""The models before the first iteration, which need no time marks."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from hmmdiv.arrays import Float32Array, Float64Array
from hmmdiv.corpus.manifest import Utterance
from hmmdiv.errors import InputError
from hmmdiv.inference.bigram import estimate_bigram
from hmmdiv.inference.dataset import Batch, Dataset
from hmmdiv.inference.posteriors import TranscribedDataset
from hmmdiv.model.mixtures import Mixtures
from hmmdiv.model.model_set import FrontEnd, ModelSet
from hmmdiv.model.topology import left_to_right
from hmmdiv.settings.features import STATICS
from hmmdiv.settings.recipe import ModelSettings, RecipeSections
from hmmdiv.symbols import NON_SPEECH, PAUSE, SILENCE

LEAST_VARIANCE = 1e-8
"""A feature that varies less than this over a whole group is digital silence."""
QUIET_SHARE = 0.15
"""A quiet frame's c0 is under this share of the way from its utterance's 5th to 95th percentile.

In clean speech, weak fricatives lie under 0.4, and `sil` would start as them.
"""


def flat_start(
    data: TranscribedDataset, recipe: RecipeSections, warp_reference: Mixtures | None = None
) -> ModelSet:
    """Give every state the global mean and variance of the speech.

    If the recipe trims silence, `sil` starts from the quiet frames and the rest from the others.
    If the recipe warps and no reference is given, one is trained on this speech.
    """
    mean, variance = global_moments(data.dataset)
    topologies, tied_states = {}, 0
    for name in data.names:
        if name != PAUSE:
            shape = ModelSettings() if name in NON_SPEECH else recipe.model
            topologies[name] = left_to_right(shape, tied_states)
            tied_states += shape.states
    models = ModelSet(
        flat_mixtures((tied_states, 1), mean, variance),
        topologies,
        variance_floor=recipe.training.variance_floor * variance,
        features=recipe.features,
        front_end=FrontEnd(warp_reference),
    )
    dataset = data.dataset
    if recipe.features.normalize or recipe.features.warp:
        models, dataset = _among_normalized_speakers(models, dataset, recipe)
    if recipe.features.trim_silence and len(mean) == recipe.features.stored_dimensions:
        c0 = STATICS - 1 if recipe.features.convention == "htk" else 0
        models = _with_silence_apart(models, dataset, c0)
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
    mean, variance = _moments(np.sum(list(dataset.map(lambda _, x: _power_sums(x))), axis=0))
    if variance.min() < LEAST_VARIANCE:
        raise InputError("The training recordings hold no sound. Check the files and the channel.")
    return mean, variance


def flat_mixtures(shape: tuple[int, ...], mean: Float64Array, variance: Float64Array) -> Mixtures:
    """Mixtures of (states, components) Gaussians that are all the same."""
    return Mixtures(
        np.full(shape, 1 / shape[1]), *(np.tile(v, (*shape, 1)) for v in (mean, variance))
    )


def _among_normalized_speakers(
    models: ModelSet, dataset: Dataset, recipe: RecipeSections
) -> tuple[ModelSet, Dataset]:
    from hmmdiv.adaptation.speakers import adapted
    from hmmdiv.adaptation.warps import train_reference

    if recipe.features.warp and models.front_end.warp_reference is None:
        reference = train_reference(dataset, recipe.features)
        models = replace(models, front_end=FrontEnd(warp_reference=reference))
    normalized = adapted(models, dataset)
    mean, variance = global_moments(normalized)
    mixtures = flat_mixtures(models.mixtures.weights.shape, mean, variance)
    floor = recipe.training.variance_floor * variance
    return replace(models, mixtures=mixtures, variance_floor=floor), normalized


def _with_silence_apart(models: ModelSet, dataset: Dataset, c0: int) -> ModelSet:
    """From equal states, the phones at the ends of utterances would learn the silence there."""

    def sums(batch: Batch, frames: Float32Array) -> Float64Array:
        quiet = np.concatenate([_quiet(frames[a:b, c0]) for a, b in pairwise(batch.first_frame)])
        return np.array([_power_sums(frames[~quiet]), _power_sums(frames[quiet])])

    speech, silence = np.sum(list(dataset.map(sums)), axis=0)
    assert models.variance_floor is not None
    mixtures = flat_mixtures(models.mixtures.weights.shape, *_moments(speech))
    states = models.topologies[SILENCE].states
    mixtures.means[states], mixtures.variances[states] = _moments(silence)
    variances = np.maximum(mixtures.variances, models.variance_floor)
    return replace(models, mixtures=mixtures._replace(variances=variances))


def _quiet(c0: Float32Array) -> NDArray[np.bool_]:
    low, high = np.quantile(c0, [0.05, 0.95]) if len(c0) else (0, 0)
    return c0 < low + QUIET_SHARE * (high - low)


def _moments(power_sums: Float64Array) -> tuple[Float64Array, Float64Array]:
    mean, square = power_sums[1:] / np.maximum(power_sums[0], 1)
    return mean, square - mean**2


def _power_sums(frames: Float32Array) -> Float64Array:
    wide, ones = frames.astype(np.float64), np.ones(len(frames))
    return np.array([np.full(wide.shape[1], len(wide)), ones @ wide, ones @ wide**2])
