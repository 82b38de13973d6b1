"""A folder a speaker, with a transcript beside each recording: text, TextGrid, CHAT or ELAN."""

import re
from dataclasses import replace
from pathlib import Path

from hmmdiv.corpus.annotations import missing_transcript, pair_files, read_transcript
from hmmdiv.corpus.entry import Entry
from hmmdiv.corpus.pronounce import NO_SPEECH
from hmmdiv.corpus.readers import Corpus, Request
from hmmdiv.corpus.walk import walk
from hmmdiv.errors import InputError
from hmmdiv.files.audio_limits import AUDIO_SUFFIXES

_SPLITS = ("train", "test", "dev", "development")
_NO_SPEAKER = {
    "folder": "it is in no speaker's folder. Move it into one, or set corpus.speaker_from to "
    "file or participant.",
    "participant": "its transcript gives the participant no name. Add one, or set "
    "corpus.speaker_from to folder or file.",
}


def read(request: Request) -> Corpus:
    """By default the speaker is the first folder under the root, or under its train and test."""
    if not request.path.is_dir():
        raise InputError(
            f"corpus.path: {request.path} is not a folder. Name the folder that holds a folder "
            "for each speaker, or set corpus.format to table."
        )
    settings, findings = request.settings, request.findings
    root, apart = request.path.resolve(), _recordings_apart(request)
    entries: list[Entry] = []
    unrecorded: list[Entry] = []
    for parts, files in walk(request.path, findings):
        folder, shown = root.joinpath(*parts), request.path.joinpath(*parts)
        paths = apart.get(parts, {}) | {name: f"{folder}/{name}" for name in files}
        columns = {"split": parts[0]} if parts and parts[0].lower() in _SPLITS else {}
        owner = "".join(parts[len(columns) :][:1])
        for stem, audio, transcript in pair_files(shown, paths, settings.tier):
            name, place = "/".join((*parts, stem)), f"{shown}/{transcript or audio}"
            speaker = {"folder": owner, "file": stem, "participant": ""}[settings.speaker_from]
            entry = Entry(name, speaker, paths.get(audio, place), place, columns={**columns})
            if not audio:
                findings.depend_on(place)  # An edit may link it to a recording.
                unrecorded.append(entry)
            elif not transcript:
                entry.fault = "no transcript", missing_transcript(settings.tier)
                entries.append(entry)
            else:
                entries += _transcribed(entry, request)
    for entry in entries:
        if not (entry.speaker or entry.fault):
            entry.fault = "no speaker", _NO_SPEAKER[settings.speaker_from]
    return Corpus(entries + _without_recordings(unrecorded, entries, request))


def _recordings_apart(request: Request) -> dict[tuple[str, ...], dict[str, str]]:
    """The paths of the recordings under `corpus.audio`, whose folders mirror the transcripts'."""
    if not request.settings.audio:
        return {}
    root = Path(request.settings.audio).expanduser().resolve()
    if not root.is_dir():
        raise InputError(f"corpus.audio: {root} is not a folder. Name the recordings' folder.")
    return {
        parts: {
            name: str(root.joinpath(*parts, name))
            for name in files
            if name.rpartition(".")[2].lower() in AUDIO_SUFFIXES
        }
        for parts, files in walk(root, request.findings)
    }


def _transcribed(whole: Entry, request: Request) -> list[Entry]:
    """The recording as one utterance, or each labelled interval of its tier as one."""
    path = request.findings.depend_on(whole.place)
    try:
        tier = read_transcript(path, request.settings.tier, Path(whole.audio).name)
    except InputError as error:
        whole.fault = "unreadable transcript", str(error).removeprefix(f"{path} ")
        return [whole]
    if request.settings.speaker_from == "participant":
        whole.speaker = tier.participant
    whole.columns |= tier.columns
    whole.places = dict.fromkeys(tier.columns, tier.columns_place or whole.place)
    if not tier.annotations:
        whole.fault = "no transcript", "its tier has no labelled interval. Label the speech."
        return [whole]
    if all(annotation.fault for annotation in tier.annotations):
        # The whole recording is lost, which is told once and not for each line.
        spoken = (a for a in tier.annotations if a.fault and a.fault[0] != NO_SPEECH)
        _, whole.place, whole.fault = next(spoken, tier.annotations[0])
        return [whole]
    entries = []
    for number, ((start, end, text), place, fault) in enumerate(tier.annotations, start=1):
        suffix = f"#{number}" if fault else "" if start is None else f"@{start:.3f}"
        entry = replace(whole, name=whole.name + suffix, place=place, text=text, fault=fault)
        entry.start, entry.end = start, end
        entry.columns, entry.places = {**whole.columns}, {**whole.places}
        entries.append(entry)
    return entries


def _without_recordings(lone: list[Entry], entries: list[Entry], request: Request) -> list[Entry]:
    """The transcripts whose recordings are lost.

    A .txt file may be notes or a lexicon, so it counts only if it is named as the recordings are.
    """
    shapes = {_shape(audio) for audio in {entry.audio for entry in entries}} if lone else set()
    lost = []
    for entry in lone:
        if not entry.place.lower().endswith(".txt") or _shape(entry.place) in shapes:
            why = "no recording has its name. Add one beside it or under corpus.audio."
            entry.fault = "missing recording", why
            lost.append(entry)
        elif "/" in entry.name:
            request.findings.warnings["transcript with no recording"].append(
                f"{entry.place} has no recording of the same name. Add one, or remove it."
            )
    return lost


def _shape(path: str) -> str:
    """A file's name without its suffix, and with any number in it made the same."""
    return re.sub(r"\d+", "0", Path(path).stem.casefold())
