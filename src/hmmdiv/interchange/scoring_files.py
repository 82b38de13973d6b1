"""Strings of phones, by utterance, in the files that HResults and sclite score."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import quote

from hmmdiv.files.whole import write_text
from hmmdiv.interchange.htk_names import quoted

_NULL_LABEL = "???"
"""HResults ignores it. With no label at all it would skip the utterance, and its deletions."""
_SPECIAL_TO_SCLITE = re.compile(r"[%{}/@();*\\]")


def write_mlf(path: Path, phones: Mapping[str, Sequence[str]], extension: str) -> None:
    """Write a master label file. HResults wants `lab` for references and `rec` for the rest."""
    lines = ["#!MLF!#"]
    for name, labels in phones.items():
        lines += [f'"*/{name}.{extension}"', *map(quoted, labels or [_NULL_LABEL]), "."]
    write_text(path, "\n".join(lines) + "\n")


def write_trn(path: Path, phones: Mapping[str, Sequence[str]]) -> None:
    """Write sclite's transcripts. X-SAMPA's { and @ are its syntax, so they become %7B and %40."""
    lines = (
        _SPECIAL_TO_SCLITE.sub(lambda mark: quote(mark[0], safe=""), " ".join(labels))
        + f" ({name})\n"
        for name, labels in phones.items()
    )
    write_text(path, "".join(lines))
