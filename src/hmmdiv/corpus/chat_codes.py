"""The codes of CHAT, the format of CHILDES and TalkBank (MacWhinney, The CHILDES Project, part 1).

The aim is what was said aloud. pylangacq's `audible` is near to that, but it takes every transcript
for CHAT, and gives fragments, babbling and shortened words as if they were words: t(o) becomes t.
"""

import re

from hmmdiv.corpus.notes import UnclearTranscript

MAX_REPEATS = 50
_MAX_REPEATED_TEXT = 10_000

_BULLET = re.compile(r"\x15[^\x15]*\x15|•\d+_\d+•|(?<=[.?!\]]) +\d+_\d+\s*$")
_OTHER_TIER = re.compile(
    r"(?<!\S)(?:%[a-z]{3,8}:\s|@(?:UTF8|Begin|End|[A-Z][\w ]{0,30}:\s)).*?(?=\*\w+:|\Z)", re.DOTALL
)
_SPEAKER = re.compile(
    r"(?<!\S)(?:\*(\w+):|(CHI|MOT|FAT|INV|EXP|PAR):(?=\s))|(?:^|(?<=[.?!] )) *([B-HJ-NP-Z]\d*|"
    r"(?i:child|examiner|interviewer|speaker ?\w)|Mother|Father|Parent|Teacher|Adult):(?=\s)",
    re.MULTILINE,
)
_CODE = r"\[(?:[/<>!?*=:%+^#\"-][^\[\]]*|x ?\d+|e)\]"
_ANY_CODE = re.compile(_CODE)
_SCOPE = re.compile(rf"<([^<>]*)>(?=\s*{_CODE})")
_OVERLAP = re.compile(r"\[[<>]\d*\]|(?<!\S)\+<")
_REPEATED = re.compile(rf"(?:<([^<>]*)>|([^\s<>\[\]]+))(?:\s*{_CODE})*?\s*\[x ?(\d{{1,9}})\]")
_OTHER_LANGUAGE = re.compile(r"\[- \w+\]")
# An utterance of 0 is an action with no speech, where elsewhere 0 is a number.
_ACTION = re.compile(rf"(?:^\s*|(?<=[.?!\]] ))0(?=\s*(?:{_CODE}|&=)|\s+[.?!])")
_UNSAID = re.compile(r"(?<![^\s<])(?:0\*?[^\W\d][^\s>]*|&[{}][ln]=\S*|[^\s<]+@sl\b)")
_STUTTER = re.compile("↫([^↫]*)↫")
# Pitch, tempo, voice quality, overlap, stress and blocking, mostly from conversation analysis.
_DELIVERY = str.maketrans("", "", "↑↓⇗↗→↘⇘∞≈≋≡∙⌈⌉⌊⌋∆∇⁎⁇◉▁▔☺♋∬∮∾↻≠ˈˌ‡⤇⤆⁑")
# Soft speech, the numbers that pair overlaps, and CLAN's control characters for underlining.
_LAYOUT = re.compile(r"(?<!\d)°|(?<=[⌈⌉⌊⌋])\d|\x02[\x01-\x04]")


def without_chat_codes(text: str) -> str:
    """The text less the codes that stand for no sound, with repeats written out.

    Pauses, events and the codes that belong to single words stay.
    """
    text = _OTHER_TIER.sub(" ", _BULLET.sub(" ", text))
    require_one_speaker({*map("".join, _SPEAKER.findall(text))})
    text = _ACTION.sub("", _LAYOUT.sub("", _SPEAKER.sub(" ", text)))
    if not text.isascii():
        text = _STUTTER.sub(r" &+\1 ", text.translate(_DELIVERY))
    if other := _OTHER_LANGUAGE.search(text):
        raise UnclearTranscript(
            f'"{other[0]}" says that this is in another language. Remove the code if the lexicon '
            "is for that language."
        )
    # An overlap's own < or > must not be taken for the edge of a scope.
    text = _OVERLAP.sub(" [!] ", text)
    scopes = "[" in text
    while scopes:  # They nest, and each pass opens the innermost.
        if "[x" in text:
            text = _REPEATED.sub(_written_out, text)
        text, opened = _SCOPE.subn(r" \1 ", text)
        scopes = opened > 0
    return _UNSAID.sub(" ", _ANY_CODE.sub(" ", text))


def require_one_speaker(codes: set[str]) -> None:
    """Refuse a transcript of a conversation, whose other voices would train this speaker's."""
    if len(codes) > 1:
        raise UnclearTranscript(
            f"the transcript has several speakers ({', '.join(sorted(codes))}). Give each "
            "utterance its own transcript and times."
        )


def _written_out(repeat: re.Match[str]) -> str:
    said, times = _REPEATED.sub(_written_out, repeat[1] or repeat[2] or ""), int(repeat[3])
    if times > MAX_REPEATS or len(said) * times > _MAX_REPEATED_TEXT:
        raise UnclearTranscript(f'"[x {times}]" repeats too much. Write the words out.')
    return f" {said} " * times
