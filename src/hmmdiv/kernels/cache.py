"""Where compiled kernels are kept.

An entry's name says all that it depends on, the processor included, and it is written whole. There
is no index to update, so any number of nodes can share a folder, and it can be read-only.
"""

import hashlib
import os
import sys
import zlib
from contextlib import suppress
from pathlib import Path

from hmmdiv.files.whole import written_whole


def folders() -> list[Path]:
    """Return the cache's folders. All are read, and the first that allows it is written."""
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return [Path(chosen, "hmmdiv")]
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    return [Path(__file__).parent / "__pycache__" / "compiled", Path(home, "hmmdiv")]


def entry_name(label: str, *depends_on: object) -> str:
    """Return a file name that changes with `depends_on` and with the interpreter."""
    described = repr((sys.implementation.cache_tag, depends_on))
    return f"{label}-{hashlib.sha256(described.encode()).hexdigest()[:32]}"


def read(name: str) -> bytes | None:
    """Return an entry's content, or None if it is missing or damaged."""
    for folder in folders():
        with suppress(OSError):
            stored = (folder / name).read_bytes()
            if stored[:4] == _checksum(stored[4:]):
                return stored[4:]
    return None


def write(name: str, content: bytes) -> bool:
    """Store an entry, and return whether any folder could be written."""
    for folder in folders():
        with suppress(OSError):
            with written_whole(folder / name) as partial:
                partial.write_bytes(_checksum(content) + content)
            return True
    return False


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4)
