"""An utterance on its way from a reader to the manifest."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field

from hmmdiv.corpus.manifest import Split, Word


@dataclass(slots=True, eq=False)
class Entry:
    """A reader gives the fields down to `fault`. Later steps fill in the rest."""

    name: str
    speaker: str
    audio: str
    """An absolute path."""
    place: str
    """The file and line to name in a message."""
    text: str = ""
    phones: str = ""
    """Separated by spaces, with `|` between words if the boundaries are known."""
    start: float | None = None
    end: float | None = None
    channel: int | None = None
    rate: int | None = None
    """The rate in Hz that a command in wav.scp converts the recording to."""
    columns: dict[str, str] = field(default_factory=dict)
    """Age, split and whatever else is known, as text, by `files.table.column_key`."""
    places: dict[str, str] = field(default_factory=dict)
    """Where a column's value was written, if not at `place`."""
    fault: tuple[str, str] | None = None
    """Why it cannot be used: a fixed phrase, and a sentence or two with the remedy."""

    age: float | None = None
    group: str = ""
    words: Sequence[Word] = ()
    seconds: float = 0.0
    split: Split = "train"
    fold: int | None = None

    def place_of(self, column: str) -> str:
        """The file and line to name in a message about one column."""
        return self.places.get(column, self.place)

    def value(self, column: str) -> str:
        """The text in a column, or "" if there is none."""
        if column == "speaker":
            return self.speaker
        return self.name if column == "utterance" else self.columns.get(column, "")


def audio_path(base: str, written: str) -> str:
    """The path of a recording that a corpus names, perhaps from Windows or from a home folder."""
    # A Path for each recording would double the time that reading takes.
    return os.path.join(base, os.path.expanduser(written.replace("\\", "/")))  # noqa: PTH111, PTH118
