"""What a transcriber puts in brackets: noises, comments, unclear speech, and words after all."""

import re

from hmmdiv.corpus.lexicon import Lexicon, word_key
from hmmdiv.corpus.manifest import Word
from hmmdiv.errors import InputError
from hmmdiv.symbols import GARBAGE, SILENCE

FILLERS = frozenset({"ah", "eh", "em", "er", "erm", "hm", "hmm", "mm", "uh", "uhm", "um", "umm"})

UNINTELLIGIBLE = re.compile(
    r"\W*(?:xxx?|yyy|www|unk|oov|spn|unintelligible|inaudible|indiscernible|unclear|"
    r"spoken[_ ]noise|side[_ ]speech|cross[_ ]?talk)(?: [\d:.]+)?\W*|\(\(.*|\(\*\)|\(\?+\)"
)
NOTE = re.compile(
    r"(<[^<>]*>|\[[^\[\]]*\]|\{[^{}]*\}|\(\([^()]*\)\)|\+\+\w+\+\+|&=\S+"
    # Parentheses that touch a word are CHAT's omitted sounds, as in (a)bout.
    r"|\((?:\.+|\*|[\d:]*\.\d*|(?i:laugh|cough|breath|sigh|sneez|noise|pause|silence)\w*)\)"
    r"|(?<![\w'])\([^()]*\)(?![\w'])|(?<![\w/])\*\w(?:[^*]*\w)?\*(?!\w))"
)
_PAUSE = re.compile(r"\((?:\.+|[\d:]*\.\d*|[\d.]+ ?s(?:ec\w*)?)\)")
_NOISE = (
    r"(?:laugh|cough|breath|sigh|sneez|noise|pause|silence|whisper|giggl|chuckl|sniff|yawn|gasp|"
    r"inhal|exhal|hiccup|burp|grunt|groan|shout|scream|mumbl|slam|smack|click|beep|applause|"
    r"music|static)\w*|cries|crying|sings|singing|nods|shrugs|clears throat|"
    r"no (?:signal|voice|speech|audio|sound|response)"
)
_ONLY_NOISE = re.compile(
    rf"\W*(?:(?:a|long|short|brief|loud|deep|background|child|door|lip) )*(?:{_NOISE})\W*"
)


class UnclearTranscript(InputError):
    """A transcript does not show which of its words the speaker said."""


def note_words(note: str, after: str, lexicon: Lexicon, *, salt: bool) -> list[Word] | None:
    """The silence or garbage that a note stands for, or None if the words in it were said.

    `after` is the text that follows. In SALT, parentheses and angle brackets always hold speech.
    """
    key = word_key(note)
    if known := lexicon.get(key):
        return [Word(key, known)]
    if UNINTELLIGIBLE.fullmatch(key):
        return [Word(key, [GARBAGE])]
    inside = re.findall(r"[\w'*-]+", key[1:-1])
    if _ONLY_NOISE.fullmatch(key) or _PAUSE.fullmatch(key):
        return [Word(key, [SILENCE])]
    if salt or not inside:
        return None if inside and key[0] in "(<*" else []
    if key[0] in "[{+&" or (key[0] == "<" and len(key[1:-1].split()) == 1):
        return [Word(key, [SILENCE])]
    words = [word for word in inside if word not in FILLERS and word[-1] not in "*-"]
    if re.findall(r"[\w'-]+", word_key(after))[: len(words)] == words:
        return None  # Hesitations, or words that are then said again.
    raise UnclearTranscript(
        f'"{note[:60]}" may be speech or a comment. Remove the marks around it if it was said, '
        "and otherwise put it in [square brackets]."
    )
