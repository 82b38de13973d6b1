"""Training speech that is held out, and models of the rest. No test speech is involved."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hmmdiv.adaptation.on_demand import AdaptingDataset
from hmmdiv.corpus.manifest import Utterance
from hmmdiv.corpus.splits import lot, share_order
from hmmdiv.errors import InputError
from hmmdiv.inference.dataset import Dataset
from hmmdiv.inference.given import FRAMES_A_SECOND
from hmmdiv.model.model_set import ModelSet
from hmmdiv.settings.recipe import RecipeSections
from hmmdiv.training.series import every_iteration

ONE_IN = 3
"""One speaker in so many is held out. Models of only half would overfit too much sooner."""


class Division(NamedTuple):
    """Training speech in two parts."""

    kept: Dataset
    held: dict[str, Dataset]
    """By group. A group that trains on one utterance has none."""
    by_utterance: set[str]
    """The groups that have too few speakers, so that the same ones are in both parts."""


def hold_out(training: Dataset, everyone: Dataset, seed: int) -> Division:
    """Divides each group's training speech, by speaker where it can.

    `training` is the recipe's share of `everyone`'s speech. Speakers outside that share are held
    out too, so that recipes with different shares are measured on the same speech.
    """
    speakers, of_everyone = _held_speakers(everyone.utterances, seed), everyone.by_group()
    names: set[str] = set()
    by_utterance = set()
    for group, own in training.by_group().items():
        if len({u.speaker in speakers for u in own.utterances}) == 2:
            names |= {u.name for u in of_everyone[group].utterances if u.speaker in speakers}
        else:
            names |= {u.name for u in _in_turn(own.utterances, seed)[1::ONE_IN]}
            by_utterance.add(group)
    held = everyone.only(lambda u: u.name in names).by_group()
    return Division(training.only(lambda u: u.name not in names), held, by_utterance)


def train_on_kept(
    division: Division, recipe: RecipeSections
) -> Iterator[tuple[str, list[ModelSet]]]:
    """Yields each group that has held-out speech, with the models of every iteration.

    A group is left out if what it keeps cannot be trained on, being too short for its phones.
    """
    kept = division.kept
    for together in [kept] if recipe.pools_groups else kept.by_group().values():
        series = defaultdict(list)
        try:
            for group, _, models in every_iteration(together, recipe):
                series[group].append(models)
        except InputError:
            continue
        yield from (item for item in series.items() if item[0] in division.held)


class Sample:
    """About so many seconds of a dataset, spread evenly over its speakers."""

    def __init__(self, dataset: Dataset, seconds: float, seed: int) -> None:
        order = _in_turn(dataset.utterances, seed)
        ends = np.cumsum(dataset.source.lengths([u.name for u in order]))
        chosen = order[: np.searchsorted(ends, seconds * FRAMES_A_SECOND) + 1]
        self._names, speakers = {u.name for u in chosen}, {u.speaker for u in chosen}
        # Like a test speaker, each is adapted on all of their speech, without its transcripts.
        self._whole = AdaptingDataset(dataset.only(lambda u: u.speaker in speakers))

    def adapted_to(self, models: ModelSet) -> Dataset:
        """Returns the sample with the features that the models expect."""
        return self._whole.adapted_to(models).only(lambda u: u.name in self._names)


def _held_speakers(utterances: Sequence[Utterance], seed: int) -> set[str]:
    """The second, fifth, eighth... in the order of the shares, so that each share loses a third.

    A speaker who is in several groups is held out of all or of none.
    """
    groups = defaultdict(set)
    for utterance in utterances:
        groups[utterance.group].add(utterance.speaker)
    is_held: dict[str, bool] = {}
    for speakers in groups.values():
        dealt = [is_held[speaker] for speaker in speakers & is_held.keys()]
        for speaker in share_order(speakers - is_held.keys(), seed):
            is_held[speaker] = sum(dealt) < math.ceil(len(dealt) / ONE_IN)
            dealt.append(is_held[speaker])
    return {speaker for speaker, held in is_held.items() if held}


def _in_turn(utterances: Sequence[Utterance], seed: int) -> list[Utterance]:
    """One utterance of each speaker, then another of each, and so on, in a seeded order.

    Their names play no part, since `hmmdiv.train` is given none.
    """
    by_speaker = defaultdict(list)
    for utterance in utterances:
        by_speaker[utterance.speaker].append(utterance)
    turns = []
    for speaker, own in by_speaker.items():
        lots = sorted((lot(seed, f"held out {speaker} {i}"), u) for i, u in enumerate(own))
        turns += [(turn, drawn, u) for turn, (drawn, u) in enumerate(lots)]
    return [utterance for _, _, utterance in sorted(turns)]
