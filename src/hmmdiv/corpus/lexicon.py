"""Pronunciation lexicons: CMUdict's, Kaldi's, the Montreal Forced Aligner's and HTK's."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path

from hmmdiv.corpus.phones import spellings
from hmmdiv.corpus.sources import CMUDICT
from hmmdiv.errors import InputError
from hmmdiv.files.text import read_text
from hmmdiv.symbols import SILENCE

Lexicon = Mapping[str, Sequence[str]]
"""Each word's pronunciations, as space-separated phones, by `word_key`."""

_TYPOGRAPHY = str.maketrans("’‘ʼ`´‐‑", "'''''--", "\u00ad\u200b\ufeff")
_COMMENT = re.compile(r"^;;;.*|(?:^|\s)#(?:\s.*|$)")
_VARIANT = re.compile(r"(?<=.)\(\d+\)$")
_DECIMAL = re.compile(r"\d*[.,]\d+(?:[eE][-+]?\d+)?|\d[eE]-\d+")
_MAX_PROBABILITIES = 4
_HEADERS = ("pronunciation", "pronunciations", "phones", "phonemes", "transcription")


def word_key(word: str) -> str:
    """The form in which a transcript's words are looked up."""
    if word.isascii():
        return word.lower().replace("`", "'")
    return unicodedata.normalize("NFC", word.translate(_TYPOGRAPHY).lower())


def load_lexicon(*sources: str | Path) -> dict[str, list[str]]:
    """The pronunciations in the given files, in their order. "cmudict", or no file, is CMUdict."""
    lexicon: dict[str, list[str]] = {}
    for source in sources or [CMUDICT]:
        if source == CMUDICT:
            import cmudict

            text = cmudict.dict_string()
        else:
            text = read_text(Path(source).expanduser())
        for word, pronunciation in parse_lexicon(text, str(source)):
            known = lexicon.setdefault(word, [])
            if pronunciation not in known:
                known.append(pronunciation)
    return lexicon


def parse_lexicon(text: str, name: str) -> Iterable[tuple[str, str]]:
    """Each word's key and pronunciation. A word with only a comment after it is still to do."""
    rows, bare = [], []
    for number, line in enumerate(unicodedata.normalize("NFC", text).split("\n"), start=1):
        commented = "#" in line or ";;;" in line
        fields = (_COMMENT.sub("", line) if commented else line).split()
        if len(fields) > 1 and fields[1][0] == "[" and fields[1][-1] == "]":
            del fields[1]  # What HTK prints for the word.
        if len(fields) > 1:
            rows.append(fields)
        elif fields and not commented:
            bare.append(f'{name}, line {number}: "{fields[0][:60]}" has no pronunciation.')
    if bare:
        raise InputError(
            "\n  ".join([*bare[:10], "Write a word and then its phones, with spaces between them."])
        )
    if rows and len(rows[0]) == 2 and rows[0][1].lower() in _HEADERS:
        del rows[0]
    _drop_probabilities(rows)
    spelt = spellings(Counter(chain.from_iterable(row[1:] for row in rows)))
    for word, *symbols in rows:
        phones = [spelt[symbol] for symbol in symbols]
        # HTK's dictionaries end each word with a pause, which the training graph adds itself.
        while len(phones) > 1 and phones[-1] == SILENCE:
            phones.pop()
        yield _headword(word), " ".join(phones)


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
