"""The commands in a wav.scp that only convert a file. They are recognised, and never run."""

import re
from typing import NamedTuple

from hmmdiv.files.audio_limits import RATE_RANGE

_FILE = r"""(?P<file>"[^"$`]+"|'[^']+'|[^-\s"'|;&<>$`][^\s"'|;&<>$`]*|-|pipe:0)"""
_RATE = r"\d{1,6}(?:\.\d{1,3})?k?"
_SOX_GLOBAL = r"-[DGRq]|-V\d?|--no-dither|--guard|--ignore-length"
_SOX_INPUT = (
    rf"{_SOX_GLOBAL}|(?:-t|--type) ?\w+|(?:-[bc]|--bits|--channels) ?\d+"
    rf"|(?:-e|--encoding) ?[\w-]+|(?:-r|--rate) ?(?P<assumed>{_RATE})|-[LB]"
)
# Fewer bits, or a lossy type, would change the sound.
_SOX_OUTPUT = (
    rf"{_SOX_GLOBAL}|(?:-t|--type) ?\.?(?:wav|wavpcm|sph|flac|sox)|(?:-b|--bits) ?(?:16|24|32)"
    rf"|(?:-e|--encoding) ?(?:si|fl)[\w-]*|-[s2L]|(?:-r|--rate) ?(?P<rate>{_RATE})"
    r"|(?P<mix>(?:-c|--channels) ?1)"
)
_SOX_RATE = rf"rate(?: -[hvm])? ({_RATE})"
_SOX_EFFECTS = (
    rf"(?: (?:{_SOX_RATE}|dither))*(?: remix (?P<channel>[1-9])|(?P<remix> remix -| channels 1))?"
    rf"(?: (?:{_SOX_RATE}|dither|channels 1))*"
)
_FFMPEG_GLOBAL = r"-nostdin|-y|-hide_banner|-nostats|-(?:v|loglevel) \w+|-threads \d+"
_FFMPEG_OUTPUT = (
    rf"{_FFMPEG_GLOBAL}|-vn|-f wav|-ar (?P<rate>{_RATE})|-ab \d+k?|(?P<mix>-ac 1)"
    r"|-(?:acodec|c:a|codec:a) pcm_[sf](?:16|24|32)le"
)
_PROGRAMS = [
    re.compile(rf"(?:[^\s|;&<>$`]*/)?{command}(?: 2> ?/dev/null| < ?/dev/null)* ?\| ?")
    for command in (
        rf"sph2pipe(?: (?:-f (?:wav|rif|sph)|-p|-c (?P<channel>[1-9])))* {_FILE}",
        rf"flac(?: (?:-[cds]+|--decode|--stdout|--silent|--totally-silent))+ {_FILE}",
        rf"sox(?: (?:{_SOX_INPUT}))* {_FILE}(?: (?:{_SOX_OUTPUT}))* "
        rf"-(?P<effects>{_SOX_EFFECTS})",
        rf"ffmpeg(?: (?:{_FFMPEG_GLOBAL}))* -i {_FILE}(?: (?:{_FFMPEG_OUTPUT}))* (?:-|pipe:1?)",
        rf"cat {_FILE}",
    )
]
_STANDARD_INPUT = ("-", "pipe:0", "/dev/stdin")
# A run of spaces inside quotation marks is part of a file's name.
_SPACES = re.compile(r"""("[^"]*"|'[^']*')|\s+""")


class Conversion(NamedTuple):
    """What a command reads, and what it does to the sound."""

    file: str
    channel: int | None = None
    """The channel that it keeps, counted from 1."""
    mixes: bool = False
    """Whether it mixes all channels down."""
    rate: int | None = None
    """The lowest rate that it resamples to, in Hz."""
    assumed_rate: int | None = None
    """The rate that sox is told the file has. If that is untrue, the speed changes."""


def parse_pipe(command: str) -> Conversion | None:
    """What a command or a chain of them converts, or None if it may do anything more."""
    rest = _SPACES.sub(lambda found: found[1] or " ", command.strip())
    conversion = None
    while rest:
        match = next(filter(None, (program.match(rest) for program in _PROGRAMS)), None)
        if not match or (match["file"] in _STANDARD_INPUT) != (conversion is not None):
            return None
        options, rest = match.groupdict(), rest[match.end() :]
        if conversion is None:
            file = match["file"].strip("\"'")
            conversion = Conversion(file, assumed_rate=_hertz(options.get("assumed")))
        elif options.get("assumed"):
            return None
        if not (conversion.channel or conversion.mixes):
            # sox applies its effects before the output's format.
            channel = int(options["channel"]) if options.get("channel") else None
            mixes = not channel and bool(options.get("mix") or options.get("remix"))
            conversion = conversion._replace(channel=channel, mixes=mixes)
        written = (options.get("rate"), *re.findall(_SOX_RATE, options.get("effects") or ""))
        rates = (conversion.rate, *map(_hertz, written))
        conversion = conversion._replace(rate=min(filter(None, rates), default=None))
        if conversion.rate and conversion.rate < RATE_RANGE[0]:
            return None
    return conversion


def _hertz(text: str | None) -> int | None:
    return round(float(text.replace("k", "e3"))) if text else None
