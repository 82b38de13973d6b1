"""The layouts of lexicon files: CMUdict, Kaldi, Montreal Forced Aligner, HTK, Julius, TIMIT, CSV.

Each line is read on its own evidence where it can be. One that could be read in two ways is named.
"""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from hmmdiv.corpus.phones import is_arpabet, is_ipa_syllable, is_unspaced_ipa
from hmmdiv.errors import InputError
from hmmdiv.files.table import unquoted

Row = tuple[int, str, list[str]]
"""A line's number, its word and the symbols after it. Named tuples would slow CMUdict down."""
Fault = tuple[int, str]

MAX_SYMBOLS = 5000
"""More than any set of phones or of toned syllables has."""
_MAX_PROBABILITIES = 4
_MAX_HEADINGS = 5
_FAULTS_SHOWN = 10

_MARKED = re.compile(r'[\t#;,"/\[]')
_COMMENT = re.compile(r"^;(?:;;.*|;*\s.*|;*$)|(?:^|\s)#(?:\s.*|$)")
_VARIANT = re.compile(r"(?<=.)(?:\(\d+\)|~(?:n|v|adj|v_past|v_pres))$")
_DECIMAL = re.compile(r"-?\d*[.,]\d+(?:[eE][-+]?\d+)?|\d[eE]-\d+")
_PHRASE = re.compile(r"\S+ +[^\W\d]")
# What HTK prints for the word. Julius may put a log-probability and a second name before it.
_OUTPUT = re.compile(r"(?:@-?[\d.]+\s+\S+\s+)?\[[^\[\]]*\]\s+(?=\S)")
_ENCLOSED = re.compile(r"(?:/[^/]+/|\[[^\[\]]+\])(?:\s*[,;]\s*(?:/[^/]+/|\[[^\[\]]+\]))*")
_STRAY = re.compile(r"^[/\[].|^\(|.[,;]$|[^_]/$|^[/,;]$")
_HEADING = re.compile(
    r"words|(?:word|phone|phoneme|pron|transcription|spelling)s?(?:list)?|pronunciations?|"
    r"lexicon|dictionary|ipa|arpabet|(?:x-?)?sampa|phonetic|phonemic",
    re.IGNORECASE,
)
_WORDY = re.compile(r"[A-Za-z]{4}")
_TAG_MARKS = "<[{+!"
_ANOTHER_COLUMN = "there is another column beside the phones."


def lexicon_rows(text: str, name: str) -> tuple[list[Row], Counter[str]]:
    """The entries of a lexicon's text, and how often each symbol occurs in them.

    Raises an InputError that names the lines at fault.
    """
    lines = unicodedata.normalize("NFC", text).split("\n")
    separator = _separator(lines)
    rows: list[Row] = []
    columns: dict[int, list[str]] = {}
    for number, line in enumerate(lines, start=1):
        if _MARKED.search(line):
            word, cells = _cells(line, separator)
            if word:
                rows += [(number, word, symbols) for symbols in _pronunciations(word, cells)]
            if len(cells) > 1:
                columns[number] = cells
        elif fields := line.split():
            rows.append((number, fields[0], fields[1:]))
    faults = _drop_headings(rows)
    faults += _drop_probabilities(rows)
    faults += [(n, f'"{word[:60]}" has no pronunciation.') for n, word, said in rows if not said]
    counts = Counter(chain.from_iterable([row[2] for row in rows]))
    faults += chain(_extra_columns(rows, columns), _not_phones(rows, counts))
    if faults:
        first = sorted(dict(reversed(faults)).items())
        told = [f"{name}, line {number}: {fault}" for number, fault in first[:_FAULTS_SHOWN]]
        if len(first) > _FAULTS_SHOWN:
            told.append(f"and {len(first) - _FAULTS_SHOWN:,} more lines.")
        remedy = "Write a word and then its phones, with spaces between them."
        raise InputError("\n  ".join([*told, remedy]))
    return [
        row if row[1].isalpha() else (row[0], _headword(row[1]), row[2]) for row in rows
    ], counts


def _separator(lines: list[str]) -> str | None:
    """The comma or semicolon of a lexicon that was saved from a spreadsheet."""
    sample = [line for line in lines[:1000] if line.strip() and line[0] not in "#;"]
    untabbed = [line.partition("#")[0] for line in sample if "\t" not in line]
    first = Counter(found[0] for line in untabbed if (found := re.search("[,;]", line)))
    return next((mark for mark in ",;" if 2 * first[mark] > len(sample)), None)


def _cells(line: str, separator: str | None) -> tuple[str, list[str]]:
    """The word and the columns after it. A word with only a comment is still to be done."""
    text = _COMMENT.sub("", line)
    if separator and "\t" not in line:
        cells = next(csv.reader([text], delimiter=separator), [])
    else:
        cells = text.split("\t")
    if len(cells) > 1:
        cells = [*map(unquoted, cells)]
    cells = [cell.strip() for cell in cells if cell.strip()]
    if not cells:
        return "", []
    if len(cells) > 1 and _PHRASE.match(cells[0]):
        return cells[0], cells[1:]
    word, *rest = cells[0].split(maxsplit=1)
    rest += cells[1:]
    if output := _OUTPUT.match("\t".join(rest)):
        rest = "\t".join(rest)[output.end() :].split("\t")
    if len(rest) > 1 and all(map(_is_number, rest[:-1])):
        # Numbers in columns of their own are no phones, unless each phone has a column too.
        rest = rest[-1:] if " " in rest[-1] or len(rest) > _MAX_PROBABILITIES else rest
    return (word, rest) if rest or text == line else ("", [])


def _pronunciations(word: str, cells: list[str]) -> list[list[str]]:
    """The symbols of each pronunciation on a line. HTK's `!ENTER []` has none."""
    text = " ".join(cells)
    if text == "[]":
        return []
    if len(word) > 1 and text.lower() == f"[{word.lower()}]":
        return [[]]
    if _ENCLOSED.fullmatch(text):
        return [way[1:-1].split() for way in re.findall(r"/[^/]+/|\[[^\[\]]+\]", text)]
    return [text.split()]


def _drop_headings(rows: list[Row]) -> list[Fault]:
    """Drop a title and a header that say what they are. Name a first line that only looks so."""
    top = rows[:_MAX_HEADINGS]
    headings = [
        at
        for at, (_, word, symbols) in enumerate(top)
        if any(_HEADING.fullmatch(s.strip("():")) and s.lower() != word.lower() for s in symbols)
    ]
    if headings:
        above = top[: headings[-1] + 1]
        rows[: len(above)] = [
            row
            for at, row in enumerate(above)
            if at not in headings and row[2] and not any(map(_WORDY.search, row[2]))
        ]
    if len(rows) > 1:
        number, word, symbols = rows[0]
        wordy = any(s.isalpha() and re.search("[a-z]{5}", s) for s in symbols)
        spelt_out = word.lower() == "".join(symbols).lower()
        others = (symbol for row in rows[1:] for symbol in row[2])
        if wordy and word.istitle() and not spelt_out and not any(map(_WORDY.search, others)):
            return [(number, 'if this is a heading, put "# " before it. If not, move it down.')]
    return []


def _drop_probabilities(rows: list[Row]) -> list[Fault]:
    """Drop the numbers before the phones. A bare 1 or 0 needs care: in X-SAMPA it is a phone."""
    faults = []
    for _ in range(_MAX_PROBABILITIES):
        numbered = [row for row in rows if len(row[2]) > 1 and row[2][0][-1].isdigit()]
        decimal = [row for row in numbered if _DECIMAL.fullmatch(row[2][0])]
        whole: list[Row] = []
        for row in numbered:
            if row[2][0] in ("0", "1"):
                (decimal if any(map(_DECIMAL.fullmatch, row[2])) else whole).append(row)
        if len(decimal) + len(whole) == len(rows) > 1:
            decimal += whole
        elif decimal and whole:
            phones = {row[2][-1] for row in rows if row[2]}
            phones.update(s for row in rows for s in _after_numbers(row[2]))
            doubt = "{0} may be a probability or a phone. Write {0}.0 for a probability."
            faults += [(n, doubt.format(said[0])) for n, _, said in whole if said[0] in phones]
            decimal += whole
        rows = decimal
        for _, _, symbols in rows:
            del symbols[0]
    return faults


def _is_number(symbol: str) -> bool:
    return symbol.isdigit() or bool(_DECIMAL.fullmatch(symbol))


def _after_numbers(symbols: list[str]) -> list[str]:
    for at, symbol in enumerate(symbols):
        if not _is_number(symbol):
            return symbols[at:]
    return []


def _extra_columns(rows: list[Row], columns: dict[int, list[str]]) -> Iterator[Fault]:
    """Phones fill one column, or else have a column each throughout the file."""
    if not columns:
        return
    spread = {}
    for number, _, symbols in rows:
        if number in columns and len(columns[number][-1].split()) < len(symbols):
            spread[number] = symbols
    together = [symbols for number, _, symbols in rows if number not in spread]
    known = set(chain.from_iterable(together))
    mostly_together = sum(len(symbols) > 1 for symbols in together) >= len(spread)
    for number, symbols in spread.items():
        spaced = any(" " in cell for cell in columns[number])
        if (spaced or mostly_together) and not known.issuperset(symbols):
            yield number, _ANOTHER_COLUMN


def _not_phones(rows: list[Row], counts: Counter[str]) -> Iterator[Fault]:
    """Name the symbols that are whole words, numbers or punctuation."""
    lone = [row[2][0] for row in rows if len(row[2]) == 1]
    unspaced = {symbol for symbol in lone if is_unspaced_ipa(symbol)}
    if 2 * sum(map(is_ipa_syllable, lone)) > len(rows):
        unspaced.update(filter(is_ipa_syllable, lone))
    if len(set(lone)) > MAX_SYMBOLS:
        unspaced.update(lone)
    stray = {s for s in counts if _STRAY.search(s) or _DECIMAL.fullmatch(s)}
    if is_arpabet(counts):
        stray.update(symbol for symbol in counts if symbol.isdigit() or _WORDY.search(symbol))
    if stray:
        # The models of noises have names such as NOISE and +BREATH+.
        noises = (said for _, word, said in rows if word[0] in _TAG_MARKS)
        stray -= {s for s in chain.from_iterable(noises) if s.strip("+").isalpha()}
        stray -= {s for s in stray if s[0] == s[-1] == "+"}
    if not (unspaced or stray):
        return
    for number, word, symbols in rows:
        if len(symbols) == 1:
            if symbols[0] in unspaced:
                yield number, f'the phones of "{word[:60]}" need spaces between them.'
        elif found := [symbol for symbol in symbols if symbol in stray]:
            yield number, f'"{found[0][:60]}" is not a phone.'


def _headword(word: str) -> str:
    """Without CMUdict's (2), TIMIT's ~v, and HTK's quotation marks and escapes."""
    word = _VARIANT.sub("", word)
    if len(word) > 2 and word[0] == word[-1] == '"':
        word = word[1:-1]
    return word.removeprefix("\\") or word
