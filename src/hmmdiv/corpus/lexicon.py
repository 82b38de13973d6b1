"""Pronunciation lexicons: each word's pronunciations, gathered from one file or several."""

import unicodedata
from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path

from hmmdiv.corpus.lexicon_file import lexicon_rows
from hmmdiv.corpus.phones import spellings
from hmmdiv.corpus.sources import CMUDICT
from hmmdiv.files.text import read_text
from hmmdiv.symbols import SILENCE

Lexicon = Mapping[str, Sequence[str]]
"""Each word's pronunciations, as space-separated phones, by `word_key`.

Words that one file tells apart by case alone, such as Weg and weg, are under their own spellings.
"""

_TYPOGRAPHY = str.maketrans("’‘ʼ`´‐‑", "'''''--", "\u00ad\u200b\ufeff")
TURKISH_CAPITALS = str.maketrans("Iİ", "ıi")


def plain_typography(text: str) -> str:
    """The text with straight apostrophes, plain hyphens and composed accents."""
    if text.isascii():
        return text.replace("`", "'")
    return unicodedata.normalize("NFC", text.translate(_TYPOGRAPHY))


def word_key(word: str) -> str:
    """The form in which a word is looked up: plain typography and lower case."""
    if word.isascii():
        return word.lower().replace("`", "'")
    word = plain_typography(word)
    if "İ" in word or "ı" in word:
        word = word.translate(TURKISH_CAPITALS)
    return word.lower()


def load_lexicon(*sources: str | Path, models: Container[str] = ()) -> dict[str, list[str]]:
    """The pronunciations in the given files, in their order. "cmudict", or no file, is CMUdict.

    Phones lose their stress, unless they are among the names in `models` with it.
    """
    texts = {}
    for source in sources or [CMUDICT]:
        if source == CMUDICT:
            import cmudict

            texts[CMUDICT] = cmudict.dict_string()
        else:
            texts[str(source)] = read_text(Path(source).expanduser())
    lexicon: dict[str, list[str]] = {}
    for word, pronunciation in parse_lexicons(texts, models):
        known = lexicon.setdefault(word, [])
        if pronunciation not in known:
            known.append(pronunciation)
    return lexicon


def parse_lexicons(
    texts: Mapping[str, str], models: Container[str] = ()
) -> Iterator[tuple[str, str]]:
    """Each word's key and pronunciation, from the texts of some files by their names."""
    read = [lexicon_rows(text, name) for name, text in texts.items()]
    files = [rows for rows, _ in read]
    spelt = spellings(sum((counts for _, counts in read), Counter[str]()), models)
    contrasts = [_case_contrasts([row[1] for row in rows]) for rows in files]
    cased: dict[str, list[str]] = {}
    for key, forms in chain.from_iterable(contrast.items() for contrast in contrasts):
        cased[key] = [*dict.fromkeys([key, *cased.get(key, ()), *forms])]
    for rows, contrast in zip(files, contrasts, strict=True):
        for _, word, symbols in rows:
            phones = [*filter(None, map(spelt.__getitem__, symbols))]
            # HTK's dictionaries end each word with a pause, which the training graph adds itself.
            while len(phones) > 1 and phones[-1] == SILENCE:
                phones.pop()
            if not phones:
                continue
            key, pronunciation = word_key(word), " ".join(phones)
            if key not in cased:
                yield key, pronunciation
                continue
            # A file that does not tell the spellings apart adds to all of them.
            others = contrast.get(key, set()) - {plain_typography(word)}
            yield from ((form, pronunciation) for form in cased[key] if form not in others)


def _case_contrasts(words: Sequence[str]) -> dict[str, set[str]]:
    """The spellings of each word that a file has in more than one case, by key."""
    joined = "".join(words)
    if joined.islower() or joined.isupper():
        return {}
    forms: dict[str, set[str]] = {}
    for word in words:
        forms.setdefault(word_key(word), set()).add(plain_typography(word))
    return {key: spelt for key, spelt in forms.items() if len(spelt) > 1}
