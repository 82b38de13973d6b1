"""Checks that each recording can be read and has sound, and finds how long each utterance is."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from hmmdiv.corpus.entry import Entry
from hmmdiv.corpus.findings import Findings, counted
from hmmdiv.corpus.manifest import MAX_SECONDS
from hmmdiv.corpus.sources import stamp
from hmmdiv.files.sound.faults import Unusable as Unusable
from hmmdiv.files.sound.opening import Sound, open_sound
from hmmdiv.files.sound.silent import require_sound

WINDOW_SECONDS = 0.025
STEP_SECONDS = 0.01
# Times are often rounded up past the last sample. Kaldi's extract-segments allows the same.
MAX_OVERSHOOT_SECONDS = 0.5


class Recording(NamedTuple):
    """A recording's length and layout."""

    seconds: float
    rate: int
    channels: int


def probe(path: str) -> Recording:
    """Read a recording's header, and its samples if they could be faulty, or raise Unusable."""
    with open_sound(path, verify=True) as sound:
        return Recording(sound.frames / sound.rate, sound.rate, sound.channels)


def measure(entries: Sequence[Entry], sample_rate: int, findings: Findings) -> None:
    """Set each entry's seconds, or its fault. A recording is opened once, however many use it."""
    recordings = defaultdict(list)
    for entry in entries:
        recordings[entry.audio].append(entry)
    narrow = []
    for path, own in recordings.items():
        findings.sources[path] = stamp(path)
        try:
            with open_sound(path, verify=True) as sound:
                for entry in own:
                    entry.fault = _fit(entry, sound) or entry.fault
        except Unusable as fault:
            for entry in own:
                entry.fault = fault.args
            continue
        if (rate := min(sound.rate, *(e.rate or sound.rate for e in own))) < sample_rate:
            how = "sampled at" if rate == sound.rate else "converted by wav.scp to"
            narrow.append(
                f"{path} is {how} {rate} Hz. Leave it out, or set features.sample_rate to that."
            )
    _warn_of_repeats(entries, findings)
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


def _fit(entry: Entry, sound: Sound) -> tuple[str, str] | None:
    """Place an utterance in its recording, or give the fault."""
    seconds = sound.frames / sound.rate
    if entry.channel == sound.channels == 1:
        entry.channel = None
    start, end = entry.start or 0.0, entry.end or seconds
    if start >= seconds or end > seconds + MAX_OVERSHOOT_SECONDS:
        return "bad times", (
            f"{start:g} to {end:g} s is outside {entry.audio}, which lasts "
            f"{seconds:g} s. Give the times in seconds."
        )
    end = min(end, seconds)
    entry.end = entry.end and end
    entry.seconds = round(end - start, 6)
    if entry.seconds < WINDOW_SECONDS + 1 / sound.rate:
        return "shorter than one window", f"it lasts only {entry.seconds:g} s. Check the recording."
    if entry.seconds > MAX_SECONDS:
        return "too long", (
            f"it lasts over {MAX_SECONDS // 60} minutes. Cut it into utterances with start and end "
            "times, or with a TextGrid."
        )
    try:
        require_sound(entry.audio, sound, sound.span(entry.start, entry.end), entry.channel)
    except Unusable as fault:
        return fault.args
    return None


def frames_in(seconds: float) -> int:
    """How many frames the front end makes of so much audio."""
    return int((seconds - WINDOW_SECONDS) / STEP_SECONDS + 1e-6) + 1
