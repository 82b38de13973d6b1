"""A folder a speaker, with a transcript beside each recording: text, TextGrid, CHAT or ELAN."""

from dataclasses import replace
from pathlib import Path

from hmmdiv.corpus.annotations import TEXT_SUFFIXES as TEXT_SUFFIXES
from hmmdiv.corpus.annotations import missing_transcript, pair_files, read_transcript
from hmmdiv.corpus.entry import Entry
from hmmdiv.corpus.findings import Findings
from hmmdiv.corpus.readers import Corpus, Request
from hmmdiv.corpus.walk import walk
from hmmdiv.errors import InputError
from hmmdiv.files.audio_limits import AUDIO_SUFFIXES as AUDIO_SUFFIXES

_SPLITS = ("train", "test", "dev", "development")


def read(request: Request) -> Corpus:
    """The speaker is the first folder under the root, or under its train and test folders."""
    if not request.path.is_dir():
        raise InputError(
            f"corpus.path: {request.path} is not a folder. Name the folder that holds a folder "
            "for each speaker, or set corpus.format to table."
        )
    tier, findings = request.settings.tier, request.findings
    root = request.path.resolve()
    entries: list[Entry] = []
    for parts, files in walk(root, findings):
        folder, shown = root.joinpath(*parts), request.path.joinpath(*parts)
        columns = {"split": parts[0]} if parts and parts[0].lower() in _SPLITS else {}
        speaker = "".join(parts[len(columns) :][:1])
        for stem, audio, transcript in pair_files(folder, files, tier):
            name, place = "/".join((*parts, stem)), f"{shown}/{transcript or audio}"
            entry = Entry(name, speaker, f"{folder}/{audio}", place, columns={**columns})
            if not audio:
                if not speaker:
                    continue  # Such as README.txt or the lexicon.
                findings.warnings["transcript with no recording"].append(
                    f"{place} has no recording of the same name. Add one, or remove it."
                )
            elif not speaker:
                entry.fault = "no speaker", "it is in no speaker's folder. Move it into one."
                entries.append(entry)
            elif not transcript:
                entry.fault = "no transcript", missing_transcript(tier)
                entries.append(entry)
            else:
                entries += _transcribed(entry, tier, findings)
    return Corpus(entries)


def _transcribed(whole: Entry, tier_name: str | None, findings: Findings) -> list[Entry]:
    """The recording as one utterance, or each labelled interval of its tier as one."""
    path = findings.depend_on(Path(whole.place))
    try:
        tier = read_transcript(path, tier_name, Path(whole.audio).name)
    except InputError as error:
        whole.fault = "unreadable transcript", str(error).removeprefix(f"{path} ")
        return [whole]
    whole.columns |= tier.columns
    whole.places = dict.fromkeys(tier.columns, tier.columns_place or whole.place)
    if not tier.annotations:
        whole.fault = "no transcript", "its tier has no labelled interval. Label the speech."
        return [whole]
    entries = []
    for number, ((start, end, text), place, fault) in enumerate(tier.annotations, start=1):
        suffix = f"#{number}" if fault else "" if start is None else f"@{start:.3f}"
        entry = replace(whole, name=whole.name + suffix, place=place, text=text, fault=fault)
        entry.start, entry.end = start, end
        entry.columns, entry.places = {**whole.columns}, {**whole.places}
        entries.append(entry)
    return entries
