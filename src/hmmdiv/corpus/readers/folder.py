"""A folder a speaker, with a transcript or a Praat TextGrid beside each recording."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from hmmdiv.corpus.entry import Entry
from hmmdiv.corpus.findings import Findings
from hmmdiv.corpus.readers import Corpus, Request
from hmmdiv.corpus.textgrid import read_tier
from hmmdiv.corpus.walk import walk
from hmmdiv.errors import InputError
from hmmdiv.files.text import read_text

# Where a recording has several files of a kind, the earliest here is used.
AUDIO_SUFFIXES = ("wav", "flac", "sph", "aif", "aiff", "ogg", "opus", "mp3", "m4a", "wma")
TEXT_SUFFIXES = ("lab", "trn", "txt")
_TRANSCRIPTS = (*TEXT_SUFFIXES, "textgrid")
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
        for stem, audio, transcript in _pairs(files, ("textgrid",) if tier else _TRANSCRIPTS):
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
                wanted = ".TextGrid" if tier else ".lab, .trn, .txt or .TextGrid"
                entry.fault = "no transcript", f"no {wanted} file has its name. Add one beside it."
                entries.append(entry)
            else:
                entries += _transcribed(entry, tier, findings)
    return Corpus(entries)


def _pairs(files: list[str], transcripts: tuple[str, ...]) -> Iterator[tuple[str, str, str]]:
    """Each stem with its recording and its transcript, either of which may be ""."""
    stems: dict[str, dict[str, str]] = defaultdict(dict)
    for name in files:
        stem, _, suffix = name.rpartition(".")
        stems[stem][suffix.lower()] = name
    for stem, found in stems.items():
        audio, text = (
            next(filter(None, map(found.get, k)), "") for k in (AUDIO_SUFFIXES, transcripts)
        )
        if stem and (audio or text):
            yield stem, audio, text


def _transcribed(whole: Entry, tier: str | None, findings: Findings) -> list[Entry]:
    """The recording as one utterance, or each labelled interval of its TextGrid as one."""
    path = findings.depend_on(Path(whole.place))
    try:
        if path.suffix.lower() != ".textgrid":
            whole.text = " ".join(read_text(path).split())
            return [whole]
        intervals = read_tier(path, tier)
    except InputError as error:
        whole.fault = "unreadable transcript", str(error).removeprefix(f"{path} ")
        return [whole]
    if not intervals:
        whole.fault = "no transcript", "its tier has no labelled interval. Label the speech."
        return [whole]
    return [
        Entry(
            *(f"{whole.name}@{start:.3f}", whole.speaker, whole.audio, f"{path}, at {start:g} s"),
            text=text,
            start=start,
            end=end,
            columns={**whole.columns},
        )
        for start, end, text in intervals
    ]
