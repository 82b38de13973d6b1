"""Finds and reads the transcript beside a recording, for the folder reader and for `align`."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path, PurePath
from typing import NamedTuple

from hmmdiv.corpus.chat import chat_media, read_chat
from hmmdiv.corpus.elan import elan_media, read_elan
from hmmdiv.corpus.pronounce import NO_SPEECH
from hmmdiv.corpus.textgrid import read_textgrid
from hmmdiv.corpus.tiers import Annotation, Interval, Tier, choose_tier
from hmmdiv.errors import InputError
from hmmdiv.files.audio_limits import AUDIO_SUFFIXES
from hmmdiv.files.text import read_text

__all__ = ["Interval", "pair_files", "read_transcript", "utterances_beside"]

# Where a recording has several transcripts, the earliest here is used.
TEXT_SUFFIXES = ("lab", "trn", "txt")
TIERED_SUFFIXES = ("textgrid", "cha", "eaf")
# As much as an utterance's end may lie past the recording's.
MAX_EARLY_SECONDS = 0.5

_LINKED_MEDIA = {"cha": chat_media, "eaf": elan_media}


class Pair(NamedTuple):
    """The file names of a recording and its transcript, either of which may be ""."""

    stem: str
    audio: str
    transcript: str


def utterances_beside(
    audio: Path, tier: str | None, *, on_skip: Callable[[str], None] | None = None
) -> list[Interval]:
    """The utterances of a recording, from the transcript that a folder corpus would give it.

    A plain transcript is one utterance with no start or end. Raises InputError if there is no
    transcript that can be read. An utterance whose times are missing or impossible is an
    InputError too, unless `on_skip` is given, which is then told why it is left out.
    """
    folder, stem = audio.parent, _key(audio.stem)
    try:
        files = sorted(name for name in os.listdir(folder) if name[0] != ".")  # noqa: PTH208
    except OSError as error:
        raise InputError(f"{folder} cannot be read: {error.strerror}. Check the path.") from None
    # Pairing a whole folder for each of its recordings would be slow, so namesakes are tried first.
    for names in ([name for name in files if _key(name).startswith(f"{stem}.")], files):
        pairs = pair_files(folder, names, tier)
        if found := next((p.transcript for p in pairs if _key(p.stem) == stem), ""):
            break
    else:
        raise InputError(f"{audio} has no transcript: {missing_transcript(tier)}")
    annotations = read_transcript(folder / found, tier, audio.name).annotations
    for _, place, fault in annotations:
        if not fault or fault[0] == NO_SPEECH:
            continue
        if on_skip is None:
            raise InputError(f"{place}: {fault[1]}")
        on_skip(f"{place}: {fault[1]}")
    if not (intervals := [interval for interval, _, fault in annotations if not fault]):
        raise InputError(f"{folder / found} has no timed utterance on its tier. Label the speech.")
    return intervals


def missing_transcript(tier: str | None) -> str:
    """What to tell of a recording with no transcript."""
    plain = "" if tier else ".lab, .trn, .txt, "
    return f"no {plain}.TextGrid, .cha or .eaf file has its name. Add one beside it."


def pair_files(folder: Path, files: Iterable[str], tier: str | None) -> list[Pair]:
    """The recordings and transcripts among a folder's files, paired by name.

    A CHAT or ELAN file with no recording of its own name goes with the one that it links to, if
    that has no transcript. If a tier is named, only files with tiers count as transcripts.
    """
    stems: dict[str, dict[str, str]] = defaultdict(dict)
    for name in files:
        stem, _, suffix = name.rpartition(".")
        stems[_key(stem)][suffix.lower()] = name
    transcripts = TIERED_SUFFIXES if tier else (*TEXT_SUFFIXES, *TIERED_SUFFIXES)
    pairs = {}
    for stem, found in stems.items():
        audio, text = (
            next(filter(None, map(found.get, kind)), "") for kind in (AUDIO_SUFFIXES, transcripts)
        )
        if stem and (audio or text):
            pairs[stem] = Pair(stem, audio, text)
    for lone in [pair for pair in pairs.values() if not pair.audio]:
        for stem in _linked_stems(folder / lone.transcript):
            if stem in pairs and not pairs[stem].transcript:
                pairs[stem] = pairs[stem]._replace(transcript=pairs.pop(lone.stem).transcript)
                break
    return [*pairs.values()]


def read_transcript(path: Path, tier: str | None, recording: str) -> Tier:
    """The chosen tier of the transcript of a recording, which is given by its file name.

    A plain transcript is a tier of one utterance with no times.
    """
    match path.suffix.lower():
        case ".textgrid":
            tiers = read_textgrid(path)
        case ".cha":
            tiers = read_chat(path)
        case ".eaf":
            tiers = read_elan(path, recording)
        case _:
            text = read_text(path).strip()
            return Tier("", [Annotation(Interval(None, None, text), str(path))])
    chosen = choose_tier(path, tiers, tier)
    chosen.annotations = _joined(map(_within_recording, chosen.annotations))
    return chosen


def _key(name: str) -> str:
    """macOS may store the accents of a name apart from their letters."""
    return unicodedata.normalize("NFC", name)


def _linked_stems(transcript: Path) -> list[str]:
    linked = _LINKED_MEDIA.get(transcript.suffix[1:].lower())
    try:
        names = linked(transcript) if linked else []
    except InputError:
        return []  # It stays unpaired, and is named for that.
    # CHAT names a recording without its suffix, and ELAN with it.
    return [_key(stem) for name in names for stem in (name, PurePath(name).stem)]


def _joined(annotations: Iterable[Annotation]) -> list[Annotation]:
    """Lines that were linked to the same stretch of a recording are one utterance."""
    by_start: dict[object, Annotation] = {}
    for number, annotation in enumerate(annotations):
        start, end, text = annotation.interval
        first = by_start.setdefault(f"#{number}" if annotation.fault else start, annotation)
        if first is not annotation:
            end = max(end or 0, first.interval.end or 0)
            whole = Interval(start, end, f"{first.interval.text} {text}")
            by_start[start] = first._replace(interval=whole)
    return [*by_start.values()]


def _within_recording(annotation: Annotation) -> Annotation:
    start, end, text = annotation.interval
    if start is None or end is None:
        return annotation
    if start >= -MAX_EARLY_SECONDS and end > max(start, 0):
        return annotation._replace(interval=Interval(max(0.0, start), end, text))
    why = f"{start:g} to {end:g} s is no stretch of a recording. Correct the times."
    return annotation._replace(fault=("bad times", why))
