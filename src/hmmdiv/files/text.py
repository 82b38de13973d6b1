"""Text files, however they were saved."""

from pathlib import Path

import charset_normalizer

from hmmdiv.errors import InputError

MAX_BYTES = 1 << 30
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def _read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is over 1 GB, the limit for a text file. Check the path.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from None


def read_text(path: Path) -> str:
    """Return a UTF-8, UTF-16, UTF-32 or Windows-1252 file's text, with "\\n" ending its lines."""
    content = _read_bytes(path)
    # With no sample to judge, the library takes the first encoding that fits. Judged as prose,
    # phone symbols in UTF-8 can lose to Windows-1252.
    match = charset_normalizer.from_bytes(
        content, steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None or "\0" in str(match):
        raise InputError(f"{path} is not text that can be read. Save it as UTF-8 text.")
    return str(match).replace("\r\n", "\n").replace("\r", "\n")


def read_lines(path: Path) -> list[tuple[int, str]]:
    """Return each line that is not blank, stripped, with its number."""
    lines = enumerate(map(str.strip, read_text(path).split("\n")), start=1)
    return [(number, line) for number, line in lines if line]
