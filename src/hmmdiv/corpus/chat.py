"""CHAT transcripts, as CLAN writes them and CHILDES keeps them.

Only the structure is read here: who speaks, when, and at what age. The codes in an utterance are
left for `transcript`. pylangacq 0.23 ends an utterance at the first of its time marks, joins a line
that lacks its star to the utterance before, drops an age such as 6.5, and gives no line numbers.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from hmmdiv.corpus.pronounce import NO_SPEECH
from hmmdiv.corpus.tiers import Annotation, Interval, Tier
from hmmdiv.errors import InputError
from hmmdiv.files.text import read_text

# The fields of an @ID header, in order.
_ID_FIELDS = ("language", "corpus", "code", "age", "sex", "group", "ses", "role", "education")
_MAIN_LINE = re.compile(r"\*([^\s:]+) ?:(.*)")
# CLAN shows the character U+0015 as a bullet, and text copied from it has that instead.
_BULLET = re.compile("[\x15•]([^\x15•]*)[\x15•]")
# Milliseconds. Older files put the recording's name first, as in %snd:"ann"_1500_2000.
_TIMES = re.compile(r'(?:%(?:snd|mov):"[^"]*"_)?(\d{1,12})_(\d{1,12})-?')
_BRACKETS = re.compile(r"\[[^]]*\]")
# Lines of only these are seldom linked to the recording, and no speech is lost with them.
_UNSPOKEN = re.compile(r"\[[^]]*\]|&=\S+|\b(?:xxx|yyy|www)\b")


def read_chat(path: Path) -> list[Tier]:
    """A tier for each participant, with the text of their main lines less the time marks."""
    tiers: dict[str, Tier] = {}
    headers = set()

    def tier_of(code: str) -> Tier:
        return tiers.setdefault(code, Tier(code))

    for number, line in _lines(path):
        place = f"{path}, line {number}"
        header, _, value = (part.strip() for part in line.partition(":"))
        headers.add(header)
        if main := _MAIN_LINE.fullmatch(line):
            tier_of(main[1]).annotations.append(_annotation(main[2], place))
        elif header == "@Participants":
            for code, *name_and_role in filter(None, map(str.split, value.split(","))):
                tier_of(code).participant = " ".join(name_and_role[:-1])
                tier_of(code).columns["role"] = "".join(name_and_role[-1:])
        elif header == "@ID" and value.count("|") >= 2:
            fields = dict(zip(_ID_FIELDS, map(str.strip, value.split("|")), strict=False))
            tier = tier_of(fields.pop("code"))
            tier.columns |= {column: text for column, text in fields.items() if text}
            tier.columns_place = place
        elif header.startswith("@Age of "):
            tier = tier_of(header.split()[-1])
            tier.columns["age"], tier.columns_place = value, place
        elif line[0] not in "@%":
            raise InputError(
                f'{path} has "{line[:40]}" on line {number}, which is not a line of CHAT. '
                "Start it with a speaker's code, as in *CHI:, or with @ or %."
            )
    if not tiers:
        raise InputError(f"{path} has no participants or utterances. Copy it again.")
    if "@Begin" in headers and "@End" not in headers:
        raise InputError(f"{path} has no @End, so it may be cut short. Copy it again, or add that.")
    if any(tier.columns.get("role") == "Target_Child" for tier in tiers.values()):
        for tier in tiers.values():
            tier.candidate = tier.columns.get("role") == "Target_Child"
    _join_monologue([*tiers.values()])
    return [*tiers.values()]


def chat_media(path: Path) -> list[str]:
    """The recording that the @Media header names, if there is one."""
    named = (line.partition(":")[2] for _, line in _lines(path) if line.startswith("@Media"))
    return [name.split(",")[0].strip(' "') for name in named]


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    """Each header, main line and dependent line, joined to the lines that continue it."""
    first, words = 0, list[str]()
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        indented_main = _MAIN_LINE.match(line.lstrip())
        if words and (line[:1].strip() or indented_main):
            yield first, " ".join(words)
            words = []
        first = first if words else number
        words += line.split()
    if words:
        yield first, " ".join(words)


def _annotation(line: str, place: str) -> Annotation:
    text = " ".join(_BULLET.sub(" ", line).split())
    if not _BULLET.search(line) and not re.search(r"[^\W\d]", _UNSPOKEN.sub("", text)):
        return Annotation(Interval(None, None, text), place, (NO_SPEECH, "it has no words."))
    marks = [(mark, t) for mark in _BULLET.finditer(line) if (t := _TIMES.fullmatch(mark[1]))]
    # A mark times what stands before it, so words after the last one have no time.
    if not marks or re.search(
        r"\w", _BRACKETS.sub("", _BULLET.sub("", line[marks[-1][0].end() :]))
    ):
        fault = "no times", "it does not end with a time mark. Link it to the recording in CLAN."
        return Annotation(Interval(None, None, text), place, fault)
    start, end = min(int(t[1]) for _, t in marks), max(int(t[2]) for _, t in marks)
    return Annotation(Interval(start / 1000, end / 1000, text), place)


def _join_monologue(tiers: list[Tier]) -> None:
    """If one speaker says everything and nothing is timed, the recording is one utterance."""
    match [tier for tier in tiers if tier.annotations]:
        case [tier] if all(annotation.fault for annotation in tier.annotations):
            text = " ".join(annotation.interval.text for annotation in tier.annotations)
            tier.annotations = [Annotation(Interval(None, None, text), tier.annotations[0].place)]
