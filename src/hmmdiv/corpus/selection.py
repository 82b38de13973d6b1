"""Filters on the columns of a corpus."""

import re
import unicodedata
from collections.abc import Sequence
from fnmatch import translate

from hmmdiv.corpus.ages import parse_age, parse_band, whole_months
from hmmdiv.corpus.entry import Entry
from hmmdiv.corpus.findings import Findings, counted, some_of
from hmmdiv.errors import InputError
from hmmdiv.files.table import column_key
from hmmdiv.settings.corpus import CorpusSettings


def value_key(value: str) -> str:
    """The form in which a column's values are compared."""
    return unicodedata.normalize("NFC", value.strip().casefold())


def require_column(entries: Sequence[Entry], column: str, key: str) -> None:
    """Refuse a setting that names a column which no utterance has."""
    if not any(entry.value(column) for entry in entries):
        known = {name for entry in entries for name, text in entry.columns.items() if text}
        raise InputError(
            f'{key}: the corpus gives no "{column}", only: '
            f"{some_of(known | {'speaker', 'utterance'})}. Choose one of these, add a speakers "
            "table as corpus.speakers, or give your name for the column in corpus.columns."
            + (" For a single group, write `group_by: []`." if key == "group_by" else "")
        )


def filtered(entries: list[Entry], settings: CorpusSettings, findings: Findings) -> list[Entry]:
    """The entries that `corpus.include` and `corpus.exclude` keep."""
    kept = entries
    for key, filters in (("include", settings.include), ("exclude", settings.exclude)):
        for name, patterns in filters.items():
            column = column_key(name)
            require_column(entries, column, f"corpus.{key}")
            values = {entry.value(column) for entry in entries}
            chosen: set[str] = set()
            for pattern in patterns:
                chosen |= (matching := _matching(pattern, values, column))
                if not matching:
                    findings.warnings["filter with no effect"].append(
                        f'corpus.{key}: no {name} is "{pattern}". Check its spelling, and put '
                        f"it in quotation marks if it starts with 0. There are: {some_of(values)}."
                    )
            kept = [e for e in kept if (e.value(column) in chosen) == (key == "include")]
    if len(kept) < len(entries):
        findings.notes.append(f"Filters left out {counted(len(entries) - len(kept), 'utterance')}.")
    return kept


def _matching(pattern: str, values: set[str], column: str) -> set[str]:
    if column == "age" and (band := parse_band(pattern)):
        ages = {value: age for value in values if (age := parse_age(value))}
        return {v for v, age in ages.items() if band.first <= whole_months(age) <= band.last}
    # Only * is special: ids may hold brackets and question marks.
    shape = re.compile(translate(re.sub(r"[\[?]", r"[\g<0>]", value_key(pattern))))
    return {value for value in values if shape.match(value_key(value))}
