"""A study's utterances with their stored features, by group and side of the split."""

from collections.abc import Iterator

from hmmdiv.corpus.manifest import Split, Utterance, read_manifest
from hmmdiv.features.store import FeatureStore
from hmmdiv.inference.dataset import Dataset
from hmmdiv.settings.features import FeatureSettings
from hmmdiv.study.layout import Layout


class StoredDataset:
    """The manifest is read once: all of it, or only one group's part."""

    def __init__(
        self, layout: Layout, features: FeatureSettings, threads: int, group: str | None = None
    ) -> None:
        self._utterances = read_manifest(layout.utterances, group)
        self._store, self._threads = FeatureStore(layout.features(features), features), threads

    def side(self, split: Split, fold: int | None, group: str | None = None) -> Dataset:
        """The training or test speech of a fold, of one group or of all that were read."""
        chosen = [
            u for u in self._utterances if u.split_in(fold) == split and group in (None, u.group)
        ]
        return Dataset(chosen, self._store, self._threads)


def training_utterances(layout: Layout, fold: int | None) -> Iterator[Utterance]:
    """Yields the training utterances of all groups. The manifest is read only when they are."""
    yield from (u for u in read_manifest(layout.utterances) if u.split_in(fold) == "train")
