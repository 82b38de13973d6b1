"""From what a transcriber typed to the words of the manifest."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from hmmdiv.corpus import salt_codes
from hmmdiv.corpus.chat_codes import without_chat_codes
from hmmdiv.corpus.lexicon import Lexicon, plain_typography, word_key
from hmmdiv.corpus.lookup import Lookup
from hmmdiv.corpus.manifest import Word
from hmmdiv.corpus.notes import NOTE, UnclearTranscript, note_words
from hmmdiv.errors import InputError
from hmmdiv.symbols import SILENCE

WORD_BOUNDARY = "|"
MAX_TOKEN = 200
"""The most characters with no space between them."""

# Most transcripts have none of these, and need no search for codes.
_MARKED = re.compile(r"""[^\w' ,.?!"“”-]|[\dˈˌ]|--|^ *[CE] """)
_LONG_TOKEN = re.compile(rf"(?<!\S)\S{{{MAX_TOKEN + 1}}}")
_GAP = re.compile(r"--+|\.\.+|[—–…。、，！？：；「」『』（）【】《》]")
# Its sign would be dropped as punctuation, though it is read aloud.
_SUM = re.compile(r"(?<=\d) *([-+*/:<>–]) *(?=\d)")
_UNPAIRED = re.compile(r"[\[\]{}]")
_CONTEXT = 200


class MissingWords(InputError):
    """A transcript has words that the lexicon lacks."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        listed = ", ".join(f'"{word}"' for word in dict.fromkeys(words))
        remedy = "Correct the spelling, or add to the lexicon."
        if any(re.match(r"\W*\d", word) for word in words):
            remedy += (
                " Write a numeral as it was said, or for whole numbers that are not in English set "
                "corpus.language."
            )
        super().__init__(f"the lexicon lacks {listed}. {remedy}")


class TranscriptReader:
    """Reads many transcripts with one lexicon, looking each distinct token up once.

    `language` is the code by which numerals are read. If `salt` is True, every transcript follows
    SALT's conventions, and not only those with a code that shows it. If it is False, a sentence
    that starts with C starts with the letter. If it is None, such a sentence is refused.
    """

    def __init__(self, lexicon: Lexicon, language: str | None = None, *, salt: bool | None = None):
        self._lexicon, self._salt = lexicon, salt
        self._lookups = {cased: Lookup(lexicon, language, cased) for cased in (True, False)}
        self._seen: dict[bool, dict[str, list[Word]]] = {True: {}, False: {}}

    def words(self, transcript: str) -> list[Word]:
        """The words that were said, with all their pronunciations.

        Raises MissingWords, or UnclearTranscript if the text does not show what was said.
        """
        text = plain_typography(transcript)
        if len(text) > MAX_TOKEN and _LONG_TOKEN.search(text):
            raise UnclearTranscript(
                f"over {MAX_TOKEN} characters have no space between them. Separate the words."
            )
        cased = not text.isupper()
        if not (self._salt or _MARKED.search(text)):
            words = self._looked_up(text, cased)
        else:
            salt = self._salt or salt_codes.is_salt(text)
            text = without_chat_codes(salt_codes.without_salt_codes(text) if salt else text)
            if not salt and self._salt is None:
                salt_codes.require_no_speaker_code(text, self._lexicon)
            words = [*self._with_notes(text, cased, salt)]
        if missing := [word.text for word in words if not word.pronunciations]:
            raise MissingWords(missing)
        return without_spare_silence(words)

    def _with_notes(self, text: str, cased: bool, salt: bool) -> Iterator[Word]:
        start = 0
        for note in NOTE.finditer(text):
            yield from self._between_notes(text[start : note.start()], cased)
            start = note.end()
            words = note_words(note[0], text[start : start + _CONTEXT], self._lexicon, salt=salt)
            yield from self._with_notes(note[0][1:-1], cased, salt) if words is None else words
        yield from self._between_notes(text[start:], cased)

    def _between_notes(self, text: str, cased: bool) -> list[Word]:
        if unpaired := _UNPAIRED.search(text):
            raise UnclearTranscript(
                f'"{unpaired[0]}" has no partner. Close the note, or remove it.'
            )
        text = _SUM.sub(lambda sign: sign[1].replace("–", "-"), text)
        return self._looked_up(salt_codes.without_omitted_words(_GAP.sub(" ", text)), cased)

    def _looked_up(self, text: str, cased: bool) -> list[Word]:
        words, seen = [], self._seen[cased]
        for token in text.split():
            if token not in seen:
                seen[token] = self._lookups[cased].words(token)
            words += seen[token]
        return words


def transcript_words(transcript: str, lexicon: Lexicon, language: str | None = None) -> list[Word]:
    """The words of a transcript with all their pronunciations, or a MissingWords error.

    A tag such as <breath> is silence. Unintelligible speech (xxx) and fragments (wh-) are garbage.
    CHAT's and SALT's codes give what was said aloud.
    """
    return TranscriptReader(lexicon, language).words(transcript)


def phone_words(phones: str, text: str, spelt: Mapping[str, str]) -> list[Word]:
    """The words of a transcript of phones, named from `text` if it has as many words."""
    said: list[list[str]] = [[]]
    for symbol in phones.split():
        if symbol == WORD_BOUNDARY:
            said.append([])
        elif spelt[symbol]:
            said[-1].append(spelt[symbol])
    names = [*map(word_key, text.split())]
    if len(names) != len(said):
        names = [""] * len(said)
    words = []
    for name, word in zip(names, said, strict=True):
        if SILENCE in word:
            runs = groupby(word, SILENCE.__eq__)
            words += [Word("", [SILENCE if quiet else " ".join(run)]) for quiet, run in runs]
        elif word:
            words.append(Word(name, [" ".join(word)]))
    return without_spare_silence(words)


def without_spare_silence(words: Iterable[Word]) -> list[Word]:
    """Drop silence at the ends, where training always has it, and after other silence."""
    kept: list[Word] = []
    quiet = True
    for word in words:
        was_quiet, quiet = quiet, word.pronunciations[0] == SILENCE
        if not (quiet and was_quiet):
            kept.append(word)
    return kept[:-1] if quiet else kept
