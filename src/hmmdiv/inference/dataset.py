"""A selection of utterances with their frames, in batches that never depend on the thread count."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from hmmdiv.arrays import Float32Array, IntArray
from hmmdiv.corpus.manifest import Utterance
from hmmdiv.parallel import map_in_order

Result = TypeVar("Result")

BATCH_FRAMES = 8192
"""Enough that a batch's fixed costs vanish, and few enough that small groups fill several cores."""


class FrameSource(Protocol):
    """Where frames come from: a feature store, or a transform of one."""

    def lengths(self, names: Sequence[str]) -> IntArray:
        """Return the number of frames of each named utterance."""

    def read(self, names: Sequence[str]) -> Float32Array:
        """Return the named utterances' frames, end to end."""


class FramesInMemory:
    """A frame source over arrays of shape (frames, features), by utterance name."""

    def __init__(self, frames: Mapping[str, Float32Array]) -> None:
        self._frames = frames

    def lengths(self, names: Sequence[str]) -> IntArray:
        """Return the number of frames of each named utterance."""
        return np.array([len(self._frames[name]) for name in names], np.int64)

    def read(self, names: Sequence[str]) -> Float32Array:
        """Return the named utterances' frames, end to end."""
        return np.concatenate([self._frames[name] for name in names], dtype=np.float32)


class Batch(NamedTuple):
    """Consecutive utterances of a dataset."""

    number: int
    utterances: Sequence[Utterance]
    first_frame: IntArray  # (utterances + 1,)


class Dataset:
    """Utterances to train on, align or recognise."""

    def __init__(self, utterances: Sequence[Utterance], source: FrameSource, threads: int = 1):
        self.utterances, self.source, self.threads = utterances, source, threads
        offsets = np.cumsum([0, *source.lengths([u.name for u in utterances])])
        _, firsts = np.unique(offsets[:-1] // BATCH_FRAMES, return_index=True)
        self.batches = [
            Batch(number, utterances[first:end], offsets[first : end + 1] - offsets[first])
            for number, (first, end) in enumerate(pairwise([*firsts, len(utterances)]))
        ]

    def only(self, keeps: Callable[[Utterance], bool]) -> "Dataset":
        """Return the dataset of the utterances for which `keeps` is true."""
        return Dataset([*filter(keeps, self.utterances)], self.source, self.threads)

    def by_group(self) -> dict[str, "Dataset"]:
        """Return a dataset for each group, in the order in which the groups appear."""
        groups: dict[str, list[Utterance]] = {}
        for utterance in self.utterances:
            groups.setdefault(utterance.group, []).append(utterance)
        return {group: Dataset(own, self.source, self.threads) for group, own in groups.items()}

    def frames_of(self, batch: Batch) -> Float32Array:
        """Return a batch's frames, end to end."""
        return self.source.read([u.name for u in batch.utterances])

    def map(self, work: Callable[[Batch, Float32Array], Result]) -> Iterator[Result]:
        """Yield work(batch, its frames) for each batch, in order."""

        def read_and_work(batch: Batch) -> Result:
            return work(batch, self.frames_of(batch))

        return map_in_order(read_and_work, self.batches, self.threads)
