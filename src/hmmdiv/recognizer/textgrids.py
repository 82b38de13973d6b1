"""TextGrids and tables of phones for recordings with known transcripts."""

import os
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from hmmdiv.corpus.annotations import pair_files, utterances_beside
from hmmdiv.corpus.tiers import Interval
from hmmdiv.errors import InputError
from hmmdiv.files.tsv import write_rows
from hmmdiv.interchange.textgrid import write_textgrid
from hmmdiv.recognizer.public import Recognizer
from hmmdiv.recognizer.recordings import Faults, Recording
from hmmdiv.recognizer.timing import TimedPhone, misfit
from hmmdiv.symbols import PAUSE, SILENCE


def textgrid_paths(given: Sequence[Path], files: Sequence[Path], folder: Path) -> dict[Path, Path]:
    """Each file's TextGrid in `folder`, under its subfolders of the folders that were given."""

    def whole(path: Path) -> Path:
        return Path(os.path.normpath(path.absolute()))

    root = os.path.commonpath([whole(path if path.is_dir() else path.parent) for path in given])
    owners: dict[Path, Path] = {}
    for path in files:
        target = folder / whole(path).relative_to(root).with_suffix(".TextGrid")
        if owners.setdefault(target, path) != path:
            raise InputError(f"{owners[target]} and {path} would both be {target}. Rename one.")
    return {path: target for target, path in owners.items()}


def table_beside(textgrid: Path) -> Path:
    """Returns where the table of a TextGrid's phones goes."""
    return textgrid.with_suffix(".phones.tsv")


def refuse_to_replace_transcripts(targets: dict[Path, Path], tier: str | None) -> None:
    """Raise InputError if a TextGrid to be written is, by any name, a recording's transcript."""

    def identity(path: Path) -> tuple[int, int]:
        return (status := path.stat()).st_dev, status.st_ino

    existing = {identity(target): target for target in targets.values() if target.exists()}
    for folder in {path.parent for path in targets} if existing else ():
        for pair in pair_files(folder, sorted(path.name for path in folder.iterdir()), tier):
            transcript = folder / pair.transcript
            if pair.audio and transcript.is_file() and identity(transcript) in existing:
                raise InputError(
                    f"{existing[identity(transcript)]} is the transcript of {folder / pair.audio}, "
                    "and is never replaced. Choose another --output."
                )


def transcribed(path: Path, text: str | None, tier: str | None, faults: Faults) -> list[Interval]:
    """A recording's utterances in order of time: all of it as `text`, or else its transcript's."""
    if text is not None:
        return [Interval(None, None, text)]
    found = utterances_beside(path, tier, on_skip=lambda fault: faults.add(path, fault))
    return sorted(found, key=lambda interval: interval.start or 0)


def write_alignment(
    recognizer: Recognizer, recording: Recording, target: Path, faults: Faults, *, phones: bool
) -> bool:
    """Write the words and phones of each utterance that can be aligned. False if none can.

    One that does not fit its transcript is written too, and `faults` keeps a doubt about it.
    """
    table: list[TimedPhone] = []
    tiers: dict[str, list[tuple[float, float, str]]] = {"words": []}
    for interval in recording.intervals:
        # CHAT's utterances may overlap, but a tier holds one word at a time.
        offset = max(interval.start or 0, tiers["words"][-1][1] if tiers["words"] else 0)
        rows = []
        with faults.kept(recording.path, interval):
            if interval.end is not None and interval.end <= offset:
                raise InputError("It lies within the utterance before. Correct the times.")
            samples, rate = recording.read(interval._replace(start=offset or interval.start))
            rows = recognizer.timed_phones(samples, rate, interval.text, phones=phones)
        if message := misfit(rows):
            faults.doubt(recording.path, message, interval)
        rows = [
            row._replace(
                start=round(row.start + offset, 5),
                end=round(row.end + offset, 5),
                word_number=row.word_number + len(tiers["words"]),
            )
            for row in rows
        ]
        for _, run in groupby(rows, lambda row: row.word_number):
            word = list(run)
            tiers["words"].append((word[0].start, word[-1].end, word[0].word))
        table += (row for row in rows if row.phone not in (SILENCE, PAUSE))
    if tiers["words"]:
        tiers["phones"] = [(row.start, row.end, row.phone) for row in table]
        write_textgrid(target, tiers, recording.seconds)
        write_rows(table_beside(target), TimedPhone._fields, table)
    return bool(tiers["words"])
