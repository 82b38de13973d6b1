"""Pronunciation lexicons: CMUdict's, Kaldi's, the Montreal Forced Aligner's and HTK's."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path

from hmmdiv.corpus.phones import spellings
from hmmdiv.corpus.sources import CMUDICT
from hmmdiv.errors import InputError
from hmmdiv.files.table import unquoted
from hmmdiv.files.text import read_text
from hmmdiv.symbols import SILENCE

Lexicon = Mapping[str, Sequence[str]]
"""Each word's pronunciations, as space-separated phones, by `word_key`."""

_TYPOGRAPHY = str.maketrans("’‘ʼ`´‐‑", "'''''--", "\u00ad\u200b\ufeff")
_COMMENT = re.compile(r"^;;;.*|(?:^|\s)#(?:\s.*|$)")
_VARIANT = re.compile(r"(?<=.)\(\d+\)$")
_DECIMAL = re.compile(r"\d*[.,]\d+(?:[eE][-+]?\d+)?|\d[eE]-\d+")
_MAX_PROBABILITIES = 4
_MAX_HEADINGS = 5
_PHRASE = re.compile(r"\S+ +[^\W\d]")
_AFTER_PHONES = re.compile(r"\S\t+\S+ [^\t]*[^\W\d][^\t]{0,2}\t\s*\S")
_WORDY = re.compile(r"[A-Za-z]{5}")


def word_key(word: str) -> str:
    """The form in which a transcript's words are looked up."""
    if word.isascii():
        return word.lower().replace("`", "'")
    return unicodedata.normalize("NFC", word.translate(_TYPOGRAPHY).lower())


def load_lexicon(*sources: str | Path) -> dict[str, list[str]]:
    """The pronunciations in the given files, in their order. "cmudict", or no file, is CMUdict."""
    texts = {}
    for source in sources or [CMUDICT]:
        if source == CMUDICT:
            import cmudict

            texts[CMUDICT] = cmudict.dict_string()
        else:
            texts[str(source)] = read_text(Path(source).expanduser())
    lexicon: dict[str, list[str]] = {}
    for word, pronunciation in parse_lexicons(texts):
        known = lexicon.setdefault(word, [])
        if pronunciation not in known:
            known.append(pronunciation)
    return lexicon


def parse_lexicons(texts: Mapping[str, str]) -> Iterable[tuple[str, str]]:
    """Each word's key and pronunciation, from the texts of some files by their names."""
    rows = [row for name, text in texts.items() for row in _rows(text, name)]
    spelt = spellings(Counter(chain.from_iterable(row[1:] for row in rows)))
    for word, *symbols in rows:
        phones = [spelt[symbol] for symbol in symbols]
        # HTK's dictionaries end each word with a pause, which the training graph adds itself.
        while len(phones) > 1 and phones[-1] == SILENCE:
            phones.pop()
        yield _headword(word), " ".join(phones)


def _rows(text: str, name: str) -> list[list[str]]:
    """Each word and then its phones. A word with only a comment after it is still to be done."""
    rows, faults = [], []
    for number, line in enumerate(_lines(text), start=1):
        commented = "#" in line or ";;;" in line
        line = _COMMENT.sub("", line) if commented else line
        fields = _fields(line)
        if "\t" in line and _AFTER_PHONES.search(line):
            faults.append(f"{name}, line {number}: there is another column after the phones.")
        elif len(fields) > 1:
            rows.append(fields)
        elif fields and not commented:
            faults.append(f'{name}, line {number}: "{fields[0][:60]}" has no pronunciation.')
    if faults:
        remedy = "Write a word and then its phones, with spaces between them."
        raise InputError("\n  ".join([*faults[:10], remedy]))
    _drop_headings(rows)
    _drop_probabilities(rows)
    return rows


def _lines(text: str) -> list[str]:
    """The lines, with tabs for the commas or semicolons of a lexicon saved from a spreadsheet."""
    lines = unicodedata.normalize("NFC", text).split("\n")
    sample = [line for line in lines[:1000] if line.strip() and line[0] not in "#;"]
    for mark in ",;":
        if 2 * sum(mark in line.partition("#")[0] for line in sample) > len(sample):
            return ["\t".join(next(csv.reader([line], delimiter=mark), [])) for line in lines]
    return lines


def _fields(line: str) -> list[str]:
    """A word, then its probabilities and phones."""
    if "\t" in line:
        if '"' in line:
            line = "\t".join(map(unquoted, line.split("\t")))
        word, _, rest = line.strip().partition("\t")
        if rest and _PHRASE.match(word):
            return [word, *rest.split()]
    fields = line.split()
    if len(fields) > 1 and fields[1][0] == "[" and fields[1][-1] == "]":
        del fields[1]  # What HTK prints for the word.
    return fields


def _drop_headings(rows: list[list[str]]) -> None:
    """A title or a header reads as a word whose phones are themselves words, found nowhere else."""
    for _ in range(min(_MAX_HEADINGS, len(rows) - 1)):
        wordy = {symbol for symbol in rows[0][1:] if _WORDY.search(symbol)}
        if not (wordy and rows[0][0][0].isalnum()) or any(wordy.issubset(row) for row in rows[1:]):
            break
        del rows[0]


def _headword(word: str) -> str:
    """Without CMUdict's (2), and without HTK's quotation marks and escapes."""
    if word[-1] == ")":
        word = _VARIANT.sub("", word)
    if len(word) > 2 and word[0] == word[-1] == '"':
        word = word[1:-1]
    return word_key(word.removeprefix("\\") or word)


def _drop_probabilities(rows: list[list[str]]) -> None:
    """A whole number is a probability only if all words have one: in X-SAMPA it is a phone."""
    for _ in range(_MAX_PROBABILITIES):
        numbered = [row for row in rows if len(row) > 2 and row[1][-1].isdigit()]
        decimal = [row for row in numbered if _DECIMAL.fullmatch(row[1])]
        whole = [row for row in numbered if row[1] in ("0", "1")]
        rows = decimal + whole if len(decimal) + len(whole) == len(rows) > 1 else decimal
        for row in rows:
            del row[1]
