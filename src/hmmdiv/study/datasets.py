"""A study's utterances as one recipe takes them, with their stored features."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

from hmmdiv.corpus.manifest import Utterance, read_manifest
from hmmdiv.features.store import FeatureStore
from hmmdiv.inference.dataset import Dataset
from hmmdiv.settings.features import FeatureSettings
from hmmdiv.study.layout import Layout


class StoredDataset:
    """The manifest is read once: all of it, or only one group's part."""

    def __init__(
        self,
        layout: Layout,
        recipe: str,
        features: FeatureSettings,
        threads: int,
        group: str | None = None,
    ) -> None:
        self._layout, self._utterances = layout, _in_recipes_units(layout, recipe, group)
        self._store, self._threads = FeatureStore(layout.features(features), features), threads

    def training(self, fold: int | None, share: float) -> Dataset:
        """Returns a fold's training speech, by the recipe's share of each group's speakers."""
        chosen = for_training(self._layout, self._utterances, fold, share)
        return Dataset(chosen, self._store, self._threads)

    def test(self, fold: int | None, group: str | None = None) -> Dataset:
        """Returns a fold's test speech, of one group or of all that were read."""
        tested = (u for u in self._utterances if u.split_in(fold) == "test")
        return Dataset([u for u in tested if group in (None, u.group)], self._store, self._threads)


def for_training(
    layout: Layout, utterances: Sequence[Utterance], fold: int | None, share: float
) -> list[Utterance]:
    """Returns those of the utterances that train in a fold, on this share of the speakers."""
    groups = set(layout.trained_groups())
    training = [u for u in utterances if u.group in groups and u.split_in(fold) == "train"]
    if share == 1:
        return training
    from hmmdiv.corpus.splits import share_of_speakers

    return share_of_speakers(training, share, json.loads(layout.summary.read_bytes())["seed"])


def training_utterances(
    layout: Layout, recipe: str, fold: int | None, share: float
) -> Iterator[Utterance]:
    """Yields the training utterances of all groups. The manifest is read only when they are."""
    yield from for_training(layout, _in_recipes_units(layout, recipe, None), fold, share)


def _in_recipes_units(layout: Layout, recipe: str, group: str | None) -> list[Utterance]:
    utterances, merged = read_manifest(layout.utterances, group), layout.phone_map(recipe)
    if not merged:
        return utterances
    from hmmdiv.corpus.phone_map import fold_words  # with the readers of text, a tenth of a second

    return [replace(u, words=fold_words(u.words, merged)) for u in utterances]
