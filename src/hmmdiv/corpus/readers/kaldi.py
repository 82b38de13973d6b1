"""Kaldi data directories: wav.scp, text, utt2spk and perhaps segments, spk2age and the like."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from hmmdiv.corpus.entry import Entry, audio_path
from hmmdiv.corpus.findings import Findings
from hmmdiv.corpus.pipes import Conversion, parse_pipe
from hmmdiv.corpus.readers import Corpus, Request
from hmmdiv.corpus.sources import stamp
from hmmdiv.corpus.times import set_times
from hmmdiv.errors import InputError
from hmmdiv.files.sound.faults import Unusable
from hmmdiv.files.sound.opening import open_sound
from hmmdiv.files.table import column_key
from hmmdiv.files.text import read_lines

Listing = dict[str, tuple[int, str]]
"""Each key's line and value."""

_NOT_COLUMNS = {"spk2utt", "utt2spk", "utt2dur", "utt2num_frames", "utt2uniq"}


def read(request: Request) -> Corpus:
    """Read one data directory, or the train and test directories in a folder."""
    root = request.path
    if (root / "wav.scp").exists():
        return Corpus([*_entries(root, {}, request)])
    if not all((root / split / "wav.scp").exists() for split in ("train", "test")):
        raise InputError(
            f"corpus.path: {root} holds neither wav.scp nor train/wav.scp and test/wav.scp. "
            "Name a Kaldi data directory, or the folder that holds train and test."
        )
    request.findings.depend_on(root / "wav.scp")
    splits = (_entries(root / split, {"split": split}, request) for split in ("train", "test"))
    return Corpus([entry for entries in splits for entry in entries])


def read_listing(path: Path, findings: Findings) -> Listing:
    """A file whose lines are a key and then its value."""
    listing: Listing = {}
    for number, line in read_lines(findings.depend_on(path)):
        key = line.split(maxsplit=1)[0]
        if key in listing:
            findings.errors["duplicate ids"].append(
                f'{path}, line {number}: "{key}" is also on line {listing[key][0]}. '
                "Remove or rename one."
            )
        listing[key] = number, line[len(key) :].lstrip()
    return listing


def _entries(folder: Path, columns: dict[str, str], request: Request) -> Iterator[Entry]:
    findings = request.findings
    findings.depend_on(folder)
    recordings, texts, speakers = (
        read_listing(folder / name, findings) for name in ("wav.scp", "text", "utt2spk")
    )
    segmented = (folder / "segments").exists()
    index = folder / ("segments" if segmented else "wav.scp")
    utterances = read_listing(index, findings) if segmented else recordings
    extras = [
        (path.name.startswith("spk"), column_key(path.name[4:]), read_listing(path, findings))
        for path in (*sorted(folder.glob("spk2*")), *sorted(folder.glob("utt2*")))
        if path.name not in _NOT_COLUMNS and not path.suffix and path.is_file()
    ]
    base = _audio_base(folder, recordings, request)
    sources = {name: _source(value, base) for name, (_, value) in recordings.items()}
    text_path = folder / "text"
    for name in {**utterances, **texts}:
        line, text = texts.get(name, (0, ""))
        place = f"{index}, line {utterances[name][0]}" if name in utterances else ""
        speaker = speakers.get(name, (0, ""))[1]
        entry = Entry(name, speaker, "", place or f"{text_path}, line {line}", text=text)
        entry.columns.update(columns)
        for by_speaker, column, listing in extras:
            if found := listing.get(speaker if by_speaker else name):
                entry.columns[column] = found[1]
        recording = _segment(entry, utterances[name][1]) if segmented and place else name
        if place and recording in recordings:
            _set_audio(entry, sources[recording], recordings[recording][1], request)
        elif not entry.fault:
            where = "wav.scp" if place else index.name
            entry.fault = "missing recording", f'"{recording}" is not in {where}. Add it there.'
        if name not in texts:
            entry.fault = "no transcript", f'"{name}" is not in {text_path}. Add its transcript.'
        if not speaker:
            entry.fault = "no speaker", f'"{name}" is not in utt2spk. Add its speaker.'
        yield entry


def _segment(entry: Entry, value: str) -> str:
    """Apply a line of `segments`, and give its recording. Kaldi counts channels from 0."""
    match value.split():
        case [recording, start, end, *channel] if channel in ([], *([c] for c in "01234567")):
            set_times(entry, start, end)
            entry.channel = int(channel[0]) + 1 if channel else None
            return recording
    entry.fault = "bad times", "not a segment. Write: utterance recording start end."
    return ""


def _source(value: str, base: str) -> Conversion | None:
    """What a value of wav.scp reads, or None if it is a command that changes the sound."""
    source = parse_pipe(value) if value.endswith("|") else Conversion(value)
    if source is None:
        return None
    path = audio_path(base, source.file)
    if source.assumed_rate:
        # A recording that cannot be opened is named by the check of recordings.
        with suppress(Unusable), open_sound(path) as sound:
            if sound.rate != source.assumed_rate:
                return None
    return source._replace(file=path)


def _set_audio(entry: Entry, source: Conversion | None, value: str, request: Request) -> None:
    if source is None:
        entry.fault = (
            "command in wav.scp",
            f'"{value}" does more than convert a file, and commands are never run. '
            "Save its output as a file, and name that in wav.scp.",
        )
        return
    entry.audio, entry.rate = source.file, source.rate
    # Of several channels that reach it, Kaldi takes the first.
    chosen = source.channel or entry.channel or request.settings.channel or 1
    entry.channel = None if source.mixes else chosen


def _audio_base(folder: Path, recordings: Listing, request: Request) -> str:
    """Where relative paths start. Kaldi runs in the recipe's folder, above data/train."""
    if request.settings.audio:
        return str(Path(request.settings.audio).expanduser().resolve())
    folder = folder.resolve()
    values = sorted(value for _, value in recordings.values())
    sample = values[:: len(values) // 20 + 1]
    paths = [piped.file if (piped := parse_pipe(value)) else value for value in sample]
    bases = map(str, (folder, *folder.parents[:3], Path.cwd()))
    return max(bases, key=lambda base: sum(stamp(audio_path(base, path))[0] >= 0 for path in paths))
