"""Transcripts of new recordings, spelt in the phones that a model set has."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from hmmdiv.corpus.lexicon import Lexicon, load_lexicon
from hmmdiv.corpus.manifest import Word
from hmmdiv.corpus.phones import ARPABET_VOWELS, spellings
from hmmdiv.corpus.transcript import WORD_BOUNDARY, MissingWords, phone_words, transcript_words
from hmmdiv.errors import InputError
from hmmdiv.model.model_set import ModelSet
from hmmdiv.symbols import GARBAGE, SILENCE

_READ_BY_LEXICON = re.compile(r"[\d(]|&-")
"""Numerals, shortened words and fillers have as many readings as the lexicon has words for."""


class Pronouncer:
    """Spells transcripts in the phones that the models have."""

    def __init__(self, models: ModelSet, lexicons: Sequence[Path | str]) -> None:
        self._models = frozenset(models)
        given = load_lexicon(*lexicons, models=self._models) if lexicons else {}
        self._own: Lexicon = {**models.lexicon, **given}
        self._english = any(name.upper() in ARPABET_VOWELS.split() for name in models)
        folded = Counter(name.casefold() for name in models)
        self._names = {name.casefold(): name for name in models if folded[name.casefold()] == 1}
        self._names |= {GARBAGE: SILENCE} | {name: name for name in models}

    def words(self, transcript: str, *, phones: bool) -> list[Word]:
        """The transcript's words, each with the pronunciations that the models can say."""
        words = self._phones(transcript) if phones else self._words(transcript)
        if not words:
            raise InputError("The transcript is empty. Write what is said.")
        return [self._with_models(word) for word in words]

    def _phones(self, transcript: str) -> list[Word]:
        said = unicodedata.normalize("NFC", transcript)
        symbols = Counter(symbol for symbol in said.split() if symbol != WORD_BOUNDARY)
        return phone_words(said, "", spellings(symbols, self._models))

    def _words(self, transcript: str) -> list[Word]:
        if not self._english:
            return transcript_words(transcript, self._own)
        # CMUdict is slow to load, and plain words that the models know need nothing from it.
        if not _READ_BY_LEXICON.search(transcript):
            with suppress(MissingWords):
                return transcript_words(transcript, self._own)
        return transcript_words(transcript, self._with_cmudict)

    @cached_property
    def _with_cmudict(self) -> Lexicon:
        return {**load_lexicon(), **self._own}

    def _with_models(self, word: Word) -> Word:
        usable, lacking = [], []
        for pronunciation in word.pronunciations:
            said = pronunciation.split()
            names = [self._names.get(p) or self._names.get(p.casefold(), "") for p in said]
            lacking += [phone for phone, name in zip(said, names, strict=True) if not name]
            if all(names):
                usable.append(" ".join(names))
        if not usable:
            place = f', in "{word.text}"' if word.text else ""
            raise InputError(
                f'The models have no phone "{lacking[0]}"{place}. Use their phones, in the '
                "transcript or in a lexicon."
            )
        return Word(word.text, usable)
