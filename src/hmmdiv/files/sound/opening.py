"""Opens a recording so that any stretch of it can be read exactly.

libsndfile seeks exactly in PCM and FLAC. A lossy decoder's output depends on what came before, so
such a file is decoded from its start, into an unnamed temporary file.
"""

import os
import re
import stat
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import BinaryIO, Literal, NamedTuple

import numpy as np
import soundfile

from hmmdiv.arrays import Float32Array
from hmmdiv.files.audio_limits import LOUDEST, MAX_CHANNELS, MAX_DECODED_BYTES, RATE_RANGE
from hmmdiv.files.sound import headers
from hmmdiv.files.sound.faults import Unusable, cut_short, damaged

Blocks = Iterator[tuple[Float32Array, int]]
"""Successive samples of shape (samples, channels), each block with the rate."""

_BLOCK_SAMPLES = 2**22
_INTEGERS = ("PCM", "ULAW", "ALAW")
_FLOATS = ("FLOAT", "DOUBLE")
_MPEG = re.compile(rb"ID3|\xff[\xe0-\xff]")
_UNKNOWN_FRAMES = 2**63 - 1
_KEPT_BYTES, _KEPT_FILES = 2**32, 64


class Sound(NamedTuple):
    """An open recording."""

    rate: int
    channels: int
    frames: int
    read: Callable[[int, int], np.ndarray]
    """The samples from one index to before another, as int16 or float32, a column a channel."""

    def span(self, start: float | None, end: float | None) -> tuple[int, int]:
        """The indices of a stretch given in seconds, kept inside the recording."""
        first = min(round((start or 0) * self.rate), self.frames)
        last = self.frames if end is None else min(round(end * self.rate), self.frames)
        return first, max(first, last)


@contextmanager
def open_sound(path: str, *, verify: bool = False, keep: bool = False) -> Iterator[Sound]:
    """Open a recording, whose format is told from its content, or raise Unusable.

    `verify` reads every sample that could be faulty. `keep` holds on to what had to be decoded,
    for a caller that will come back for other stretches.
    """
    try:
        status = os.stat(path)  # noqa: PTH116 - a Path costs more than the call
        if not stat.S_ISREG(status.st_mode):
            raise Unusable("missing recording", f"{path} is not a file. Name the recording.")
        if not status.st_size:
            raise Unusable("empty recording", f"{path} is empty. Copy it again.")
        # Opened by descriptor, so that it has no name whose suffix could sway PyAV.
        with os.fdopen(os.open(path, os.O_RDONLY), "rb", buffering=0) as file:
            yield from _opened(path, file, status, verify, keep)
    except (FileNotFoundError, NotADirectoryError):
        raise Unusable(
            "missing recording", f"{path} does not exist. Correct the path, or set corpus.audio."
        ) from None
    except OSError as error:
        raise Unusable(
            "unreadable recording", f"{path}: {error.strerror}. Check its path and permissions."
        ) from None
    except soundfile.LibsndfileError:
        raise damaged(path) from None


def _opened(
    path: str, file: BinaryIO, status: os.stat_result, verify: bool, keep: bool
) -> Iterator[Sound]:
    decode = partial(_kept_decoding, status) if keep else _decoding
    sound = _libsndfile(path, file, status.st_size)
    if sound is None:
        from hmmdiv.files.sound.ffmpeg import decoded_blocks

        yield decode(path, decoded_blocks(path, file))
        return
    with sound:
        _require_layout(path, sound.samplerate, sound.channels, sound.frames)
        if not sound.subtype.startswith(_INTEGERS + _FLOATS):
            yield decode(path, _blocks(path, sound))
            return
        # Any bytes are valid as uncompressed integers. FLAC's subtypes are named PCM too.
        if verify and (sound.format == "FLAC" or sound.subtype in _FLOATS):
            for block, _ in _blocks(path, sound):
                _require_finite(path, block)
        yield Sound(sound.samplerate, sound.channels, sound.frames, partial(_read, path, sound))


def _libsndfile(path: str, file: BinaryIO, size: int) -> soundfile.SoundFile | None:
    """The file as libsndfile opens it, or None if it is FFmpeg's to read."""
    head = file.read(headers.HEAD_BYTES)
    if head.startswith(b"NIST_1A") and b"shorten" in head:
        raise Unusable(
            "unreadable recording",
            f"{path} is compressed with shorten. Convert it: sph2pipe -f wav IN.sph OUT.wav",
        )
    # libsndfile stops early in an MP3 that does not state its length.
    if _MPEG.match(head):
        return None
    view = headers.mended(path, file, head, size)
    file.seek(0)
    try:
        # libsndfile closes the descriptor of a file that it refuses, so it gets its own.
        sound = soundfile.SoundFile(view or os.dup(file.fileno()), "r")
    except soundfile.LibsndfileError:
        return None
    if headers.is_cut(sound, head):
        sound.close()
        raise cut_short(path)
    # FLAC that was written to a pipe states no length.
    if sound.frames == _UNKNOWN_FRAMES or sound.subtype.startswith("MPEG"):
        sound.close()
        return None
    return sound


def _read(path: str, sound: soundfile.SoundFile, first: int, last: int) -> np.ndarray:
    if first != sound.tell():
        sound.seek(first)
    # libsndfile converts in small pieces, but reads its own type in one.
    dtype: Literal["int16", "float32"] = "int16" if sound.subtype == "PCM_16" else "float32"
    samples: np.ndarray = sound.read(last - first, dtype=dtype, always_2d=True)
    if len(samples) < last - first:
        raise cut_short(path)
    return samples


def _blocks(path: str, sound: soundfile.SoundFile) -> Blocks:
    size = _BLOCK_SAMPLES // sound.channels
    for first in range(0, sound.frames, size):
        wanted = min(size, sound.frames - first)
        block = sound.read(wanted, "float32", always_2d=True)
        if len(block) < wanted:
            raise cut_short(path)
        yield block, sound.samplerate


def _decoding(path: str, blocks: Blocks) -> Sound:
    """The blocks as one recording. They go to disk, since an hour may take over a gigabyte."""
    rate = channels = frames = 0
    with tempfile.TemporaryFile(buffering=0) as scratch:
        for block, rate in blocks:
            channels, frames = block.shape[1], frames + len(block)
            _require_layout(path, rate, channels, frames)
            _require_finite(path, block)
            if frames * channels * block.itemsize > MAX_DECODED_BYTES:
                raise Unusable(
                    "too long",
                    f"{path} decodes to over {MAX_DECODED_BYTES >> 30} GB. Convert it: "
                    "ffmpeg -i IN -ar 16000 OUT.flac",
                )
            try:
                block.tofile(scratch)
            except OSError:
                raise Unusable(
                    "unreadable recording",
                    f"{path} cannot be decoded, since {tempfile.gettempdir()} is full. Set TMPDIR "
                    "to a folder with more room.",
                ) from None
        _require_layout(path, rate, channels, frames)
        samples = np.memmap(scratch, np.float32, "r", shape=(frames, channels))
    return Sound(rate, channels, frames, lambda first, last: np.array(samples[first:last]))


@dataclass
class _Kept:
    """One file's decoding. Of the threads that want it, one decodes and the others wait."""

    lock: threading.Lock = field(default_factory=threading.Lock)
    sound: Sound | None = None

    @property
    def size(self) -> int:
        return 4 * self.sound.frames * self.sound.channels if self.sound else 0


_kept: dict[tuple[object, ...], _Kept] = {}
"""By the file's path, size and times, with the one used last at the end."""
_keeping = threading.Lock()


def _kept_decoding(status: os.stat_result, path: str, blocks: Blocks) -> Sound:
    key = (path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    with _keeping:
        kept = _kept.pop(key, None) or _Kept()
        while len(_kept) >= _KEPT_FILES or sum(k.size for k in _kept.values()) > _KEPT_BYTES:
            del _kept[next(iter(_kept))]
        _kept[key] = kept
    with kept.lock:
        kept.sound = kept.sound or _decoding(path, blocks)
        return kept.sound


def _require_layout(path: str, rate: int, channels: int, frames: int) -> None:
    if not frames:
        raise Unusable(
            "empty recording",
            f"{path} has no samples. Copy it again, or if it plays, convert it: "
            "ffmpeg -ignore_length 1 -i IN OUT.wav",
        )
    if not RATE_RANGE[0] <= rate <= RATE_RANGE[1] or channels > MAX_CHANNELS:
        raise Unusable(
            "unreadable recording",
            f"{path} has {channels} channel{'s' * (channels != 1)} at {rate} Hz. Convert it: "
            "ffmpeg -i IN -ac 1 -ar 16000 OUT.wav",
        )


def _require_finite(path: str, block: Float32Array) -> None:
    if not (block.min() >= -LOUDEST and block.max() <= LOUDEST):
        raise Unusable(
            "damaged recording",
            f"{path} holds NaN, infinity or values far past full scale. Export it again.",
        )
