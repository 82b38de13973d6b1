"""Lists of words or phrases as people save them, and their pronunciations."""

import csv
import re
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from hmmdiv.corpus.findings import SHOWN_OF_A_KIND
from hmmdiv.corpus.manifest import Word
from hmmdiv.corpus.transcript import MissingWords
from hmmdiv.errors import InputError
from hmmdiv.files.table import column_key, read_spreadsheet
from hmmdiv.files.text import read_lines
from hmmdiv.files.tsv import unprotect
from hmmdiv.interchange.foreign import ForeignModelSet
from hmmdiv.model.model_set import ModelSet
from hmmdiv.recognizer.pronouncer import Pronouncer
from hmmdiv.symbols import NON_SPEECH

MAX_WORDS = 3000
MAX_PHONES = 30_000
"""In all the pronunciations of a list. Time grows as the square of this."""
MAX_ENTRY_PHONES = 200
"""In all the pronunciations of one word or phrase."""

_HEADINGS = ("word", "words")
_TABLE_SUFFIXES = (".csv", ".tsv")
_SEPARATORS = "\t;,"
_LIST_MARK = re.compile(r"^(?:\d+[.)]|[-*•–])\s+(?=\S)")
_NUMBER = re.compile(r"\d[\d.,]*%?")
_ONE_A_LINE = 'Put one word or phrase on each line, or head the column of words with "word".'


class Entry(NamedTuple):
    """A word or phrase as it was written, and where, for messages."""

    text: str
    place: str


def read_word_list(path: Path) -> list[Entry]:
    """Return the entries of a text file or of a table's column of words."""
    if zipfile.is_zipfile(path):
        found = _workbook_column(path)
    else:
        lines = [line for line in read_lines(path) if not line[1].startswith("#")]
        found = _text_entries(path, lines) if lines else []
    if not any(text for _, text in found):
        raise InputError(f"{path} has no words. Put one word or phrase on each line.")
    return [Entry(text, f"{path}, line {line}") for line, text in found if text]


def _workbook_column(path: Path) -> list[tuple[int, str]]:
    for heading in _HEADINGS:
        try:
            return [(n, row[heading]) for n, row in read_spreadsheet(path, [heading], {}).rows]
        except InputError:
            continue
    raise InputError(
        f'{path} is not an Excel workbook with a column headed "word". Add that heading, or save '
        "the list as text."
    )


def _text_entries(path: Path, lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    lines = [(number, _LIST_MARK.sub("", line)) for number, line in lines]
    separator = next((s for s in _SEPARATORS if any(s in line for _, line in lines)), None)
    if len(lines) == 1:
        # One phrase alone has nothing to be compared with, so spaces too must part words.
        number, line = lines[0]
        return [(number, cell) for cell in _cells(line, separator or " ")]
    rows = [(number, _cells(line, separator or "\t")) for number, line in lines]
    header = [column_key(cell) for cell in rows[0][1]]
    heading = next((name for name in _HEADINGS if name in header), None)
    # In a plain list, "word" is a word like any other.
    if heading and (any(header[1:]) or path.suffix.lower() in _TABLE_SUFFIXES):
        return [(n, row[heading]) for n, row in read_spreadsheet(path, [heading], {}).rows]
    found = []
    for number, cells in rows:
        filled = [*filter(None, cells)]
        # A number beside a word is its count or its rank.
        words = [cell for cell in filled if not _NUMBER.fullmatch(cell)] or filled
        if len(words) > 1:
            raise InputError(f"{path}, line {number} has several columns. {_ONE_A_LINE}")
        found += [(number, word) for word in words]
    if found and all(_is_counted(text) for _, text in found):
        raise InputError(
            f"{path} has a number beside each word, which may be a count or may be said aloud. "
            "Remove the numbers, or write them as words."
        )
    return found


def _cells(line: str, separator: str) -> list[str]:
    [cells] = csv.reader([line], delimiter=separator, skipinitialspace=True)
    return [unprotect(cell.strip()) for cell in cells]


def _is_counted(text: str) -> bool:
    parts = text.split()
    return len(parts) > 1 and any(map(_NUMBER.fullmatch, (parts[0], parts[-1])))


def with_plain_phones(models: ModelSet) -> ModelSet:
    """Return the models, with AA beside another toolkit's AA_B and AA_E, as lexicons spell it."""
    if not isinstance(models, ForeignModelSet):
        return models
    return replace(models, topologies={**models.measured().topologies, **models.topologies})


def pronounced(
    models: ModelSet, entries: Iterable[Entry], lexicons: Sequence[Path | str]
) -> dict[str, list[Word]]:
    """Return the words of each entry with their pronunciations, by its text.

    An entry that repeats an earlier one, but for case or punctuation, is left out. One error names
    all the entries that cannot be pronounced.
    """
    distinct: dict[str, Entry] = {}
    for entry in entries:
        distinct.setdefault(entry.text, entry)
    if len(distinct) > MAX_WORDS:
        raise InputError(
            f"The list has {len(distinct):,} words, and the limit is {MAX_WORDS:,}. Shorten it."
        )
    pronouncer = Pronouncer(models, lexicons)
    found: dict[object, tuple[str, list[Word]]] = {}
    missing, faults = [], []
    for text, place in distinct.values():
        try:
            words = _spoken(pronouncer, text)
        except MissingWords as error:
            missing += [(word, place) for word in error.words]
        except InputError as error:
            faults.append(f'{place}, "{text[:60]}": {error}')
        else:
            said = tuple((word.text.casefold(), *word.pronunciations) for word in words)
            found.setdefault(said, (text, words))
    if missing or faults:
        raise InputError(_described(missing, faults))
    if (phones := sum(_phone_count(words) for _, words in found.values())) > MAX_PHONES:
        raise InputError(
            f"The list's pronunciations have {phones:,} phones, and the limit is {MAX_PHONES:,}. "
            "Shorten it."
        )
    return dict(found.values())


def _spoken(pronouncer: Pronouncer, text: str) -> list[Word]:
    words = pronouncer.words(text, phones=False) if any(map(str.isalnum, text)) else []
    if not words or any(word.pronunciations[0] in NON_SPEECH for word in words):
        raise InputError("this holds a noise, a fragment or no word. Correct it, or remove it.")
    if _phone_count(words) > MAX_ENTRY_PHONES:
        raise InputError(
            f"its pronunciations have over {MAX_ENTRY_PHONES} phones. Give each word or short "
            "phrase on its own."
        )
    return words


def _phone_count(words: Sequence[Word]) -> int:
    return sum(len(way.split()) for word in words for way in word.pronunciations)


def _described(missing: Sequence[tuple[str, str]], faults: Sequence[str]) -> str:
    lines = [*faults[:SHOWN_OF_A_KIND]]
    if len(faults) > SHOWN_OF_A_KIND:
        lines.append(f"{len(faults) - SHOWN_OF_A_KIND} more entries have such faults.")
    if missing:
        listed = ", ".join(f'"{word}"' for word in dict(missing))
        lines.append(
            f"No lexicon has {listed} (the first is at {missing[0][1]}). Correct the spelling, or "
            "write each word and its phones on a line of a file, and give that as --lexicon "
            "(lexicon= in Python)."
        )
    return "\n".join(lines)
