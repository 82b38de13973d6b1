"""What is learnt about a corpus as it is read, gathered so that all of it is told at once."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hmmdiv.corpus.entry import Entry
from hmmdiv.corpus.sources import Stamp, stamp
from hmmdiv.errors import InputError

SHOWN_OF_A_KIND = 10


@dataclass
class Findings:
    """Errors stop the study. Only notes may be shared: the rest name files and speakers."""

    errors: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """Messages by kind."""
    warnings: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    skipped: list[tuple[Entry, str, str]] = field(default_factory=list)
    """Each utterance that cannot be used, with the kind of fault and the reason."""
    notes: list[str] = field(default_factory=list)
    missing_words: Counter[str] = field(default_factory=Counter)
    sources: dict[str, Stamp | None] = field(default_factory=dict)

    def depend_on(self, path: Path | str) -> Path:
        """Record a file or folder before reading it, so that a later change is noticed."""
        path = Path(path).expanduser()
        self.sources[str(path.absolute())] = stamp(str(path))
        return path

    def depend_on_link(self, path: str) -> None:
        """Record a folder whose files are recorded one by one, in case it is linked elsewhere."""
        self.sources.setdefault(str(Path(path).expanduser().absolute()), None)

    def usable(self, entries: Iterable[Entry]) -> list[Entry]:
        """The entries with no fault. The others are recorded as skipped."""
        kept = []
        for entry in entries:
            if entry.fault:
                self.skipped.append((entry, entry.fault[0], f"{entry.place}: {entry.fault[1]}"))
            else:
                kept.append(entry)
        return kept

    @contextmanager
    def gathering(self) -> Iterator[None]:
        """Record an InputError and carry on, to find the problems after it too."""
        try:
            yield
        except InputError as error:
            self.errors["unusable input"].append(str(error))

    def describe_errors(self, limit: int | None = SHOWN_OF_A_KIND) -> list[str]:
        """Lines that tell the errors, with at most `limit` of each kind."""
        return _described("Error", self.errors, limit)

    def describe_others(self, limit: int | None) -> list[str]:
        """Lines that tell the skipped utterances and the warnings."""
        skipped = defaultdict(list)
        for _, kind, reason in self.skipped:
            skipped[kind].append(reason)
        return _described("Skipped", skipped, limit) + _described("Warning", self.warnings, limit)


def _described(label: str, messages: Mapping[str, Sequence[str]], limit: int | None) -> list[str]:
    lines = []
    for kind, found in messages.items():
        lines += [f"{label}: {kind} ({len(found)})", *(f"  {text}" for text in found[:limit])]
        if limit is not None and len(found) > limit:
            lines.append(f"  and {len(found) - limit} more, which `hmmdiv check --all` lists")
    return lines


def counted(number: int, noun: str) -> str:
    """As in "1 speaker" and "1,200 speakers"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some_of(names: Iterable[str], key: Callable[[str], Any] = str) -> str:
    """The first few of many names, in order."""
    ordered = sorted(names, key=key)
    more = len(ordered) - 2 * SHOWN_OF_A_KIND
    return ", ".join(ordered[: 2 * SHOWN_OF_A_KIND]) + (f" and {more} more" if more > 0 else "")
