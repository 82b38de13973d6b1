"""Ages, and the bands of them that make groups."""

import math
import re
from typing import NamedTuple

MAX_YEARS = 120

_YEARS = re.compile(r"(\d+(?:[.,]\d*)?|[.,]\d+) ?(?:y|yo|yrs?|years?(?: old)?)?")
# Test manuals write 6:03, which a spreadsheet takes for a time and gives back as 06:03:00.
_YEARS_MONTHS = re.compile(
    r"(\d+) ?(?:[;:]|y|yrs?|years?),? ?(\d{1,2})?(?: ?(?:m|mos?|months?)|[.;:](\d{1,2})?)?(?: am)?"
)
_MONTHS = re.compile(r"(\d+) ?(?:mos?|months?)")
_BOUND = r"(\d{1,3})(?:[;:](\d{1,2}))?"
_BAND = re.compile(rf"{_BOUND} ?(?:(\+)|[-–] ?{_BOUND})?")


def parse_age(text: str) -> float | None:
    """Years, from 6, 6.5, 6,5, 6;03, 6;03.04, 6:03 or 18 months. None if it is no one's age."""
    text = text.strip().lower()
    if match := _YEARS.fullmatch(text):
        years = float(match[1].replace(",", "."))
    elif match := _MONTHS.fullmatch(text):
        years = float(match[1]) / 12
    elif match := _YEARS_MONTHS.fullmatch(text):
        whole, months, days = (float(part or 0) for part in match.groups())
        if months > 11 or days > 31:
            return None
        # The last days of a long month must not round up into the next.
        years = whole + months / 12 + min(days, 30) / 365.25
    else:
        return None
    return years if 0 < years <= MAX_YEARS else None


def whole_months(years: float) -> int:
    """An age in completed months. The margin absorbs the rounding of months / 12."""
    return math.floor(12 * years + 1e-6)


class Band(NamedTuple):
    """Ages in completed months, both ends included."""

    first: int
    last: int


def parse_band(text: str) -> Band | None:
    """The band that 6, 8-10, 18+, 2;06 or 2;0-2;5 names, or None."""
    match = _BAND.fullmatch(text.strip())
    if not match:
        return None
    years, months, open_ended, last_years, last_months = match.groups()
    if not last_years:
        last_years, last_months = (MAX_YEARS, None) if open_ended else (years, months)
    band = Band(12 * int(years) + int(months or 0), 12 * int(last_years) + int(last_months or 11))
    sound = band.first <= band.last and max(int(months or 0), int(last_months or 0)) < 12
    return band if sound else None
