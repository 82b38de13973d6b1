"""Files of audio for the commands: finding them, reading them, and adapting to their speakers."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hmmdiv.arrays import Float32Array
from hmmdiv.corpus.manifest import MAX_SECONDS
from hmmdiv.corpus.recordings import MAX_OVERSHOOT_SECONDS, probe
from hmmdiv.corpus.tiers import Interval
from hmmdiv.errors import InputError
from hmmdiv.features.audio import read_audio
from hmmdiv.features.framing import Framing
from hmmdiv.files.audio_limits import AUDIO_SUFFIXES
from hmmdiv.files.sound.faults import Unusable
from hmmdiv.recognizer.public import Recognizer
from hmmdiv.recognizer.voices import like_voices, voice_signature
from hmmdiv.settings.features import FeatureSettings

WHOLE = Interval(None, None, "")
_COMPARED_AT_ONCE = 5000
"""Comparing voices takes memory in the square of the number of recordings: 100 MB for so many."""


class Recording(NamedTuple):
    """A file that can be read, and the stretches of it that are wanted."""

    path: Path
    seconds: float
    channel: int | None
    intervals: Sequence[Interval]

    @classmethod
    def open(cls, path: Path, channel: int | None, intervals: Sequence[Interval]) -> "Recording":
        """Raises InputError if the file is not whole audio."""
        try:
            return cls(path, probe(str(path)).seconds, channel, intervals)
        except Unusable as fault:
            raise InputError(fault.args[-1]) from None

    def read(self, interval: Interval) -> tuple[Float32Array, int]:
        """The samples of one stretch, and their rate."""
        start, end = interval.start or 0, interval.end or self.seconds
        if start >= self.seconds or end > self.seconds + MAX_OVERSHOOT_SECONDS:
            raise InputError(f"The recording lasts only {self.seconds:g} s. Correct the times.")
        if end - start > MAX_SECONDS:
            raise InputError(f"It is over {MAX_SECONDS // 60} minutes long. Cut it into parts.")
        return read_audio(self.path, interval.start, interval.end, self.channel)

    def readable(self) -> Iterator[tuple[Float32Array, int]]:
        """The samples and rate of each stretch that has frames. `read` explains the others."""
        for interval in self.intervals:
            with suppress(InputError):
                samples, rate = self.read(interval)
                if Framing.at(rate).frames(len(samples)) > 1:
                    yield samples, rate


class Faults:
    """What went wrong with some recordings, kept until the others are done."""

    def __init__(self) -> None:
        self._messages: dict[Path, list[str]] = {}
        self.doubts: list[str] = []
        """What the user should know of recordings that were not left out."""

    def add(self, path: Path, fault: object, interval: Interval = WHOLE) -> None:
        """Keep a message, with its place, and with the commands' options for a study's settings."""
        message = str(fault).replace("corpus.tier", "--tier").replace("corpus.channel", "--channel")
        self._messages.setdefault(path, []).append(_placed(message, path, interval))

    def doubt(self, path: Path, message: str, interval: Interval) -> None:
        """Keep a message that is no error, with its place."""
        self.doubts.append(_placed(message, path, interval))

    @contextmanager
    def kept(self, path: Path, interval: Interval = WHOLE) -> Iterator[None]:
        """Keep an InputError that the block raises, and go on after the block."""
        try:
            yield
        except InputError as error:
            self.add(path, error, interval)

    def raise_any(self, recordings: int) -> None:
        """Raise one InputError that lists every fault, if there was one."""
        if self._messages:
            count = f"{len(self._messages)} of {recordings} recordings"
            lines = (line for messages in self._messages.values() for line in messages)
            raise InputError("\n".join([f"{count} were left out, in whole or in part.", *lines]))


def _placed(message: str, path: Path, interval: Interval) -> str:
    if interval.start is not None:
        return f"{path}, at {interval.start:g} s: {message.removeprefix(f'{path}: ')}"
    return message if message.startswith(str(path)) else f"{path}: {message}"


def audio_files(given: Sequence[Path]) -> list[Path]:
    """The given files, and every recording under the given folders, each once."""
    files: dict[str, Path] = {}
    for path in given:
        if not path.exists():
            raise InputError(f"{path} does not exist. Name a recording, or a folder of them.")
        inside = (f for f in path.rglob("[!.]*") if f.suffix[1:].lower() in AUDIO_SUFFIXES)
        if not (found := sorted(inside) if path.is_dir() else [path]):
            raise InputError(f"{path} holds no recordings. Name a folder of audio, or the files.")
        for file in found:
            files.setdefault(os.path.abspath(file), file)  # noqa: PTH100
    return list(files.values())


def recognized(
    recognizer: Recognizer,
    files: Sequence[Path],
    channel: int | None,
    speaker_folders: bool,
    faults: Faults,
) -> Iterator[tuple[Path, list[str]]]:
    """Each file that can be recognised, with its phones."""
    recordings = []
    for path in files:
        with faults.kept(path):
            recordings.append(Recording.open(path, channel, [WHOLE]))
    for recording, own in with_recognizers(recognizer, recordings, speaker_folders):
        with faults.kept(recording.path):
            yield recording.path, own.recognize(*recording.read(WHOLE))


def with_recognizers(
    recognizer: Recognizer, recordings: Sequence[Recording], speaker_folders: bool
) -> Iterator[tuple[Recording, Recognizer]]:
    """Each recording, folder by folder, with the recognizer adapted to its speaker.

    The recordings of a folder that sound alike are taken for one speaker's, or with
    `speaker_folders` all of them.
    """
    settings = recognizer.feature_settings
    if not recognizer.models.needs_adapting:
        yield from ((recording, recognizer) for recording in recordings)
        return
    folders = defaultdict(list)
    for recording in recordings:
        folders[recording.path.parent].append(recording)
    for folder in folders.values():
        adapted: dict[Path, Recognizer] = {}
        for speaker in _speakers(settings, folder, speaker_folders):
            own = recognizer.for_speaker(part for one in speaker for part in one.readable())
            adapted |= {recording.path: own for recording in speaker}
        yield from ((recording, adapted.get(recording.path, recognizer)) for recording in folder)


def _speakers(
    settings: FeatureSettings, folder: Sequence[Recording], all_one: bool
) -> list[list[Recording]]:
    """The recordings of each voice. One with nothing readable is in none."""
    speakers = defaultdict(list)
    for first in range(0, len(folder), _COMPARED_AT_ONCE):
        usable, signatures = [], []
        for recording in folder[first : first + _COMPARED_AT_ONCE]:
            if own := [voice_signature(*part, settings) for part in recording.readable()]:
                usable.append(recording)
                signatures.append(np.mean(own, axis=0))
        for recording, voice in zip(usable, like_voices(signatures), strict=True):
            speakers[None if all_one else (first, voice)].append(recording)
    return list(speakers.values())
