"""Checks that each recording can be read to its end, and finds how long each utterance is."""

import os
import re
import stat
from collections.abc import Sequence
from typing import NamedTuple

import soundfile

from hmmdiv.corpus.entry import Entry
from hmmdiv.corpus.findings import Findings, counted
from hmmdiv.corpus.manifest import MAX_SECONDS
from hmmdiv.corpus.sources import stamp

WINDOW_SECONDS = 0.025
STEP_SECONDS = 0.01
# Times are often rounded up past the last sample. Kaldi's extract-segments allows the same.
MAX_OVERSHOOT_SECONDS = 0.5

_TAIL_FRAMES = 16
_SPHERE_HEADER_BYTES = 1024
# libsndfile reads what there is of most cut files, and says so only in its log.
_SHORT_DATA = re.compile(r"(?:data|SSND|riff|Data Size) *: (\d+) \(should be (\d+)\)")
_NO_END = re.compile(r"Junk after the last page|does not match value from 'ds64'")
# Without a Xing header, an MP3's length is an estimate from the file's size.
_MP3_MARGIN_SECONDS = 0.25
# A program that writes to a pipe cannot know the size, and puts a number above this.
_UNKNOWN_SIZE = 0x7F000000


class Recording(NamedTuple):
    """What a recording's header says."""

    seconds: float
    rate: int
    channels: int


class Unusable(Exception):
    """Its arguments are the kind of fault and the reason."""


def probe(path: str) -> Recording:
    """Read a recording's header and its last samples, or raise Unusable."""
    try:
        status = os.stat(path)  # noqa: PTH116 - a Path costs more than the call
        if not stat.S_ISREG(status.st_mode):
            raise Unusable("missing recording", f"{path} is not a file. Name the recording.")
        if not status.st_size:
            raise Unusable("empty recording", f"{path} is empty. Copy it again.")
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123
            head = file.read(_SPHERE_HEADER_BYTES)
            file.seek(0)
            return _decoded(path, file.fileno(), head if head.startswith(b"NIST_1A") else b"")
    except (FileNotFoundError, NotADirectoryError):
        raise Unusable(
            "missing recording", f"{path} does not exist. Correct the path, or set corpus.audio."
        ) from None
    except OSError as error:
        raise Unusable(
            "unreadable recording", f"{path}: {error.strerror}. Check its path and permissions."
        ) from None


def _decoded(path: str, descriptor: int, sphere_header: bytes) -> Recording:
    if b"shorten" in sphere_header:
        raise Unusable(
            "unreadable recording",
            f"{path} is compressed with shorten. Convert it: sph2pipe -f wav IN.sph OUT.wav",
        )
    try:
        # libsndfile closes the descriptor of a file that it refuses, so it gets its own.
        sound = soundfile.SoundFile(os.dup(descriptor))
    except soundfile.LibsndfileError as error:
        raise Unusable(
            "unreadable recording",
            f"{path} is not audio that can be read ({error.error_string.rstrip('.')}). "
            "Convert it: ffmpeg -i IN OUT.wav",
        ) from None
    with sound:
        if _is_cut(sound, sphere_header):
            raise Unusable("truncated recording", f"{path} is cut short. Copy it again.")
        if not sound.frames:
            raise Unusable("empty recording", f"{path} has no samples. Copy it again.")
        return Recording(sound.frames / sound.samplerate, sound.samplerate, sound.channels)


def _is_cut(sound: soundfile.SoundFile, sphere_header: bytes) -> bool:
    if count := re.search(rb"sample_count -i (\d+)", sphere_header):
        return bool(int(count[1]) > sound.frames)
    log, kind, frames = sound.extra_info, sound.format, sound.frames
    if "(should be" in log and (sizes := _SHORT_DATA.search(log)):
        return int(sizes[2]) + 1 < int(sizes[1]) < _UNKNOWN_SIZE
    if kind == "WAV" or not frames:
        return False
    if _NO_END.search(log):
        return True
    margin = int(_MP3_MARGIN_SECONDS * sound.samplerate) if kind == "MP3" else 0
    tail = min(frames, _TAIL_FRAMES)
    try:
        sound.seek(max(frames - margin - tail, 0))
        return len(sound.read(tail, dtype="int16")) < tail
    except soundfile.LibsndfileError:
        return True


def measure(entries: Sequence[Entry], sample_rate: int, findings: Findings) -> None:
    """Set each entry's seconds, or its fault. A recording is opened once, however many use it."""
    recordings: dict[str, Recording | tuple[str, str]] = {}
    for entry in entries:
        if entry.audio not in recordings:
            findings.sources[entry.audio] = stamp(entry.audio)
            try:
                recordings[entry.audio] = probe(entry.audio)
            except Unusable as fault:
                recordings[entry.audio] = fault.args
        found = recordings[entry.audio]
        entry.fault = (_fit(entry, found) if isinstance(found, Recording) else found) or entry.fault
    _warn_of_repeats(entries, findings)
    narrow = [
        f"{path} is sampled at {found.rate} Hz. Leave it out, or set features.sample_rate to that."
        for path, found in recordings.items()
        if isinstance(found, Recording) and found.rate < sample_rate
    ]
    if narrow:
        findings.warnings["recording below the study's sample rate"] = narrow
        findings.notes.append(
            f"The sample rate of {counted(len(narrow), 'recording')} is below {sample_rate} Hz. "
            "The empty band can make groups differ for a reason other than speech."
        )


def _warn_of_repeats(entries: Sequence[Entry], findings: Findings) -> None:
    first: dict[object, Entry] = {}
    for entry in entries:
        other = first.setdefault((entry.audio, entry.start, entry.end, entry.channel), entry)
        if other.name != entry.name:
            findings.warnings["audio used twice"].append(
                f"{entry.place}: the same audio as at {other.place}. Check its path and times."
            )


def _fit(entry: Entry, recording: Recording) -> tuple[str, str] | None:
    """Place an utterance in its recording, or give the fault."""
    if entry.channel and entry.channel > recording.channels:
        return "bad channel", f"{entry.audio} has no channel {entry.channel}. Choose another."
    start, end = entry.start or 0.0, entry.end or recording.seconds
    if start >= recording.seconds or end > recording.seconds + MAX_OVERSHOOT_SECONDS:
        return "bad times", (
            f"{start:g} to {end:g} s is outside {entry.audio}, which lasts "
            f"{recording.seconds:g} s. Give the times in seconds."
        )
    end = min(end, recording.seconds)
    entry.end = entry.end and end
    entry.seconds = round(end - start, 6)
    if entry.seconds < WINDOW_SECONDS + 1 / recording.rate:
        return "shorter than one window", f"it lasts only {entry.seconds:g} s. Check the recording."
    if entry.seconds > MAX_SECONDS:
        return "too long", (
            f"it lasts over {MAX_SECONDS // 60} minutes. Cut it into utterances with start and end "
            "times, or with a TextGrid."
        )
    return None


def frames_in(seconds: float) -> int:
    """How many frames the front end makes of so much audio."""
    return int((seconds - WINDOW_SECONDS) / STEP_SECONDS + 1e-6) + 1
