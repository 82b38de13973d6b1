"""From what a transcriber typed to the words of the manifest."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from hmmdiv.corpus.lexicon import Lexicon, word_key
from hmmdiv.corpus.manifest import Word
from hmmdiv.errors import InputError
from hmmdiv.symbols import GARBAGE, SILENCE

WORD_BOUNDARY = "|"

_NOISES = "laugh|cough|breath|sigh|sneez|noise|pause|silence|inaudible|unintelligible"
_TAG = re.compile(
    r"(<[^<>]*>|\[[^\[\]]*\]|\{[^{}]*\}|\(\([^()]*\)\)|\(\.+\)|\(\*\)|\+\+\w+\+\+|&=\S+"
    rf"|[(*](?:{_NOISES})\w*[)*])"
)
_GAP = re.compile(r"--+|[—–…]")
_UNINTELLIGIBLE = re.compile(
    r"\W*(?:xxx?|yyy|www|unk|oov|spn|unintelligible|inaudible|indiscernible|unclear|"
    r"spoken_noise|side_speech)\W*|\(\(.*|\(\*\)"
)
_PUNCTUATION = '!"#()*+,./:;?<>[]{}_~¡¿«»‹›“”„‚。、，！？：；।؟،'
_JOINERS = re.compile(r"[-_/+,.;:!?]+")


class MissingWords(InputError):
    """A transcript has words that the lexicon lacks."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        listed = ", ".join(f'"{word}"' for word in dict.fromkeys(words))
        super().__init__(
            f"the lexicon lacks {listed}. Correct the spelling, or add to the lexicon."
        )


def transcript_words(transcript: str, lexicon: Lexicon) -> list[Word]:
    """The words of a transcript with all their pronunciations, or a MissingWords error.

    A tag such as <breath> is silence. Unintelligible speech (xxx) and fragments (wh-) are garbage.
    """
    words: list[Word] = []
    for position, piece in enumerate(_TAG.split(word_key(transcript))):
        if position % 2:
            said = GARBAGE if _UNINTELLIGIBLE.fullmatch(piece) else SILENCE
            words.append(Word(piece, lexicon.get(piece, [said])))
            continue
        for token in _GAP.sub(" ", piece).split():
            if token.isalpha() and token in lexicon:
                words.append(Word(token, lexicon[token]))
            else:
                words.extend(_looked_up(token, lexicon))
    if missing := [word.text for word in words if not word.pronunciations]:
        raise MissingWords(missing)
    return without_spare_silence(words)


def _looked_up(token: str, lexicon: Lexicon) -> Iterator[Word]:
    """The words in a token, whatever punctuation is around or inside it."""
    bare = token.strip(_PUNCTUATION)
    core = bare.strip(_PUNCTUATION + "'")
    if not core.strip("-"):
        return
    # "in." at the end of a sentence is "in", though CMUdict also has it as the inch.
    initials = [f"{core}."] if "." in core else []
    forms = (*initials, token.rstrip(".,;:!?"), bare, core, f"{core}.")
    if known := next((form for form in forms if form in lexicon), None):
        yield Word(known, lexicon[known])
    elif "-" in (core[0], core[-1]) or core.startswith("&+") or _UNINTELLIGIBLE.fullmatch(core):
        yield Word(core, [GARBAGE])
    elif all(part in lexicon for part in _JOINERS.split(core)):
        yield from (Word(part, lexicon[part]) for part in _JOINERS.split(core))
    else:
        yield Word(core, [])


def phone_words(phones: str, text: str, spelt: Mapping[str, str]) -> list[Word]:
    """The words of a transcript of phones, named from `text` if it has as many words."""
    said: list[list[str]] = [[]]
    for symbol in phones.split():
        if symbol == WORD_BOUNDARY:
            said.append([])
        else:
            said[-1].append(spelt[symbol])
    names = word_key(text).split()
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
