"""Files that appear whole or not at all."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

_PREFIX = ".partial-"

_guards: list[Callable[[Path, Path], None]] = []


@contextmanager
def guarded_by(guard: Callable[[Path, Path], None]) -> Iterator[None]:
    """Within the block, call guard(finished temporary file, path) just before each renaming."""
    _guards.append(guard)
    try:
        yield
    finally:
        _guards.remove(guard)


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Give a temporary path beside `path`, and rename it to `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # Not the process id, which two nodes of a cluster can share.
    partial = path.with_name(f"{_PREFIX}{os.urandom(4).hex()}-{path.name}")
    try:
        yield partial
        for guard in _guards:
            guard(partial, path)
        partial.replace(path)
    except OSError as error:
        # A failed write names no file, and a failed open one that the user never asked for.
        if error.errno and error.filename in (None, str(partial)):
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise
    finally:
        if partial.exists():
            partial.unlink()


def write_text(path: Path, text: str) -> None:
    """Write UTF-8 text, whole or not at all."""
    with written_whole(path) as partial:
        partial.write_text(text, encoding="utf-8")


def remove_partial_files(folder: Path) -> None:
    """Remove what killed writers left anywhere under a folder that nobody is writing to."""
    for partial in folder.rglob(f"{_PREFIX}{'[0-9a-f]' * 8}-*"):
        partial.unlink()
