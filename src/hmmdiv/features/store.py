"""One file that holds every utterance's frames.

Its parts, all little-endian:

    header   MAGIC and the format's version, padded to HEADER bytes
    frames   float32, WIDTH a frame, the utterances end to end
    index    JSON: the feature settings, and each utterance's name, frames and CRC-32
    footer   the index's offset and CRC-32
"""

import json
import mmap
import struct
import zlib
from collections.abc import Iterable, Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np

from hmmdiv.arrays import Float32Array, IntArray
from hmmdiv.errors import InputError
from hmmdiv.files.whole import written_whole
from hmmdiv.settings.features import STATICS, FeatureSettings

MAGIC = b"hmmdiv features\n"
VERSION = 1
HEADER = struct.Struct("<16sI44x")
FOOTER = struct.Struct("<QI")
WIDTH = 3 * STATICS
"""Statics, deltas and accelerations are all stored, so that recipes share one file."""


def write_store(
    path: Path, settings: FeatureSettings, utterances: Iterable[tuple[str, Float32Array]]
) -> int:
    """Write each name's (frames, WIDTH) array as it arrives. Returns the number of frames."""
    entries = []
    try:
        with written_whole(path) as partial, partial.open("wb", buffering=1 << 20) as stream:
            stream.write(HEADER.pack(MAGIC, VERSION))
            for name, features in utterances:
                frames = np.ascontiguousarray(features, "<f4").reshape(len(features), WIDTH)
                stream.write(frames.data)
                entries.append((name, len(frames), zlib.crc32(frames.data)))
            index = json.dumps({"made_with": settings.stored, "utterances": entries}).encode()
            stream.write(index + FOOTER.pack(stream.tell(), zlib.crc32(index)))
    except OSError as error:
        raise InputError(
            f"{path} could not be written: {error.strerror}. Free some space there (an hour of "
            "speech takes 56 MB) or choose another `output`, and run again."
        ) from None
    return sum(length for _, length, _ in entries)


class FeatureStore:
    """Reads a store through a memory map. Threads may share one."""

    def __init__(self, path: Path, settings: FeatureSettings) -> None:
        self.path = path
        self.dimensions = STATICS * (1 + settings.deltas)
        if path.stat().st_size < HEADER.size + FOOTER.size:
            raise self._unusable("is cut short")
        with path.open("rb") as stream:
            data = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
        magic, version = HEADER.unpack_from(data)
        if magic != MAGIC:
            raise self._unusable("is not a feature store")
        if version != VERSION:
            raise self._unusable(f"has format {version}, and this hmmdiv reads format {VERSION}")
        offset, checksum = FOOTER.unpack(data[-FOOTER.size :])
        text = data[offset : -FOOTER.size]
        if not text or zlib.crc32(text) != checksum:
            raise self._unusable("is cut short or damaged")
        index = json.loads(text)
        # The first stores list fewer settings. Their names, from `store_name`, say the rest.
        if not index["made_with"].items() <= settings.stored.items():
            raise self._unusable(f"was made with other settings, {index['made_with']}")
        entries = index["utterances"]
        bounds = list(accumulate((length for _, length, _ in entries), initial=0))
        if HEADER.size + 4 * WIDTH * bounds[-1] != offset:
            raise self._unusable("does not hold the frames that its index lists")
        self._frames = np.frombuffer(data, "<f4", WIDTH * bounds[-1], HEADER.size).reshape(
            -1, WIDTH
        )
        self._rows = {entry[0]: slice(*bounds[i : i + 2]) for i, entry in enumerate(entries)}
        self._unverified = {name: checksum for name, _, checksum in entries}

    def lengths(self, names: Sequence[str]) -> IntArray:
        """The number of frames of each utterance."""
        return np.array([rows.stop - rows.start for rows in map(self._find, names)], np.int64)

    def read(self, names: Sequence[str]) -> Float32Array:
        """A new array of these utterances end to end, shape (frames, dimensions)."""
        parts = [self._verified(name)[:, : self.dimensions] for name in names]
        return np.concatenate([self._frames[:0, : self.dimensions], *parts], dtype=np.float32)

    def _find(self, name: str) -> slice:
        if name not in self._rows:
            raise self._unusable(f'has no utterance "{name}"')
        return self._rows[name]

    def _verified(self, name: str) -> Float32Array:
        frames = self._frames[self._find(name)]
        # Two threads may both check an utterance, which is harmless and needs no lock.
        checksum = self._unverified.get(name)
        if checksum is not None:
            if zlib.crc32(frames.data) != checksum:
                raise self._unusable(f'is damaged at utterance "{name}"')
            self._unverified.pop(name, None)
        return frames

    def _unusable(self, fault: str) -> InputError:
        return InputError(f"{self.path} {fault}. Delete it and run the study again.")
