"""Finds one token of a transcript in a lexicon, whatever its case, punctuation and codes."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice, product

from hmmdiv.corpus.lexicon import TURKISH_CAPITALS, Lexicon, word_key
from hmmdiv.corpus.manifest import Word
from hmmdiv.corpus.notes import FILLERS, UNINTELLIGIBLE
from hmmdiv.corpus.numerals import ENGLISH, readings
from hmmdiv.corpus.phones import is_arpabet
from hmmdiv.corpus.salt_codes import BOUND, inflections
from hmmdiv.symbols import GARBAGE

WAYS_A_READING = 8
"""How many combinations of its words' pronunciations one reading of a numeral keeps."""

# Left out are the marks that are read aloud, or that belong to words.
_PUNCTUATION = "+<>~^" + "".join(
    mark
    for mark in map(chr, chain(range(0x3100), range(0xFE10, 0xFF66)))
    if unicodedata.category(mark)[0] == "P" and mark not in "%&@'-§‰"
)
_JOINERS = re.compile(r"[-_/+,.;!?]+")
_SIGNED = re.compile(r"\W*[-+#.,]\d")
_SOUND = re.compile(r"\W*?(&[-+~*]?|%)(?=[^\W\d])(?!amp;)")
_SPECIAL_FORM = re.compile(r"(.+?)(?:@([a-z]{1,3})(?::[\w+&]+)?(?:\$[a-z:]+)?|\$[a-z:]+)")
# Babbling, phonetic spellings, another language, word play and the plurals of letters: the
# lexicon's phones would be wrong.
_UNSPELT_FORMS = ("b", "u", "s", "wp", "ls")
_SHORTENED = re.compile(r"(?:[\w']|\((?:[^\W\d]|')+\))+")
_UNSAID_SOUNDS = re.compile(r"\([\w']+\)")
_DRAWL = re.compile(r"(?<=[^\W\d])[:^]+")
# Their sound depends on the word before, and CMUdict's 's is the letter's name.
_ENGLISH_CLITIC = re.compile(r".*'(?:s|d|ll|re|ve|m|t|n)")


@dataclass(frozen=True)
class Lookup:
    """A lexicon and how to use it. A word that it lacks comes back with no pronunciations."""

    lexicon: Lexicon
    language: str | None = None
    """CLDR's code for the language of numerals. None is English, if the lexicon is in ARPAbet."""
    cased: bool = True
    """False for a transcript all in capitals, whose case tells no words apart."""

    def entry(self, spelling: str) -> Word | None:
        """The entry with exactly this spelling, or else all that differ from it only in case."""
        lexicon = self.lexicon
        if self.cased and spelling in lexicon:
            return Word(spelling, lexicon[spelling])
        key = word_key(spelling)
        if "I" in spelling and (dotless := spelling.translate(TURKISH_CAPITALS).lower()) in lexicon:
            key = dotless
        forms = dict.fromkeys((key, key.capitalize(), key.upper()))
        found = [form for form in forms if form in lexicon]
        if not found and spelling.lower() in lexicon:
            found = [spelling.lower()]  # Stored models have İ as i with a combining dot.
        if len(found) > 1:
            return Word(spelling, _distinct(way for form in found for way in lexicon[form]))
        return Word(found[0], lexicon[found[0]]) if found else None

    def words(self, token: str) -> list[Word]:
        """The words in a token, whatever punctuation is around or inside it."""
        bare = token.strip(_PUNCTUATION)
        core = bare.strip(_PUNCTUATION + "'")
        if not core.strip("-"):
            return []
        typed = token.rstrip(".,;:!?")
        if word := self._shortened(token):
            return [word]
        if _SIGNED.match(token):
            return [self.entry(typed) or Word(word_key(typed), [])]
        # "in." at the end of a sentence is "in", though CMUdict also has it as the inch.
        initials = [f"{core}."] if "." in core else []
        if token.rstrip(".,;:!?)>").endswith("*") and not token.startswith("*"):
            return [self.entry(typed) or Word(f"{word_key(core)}*", [GARBAGE])]
        if word := self._first(*initials, typed, bare, core, f"{core}."):
            return [word]
        if core[0].isdigit() and (number := self._numeral(core + "." * (f"{core}." in token))):
            return number
        return self._coded(core) or self._in_parts(core) or [Word(word_key(core), [])]

    def _first(self, *spellings: str) -> Word | None:
        return next(filter(None, map(self.entry, spellings)), None)

    def _coded(self, core: str) -> list[Word] | None:
        """A word with one of CHAT's or SALT's codes, a fragment, or unintelligible speech."""
        key = word_key(core)
        garbage = [Word(key, [GARBAGE])]
        if sound := _SOUND.match(core):
            said = core[sound.end() :]
            if sound[1] in ("&-", "&") and said.lower() in FILLERS:
                return self.words(said)
            return words if sound[1] == "&-" and _all_found(words := self.words(said)) else garbage
        if "-" in (key[0], key[-1]) or UNINTELLIGIBLE.fullmatch(key):
            return garbage
        if special := _SPECIAL_FORM.fullmatch(core):
            said, form = special.groups()
            if form in ("l", "k"):
                # CMUdict's "a." is the letter, where "a" is first the article.
                return [self._first(f"{c}.", c) or Word(c.lower(), []) for c in said if c.isalpha()]
            return garbage if form in _UNSPELT_FORMS else self.words(said)
        if _DRAWL.search(core):
            words = self.words(_DRAWL.sub("", core))
            return words if _all_found(words) else [Word(key, [])]
        if bound := BOUND.fullmatch(key):
            return [self._inflected(bound[1], bound[2]) or Word(key, [])]
        return None

    def _shortened(self, token: str) -> Word | None:
        """CHAT's (a)bout, whose bracketed sounds were not said. Garbage if the rest is no word."""
        if "(" not in token:
            return None
        text = word_key(_DRAWL.sub("", token).strip(re.sub("[()]", "", _PUNCTUATION)))
        text = text.partition("@")[0]
        said = _UNSAID_SOUNDS.sub("", text)
        if not (said and said != text and _SHORTENED.fullmatch(text)):
            return None
        if listed := self._first(text, _UNSAID_SOUNDS.sub("'", text)):
            return Word(text, listed.pronunciations)
        short, full = self.entry(said), self.entry(re.sub("[()]", "", text))
        if not (short and full):
            return Word(text, [GARBAGE] if full else [])
        # The spelling that is left may be another word: t(o) is not the letter T.
        ways = [
            way
            for way in short.pronunciations
            if any(_is_within(way, whole) for whole in full.pronunciations)
        ]
        return Word(text, ways or [GARBAGE])

    def _inflected(self, root: str, morphemes: str) -> Word | None:
        """SALT's hop/ing, as the spelling that begins with the root's sounds: not hoping."""
        found = [*filter(None, map(self.entry, inflections(root, morphemes)))]
        plain = self.entry(root)
        if not plain:
            return found[0] if len(found) == 1 else None
        # The root's last sound may change, as in house/s.
        stems = [way.split()[:-1] for way in plain.pronunciations]
        for word in found:
            same = word.text != plain.text and word.pronunciations[0] in plain.pronunciations
            ways = [way.split() for way in word.pronunciations]
            if not same and any(way[: len(stem)] == stem for way in ways for stem in stems):
                return word
        return None

    def _numeral(self, numeral: str) -> list[Word] | None:
        """The words of a numeral's one reading, or one word that may be said in each of several."""
        spoken = [
            self._reading(text) for text in readings(numeral.lower(), self.language or ENGLISH)
        ]
        known = [*filter(None, spoken)]
        if not known or (self.language is None and not _in_arpabet(known[0])):
            return None
        if len(spoken) == 1:
            return known[0]
        if not spoken[0] and len(numeral.rstrip(".")) > 1:
            return None  # The plainest reading must be among those allowed.
        ways = (
            islice(product(*(word.pronunciations for word in words)), WAYS_A_READING)
            for words in known
        )
        return [Word(numeral.rstrip("."), _distinct(map(" ".join, chain.from_iterable(ways))))]

    def _reading(self, text: str) -> list[Word] | None:
        words = [
            word for token in text.split() if not token.isdigit() for word in self.words(token)
        ]
        return words if _all_found(words) else None

    def _in_parts(self, core: str) -> list[Word] | None:
        """A compound, or a word with a clitic, of which the lexicon has every part."""
        parts = _JOINERS.split(core)
        if len(parts) == 1:
            return self._with_clitic(core)
        if re.search("[+_]", core) and (whole := self._first("".join(parts), "-".join(parts))):
            return [whole]
        numbers = sum(part[:1].isdigit() for part in parts)
        if numbers > 1 or (numbers and len(_JOINERS.split(core.replace("-", ""))) > 1):
            return None
        if "/" in core and min(map(len, parts)) == 1:
            return None  # A code or a unit, not two words.
        words = [word for part in parts for word in self.words(part)]
        return words if _all_found(words) else None

    def _with_clitic(self, core: str) -> list[Word] | None:
        if "'" not in core or core.count("'") > 3 or _ENGLISH_CLITIC.fullmatch(core.lower()):
            return None
        head, _, rest = core.partition("'")
        if (clitic := self.entry(f"{head}'")) and _all_found(words := self.words(rest)):
            return [clitic, *words]
        rest, _, tail = core.rpartition("'")
        if (clitic := self.entry(f"'{tail}")) and _all_found(words := self.words(rest)):
            return [*words, clitic]
        return None


def _all_found(words: Sequence[Word]) -> bool:
    return bool(words) and all(word.pronunciations for word in words)


def _in_arpabet(words: Sequence[Word]) -> bool:
    return is_arpabet(Counter(" ".join(word.pronunciations[0] for word in words).split()))


def _is_within(part: str, whole: str) -> bool:
    """Whether the phones of one pronunciation occur, in order, in another."""
    rest = iter(whole.split())
    return all(phone in rest for phone in part.split())


def _distinct(ways: Iterable[str]) -> list[str]:
    return [*dict.fromkeys(ways)]
