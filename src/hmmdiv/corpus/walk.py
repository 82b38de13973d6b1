"""The folders of a corpus that is a tree of files."""

import os
from collections.abc import Iterator
from pathlib import Path

from hmmdiv.corpus.findings import Findings
from hmmdiv.errors import InputError

MAX_DEPTH = 20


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
        if folder.resolve() in seen or (parts and (folder / "corpus" / "sources.tsv").exists()):
            continue
        seen.add(folder.resolve())
        with os.scandir(findings.depend_on(folder)) as listing:
            found = sorted((item.name, item.is_dir()) for item in listing if item.name[0] != ".")
        waiting += [(*parts, name) for name, is_folder in reversed(found) if is_folder]
        yield parts, [name for name, is_folder in found if not is_folder]
