"""The spelling of phones in lexicons and transcripts."""

from collections import Counter

from hmmdiv.symbols import GARBAGE, SILENCE

ARPABET_VOWELS = "AA AE AH AO AW AX AXR AY EH ER EY IH IX IY OW OY UH UW UX"
_CONSONANTS = "B CH D DH DX EL EM EN F G HH JH K L M N NG NX P Q R S SH T TH V W WH Y Z ZH"
_STRESSED = {vowel + stress for vowel in ARPABET_VOWELS.split() for stress in "012"}
_ARPABET = {*ARPABET_VOWELS.split(), *_CONSONANTS.split(), *_STRESSED}
# Not all, so that a slip in a long lexicon does not triple its vowels.
_ARPABET_SHARE = 0.9

_NON_SPEECH = {"sil": SILENCE, "sp": SILENCE, "nsn": SILENCE, "spn": GARBAGE}


def spellings(counts: Counter[str]) -> dict[str, str]:
    """The model that each symbol of a source stands for, given how often each occurs.

    ARPAbet loses its stress and takes the commoner case. Elsewhere a digit is a tone or a phone,
    and case tells phones apart.
    """
    others = {s: _NON_SPEECH[s.lower()] for s in counts if s.lower() in _NON_SPEECH}
    speech = {symbol: count for symbol, count in counts.items() if symbol not in others}
    known = sum(count for symbol, count in speech.items() if symbol.upper() in _ARPABET)
    if known < _ARPABET_SHARE * sum(speech.values()):
        return {symbol: symbol for symbol in speech} | others
    lower = sum(count for symbol, count in speech.items() if symbol.islower())
    cased = str.lower if 2 * lower > sum(speech.values()) else str.upper
    arpabet = {s: cased(s).rstrip("012") if s.upper() in _ARPABET else s for s in speech}
    return arpabet | others
