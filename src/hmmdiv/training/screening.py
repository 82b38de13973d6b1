"""Which of a corpus's recordings do not fit their transcripts, found with small, quick models.

Nothing here assumes that the transcripts are right. What a wrong transcript scores is measured, by
giving recordings the transcripts of others in their group.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from hmmdiv.arrays import Float32Array, Float64Array
from hmmdiv.corpus.manifest import Utterance
from hmmdiv.inference.dataset import Batch, Dataset
from hmmdiv.inference.goodness import TranscriptJudge
from hmmdiv.inference.posteriors import TranscribedDataset, model_names
from hmmdiv.model.mixtures import split_heaviest
from hmmdiv.model.model_set import ModelSet
from hmmdiv.model.topology import with_pauses
from hmmdiv.settings.features import FeatureSettings
from hmmdiv.settings.recipe import RecipeSections, TrainingSettings
from hmmdiv.training.accumulate import accumulate
from hmmdiv.training.flat_start import flat_start
from hmmdiv.training.update import update

MIXTURES = (1, 1, 1, 1, 2, 2, 4, 4)
"""Gaussians a state at each iteration, so far as each has _GAUSSIAN_FRAMES on average."""
_GAUSSIAN_FRAMES = 100
_TRAINING = TrainingSettings(variance_floor=0.3)
"""So high a floor keeps the models of a small corpus from fitting only their own speech."""
SAMPLE_SECONDS = 1200
"""The most speech that each of the two model sets is trained on."""
SWAPS = 500
"""How many recordings are given a wrong transcript on purpose, roughly."""
CAUGHT = (0.94, 0.99)
"""The least and the greatest share of those that the threshold for suspects catches."""
_LOW, _MARGIN = 0.05, 0.1
"""Between those, the threshold lies this margin under that quantile of the corpus's own fits."""
_CLEAR = 0.08
"""A fit this far over the highest threshold needs no further decoys."""
_LEAST_SWAPS = 60
_STANDARD_ERRORS = 3
LEAST_UTTERANCES = 150
"""From fewer, if they are noisy, models learn as little as they would from wrong transcripts."""

Fitter = Callable[[Utterance, Float32Array, float], float]


class Verdict(NamedTuple):
    """What was found in one side of one group."""

    group: str
    split: str
    utterances: int
    suspect: int
    wrong_share: float
    """An estimate of the share of wrong transcripts."""
    wrong_share_low: float
    """That estimate less three standard errors, or 0 if the corpus is too small to tell."""


class Screening(NamedTuple):
    """The suspect utterances with their fits, worst first, and the verdict on each group."""

    suspects: list[tuple[Utterance, float]]
    threshold: float
    verdicts: list[Verdict]


def screen(dataset: Dataset, features: FeatureSettings) -> Screening:
    """Judge every utterance, training and test. `features` are those of the dataset's frames."""
    rng, utterances = np.random.default_rng(0), dataset.utterances
    fit = _fitter(dataset, features, rng)
    swapped = list(_swapped(dataset, rng))
    wrong = _fits(fit, Dataset(swapped, dataset.source, dataset.threads), math.inf)
    least, most = np.quantile(wrong, CAUGHT) if swapped else (0, 0)
    fits = _fits(fit, dataset, most + _CLEAR)
    threshold = float(np.clip(np.quantile(fits, _LOW) - _MARGIN, least, most))

    sides: dict[tuple[str, str], list[int]] = {}
    for number, utterance in enumerate(utterances):
        sides.setdefault((utterance.group, utterance.split), []).append(number)
    verdicts = []
    for (group, split), numbers in sides.items():
        share, low = wrong_share(fits[numbers], wrong[[u.group == group for u in swapped]])
        low = low if len(utterances) >= LEAST_UTTERANCES else 0.0
        suspect = int(np.sum(fits[numbers] < threshold))
        verdicts.append(Verdict(group, split, len(numbers), suspect, share, low))
    worst = np.argsort(fits, kind="stable")[: np.sum(fits < threshold)]
    return Screening([(utterances[n], float(fits[n])) for n in worst], threshold, verdicts)


def wrong_share(fits: Float64Array, wrong: Float64Array) -> tuple[float, float]:
    """Return the share of `fits` that are like `wrong`, and that less three standard errors.

    Half of all wrong transcripts fit worse than the median of `wrong`, and few right ones do even
    under poor models, so the share is twice the part under that median (Storey, 2002).
    """
    if not len(wrong):
        return math.nan, math.nan
    share = 2 * float(np.mean(fits < np.median(wrong)))
    # The errors are those of the count and of the median if just half were wrong.
    error = math.sqrt(0.75 / len(fits) + 0.25 / len(wrong))
    estimate, low = np.clip([share, share - _STANDARD_ERRORS * error], 0, 1).round(3).tolist()
    return estimate, low


def _fitter(dataset: Dataset, features: FeatureSettings, rng: np.random.Generator) -> Fitter:
    """Models learn even a wrong transcript by heart, so two sets judge each other's speech."""
    sample = _sample(dataset.utterances, rng)
    # Starting silence from the quiet frames saves iterations, whether or not they were trimmed.
    features = features.model_copy(update={"trim_silence": True})
    whole, *halves = (
        TranscribedDataset(Dataset(part, dataset.source, dataset.threads))
        for part in (sample, sample[::2], sample[1::2] or sample)
    )
    start = flat_start(whole, RecipeSections(features=features, training=_TRAINING))
    of_first, of_second = (TranscriptJudge(_trained(start, half)) for half in halves)
    in_first = {utterance.name for utterance in sample[::2]}

    def fit(utterance: Utterance, frames: Float32Array, enough: float) -> float:
        judge = of_second if utterance.name in in_first else of_first
        return judge.fit(frames, utterance.words, enough)

    return fit


def _trained(models: ModelSet, data: TranscribedDataset) -> ModelSet:
    """Unlike a study's training, this measures nothing and refuses no speech."""
    frames = sum(batch.first_frame[-1] for batch in data.dataset.batches)
    most = frames / len(models.mixtures.weights) / _GAUSSIAN_FRAMES
    for number, components in enumerate(MIXTURES, 1):
        if number == _TRAINING.pauses_from:
            models = with_pauses(models)
        if models.mixtures.weights.shape[1] < components <= most:
            models = replace(models, mixtures=split_heaviest(models.mixtures, components))
        models, _ = update(models, accumulate(models, data))
    return models


def _sample(utterances: Sequence[Utterance], rng: np.random.Generator) -> list[Utterance]:
    """Returns the speech of both samples, in random order and with every phone of the corpus."""
    share = 2 * SAMPLE_SECONDS / sum(u.seconds for u in utterances)
    shuffled = [utterances[n] for n in rng.permutation(len(utterances))]
    chosen = shuffled[: math.ceil(share * len(shuffled))]
    lacking = set(model_names(utterances)) - set(model_names(chosen))
    for utterance in shuffled if lacking else ():
        if not lacking.isdisjoint(names := model_names([utterance])):
            chosen.append(utterance)
            lacking -= set(names)
    return chosen


def _swapped(dataset: Dataset, rng: np.random.Generator) -> Iterator[Utterance]:
    """Yields some recordings of each group, each with a different transcript of that group."""
    for group in (part.utterances for part in dataset.by_group().values()):
        # In proportion, so that the threshold catches its share of the whole corpus's faults.
        count = SWAPS * len(group) // len(dataset.utterances)
        count = min(max(count, _LEAST_SWAPS), 2 * len(group))
        for number in np.resize(rng.permutation(len(group)), count).tolist():
            own, other = group[number], group[int(rng.integers(len(group)))]
            if other.phones and other.phones != own.phones:
                yield replace(own, words=other.words)


def _fits(fit: Fitter, dataset: Dataset, enough: float) -> Float64Array:
    def of_batch(batch: Batch, frames: Float32Array) -> list[float]:
        spans = zip(batch.utterances, pairwise(batch.first_frame), strict=True)
        return [fit(utterance, frames[a:b], enough) for utterance, (a, b) in spans]

    return np.fromiter(chain.from_iterable(dataset.map(of_batch)), float)
