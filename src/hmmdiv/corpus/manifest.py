"""The manifest: all that later stages know about a corpus."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from hmmdiv.files.tsv import read_rows, write_rows
from hmmdiv.symbols import NON_SPEECH

Split = Literal["train", "test"]

MAX_SECONDS = 1200
"""The longest utterance. Exact alignment takes time in the square of an utterance's length."""

COLUMNS = (
    *("utterance", "speaker", "group", "split", "audio", "seconds", "phones"),
    *("start", "end", "channel", "age", "fold", "words", "rate"),
)


class Word(NamedTuple):
    """A word and the ways to say it, each a string of space-separated phones.

    The first is the reference for scoring, the bigram and counts of examples. A non-speech tag is
    said as silence and unintelligible speech as garbage. In a transcript of bare phones with no
    word boundaries, the whole utterance is one word with empty text.
    """

    text: str
    pronunciations: Sequence[str]


@dataclass(frozen=True)
class Utterance:
    """One row of the manifest."""

    name: str
    speaker: str
    group: str
    split: Split
    audio: str
    seconds: float
    words: Sequence[Word]
    start: float | None = None
    end: float | None = None
    channel: int | None = None
    """Counted from 1. None mixes all channels down."""
    age: float | None = None
    fold: int | None = None
    """Under cross-validation, the fold that tests this speaker, counted from 1."""
    rate: int | None = None
    """The rate in Hz that a command in wav.scp converts the recording to."""

    @cached_property
    def phones(self) -> list[str]:
        """The reference phones, without silence and garbage."""
        said = " ".join(word.pronunciations[0] for word in self.words).split()
        return [phone for phone in said if phone not in NON_SPEECH]

    def split_in(self, fold: int | None) -> Split:
        """This utterance's side in one fold of cross-validation, or in the only split."""
        if fold is None:
            return self.split
        return "test" if self.fold == fold else "train"


def write_manifest(path: Path, utterances: Iterable[Utterance]) -> None:
    """Write utterances.tsv, in the order given."""
    rows = (
        (
            *(u.name, u.speaker, u.group, u.split, u.audio, u.seconds, " ".join(u.phones)),
            *(u.start, u.end, u.channel, u.age, u.fold),
            json.dumps(u.words, ensure_ascii=False, separators=(",", ":")),
            u.rate,
        )
        for u in utterances
    )
    write_rows(path, COLUMNS, rows)


def read_manifest(path: Path, group: str | None = None) -> list[Utterance]:
    """The utterances of one group, or of all, in the file's order."""
    return [
        Utterance(
            name=row["utterance"],
            speaker=row["speaker"],
            group=row["group"],
            split="test" if row["split"] == "test" else "train",
            audio=row["audio"],
            seconds=float(row["seconds"]),
            words=[Word(*word) for word in json.loads(row["words"])],
            start=float(row["start"]) if row["start"] else None,
            end=float(row["end"]) if row["end"] else None,
            channel=int(row["channel"]) if row["channel"] else None,
            age=float(row["age"]) if row["age"] else None,
            fold=int(row["fold"]) if row["fold"] else None,
            rate=int(row["rate"]) if row.get("rate") else None,
        )
        for row in read_rows(path)
        if group is None or row["group"] == group
    ]
