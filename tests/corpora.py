"""Small corpora on disk, for the tests of everything that reads one."""

import csv
import random
import wave
from pathlib import Path

from hmmdiv.corpus.prepare import prepare
from hmmdiv.settings.corpus import SelectionSettings

LEXICON = "the DH AH0\nthe DH IY1\ncat K AE1 T\nsat S AE1 T\n"


def write_wav(path, seconds=0.5, rate=16000, channels=1):
    path.parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(path), "wb") as sound:
        sound.setparams((channels, 2, rate, 0, "NONE", ""))
        sound.writeframes(random.Random(0).randbytes(2 * channels * round(seconds * rate)))
    return path


def rows_of(ages, utterances=2):
    """A speaker for each age, named s0, s1, ..."""
    return [
        {"audio": f"s{who}/u{take}.wav", "speaker": f"s{who}", "age": age, "text": "the cat sat"}
        for who, age in enumerate(ages)
        for take in range(utterances)
    ]


def write_table(folder, rows):
    """Write table.csv, lexicon.txt and missing recordings, and give the `corpus` settings."""
    folder.mkdir(parents=True, exist_ok=True)
    for row in rows:
        if not (folder / row["audio"]).exists():
            write_wav(folder / row["audio"])
    with (folder / "table.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, [*{column: 0 for row in rows for column in row}])
        writer.writeheader()
        writer.writerows(rows)
    (folder / "lexicon.txt").write_text(LEXICON)
    return {
        "format": "table",
        "path": str(folder / "table.csv"),
        "lexicon": str(folder / "lexicon.txt"),
    }


def prepared(corpus, **settings):
    return prepare(SelectionSettings(corpus=corpus, **settings), 16000, Path(corpus["path"]))


def utterances_of(corpus, **settings):
    """The manifest of a corpus that must have no errors."""
    result = prepared(corpus, **settings)
    assert not result.findings.errors
    return [utterance for group in result.groups.values() for utterance in group]


def errors_of(corpus, **settings):
    return "\n".join(prepared(corpus, **settings).findings.describe_errors(None))


def skips_of(result):
    return {entry.name: kind for entry, kind, _ in result.findings.skipped}
