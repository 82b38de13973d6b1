"""Frames as they are after each speaker's own affine transform."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import as_strided

from hmmdiv.arrays import Float32Array, Float64Array, IntArray
from hmmdiv.corpus.manifest import Utterance
from hmmdiv.inference.dataset import Dataset
from hmmdiv.settings.features import STATICS

Speaker = tuple[str, str]
"""A group and a speaker in it. A child recorded at two ages has two voices."""

KEPT_BYTES = 200_000_000
"""Transformed frames are kept for later passes up to this size, about three hours' worth."""


class Transform(NamedTuple):
    """y = x @ matrix + offset, where x is a frame or, with `splice`, its neighbours' statics."""

    matrix: Float64Array
    offset: Float64Array
    splice: int = 0

    def then(self, other: "Transform") -> "Transform":
        """Return this transform followed by another.

        Splicing may follow only a transform that treats statics and deltas alike, as warps and
        normalisation do.
        """
        matrix, offset = self.matrix, self.offset
        if other.splice:
            copies = 2 * other.splice + 1
            matrix = np.kron(np.eye(copies), matrix[:STATICS, :STATICS]).astype(np.float64)
            offset = np.tile(offset[:STATICS], copies)
        return Transform(
            matrix @ other.matrix, offset @ other.matrix + other.offset, self.splice + other.splice
        )


def speaker_of(utterance: Utterance) -> Speaker:
    """Return the key of the utterance's transform: its group and its speaker."""
    return utterance.group, utterance.speaker


def by_speaker(dataset: Dataset) -> dict[Speaker, Dataset]:
    """Return a single-threaded dataset for each speaker."""
    utterances: dict[Speaker, list[Utterance]] = {}
    for utterance in dataset.utterances:
        utterances.setdefault(speaker_of(utterance), []).append(utterance)
    return {speaker: Dataset(own, dataset.source) for speaker, own in utterances.items()}


def transformed(dataset: Dataset, transforms: Mapping[Speaker, Transform]) -> Dataset:
    """Return the same utterances and batches, with frames transformed as they are read."""
    return Dataset(dataset.utterances, _TransformedFrames(dataset, transforms), dataset.threads)


def spliced(frames: Float32Array, splice: int) -> Float32Array:
    """Return the statics of frames t − splice to t + splice for each t. The ends are repeated."""
    if not len(frames):
        return np.empty((0, STATICS * (2 * splice + 1)), np.float32)
    padded = frames[np.arange(-splice, len(frames) + splice).clip(0, len(frames) - 1), :STATICS]
    return as_strided(padded, (len(frames), STATICS * (2 * splice + 1)), padded.strides).copy()


class _TransformedFrames:
    def __init__(self, dataset: Dataset, transforms: Mapping[Speaker, Transform]) -> None:
        self._source = dataset.source
        narrow = {
            speaker: (np.ascontiguousarray(matrix, np.float32), offset.astype(np.float32), splice)
            for speaker, (matrix, offset, splice) in transforms.items()
        }
        self._transforms = {u.name: narrow[speaker_of(u)] for u in dataset.utterances}
        self._kept: dict[str, Float32Array] = {}
        self._room = KEPT_BYTES

    def lengths(self, names: Sequence[str]) -> IntArray:
        return self._source.lengths(names)

    def read(self, names: Sequence[str]) -> Float32Array:
        return np.concatenate([self._frames_of(name) for name in names])

    def _frames_of(self, name: str) -> Float32Array:
        if name in self._kept:
            return self._kept[name]
        stored, (matrix, offset, splice) = self._source.read([name]), self._transforms[name]
        frames = (spliced(stored, splice) if splice else stored) @ matrix + offset
        # Threads may race for the last of the room, which changes no frame.
        if frames.nbytes <= self._room:
            self._kept[name] = frames
            self._room -= frames.nbytes
        return frames
