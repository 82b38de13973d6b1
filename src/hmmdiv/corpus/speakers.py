"""Tables of speakers, joined to a corpus of any format."""

import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path

from hmmdiv.corpus.entry import Entry
from hmmdiv.corpus.findings import Findings
from hmmdiv.files.table import read_spreadsheet

# A table of speakers is how a split is corrected or given back, so there it has the last word.
_OVERRIDING = ("split", "fold")


def join_speakers(
    entries: Sequence[Entry], path: Path, names: Mapping[str, str], findings: Findings
) -> None:
    """Add a speaker's columns to each of their utterances, where it has no value of its own."""
    rows: dict[str, tuple[int, dict[str, str]]] = {}
    table = read_spreadsheet(findings.depend_on(path), ["speaker"], names)
    for line, row in table.rows:
        speaker = unicodedata.normalize("NFC", row.pop("speaker"))
        first, earlier = rows.setdefault(speaker, (line, row))
        if speaker and earlier != row:
            findings.errors["duplicate ids"].append(
                f'{path}, line {line}: speaker "{speaker}" is also on line {first}, with other '
                "values. Keep one row. What varies between recordings goes in the corpus's table."
            )
    places = {speaker: f"{path}, line {line}" for speaker, (line, _) in rows.items()}
    absent = set()
    for entry in entries:
        if not entry.speaker:
            continue
        if entry.speaker not in rows:
            absent.add(entry.speaker)
            continue
        for column, text in rows[entry.speaker][1].items():
            if text and (column in _OVERRIDING or not entry.columns.get(column)):
                entry.columns[column], entry.places[column] = text, places[entry.speaker]
    if set(table.columns) <= {"speaker", *_OVERRIDING}:
        return  # A split lists only the speakers of a study, and is checked as a split.
    similar = {_loosely(speaker): speaker for speaker in rows}
    for speaker in sorted(absent):
        near = similar.get(_loosely(speaker))
        findings.warnings["speaker not in the speakers table"].append(
            f'{path} has no speaker "{speaker}". '
            + (f'If it is "{near}", spell it the same way in both.' if near else "Add a row.")
        )


def _loosely(speaker: str) -> str:
    """Spreadsheets drop leading zeros, and people change case."""
    return speaker.casefold().lstrip("0")
