import pytest

from hmmdiv.corpus.lexicon import load_lexicon
from hmmdiv.corpus.notes import UnclearTranscript
from hmmdiv.corpus.transcript import MissingWords, transcript_words


@pytest.fixture(scope="module")
def said():
    lexicon = load_lexicon()
    return lambda text: [word.pronunciations for word in transcript_words(text, lexicon)]


@pytest.mark.parametrize(
    ("salt", "plain"),
    [
        ("C the dog/s are jump/ing.", "the dogs are jumping"),
        ("M Dad/z baby/s cry/ed?", "dad's babies cried"),
        (
            "hop/ing hope/ing tap/ed tape/ed die/ing be/ing",
            "hopping hoping tapped taped dying being",
        ),
        ("bus/s house/s box/s go/3s take/en", "buses houses boxes goes taken"),
        ("he/'s can/'t did/n't it/h's let/'us boy/s/z", "he's can't didn't it's let's boys'"),
        ("C (um he) she *is go/*ing home>", "um he she go home"),
        ("C (b* b*) boy (and (um) the) ran^", "xxx xxx boy and um the ran"),
        ("C <the dog> ran {points to box} home~", "the dog ran home"),
        ("C he fell|fall[EW:jumped] down [EU].", "he fell down"),
        ("C they went X X park.", "they went xxx xxx park"),
        ("C he XX today.", "he xxx today"),
        ("C the :03 dog/s : go %woof_woof.", "the <sil> dogs <sil> go xxx"),
        ("C Mister_Frog jump/ed (laughs) up.", "mister frog jumped <sil> up"),
        ("$ Child, Examiner\n+ CA: 5;7\nC dog/s.\n= he points\nC cat/s.", "dogs cats"),
    ],
)
def test_salt_gives_the_phones_of_the_plain_words(said, salt, plain):
    assert said(salt) == said(plain)


@pytest.mark.parametrize(
    ("text", "first"),
    [("C A T", "S IY"), ("C is for cat.", "S IY"), ("X marks it", "EH K S"), ("C@l cat", "S IY")],
)
def test_letters_are_not_codes(said, text, first):
    assert said(text)[0] == [first]


def test_a_slash_between_words_is_no_morpheme(said):
    assert said("he/she") == said("he she")


def test_an_inflection_that_the_lexicon_lacks_is_named(said):
    with pytest.raises(MissingWords) as error:
        said("C he go/ed to dog/q.")
    assert error.value.words == ["go/ed", "dog/q"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *((text, "speaker's code") for text in ("C and he ran.", "C A dog ran.", "E What is it?")),
        ("C dog/s. E where?", r"several speakers \(C, E\)"),
    ],
)
def test_doubt_about_the_speaker_is_named(said, text, cause):
    with pytest.raises(UnclearTranscript, match=cause):
        said(text)


@pytest.mark.parametrize(
    "text", ["C <BREATH> IS THE ANSWER", "C <breath> I think <no signal>", "C A T (()) CAT"]
)
def test_a_tag_does_not_make_the_letter_c_a_code(said, text):
    assert said(text)[0] == ["S IY"]


@pytest.mark.parametrize("text", ["C (um) the dog ran.", "C <the dog> ran.", "C {nods} yes."])
def test_a_lone_c_before_a_maze_or_comment_is_named(said, text):
    with pytest.raises(UnclearTranscript, match="speaker's code"):
        said(text)
