"""The codes of SALT, the Systematic Analysis of Language Transcripts."""

import re
from collections.abc import Sequence

from hmmdiv.corpus.chat_codes import require_one_speaker
from hmmdiv.corpus.lexicon import Lexicon
from hmmdiv.corpus.notes import UnclearTranscript

_CONTRACTIONS = {"z": "'s", "h's": "'s", "d's": "'s", "'us": "'s", "h'd": "'d", "d'd": "'d"}
_MORPHEME = r"/\*?(?:3?s|z|ed|en|ing|n't|[hd]'[sd]|'(?:s|t|d|m|ll|re|ve|us))(?![\w'])"
BOUND = re.compile(rf"([^\W\d][\w']*)((?:{_MORPHEME})+)", re.IGNORECASE)

_ERROR_CODE = r"\[(?:E[OWUP]|WO|FP)(?::[^\[\]]*)?\]"
_SURE = re.compile(
    rf"[^\W\d](?i:{_MORPHEME})|{_ERROR_CODE}|[^\W\d]\|[^\W\d]|^\s*\$ ?[A-Z][a-z]+,"
    # After C for the child, marks that mean other things elsewhere are SALT's too.
    r"|^\s*C (?:(?:.* )?[*%][a-z]|(?:.* )?X+\W*$|.*[a-z].* X+ |.*[~^]\s*$|.* :\d\d)"
    r"|^\s*C (?:.*>)?[^<>]*>\s*$"  # An abandoned utterance, and not the end of a tag.
)
# Any capital that is not X, nor a word of English or Spanish.
_SPEAKER = re.compile(r"(?:^|(?<=[.?!>^~}])\s)\s*([B-HJ-NP-WZ])(?=\s)", re.MULTILINE)
_WHOLE_LINE = re.compile(r"\s*[CE] .*[a-z].*[.?!>^~]\s*", re.DOTALL)
_OTHER_LINE = re.compile(r"^ *(?:[$+=]|- *\d).*\n|^ *=.*|(?<=[.?!>^~])\s+=.*", re.MULTILINE)
_LETTER_OR_CODE = re.compile(
    r"\s*([CE]) (?!is for |for |as in )(?:(?:[AI] )?\w[a-z']|[({]\w|<\w+ )"
)
# In a corpus with no code of SALT's, up to this share of sentences may start with a letter's name.
_LETTER_SHARE = 0.1
_PAUSE = re.compile(r"(?<![^\s(<])(?:[:;](?:\d\d)?|0:\d\d)(?![\w])")
_OMITTED = re.compile(r"(?<![\w/*&])\*[^\W\d][\w'/]*(?![\w'/*:])")
_ROOT = re.compile(r"(?<=\w)\|[\w'/*]+")
_UNINTELLIGIBLE = re.compile(r"(?<![\w'-])X{1,3}(?![\w'-])")
_PART_WORD = re.compile(r"(?<=\w)\*(?![\w*])")


def is_salt(text: str) -> bool:
    """Whether a transcript has a code that only SALT uses."""
    return bool(_SURE.search(text))


def is_salt_corpus(texts: Sequence[str]) -> bool | None:
    """True if most transcripts show SALT's conventions, False if they are prose, or else None."""
    sample = texts[:: 1 + len(texts) // 1000]
    if 2 * sum(bool(_WHOLE_LINE.fullmatch(t)) or is_salt(t) for t in sample) > len(sample):
        return True
    doubtful = [*filter(_LETTER_OR_CODE.match, texts)]
    few = len(doubtful) <= _LETTER_SHARE * len(texts)
    return False if few and not any(map(is_salt, doubtful)) else None


def without_salt_codes(text: str) -> str:
    """A SALT transcript less its speaker codes and comments, with pauses and X as in CHAT.

    Mazes, overlaps and bound morphemes stay.
    """
    text = _OTHER_LINE.sub("", text)
    if text.lstrip().startswith("$"):
        raise UnclearTranscript("the transcript has SALT's header. Keep only what was said.")
    require_one_speaker(set(_SPEAKER.findall(text)))
    text = _PAUSE.sub(" &=pause ", _SPEAKER.sub(" ", text))
    text = _UNINTELLIGIBLE.sub("xxx", _ROOT.sub("", text))
    return _PART_WORD.sub("-", without_omitted_words(text))


def without_omitted_words(text: str) -> str:
    """The text less the words that a star before them marks as not said."""
    return _OMITTED.sub(" ", text)


def require_no_speaker_code(text: str, lexicon: Lexicon) -> None:
    """Refuse a sentence whose first word may be a letter or SALT's code for its speaker."""
    start = _LETTER_OR_CODE.match(text)
    # In Italian and Portuguese, E is a word.
    if start and (start[1] == "C" or "IY" in lexicon.get("e", ())):
        raise UnclearTranscript(
            f'the "{start[1]}" at the start may be a speaker\'s code. Remove it, or write '
            f'"{start[1]}@l" for the letter.'
        )


def inflections(root: str, morphemes: str) -> list[str]:
    """The spellings that a root with bound morphemes may have: hopping or hoping for hop/ing."""
    forms = [root]
    for morpheme in morphemes.split("/")[1:]:
        if not morpheme.startswith("*"):
            forms = [spelt for form in forms for spelt in _suffixed(form, morpheme)]
    return forms


def _suffixed(root: str, morpheme: str) -> list[str]:
    if morpheme == "z" and root.endswith("s"):
        return [f"{root}'s", f"{root}'"]
    suffix = _CONTRACTIONS.get(morpheme, morpheme.removeprefix("3"))
    if "'" in suffix:
        return [root + suffix, *([f"{root}'t"] if suffix == "n't" else [])]
    stems = [root, root + root[-1]]
    if root.endswith("y"):
        stems.append(f"{root[:-1]}i")
    if suffix == "s":
        return [f"{root}s", *(f"{stem}es" for stem in stems)]
    if root.endswith("e"):
        stems.append(f"{root[:-2]}y" if root.endswith("ie") and suffix == "ing" else root[:-1])
    return [stem + suffix for stem in (*stems, f"{root}k")]
