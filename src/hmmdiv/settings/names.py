"""Folders for the names that users give to groups and recipes."""

import re
import unicodedata
from collections.abc import Iterable

from hmmdiv.errors import InputError


def folder_name(name: str) -> str:
    """A form of `name` that is one harmless path component on any system."""
    safe = re.sub(r"[^\w+-]+", "_", unicodedata.normalize("NFC", name))[:60]
    return re.sub(r"^-", "_", safe) or "_"


def require_own_folders(names: Iterable[str], kind: str) -> None:
    """Refuse two names that would share a folder, on a file system that ignores case too."""
    owners: dict[str, str] = {}
    for name in names:
        folder = folder_name(name).casefold()
        if folder in owners:
            raise InputError(
                f'{kind} "{owners[folder]}" and "{name}" would share the folder '
                f'"{folder_name(name)}". Rename one of them.'
            )
        owners[folder] = name
