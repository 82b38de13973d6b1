"""Speakers' ids, and tables of speakers, joined to a corpus of any format."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from hmmdiv.corpus.entry import Entry
from hmmdiv.corpus.findings import Findings
from hmmdiv.files.table import read_spreadsheet

# A table of speakers is how a split is corrected or given back, so there it has the last word.
_OVERRIDING = ("split", "fold")

NOT_IN_TABLE = "speaker not in the speakers table"


def speaker_key(speaker: str) -> str:
    """The form in which ids are compared. kid07, KID07 and kid_07 are one, but not kid7."""
    spaced = re.sub(r"[\s_-]+", " ", unicodedata.normalize("NFC", speaker.strip().casefold()))
    return re.sub(r"(?<=[^\W\d]) (?=\d)", "", spaced)


def unify_speakers(entries: Sequence[Entry], findings: Findings) -> None:
    """Give each speaker the commonest spelling of their id, so that a split keeps them whole."""
    counts = Counter(entry.speaker for entry in entries)
    spellings = defaultdict(list)
    for speaker in sorted(counts, key=lambda speaker: (-counts[speaker], speaker)):
        spellings[speaker_key(speaker)].append(speaker)
    usual = {speaker: same[0] for same in spellings.values() for speaker in same}
    places = {entry.speaker: entry.place for entry in reversed(entries)}
    alike: dict[str, str] = {}
    for speaker, chosen in usual.items():
        if speaker != chosen:
            findings.warnings["speaker spelt in two ways"].append(
                f'{places[speaker]}: "{speaker}" is taken to be "{chosen}". If they are two '
                "people, rename one."
            )
        elif (other := alike.setdefault(_loosely(speaker), speaker)) != speaker:
            findings.warnings["speakers who differ only in zeros"].append(
                f'{places[speaker]}: "{speaker}" and "{other}" are taken to be two people. If they '
                "are one, spell the id in one way."
            )
    for entry in entries:
        entry.speaker = usual[entry.speaker]


def join_speakers(
    entries: Sequence[Entry], path: Path, names: Mapping[str, str], findings: Findings
) -> None:
    """Add a speaker's columns to each of their utterances, where it has no value of its own."""
    rows: dict[str, tuple[int, dict[str, str]]] = {}
    similar = {}
    table = read_spreadsheet(findings.depend_on(path), ["speaker"], names)
    for line, row in table.rows:
        speaker = row.pop("speaker")
        similar[_loosely(speaker)] = speaker
        first, earlier = rows.setdefault(speaker_key(speaker), (line, row))
        if speaker and earlier != row:
            findings.errors["duplicate ids"].append(
                f'{path}, line {line}: speaker "{speaker}" is also on line {first}, with other '
                "values. Keep one row. What varies between recordings goes in the corpus's table."
            )
    places = {speaker: f"{path}, line {line}" for speaker, (line, _) in rows.items()}
    keys = {speaker: speaker_key(speaker) for speaker in {entry.speaker for entry in entries}}
    absent = set()
    for entry in entries:
        if not entry.speaker:
            continue
        if (key := keys[entry.speaker]) not in rows:
            absent.add(entry.speaker)
            continue
        for column, text in rows[key][1].items():
            if text and (column in _OVERRIDING or not entry.columns.get(column)):
                entry.columns[column], entry.places[column] = text, places[key]
    if set(table.columns) <= {"speaker", *_OVERRIDING}:
        return  # A split lists only the speakers of a study, and is checked as a split.
    for speaker in sorted(absent):
        near = similar.get(_loosely(speaker))
        findings.warnings[NOT_IN_TABLE].append(
            f'{path} has no speaker "{speaker}". '
            + (f'If it is "{near}", spell it the same way in both.' if near else "Add a row.")
        )


def _loosely(speaker: str) -> str:
    """Spreadsheets drop leading zeros, and so do people."""
    return re.sub(r"(?<!\d)0+(?=\d)", "", speaker_key(speaker))
