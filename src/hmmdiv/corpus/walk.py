"""The folders of a corpus that is a tree of files."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from hmmdiv.corpus.findings import Findings
from hmmdiv.errors import InputError

MAX_DEPTH = 20
_SURROGATE = re.compile("[\ud800-\udfff]")


def walk(root: Path, findings: Findings) -> Iterator[tuple[tuple[str, ...], list[str]]]:
    """Each folder's path below `root`, in parts, and its files' names, in order.

    Links are followed, once. Hidden files and folders are passed over, as are studies' results.
    """
    seen = set()
    waiting: list[tuple[str, ...]] = [()]
    while waiting:
        parts = waiting.pop()
        folder = root.joinpath(*parts)
        if len(parts) > MAX_DEPTH:
            raise InputError(f"{folder} is over {MAX_DEPTH} folders deep. Check corpus.path.")
        if folder.resolve() in seen or (parts and _is_study(folder)):
            continue
        seen.add(folder.resolve())
        with os.scandir(findings.depend_on(folder)) as listing:
            found = sorted((item.name, item.is_dir()) for item in listing if item.name[0] != ".")
        if undecodable := [name for name, _ in found if _SURROGATE.search(name)]:
            raise InputError(f"{folder} holds {undecodable[0]!a}, a name not in UTF-8. Rename it.")
        waiting += [(*parts, name) for name, is_folder in reversed(found) if is_folder]
        yield parts, [name for name, is_folder in found if not is_folder]


def _is_study(folder: Path) -> bool:
    """Whether a folder is a study's output. Older outputs have only the second mark."""
    return (folder / ".hmmdiv").is_dir() or (folder / "corpus" / "sources.tsv").exists()
