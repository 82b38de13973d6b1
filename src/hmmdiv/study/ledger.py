"""Which files under an output folder hmmdiv made, so that it never destroys any other.

A file's checksum is entered before the file takes its name, so a kill at any moment leaves every
file of ours known. Each job appends to a list of its own, as nodes cannot share one safely.
"""

import filecmp
import hashlib
import os
import shutil
import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cached_property
from itertools import count
from pathlib import Path

from hmmdiv.files.whole import written_whole
from hmmdiv.study.layout import TABLES, Layout

HASHED_BYTES = 1 << 28
"""Of a larger file, which only a feature store is, the size and this much of its end are hashed.
The end has the checksum of every utterance, which reading the store checks."""


def checksum(path: Path) -> str:
    """Returns the SHA-256 that tells a file from an edited copy."""
    with path.open("rb") as stream:
        size = os.fstat(stream.fileno()).st_size
        stream.seek(max(size - HASHED_BYTES, 0))
        return hashlib.file_digest(stream, lambda: hashlib.sha256(b"%d " % size)).hexdigest()


class Ledger:
    """The record of one output folder, as one writer adds to it."""

    def __init__(self, layout: Layout, writer: str) -> None:
        self.layout, self._folder = layout, layout.private / "made"
        self._own = self._folder / f"{writer}.tsv"
        self._start = self._own.stat().st_size if self._own.exists() else 0
        self._entries = {entry.name for entry in layout.entries}
        self._has_told = False

    def name(self, path: Path) -> str:
        """Returns the path from the root, as the ledger and the jobs' records spell it."""
        return Path(os.path.relpath(path, self.layout.root)).as_posix()

    def knows(self, path: Path) -> bool:
        """Returns whether hmmdiv has ever made a file of this name."""
        return self.name(path) in self._checksums

    def is_unchanged(self, path: Path) -> bool:
        """Returns whether the file is there, exactly as hmmdiv made it."""
        made = self._checksums.get(self.name(path))
        return made is not None and path.is_file() and checksum(path) in made

    def is_users(self, path: Path) -> bool:
        """Returns whether there is a file here that someone has edited or added."""
        return path.is_file() and not self.is_unchanged(path)

    def guard(self, new: Path, path: Path) -> None:
        """Prepare for `new` to replace `path`: keep a user's file, and enter the new one."""
        if self.name(path).partition("/")[0] in self._entries:
            if self.is_users(path):
                self.keep(path)
            self.enter(path, new)

    def enter(self, path: Path, content: Path) -> None:
        """Record that `path` is ours while it holds what `content` holds now."""
        digest, name = checksum(content), self.name(path)
        self._own.parent.mkdir(parents=True, exist_ok=True)
        with self._own.open("a", encoding="utf-8") as stream:
            # The line break comes first, since a full disk may have cut the last line short.
            stream.write(f"\n{digest}\t{name}")
        if "_checksums" in vars(self):
            self._checksums.setdefault(name, set()).add(digest)

    def entered(self) -> list[str]:
        """Returns the lines that this writer and its forked workers have added, in order."""
        added = self._own.read_bytes()[self._start :] if self._own.exists() else b""
        return sorted(added.decode().split("\n")[1:])

    def keep(self, path: Path, *, move: bool = False) -> Path:
        """Put a file, or a copy of it, under earlier/ unless it is there. Returns where it is."""
        ours, name = self.is_unchanged(path), self.name(path)
        kept = next(
            folder / name
            for folder in self._folders()
            if not os.path.lexists(folder / name) or _same(folder / name, path)
        )
        if not kept.exists():
            if not (ours or self._has_told):
                self._has_told = True
                print(
                    f"{path} is not as this hmmdiv left it. It and any like it are kept under "
                    f"{self.earlier}.",
                    file=sys.stderr,
                )
            if ours:
                self.enter(kept, path)
            with written_whole(kept) as partial:
                shutil.copy2(path, partial)
        if move:
            path.unlink()
        return kept

    @cached_property
    def earlier(self) -> Path:
        """The folder for what is kept now, named for when the study's tables were made (UTC)."""
        layout, conclusion = self.layout, self.layout.conclusion
        # Once the tables are set aside, what is kept belongs with them.
        set_aside = sorted(layout.earlier.glob(f"*Z/{layout.tables.name}"))
        if set_aside and not any(layout.table(name).exists() for name in TABLES):
            return set_aside[-1].parent
        made = conclusion.stat().st_mtime if conclusion.exists() else datetime.now().timestamp()
        return layout.earlier / f"{datetime.fromtimestamp(made, UTC):%Y-%m-%dT%H%M%SZ}"

    def _folders(self) -> Iterator[Path]:
        return (self.earlier.with_name(self.earlier.name + "+" * n) for n in count())

    @cached_property
    def _checksums(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for path in self._folder.rglob("*.tsv"):
            for line in path.read_text(encoding="utf-8", errors="replace").split("\n"):
                digest, _, name = line.partition("\t")
                found.setdefault(name, set()).add(digest)
        return found


def _same(one: Path, other: Path) -> bool:
    return one.is_file() and filecmp.cmp(one, other, shallow=False)
