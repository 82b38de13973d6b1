import pytest
from hypothesis import given
from hypothesis import strategies as st

from hmmdiv.corpus.lexicon import load_lexicon, parse_lexicons
from hmmdiv.errors import InputError

CLEAN = [("a", "AH"), ("a", "EY"), ("cat", "K AE T")]


def parsed(text):
    return list(parse_lexicons({"x": text}))


@pytest.mark.parametrize(
    "text",
    [
        ";;; CMUdict\nA  AH0\nA(2)  EY1\nCAT  K AE1 T # animal\n",
        "a 1.0\tAH0\na 0.25\tEY1\ncat 1.0\tK AE1 T\n",
        "a 1 AH0\na 0.25 EY1\ncat 1 K AE1 T\n",
        "a\t0.99\t0.1\t1.2\t1.0\tAH0\na\t0.01\t0.1\t1.2\t0.9\tEY1\ncat\tK AE1 T\n",
        'A [a] 0.8 AH sp\nA [] 0.2 EY sp\n"CAT" K AE T sil\n',
        "My words\n\nword\tpronunciation\na\tAH\na\tEY\ncat\tK AE T\n",
        'word,phones\na,AH\na,EY\n,\n"cat","K AE T"\n',
        '"a"\t"ah0"\n"a"\t"EY1"\n"cat"\t"K AE1 T"\n',
        "a;AH\na;EY\ncat;K AE T\ndog\t\t# 3\n",
    ],
)
def test_every_toolkits_lexicon_gives_the_same_pronunciations(text):
    assert parsed(text) == CLEAN


@pytest.mark.parametrize(
    "lines",
    [
        [("deux", "d 2"), ("oeuf", "9 f"), ("y", "1 t"), ("eu", "2")],
        [("ao", "ao1"), ("er", "er2"), ("ma", "m a1"), ("zhong", "zh ong1")],
        [("það", "θ aː ð"), ("nan", "nan 1"), ("null", "n")],
    ],
)
def test_digits_stay_outside_arpabet(lines):
    text = "\n".join(f"{word} {phones}" for word, phones in lines)
    assert parsed(text) == lines


@given(
    st.lists(
        st.tuples(
            st.text("abé'", min_size=1, max_size=5),
            st.lists(st.sampled_from(["ʃ", "a:", "@", "2", "9", "{", "r\\"]), min_size=1),
        ),
        min_size=1,
    ),
    st.sampled_from([" ", "\t", "   "]),
    st.lists(st.sampled_from(["1.0", "0.05", "1e-05"]), max_size=4),
)
def test_separators_and_probabilities_change_nothing(entries, gap, probabilities):
    text = "\n".join(gap.join([word.upper(), *probabilities, " ".join(p)]) for word, p in entries)
    assert parsed(text) == [(word, " ".join(p)) for word, p in entries]


def test_a_phrase_does_not_lend_its_first_word_a_pronunciation():
    assert dict(parsed("new\tN UW\nnew york\tN UW Y AO R K\n"))["new"] == "N UW"


def test_words_with_no_phones_are_named_by_line():
    with pytest.raises(InputError, match=r'(?s)x, line 2: "dog".*line 3: "hen"'):
        parsed("cat K AE T\ndog\nhen\n")


def test_a_column_of_notes_is_not_taken_for_phones():
    with pytest.raises(InputError, match="line 1: there is another column"):
        parsed("cat\tK AE1 T\tchecked\n")


def test_files_add_to_cmudict_in_their_order(tmp_path):
    (tmp_path / "more").write_text("tomato T AH0 M AA1 T OW2\nblicket b l ih1 k ih0 t\n")
    lexicon = load_lexicon(tmp_path / "more", "cmudict")
    assert lexicon["tomato"] == ["T AH M AA T OW", "T AH M EY T OW"]
    assert lexicon["blicket"] == ["B L IH K IH T"]
    assert len({p for ways in lexicon.values() for way in ways for p in way.split()}) == 39
