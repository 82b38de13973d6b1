import pytest
from hypothesis import given
from hypothesis import strategies as st

from hmmdiv.corpus.manifest import Word
from hmmdiv.corpus.notes import UnclearTranscript
from hmmdiv.corpus.transcript import MissingWords, phone_words, transcript_words

LEXICON = {
    **{"in": ["IH N"], "in.": ["IH N CH"], "don't": ["D OW N T", "D OW N"], "'em": ["AH M"]},
    **{"em": ["EH M"], "café": ["K AE F EY"], "ice": ["AY S"], "u.s.": ["Y UW EH S"]},
    **{"u.s": ["Y UW Z"], "x-ray": ["EH K S R EY"], "no": ["N OW"]},
}


def said(transcript):
    return [word.pronunciations[0] for word in transcript_words(transcript, LEXICON)]


@given(
    st.lists(st.sampled_from(["in", "don't", "café", "ice", "x-ray", "no"]), max_size=6),
    st.sampled_from([" ", ", ", ". ", "\t", " - ", "--", "—", "... ", "”\n“", '?" (', "\u00a0"]),
    st.sampled_from([str.lower, str.upper, str.title]),
)
def test_case_and_punctuation_change_nothing(words, gap, case):
    typed = case(gap.join(words)).replace("'", "’").replace("é", "e\u0301") + "."
    assert transcript_words(typed, LEXICON) == [Word(word, LEXICON[word]) for word in words]


def test_marks_that_belong_to_a_word_stay():
    assert said("'em, U.S. 'ice' ice-café") == ["AH M", "Y UW EH S", "AY S", "AY S", "K AE F EY"]


@pytest.mark.parametrize("tag", ["<BREATH>", "[door slams]", "{cough}", "(laughs)", "(.)"])
def test_tags_are_one_silence_and_none_at_the_ends(tag):
    assert said(f"{tag} in{tag} {tag} ice {tag}") == ["IH N", "sil", "AY S"]


@pytest.mark.parametrize("token", ["xxx", "XXX.", "WH-", "-ing", "<unk>", "[inaudible]", "(())"])
def test_unintelligible_speech_and_fragments_are_garbage(token):
    assert said(f"in {token} ice") == ["IH N", "spn", "AY S"]


def test_every_missing_word_is_named():
    with pytest.raises(MissingWords, match='"zorp", "3"') as error:
        transcript_words("Zorp in 3, zorp!", LEXICON)
    assert error.value.words == ["zorp", "3", "zorp"]


def test_phones_keep_word_boundaries_and_inner_silence():
    spelt = {phone: phone for phone in ("a", "b", "sil")}
    assert phone_words("a b | b", "Ab B", spelt) == [Word("ab", ["a b"]), Word("b", ["b"])]
    words = phone_words("sil a sil sil b a sil", "", spelt)
    assert words == [Word("", ["a"]), Word("", ["sil"]), Word("", ["b a"])]


@pytest.mark.parametrize("note", ["(long pause)", "(whispers)", "*giggles*", "<door slams>"])
def test_a_note_of_a_noise_is_silence(note):
    assert said(f"in {note} ice") == ["IH N", "sil", "AY S"]


@pytest.mark.parametrize("note", ["(no ice)", "<no ice>", "*no*"])
def test_what_may_be_speech_or_a_comment_is_named(note):
    with pytest.raises(UnclearTranscript, match="speech or a comment"):
        said(f"in {note} ice")


def test_bracketed_words_that_are_said_again_were_said():
    assert said("(no) no ice") == ["N OW", "N OW", "AY S"]


def test_a_tag_in_the_lexicon_has_its_phones():
    assert transcript_words("[Noise]", {"[noise]": ["NSN"]}) == [Word("[noise]", ["NSN"])]


def test_text_with_no_spaces_is_refused():
    with pytest.raises(UnclearTranscript, match="no space between"):
        said("in-" * 100_000)
