"""A CSV, TSV or Excel table with a row an utterance."""

from collections import defaultdict
from pathlib import Path

from hmmdiv.corpus.entry import Entry, audio_path
from hmmdiv.corpus.readers import Corpus, Request
from hmmdiv.corpus.sources import stamp
from hmmdiv.corpus.times import set_times
from hmmdiv.corpus.walk import walk
from hmmdiv.errors import InputError
from hmmdiv.files.table import read_spreadsheet


def read(request: Request) -> Corpus:
    """Read the table that `corpus.path` names."""
    if request.path.is_dir():
        raise InputError(
            f"corpus.path: {request.path} is a folder. Name the table itself, or set "
            "corpus.format to folder or kaldi."
        )
    return Corpus(read_entries(request.findings.depend_on(request.path), request))


def read_entries(path: Path, request: Request) -> list[Entry]:
    """The rows of a table. Its audio paths start at its folder, or at `corpus.audio`."""
    table = read_spreadsheet(path, ("audio", "speaker"), request.settings.columns)
    if not {"text", "phones"} & set(table.columns):
        raise InputError(
            f"{path} has neither a text nor a phones column, only: {', '.join(table.columns)}. "
            "Add one, or give your name for it in corpus.columns, as in {text: sentence}."
        )
    base = str(Path(request.settings.audio or path.parent).expanduser().resolve())
    bare = (row["audio"] for _, row in table.rows if "/" not in row["audio"])
    search = request.settings.audio and any(stamp(audio_path(base, name))[0] < 0 for name in bare)
    nested = _by_speaker(Path(base), request) if search else {}
    entries = []
    for line, row in table.rows:
        audio = row.pop("audio").replace("\\", "/")
        audio = nested.get((row["speaker"], audio), audio)
        entry = Entry(
            name=row.pop("utterance", ""),
            speaker=row.pop("speaker"),
            audio=audio_path(base, audio),
            place=f"{path}, line {line}",
            text=row.pop("text", ""),
            phones=row.pop("phones", ""),
            columns=row,
        )
        if not (
            entry.speaker or entry.text or entry.phones or (audio and stamp(entry.audio)[0] >= 0)
        ):
            request.findings.warnings["row that is no utterance"].append(
                f"{entry.place} has no speaker, transcript or recording, and is passed over."
            )
            continue
        set_times(entry, row.pop("start", ""), row.pop("end", ""))
        if not entry.name:
            entry.name = audio or f"line {line}"
            entry.name += "" if entry.start is None else f"@{entry.start:.3f}"
        channel = row.get("channel", "")
        if channel.isdecimal() and 0 < float(channel) < 1000:
            entry.channel = int(channel)
        elif channel:
            entry.fault = "bad channel", f'channel "{channel}" is not 1, 2, ... Write its number.'
        if not audio:
            entry.fault = "missing recording", "the audio cell is empty. Name the recording."
        entries.append(entry)
    return entries


def _by_speaker(base: Path, request: Request) -> dict[tuple[str, str], str]:
    """The path of each file by its folder's name and its own, where the two leave no doubt."""
    found: dict[tuple[str, str], list[str]] = defaultdict(list)
    for parts, files in walk(base, request.findings):
        for name in files if parts else ():
            found[parts[-1], name].append("/".join((*parts, name)))
    return {key: paths[0] for key, paths in found.items() if len(paths) == 1}
