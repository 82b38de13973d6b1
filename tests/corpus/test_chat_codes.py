import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hmmdiv.corpus.notes import UnclearTranscript
from hmmdiv.corpus.transcript import MissingWords, transcript_words
from hmmdiv.errors import InputError

LEXICON = {word: [word] for word in ("we", "call", "it", "bear", "um", "is", "icecream", "b")} | {
    **{"a": ["AH"], "a.": ["EY"], "about": ["AH B AW T"], "'bout": ["B AW T"]},
    **{"and": ["AE N D"], "an": ["AE N"], "to": ["T UW"], "t": ["T IY"]},
}


def said(transcript):
    return " ".join(word.pronunciations[0] for word in transcript_words(transcript, LEXICON))


@pytest.mark.parametrize(
    ("transcript", "expected"),
    [
        ("<we call> [//] we call it .", "we call we call it"),
        ("we <call it> [>] bear .", "we call it bear"),
        ("<<we call> [<1] it> [/] it .", "we call it it"),
        ("<we &=laughs call> [?] it", "we sil call it"),
        ("we <cough> [noise] call", "we sil call"),
        ("we call [: called] [* m:0ed] it . [+ gram]", "we call it"),
        ("we [x 3] <call it> [!] [x 2] .", "we we we call it call it"),
        ("<we [x 2] call> [x 2]", "we we call we we call"),
        ("&-um we &um it &-oof", "um we um it spn"),
        ("we &+ca call &~gaga &ba &*MOT:yeah it", "we spn call spn spn spn it"),
        ("we 0is 0det call", "we call"),
        ("0 [=! cries] .", ""),
        ("we (1.5) call (1:05.2) it (..) bear", "we sil call sil it sil bear"),
        ("*CHI:\twe call . \x15120_2400\x15", "we call"),
        ("@Begin\n*CHI:\twe call .\n%com:\tit is a bear\n*CHI:\tit .\n@End", "we call it"),
        ("CHI: we call", "we call"),
        ("Child: we call", "we call"),
        ("bear@o bear@c$n call$v", "bear bear call"),
        ("a@l ab@k a", "EY EY b AH"),
        ("we bear@s:spa it baba@b it bear@sl", "we spn it spn it"),
        ("bea:r ca^ll ^we i::t:", "bear call we it"),
        ("↫b-b↫bear ≠call", "spn bear call"),
        ("⌈we ↑call⌉ °it° ‡ bear ⇗", "we call it bear"),
        ("&{l=laughs we call &}l=laughs it", "we call it"),
        ("ice+cream we_call", "icecream we call"),
        ("(a)bout an(d) t(o) (a)bout.", "B AW T AE N spn B AW T"),
        ("we xxx it yyy it www", "we spn it spn it spn"),
    ],
)
def test_chat_gives_what_was_said_aloud(transcript, expected):
    assert said(transcript) == expected


def test_a_replacement_does_not_stand_in_for_an_unknown_form():
    with pytest.raises(MissingWords) as error:
        said("we goed [: call] it blick@n &-uh zor(p) .")
    assert error.value.words == ["goed", "blick", "uh", "zor(p)"]


@pytest.mark.parametrize(
    ("transcript", "cause"),
    [
        ("*CHI: we call . *MOT: it .", r"several speakers \(CHI, MOT\)"),
        ("MOT: we call CHI: it", "several speakers"),
        ("we call [=! it", "no partner"),
        ("[- spa] we call .", "another language"),
        ("we [x 999999] .", "repeats too much"),
    ],
)
def test_what_cannot_be_read_is_named(transcript, cause):
    with pytest.raises(UnclearTranscript, match=cause):
        said(transcript)


CODES = ["[/]", "[//]", "[///]", "[/-]", "[>]", "[<2]", "[?]", "[!!]", "[= a bear]", "[=! it]"]
CODES += ["[=? we]", "[: is]", "[:: is]", "[* p:w]", "[% we call]", "[e]", "[^c]", "[# 1.2]"]


def _scoped(parts):
    return st.builds(
        lambda inner, code: (
            f"<{' '.join(text for text, _ in inner)}> {code}",
            " ".join(words for _, words in inner),
        ),
        st.lists(parts, min_size=1, max_size=3),
        st.sampled_from(CODES),
    )


WORDS = st.builds(
    lambda word, form: (form.format(word), word),
    st.sampled_from(["we", "call", "it", "bear"]),
    st.sampled_from(["{}", "{}@o", "{}:", "0is {}", "{} 0is", "{} ,", "{} [*]", "↑{}"]),
)


@settings(derandomize=True)
@given(
    st.sampled_from(["", "*CHI:\t", "+< ", '+" ', "+^ ", "+, ", "++ "]),
    st.lists(st.recursive(WORDS, _scoped, max_leaves=6), min_size=1, max_size=4),
    st.sampled_from([".", "+...", "+..?", "+!?", "+/.", "+//?", '+"/.', "+.", ". [+ bch]"]),
)
def test_codes_around_words_change_no_phone(linker, parts, terminator):
    text = f"{linker}{' '.join(text for text, _ in parts)} {terminator}"
    assert said(text) == " ".join(words for _, words in parts)


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.sampled_from([*"<>[](){}*&@+-/:.0 '%|^↫CX1", "we", "[x 2]", "[/]", "/s", "C "])))
def test_any_jumble_of_marks_is_read_or_named(pieces):
    with contextlib.suppress(InputError):
        assert said("".join(pieces)).split().count("call") == 0


@pytest.mark.parametrize(
    ("coded", "phones"),
    [
        ("we ⌈2 call ⌉2 it ⌊3 bear ⌋3 .", "we call it bear"),
        ("we \x02\x01call\x02\x02 it ⤇bear⤆ .", "we call it bear"),
        ("0 [=! nods] . we call . [+ bch] 0 . it . 0 &=laughs .", "we call it"),
        ("we call b@ls .", "we call spn"),
    ],
)
def test_marks_and_actions_add_no_words(coded, phones):
    assert said(coded) == phones


def test_omitted_sounds_may_hold_an_apostrophe():
    lexicon = {"can": ["K AE N"], "can't": ["K AE N T"]}
    assert transcript_words("can('t) .", lexicon)[0].pronunciations == ["K AE N"]
