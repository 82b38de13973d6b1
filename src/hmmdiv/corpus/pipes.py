"""The commands in a wav.scp that only convert a file. They are recognised, and never run."""

import re

_FILE = r"""(?P<file>"[^"$`]+"|'[^']+'|[^-\s"'|;&<>$`][^\s"'|;&<>$`]*)"""
_CHANNEL = r"(?P<channel>[1-9])"
_SOX_FORMAT = r"(?: (?:-t \w+|-[rb] \d+k?|-c 1|-e [\w-]+|-[GRq]|-V\d?))*"
_CONVERSIONS = [
    re.compile(rf"(?:\S*/)?{command} ?\|")
    for command in (
        rf"sph2pipe(?: (?:-f (?:wav|rif|sph)|-p|-c {_CHANNEL}))* {_FILE}",
        rf"flac(?: (?:-[cds]+|--decode|--stdout|--silent|--totally-silent))+ {_FILE}",
        rf"sox(?: -t \w+| -[GRq]| -V\d?)* {_FILE}{_SOX_FORMAT} -"
        rf"(?: (?:remix {_CHANNEL}|rate \d+k?|channels 1))*",
        rf"ffmpeg(?: -nostdin| -(?:v|loglevel) \w+)* -i {_FILE}"
        r"(?: (?:-f wav|-a[rb] \d+k?|-ac 1|-acodec pcm_\w+))* (?:-|pipe:1)",
        rf"cat {_FILE}",
    )
]


def piped_file(command: str) -> tuple[str, int | None] | None:
    """The file and the channel that a command reads, or None if it may do anything more."""
    for conversion in _CONVERSIONS:
        if match := conversion.fullmatch(" ".join(command.split())):
            channel = match.groupdict().get("channel")
            return match["file"].strip("\"'"), int(channel) if channel else None
    return None
