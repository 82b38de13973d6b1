import pytest

from hmmdiv.corpus.lexicon import parse_lexicons
from hmmdiv.corpus.transcript import MissingWords, transcript_words


def said(transcript, text):
    lexicon = {word: [way] for word, way in parse_lexicons({"x": text})}
    return [" / ".join(word.pronunciations) for word in transcript_words(transcript, lexicon)]


def test_a_word_spelt_as_an_entry_gets_that_entry_alone():
    assert said("Weg, weg WEG", "Weg v e k\nweg v E k") == ["v e k", "v E k", "v E k / v e k"]


def test_a_transcript_in_capitals_allows_every_case():
    assert said("US", "US j u E s\nus V s") == ["V s / j u E s"]


def test_turkish_capitals_find_their_words():
    lexicon = "ışık ɯ ʃ ɯ k\niki i k i\nkır k ɯ r\nkir k i r\nİz i z"
    found = said("İki. Işık. KIR KİR iz", lexicon)
    assert found == ["i k i", "ɯ ʃ ɯ k", "k ɯ r", "k i r", "i z"]


def test_clitics_are_looked_up_apart():
    lexicon = "j' ʒ\nl' l\naime ɛ m\nours u ʁ s\nporta p ɔ r t ə\n'l l"
    found = said("J'aime l’ours, aime-l'ours porta'l", lexicon)
    assert found == ["ʒ", "ɛ m", "l", "u ʁ s", "ɛ m", "l", "u ʁ s", "p ɔ r t ə", "l"]


def test_an_english_possessive_is_not_the_letter_s():
    with pytest.raises(MissingWords, match="zed's"):
        said("Zed's", "zed Z EH D\n's EH S")


@pytest.mark.parametrize(
    "text", ["「ねこ」 です", "『ねこ』です。", "ねこ、です", "〈ねこ〉 ‟です‟"]
)
def test_the_punctuation_of_other_scripts_is_punctuation(text):
    assert said(text, "ねこ n e k o\nです d e s") == ["n e k o", "d e s"]
