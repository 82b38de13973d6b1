"""The spelling of phones in lexicons and transcripts."""

import re
import unicodedata
from collections import Counter
from collections.abc import Container, Mapping

from hmmdiv.symbols import GARBAGE, SILENCE

ARPABET_VOWELS = "AA AE AH AO AW AX AXR AY EH ER EY IH IX IY OW OY UH UW UX"
_CONSONANTS = "B CH D DH DX EL EM EN F G HH JH K L M N NG NX P Q R S SH T TH V W WH Y Z ZH"
_STRESSED = {vowel + stress for vowel in ARPABET_VOWELS.split() for stress in "012"}
_ARPABET = {*ARPABET_VOWELS.split(), *_CONSONANTS.split(), *_STRESSED}
# Not all, so that a slip in a long lexicon does not triple its vowels.
_ARPABET_SHARE = 0.9

_NON_SPEECH = {"sil": SILENCE, "sp": SILENCE, "nsn": SILENCE, "spn": GARBAGE}

# Stress and syllable breaks in IPA, then stress in SAMPA.
_PROSODY = re.compile(r"""[ˈˌ]|^[."%]+|^[-|‿]$""")
_IPA_LETTER = re.compile("[\u0250-\u02afæðŋθˈˌ]")
_IPA_VOWELS = "aeiouyæøœɐɑɒɔɘəɚɛɜɝɞɤɨɪɯɵɶʉʊʌʏᵻ"
_GLIDES = "jwɥ"


def spellings(counts: Counter[str], models: Container[str] = ()) -> dict[str, str]:
    """The model that each symbol of a source stands for, given how often each occurs.

    Stress is removed, and a symbol that only marks stress or a syllable break gives "". ARPAbet
    takes the commoner case. Elsewhere a digit is a tone or a phone, and case tells phones apart.
    A symbol that is the name of one of `models` stays as it is, since they may tell stress apart.
    """
    others = {s: _NON_SPEECH[s.lower()] for s in counts if s.lower() in _NON_SPEECH}
    bare = {symbol: _PROSODY.sub("", symbol) for symbol in counts if symbol not in others}
    # An apostrophe typed for IPA's stress mark is known by the same phone without it.
    bare = {s: b[1:] if b[:1] == "'" and b[1:] in counts else b for s, b in bare.items()}
    arpabet = is_arpabet(counts)
    # In spellings that have no other letter for it, a lone apostrophe is the glottal stop.
    if "'" in bare and (arpabet or any(map(_IPA_LETTER.search, bare))):
        bare["'"] = ""
    kept = {symbol: symbol for symbol in counts if symbol in models} | others
    if not arpabet:
        return bare | kept
    lower = sum(counts[symbol] for symbol in bare if symbol.islower())
    cased = str.lower if 2 * lower > sum(counts[s] for s in bare if bare[s]) else str.upper
    plain = {s: cased(b).rstrip("012") if b.upper() in _ARPABET else b for s, b in bare.items()}
    return plain | kept


def is_arpabet(counts: Mapping[str, int]) -> bool:
    """Whether nearly all the phones are ARPAbet, given how often each symbol occurs."""
    speech = [s for s in counts if s.lower() not in _NON_SPEECH and _PROSODY.sub("", s).strip("'")]
    known = sum(counts[symbol] for symbol in speech if symbol.upper() in _ARPABET)
    return known > 0 and known >= _ARPABET_SHARE * sum(counts[symbol] for symbol in speech)


def is_unspaced_ipa(symbol: str) -> bool:
    """Whether a symbol is IPA for a closed syllable or more, which no phone set has as a unit."""
    return bool(_IPA_LETTER.search(symbol) and re.search("CV+C|VC+V", _shape(symbol)))


def is_ipa_syllable(symbol: str) -> bool:
    """Whether a symbol is IPA with a consonant and then a vowel."""
    return bool(_IPA_LETTER.search(symbol)) and "CV" in _shape(symbol)


def _shape(symbol: str) -> str:
    """C for each consonant and V for each vowel or glide, without diacritics."""
    letters = (c for c in unicodedata.normalize("NFD", symbol) if unicodedata.category(c) == "Ll")
    return "".join("V" if letter in _IPA_VOWELS + _GLIDES else "C" for letter in letters)
