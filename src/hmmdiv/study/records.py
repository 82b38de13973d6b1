"""The record that a job leaves last: a digest of what it was given, then the files it wrote."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from hmmdiv.files.whole import guarded_by, write_text
from hmmdiv.study.layout import Layout
from hmmdiv.study.ledger import Ledger
from hmmdiv.study.ownership import require_current_run


class Record(NamedTuple):
    """One job's record, and what decides whether it still holds."""

    output: str
    key: str
    """The job's name in jobs/, logs/ and benchmarks/."""
    digest: str
    """Of the job's own settings and code."""
    needs: list[str]
    """The keys of the jobs whose files it reads."""

    @property
    def path(self) -> Path:
        """Where the record is."""
        return record_path(Layout(self.output), self.key)

    def files(self) -> dict[Path, str] | None:
        """Returns each written file's checksum, or None if the job's input is now another."""
        if not self.path.is_file():
            return None
        first, *lines = self.path.read_text(encoding="utf-8", errors="replace").split("\n")
        if first != self._given():
            return None
        root, entries = Layout(self.output).root, (line.partition("\t") for line in lines)
        return {root / name: checksum for checksum, _, name in entries}

    @contextmanager
    def kept(self) -> Iterator[None]:
        """Guard the block's writes, and write the record if it succeeds."""
        given, layout = self._given(), Layout(self.output)
        with guarded(layout, self.key) as ledger:
            yield
            write_text(self.path, "\n".join([given, *ledger.entered()]))

    def _given(self) -> str:
        layout = Layout(self.output)
        return _digest([self.digest.encode(), *(_content(layout, key) for key in self.needs)])


def record_path(layout: Layout, key: str) -> Path:
    """Returns where the job of this name leaves its record."""
    return layout.jobs / f"{key}.sha256"


@contextmanager
def guarded(layout: Layout, writer: str) -> Iterator[Ledger]:
    """Within the block, every file that is written goes into the ledger, and replaces no user's."""
    ledger = Ledger(layout, writer)
    with guarded_by(lambda *_: require_current_run(layout)), guarded_by(ledger.guard):
        yield ledger


def _content(layout: Layout, key: str) -> bytes:
    path = record_path(layout, key)
    return path.read_bytes() if path.is_file() else b""


def _digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()
