"""What a manifest was made from. The workflow asks here as it starts, so imports stay light."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

from hmmdiv.errors import InputError
from hmmdiv.files.tsv import read_rows, write_rows
from hmmdiv.settings.corpus import CorpusSettings

DOWNLOAD_PATH = Path("data/speechocean762")
CMUDICT = "cmudict"

Stamp = tuple[int, int]


def corpus_path(settings: CorpusSettings) -> Path:
    """The corpus's folder or table."""
    if settings.path:
        return Path(settings.path).expanduser()
    if settings.format == "speechocean762":
        return DOWNLOAD_PATH
    raise InputError(
        f"corpus.path is not set. Set it to where the {settings.format} corpus is, "
        "starting at the working directory."
    )


def needs_download(settings: CorpusSettings) -> Path | None:
    """Where to download the corpus, if it is speechocean762 and missing from its default place."""
    if settings.format != "speechocean762":
        return None
    path = corpus_path(settings)
    return (
        DOWNLOAD_PATH if path.absolute() == DOWNLOAD_PATH.absolute() and not path.exists() else None
    )


def named_files(settings: CorpusSettings) -> list[tuple[str, Path]]:
    """Each file or folder that the settings name, with its key."""
    named = [
        ("path", None if settings.format == "synthetic" else str(corpus_path(settings))),
        *(("speakers", path) for path in settings.speakers),
        *(("lexicon", path) for path in settings.lexicon if path != CMUDICT),
        ("audio", settings.audio),
        ("phone_map", settings.phone_map),
        ("scoring_map", settings.scoring_map),
    ]
    return [(key, Path(path).expanduser()) for key, path in named if isinstance(path, str)]


def require_present(settings: CorpusSettings) -> None:
    """Refuse settings that name files which are not there. A corpus to be downloaded passes."""
    missing = [
        f"corpus.{key}: {path} does not exist. Correct the path"
        + ("." if path.is_absolute() else f", which starts at {Path.cwd()}.")
        for key, path in named_files(settings)
        if not path.exists() and not (key == "path" and needs_download(settings))
    ]
    if missing:
        raise InputError("\n".join(missing))


def stamp(path: str) -> Stamp:
    """A file's size and time of change in nanoseconds. The size of a missing file is -1."""
    try:
        status = os.stat(path)  # noqa: PTH116 - a Path for each recording would double the time
    except (OSError, ValueError):
        return -1, 0
    return status.st_size, status.st_mtime_ns


def content_digest(path: str) -> bytes:
    """A digest of all of a file's bytes."""
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123
        return hashlib.file_digest(file, "sha256").digest()


class Resolver:
    """Follows symbolic links as `os.path.realpath` does, but looks at each folder only once."""

    def __init__(self) -> None:
        self._known: dict[str, str] = {}

    def __call__(self, path: str) -> str:
        """Where a path leads."""
        if path not in self._known:
            folder, _, name = path.rpartition("/")
            plain = folder and name not in ("", ".", "..") and not os.path.islink(path)  # noqa: PTH114
            self._known[path] = f"{self(folder)}/{name}" if plain else os.path.realpath(path)
        return self._known[path]

    def target(self, path: str) -> str:
        """Where a path leads, or "" if that is the path itself."""
        return "" if self(path) == path else self(path)


def write_sources(sources_tsv: Path, stamps: Iterable[tuple[str, Stamp | None]]) -> None:
    """Record the files and folders that a manifest depends on, and where their links lead.

    Of a path with no stamp, only where it leads matters.
    """
    target = Resolver().target
    rows = ((path, *(stamped or (None, None)), target(path)) for path, stamped in sorted(stamps))
    write_rows(sources_tsv, ("path", "size", "modified", "target"), rows)


def changed(sources_tsv: Path) -> bool:
    """Whether anything listed has changed, appeared, gone or been linked elsewhere.

    True if there is no list yet.
    """
    target = Resolver().target
    return not sources_tsv.exists() or any(
        (row["size"] and stamp(row["path"]) != (int(row["size"]), int(row["modified"])))
        or target(row["path"]) != row.get("target", "")
        for row in read_rows(sources_tsv)
    )
