"""Checks that each recording can be read to its end, and finds how long each utterance is."""

import os
import re
import stat
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import soundfile

from hmmdiv.corpus.entry import Entry
from hmmdiv.corpus.findings import Findings, counted
from hmmdiv.corpus.manifest import MAX_SECONDS
from hmmdiv.corpus.sources import stamp
from hmmdiv.files.audio_limits import LOUDEST, MAX_CHANNELS, RATE_RANGE

WINDOW_SECONDS = 0.025
STEP_SECONDS = 0.01
# Times are often rounded up past the last sample. Kaldi's extract-segments allows the same.
MAX_OVERSHOOT_SECONDS = 0.5

_BLOCK_SAMPLES = 2**22
_SPHERE_HEADER_BYTES = 1024
# libsndfile reads what there is of most cut files, and says so only in its log.
_SHORT_DATA = re.compile(r"(?:data|SSND|riff|Data Size) *: (\d+) \(should be (\d+)\)")
_NO_END = re.compile(r"Junk after the last page|does not match value from 'ds64'")
# The sound may end two frames before an MP3 does, and a frame has up to 1,441 bytes.
_MP3_PADDING_BYTES = 2 * 1441
# A program that writes to a pipe cannot know the size, and puts a number above this.
_UNKNOWN_SIZE = 0x7F000000


class Recording(NamedTuple):
    """A recording's length and layout."""

    seconds: float
    rate: int
    channels: int


class Unusable(Exception):
    """Its arguments are the kind of fault and the reason."""


def probe(path: str) -> Recording:
    """Read a recording's header, and its samples if they could be faulty, or raise Unusable."""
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
        rate, channels, kind = sound.samplerate, sound.channels, sound.format
        if not RATE_RANGE[0] <= rate <= RATE_RANGE[1] or channels > MAX_CHANNELS:
            raise Unusable(
                "unreadable recording",
                f"{path} has {counted(channels, 'channel')} at {rate} Hz. Convert it: "
                "ffmpeg -i IN -ac 1 -ar 16000 OUT.wav",
            )
        if _is_cut(sound, sphere_header):
            raise Unusable("truncated recording", f"{path} is cut short. Copy it again.")
        # Any bytes are valid as uncompressed integers. FLAC's subtypes are named PCM too.
        plain = kind != "FLAC" and sound.subtype.startswith(("PCM", "ULAW", "ALAW"))
        frames = sound.frames if plain else _frames_decoded(path, sound)
        if kind == "MP3":
            _check_mp3(path, descriptor, short=frames < sound.frames)
        elif frames < sound.frames:
            raise Unusable("truncated recording", f"{path} has parts missing. Copy it again.")
        if not frames:
            raise Unusable("empty recording", f"{path} has no samples. Copy it again.")
        return Recording(frames / rate, rate, channels)


def _is_cut(sound: soundfile.SoundFile, sphere_header: bytes) -> bool:
    if count := re.search(rb"sample_count -i (\d+)", sphere_header):
        return bool(int(count[1]) > sound.frames)
    log = sound.extra_info
    if "(should be" in log and (sizes := _SHORT_DATA.search(log)):
        return int(sizes[2]) + 1 < int(sizes[1]) < _UNKNOWN_SIZE
    return bool(_NO_END.search(log))


def _frames_decoded(path: str, sound: soundfile.SoundFile) -> int:
    frames, size = 0, _BLOCK_SAMPLES // sound.channels
    try:
        while True:
            block = sound.read(size, dtype="float32")
            frames += len(block)
            if not np.abs(block, out=block).max(initial=0) <= LOUDEST:
                raise Unusable(
                    "damaged recording",
                    f"{path} holds NaN, infinity or values far past full scale. Export it again.",
                )
            if len(block) < size:
                return frames
    except soundfile.LibsndfileError:
        raise Unusable(
            "damaged recording", f"{path} is damaged or cut short. Copy it again."
        ) from None


def _check_mp3(path: str, descriptor: int, *, short: bool) -> None:
    """Without a Xing header, libsndfile guesses the length and stops there if the sound goes on."""
    with open(descriptor, "rb", closefd=False) as file:
        rest = file.read(_MP3_PADDING_BYTES + 1)
        file.seek(0)
        tag = file.read(10)
        # An ID3 tag gives its size in four digits of seven bits.
        size = sum(byte << 7 * place for place, byte in enumerate(reversed(tag[6:])))
        file.seek(10 + size if tag.startswith(b"ID3") else 0)
        has_length = re.search(rb"Xing|Info", file.read(48))
    if has_length and short:
        raise Unusable("truncated recording", f"{path} is cut short. Copy it again.")
    if rest.startswith((b"\xff", b"ID3")) and (not has_length or len(rest) > _MP3_PADDING_BYTES):
        raise Unusable(
            "unreadable recording",
            f"{path} is an MP3 that does not state its length, and cannot be read to its end. "
            "Convert it: ffmpeg -i IN.mp3 OUT.wav",
        )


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
