"""`hmmdiv.train`."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from hmmdiv.arrays import Float32Array
from hmmdiv.corpus.splits import share_of_speakers
from hmmdiv.errors import InputError
from hmmdiv.inference.align import Aligner
from hmmdiv.inference.dataset import Dataset
from hmmdiv.inference.given import (
    Transcript,
    are_mfccs,
    checked_arrays,
    given_dataset,
    prepared_mfccs,
)
from hmmdiv.inference.search import search_setter
from hmmdiv.model.model_set import ModelSet
from hmmdiv.parallel import one_blas_thread
from hmmdiv.settings.features import STATICS, FeatureSettings
from hmmdiv.settings.load import parse_sections
from hmmdiv.settings.recipe import RecipeSections
from hmmdiv.training.flat_start import LEAST_VARIANCE
from hmmdiv.training.held_out import hold_out, train_on_kept
from hmmdiv.training.series import final_models
from hmmdiv.training.tuning import tune_search

Section = Mapping[str, Any] | None


@one_blas_thread()
def train(
    arrays: Iterable[ArrayLike],
    /,
    transcripts: Iterable[Transcript],
    *,
    speakers: Iterable[object] | None = None,
    features: Section | Literal["own"] = None,
    model: Section = None,
    training: Section = None,
    recognition: Section = None,
    seed: int = 0,
) -> ModelSet:
    """Train phone models as the workflow trains one group's, and return the last iteration's.

    Each utterance has an array of shape (frames, features) and a transcript of phones: a list, or
    a string with spaces, with "|" between words if they are known. `speakers` names each
    utterance's speaker; by default no two share one. Unless `recognition` gives the search
    weights, they are chosen by training again without a third of the speakers, whom `seed` draws.

    `features`, `model`, `training` and `recognition` are a recipe's sections. Arrays from `mfcc`
    or `Recognizer.features` are taken to follow the `features` section, which the models record.
    Any other arrays, and all with `features="own"`, are modelled as they are.
    """
    is_own = isinstance(features, str) and features == "own"
    sections = {"model": model, "training": training, "recognition": recognition}
    recipe = parse_sections(sections | {"features": None if is_own else features})
    frames = checked_arrays(arrays)
    if features is None:
        is_own = frames[0].shape[1] != recipe.features.stored_dimensions or not are_mfccs(frames)
    if is_own:
        recipe = _for_own_features(recipe, frames)
    else:
        _require_mfccs(frames, recipe.features)
        frames = prepared_mfccs(frames, recipe.features)
    everyone = given_dataset(frames, transcripts, speakers)
    share = share_of_speakers(everyone.utterances, recipe.training.speaker_share, seed)
    dataset = Dataset(share, everyone.source)
    (models,) = final_models(dataset, recipe).values()
    _warn_of_unused(models, dataset)

    search = recipe.recognition
    if search.tuned:
        division = hold_out(dataset, everyone, seed)
        trained = {group: series[-1] for group, series in train_on_kept(division, recipe)}
        chosen, *_ = tune_search(division, trained, search, seed, folding={})
        search = search.model_copy(update=chosen.weights._asdict())
    models = search_setter(models, search, dataset.utterances)(models)
    return replace(models, features=None) if is_own else models


def _require_mfccs(frames: Sequence[Float32Array], settings: FeatureSettings) -> None:
    width, wanted = frames[0].shape[1], settings.stored_dimensions
    if width % STATICS or not wanted <= width <= 3 * STATICS:
        raise InputError(
            f"The arrays have {width} features a frame, but the features section describes "
            f"{wanted} MFCCs. Give what hmmdiv.mfcc returns, or leave the section out."
        )


def _for_own_features(recipe: RecipeSections, frames: Sequence[Float32Array]) -> RecipeSections:
    """Returns the recipe without the step that takes one of the features for the energy."""
    if recipe.training.fmllr_at:
        raise InputError(
            "training.fmllr_at needs the features of hmmdiv.mfcc, and these are not. Leave it out."
        )
    variances = np.concatenate(frames).var(axis=0, dtype=np.float64)
    if variances.min() < LEAST_VARIANCE:
        raise InputError(
            f"Column {variances.argmin()} of the features is constant, or nearly so. "
            "Remove it, or scale it up."
        )
    untrimmed = recipe.features.model_copy(update={"trim_silence": False})
    return recipe.model_copy(update={"features": untrimmed})


def _warn_of_unused(models: ModelSet, dataset: Dataset) -> None:
    """Whether an utterance has a path depends on its length alone, so any frames will tell."""
    aligner, width = Aligner(models), models.mixtures.means.shape[2]
    most_states = max(len(topology.states) for topology in models.topologies.values())
    lengths = dataset.source.lengths([utterance.name for utterance in dataset.utterances])
    unused = []
    for utterance, length in zip(dataset.utterances, lengths, strict=True):
        phones = sum(len(word.pronunciations[0].split()) for word in utterance.words)
        may_be_short = length < most_states * (phones + 2)
        if may_be_short and not aligner.align(np.zeros((length, width), "f4"), utterance.words):
            unused.append(int(utterance.name))
    if unused:
        warnings.warn(
            f"The utterances at {unused} have too few frames for their phones and were not used. "
            "Check that they belong with their transcripts.",
            stacklevel=4,
        )
