import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hmmdiv.corpus.lexicon import load_lexicon
from hmmdiv.corpus.numerals import language_code, readings
from hmmdiv.corpus.transcript import MissingWords, transcript_words
from hmmdiv.errors import InputError


@pytest.fixture(scope="module")
def english():
    return load_lexicon()


@pytest.mark.parametrize(
    ("text", "plain"),
    [("3 dogs, 21.", "three dogs twenty-one"), ("the 2nd 5-year-old", "the second five year old")],
)
def test_a_numeral_with_one_reading_is_its_words(english, text, plain):
    assert transcript_words(text, english) == transcript_words(plain, english)


@pytest.mark.parametrize(
    ("numeral", "reading"),
    [
        *[("105", r) for r in ("one hundred five", "a hundred and five", "one oh five")],
        *[("1984", r) for r in ("nineteen eighty four", "one thousand nine hundred eighty four")],
        *[("911", "nine one one"), ("0", "oh"), ("1,000", "a thousand")],
    ],
)
def test_every_usual_reading_is_allowed(english, numeral, reading):
    (word,) = transcript_words(numeral, english)
    assert " ".join(english[w][0] for w in reading.split()) in word.pronunciations


@pytest.mark.parametrize(
    "text", ["3.5", ".5", "-5", "#1", "$5", "50%", "3:30", "1/2", "007", "3-4", "2 + 2", "1990s"]
)
def test_other_figures_are_named_whole(english, text):
    with pytest.raises(MissingWords, match="as it was said") as error:
        transcript_words(f"it is {text} now", english)
    assert error.value.words == [text.replace(" ", "")]


def test_a_lexicon_of_unknown_language_reads_no_numeral():
    french = {"six": ["s i s"], "un": ["œ̃"], "une": ["y n"]}
    with pytest.raises(MissingWords, match=r"corpus\.language"):
        transcript_words("6", french)
    words = transcript_words("6 1", french, "fr")
    assert [word.pronunciations for word in words] == [["s i s"], ["œ̃", "y n"]]


def test_the_lexicons_own_numeral_comes_first():
    assert transcript_words("0", {"0": ["N AO T"], "zero": ["Z IH R OW"]})[0][1] == ["N AO T"]


def test_a_language_is_known_by_its_usual_codes():
    assert [*map(language_code, ["DE", "en-US", "pt-PT"])] == ["de", "en", "pt_PT"]
    with pytest.raises(InputError, match='"German"'):
        language_code("German")


UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
TEENS = "fifteen sixteen seventeen eighteen nineteen"
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
VALUES = {word: n for n, word in enumerate(f"{UNITS} {TEENS}".split())}
VALUES |= {word: 10 * n for n, word in enumerate(TENS.split(), start=2)}


@settings(derandomize=True)
@given(st.integers(0, 999_999))
def test_the_first_reading_adds_up_to_the_number(number):
    total = 0
    for word in readings(str(number), "en")[0].replace("-", " ").split():
        if word == "hundred":
            total += 99 * (total % 1000)
        else:
            total = total * 1000 if word == "thousand" else total + VALUES[word]
    assert total == number
