"""Praat's TextGrids, in the long or the short text form.

Both forms are one sequence of numbers, quoted texts and flags, and everything else in the file is
a comment (Praat's manual, "TextGrid file formats"). Readers that search for the comments instead,
as praatio does, lose signs and exponents, and cannot tell that a file is cut short.
"""

import re
from pathlib import Path

from hmmdiv.corpus.tiers import Annotation, Interval, Tier
from hmmdiv.errors import InputError
from hmmdiv.files.text import read_text

_TOKEN = re.compile(
    r"""
      "(?P<text>(?:[^"]|"")*+)"
    | <(?P<flag>\w+)>
    | (?P<number>[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)(?![^\s!])
    | !.* | \[[^]\n]*\] | [^\s=]+
    """,
    re.VERBOSE,
)


class _Values:
    """The values of a Praat text file, taken in order."""

    def __init__(self, path: Path) -> None:
        self.path, self.content = path, read_text(path)
        self.tokens = (token for token in _TOKEN.finditer(self.content) if token.lastgroup)

    def take(self, kind: str) -> str:
        token = next(self.tokens, None)
        if token is None:
            raise InputError(
                f"{self.path} ends before the last of its stated tiers and intervals. "
                "Copy or save it again."
            )
        if token.lastgroup != kind:
            raise self.damaged(token, f"where a {kind} belongs")
        return token[kind]

    def text(self) -> str:
        return " ".join(self.take("text").replace('""', '"').split())

    def number(self) -> float:
        return float(self.take("number"))

    def count(self) -> int:
        # No file has more items than characters, and int() refuses infinity.
        return int(max(0, min(self.number(), len(self.content))))

    def damaged(self, token: re.Match[str], why: str) -> InputError:
        line = 1 + self.content.count("\n", 0, token.start())
        shown = " ".join(token[0][:40].split())
        return InputError(
            f"{self.path} has {shown} on line {line}, {why}. Mend it, or save it again in Praat."
        )


def read_textgrid(path: Path) -> list[Tier]:
    """The interval tiers of a TextGrid. Point tiers hold no utterances, and are left out."""
    try:
        values = _Values(path)
        is_textgrid = values.text().startswith("ooTextFile") and values.text() == "TextGrid"
    except InputError as error:
        if isinstance(error.__context__, OSError):
            raise
        is_textgrid = False
    if not is_textgrid:
        raise InputError(
            f"{path} is not a TextGrid in text form. In Praat, choose Save as text file."
        )
    values.number(), values.number()
    count = values.count() if values.take("flag") == "exists" else 0
    tiers = [_tier(values) for _ in range(count)]
    if extra := next(values.tokens, None):
        raise values.damaged(extra, "after the last of its stated tiers and intervals")
    return [tier for tier in tiers if tier]


def _tier(values: _Values) -> Tier | None:
    kind, tier = values.text(), Tier(values.text())
    values.number(), values.number()
    if kind != "IntervalTier":
        for _ in range(values.count()):
            values.number(), values.text()
        return None
    for _ in range(values.count()):
        interval = Interval(values.number(), values.number(), values.text())
        if interval.text:
            tier.annotations.append(Annotation(interval, f"{values.path}, at {interval.start:g} s"))
    return tier
