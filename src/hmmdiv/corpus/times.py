"""The times that mark an utterance inside a longer recording."""

import re

from hmmdiv.corpus.entry import Entry

_TIME = re.compile(r"(?:(?:(\d{1,3}):)?(\d{1,3}):)?((?:\d{1,9}\.?\d*|\.\d+)(?:e[-+]?0?\d)?) ?s?")


def parse_seconds(text: str) -> float | None:
    """Seconds from 62.5, 62,5, 1:02.5 or 0:01:02.5. None if the text is none of these."""
    match = _TIME.fullmatch(text.lower().replace(",", "."))
    if not match:
        return None
    hours, minutes, seconds = (float(part or 0) for part in match.groups())
    return 3600 * hours + 60 * minutes + seconds


def set_times(entry: Entry, start: str, end: str) -> None:
    """Give an entry its start and end, either of which may be empty, or else a fault.

    An end of -1 is the recording's end, as in Kaldi.
    """
    if end.startswith("-") and parse_seconds(end[1:]) == 1:
        end = ""
    if not (start or end):
        return
    entry.start, entry.end = parse_seconds(start or "0"), parse_seconds(end)
    if entry.start is None or (end and entry.end is None):
        wrong = start if entry.start is None else end
        entry.fault = "bad times", f'"{wrong}" is not a time. Write seconds (62.5) or 1:02.5.'
    elif entry.end is not None and entry.end <= entry.start:
        entry.fault = "bad times", f"the end, {end}, is not after the start, {start}. Correct them."
