import pytest
from hypothesis import given, settings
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


def test_spellings_that_differ_in_case_keep_their_own_pronunciations():
    assert parsed("Weg v e: k\nweg v E k\nIst I s t") == [
        ("Weg", "v e: k"),
        ("weg", "v E k"),
        ("ist", "I s t"),
    ]


def test_a_file_in_capitals_adds_to_every_spelling():
    found = parse_lexicons({"a": "Weg v e: k\nweg v E k", "b": "WEG v E C"})
    assert {word for word, way in found if way == "v E C"} == {"Weg", "weg"}


@pytest.mark.parametrize(
    "first", [("床", "chuang2"), ("床", "chuang"), ("seven", "seven"), ("zhuangda", "zhuang da")]
)
def test_a_first_entry_with_a_long_phone_is_kept(first):
    assert parsed(" ".join(first) + "\n大 da\n小 x iao")[0] == first


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "; A dictionary\n;\ndog  /d ao1 g/\nlive~v /l ih1 v/",
            {"dog": "d ao g", "live": "l ih v"},
        ),
        ("ne\t[ne]\tn e\ninu\t@-0.25\tINU\t[inu]\ti n u", {"ne": "n e", "inu": "i n u"}),
        ("!ENTER  []\n!EXIT []\nDOG [a dog] D AO1 G", {"dog": "D AO G"}),
        ("cat [k æ t]\nat\t/ˈæ t/", {"cat": "k æ t", "at": "æ t"}),
        ("cat\tk\tæ\tt\ndog\td\tɔ\tɡ", {"cat": "k æ t", "dog": "d ɔ ɡ"}),
        ("a\t1\t0.1\t1.2\t1\tAH0\nat\tAE T\nit\tIH T", {"a": "AH", "at": "AE T", "it": "IH T"}),
        ("a 1 a\nb 0.5 b e\nc s e", {"a": "a", "b": "b e", "c": "s e"}),
        ("1,000\tθ aʊ\t# 3\n2,000\tt u\t# 1", {"1,000": "θ aʊ", "2,000": "t u"}),
        ('ab "a b\nba b %a', {"ab": "a b", "ba": "b a"}),
    ],
)
def test_other_layouts_give_the_phones_alone(text, expected):
    assert dict(parsed(text)) == expected


def test_pronunciations_between_slashes_are_alternatives():
    assert parsed("the\t/ð ə/, /ð i/") == [("the", "ð ə"), ("the", "ð i")]


GOOD = "cat\tK AE1 T\ndog\tD AO1 G\nsheep\tSH IY1 P\ncow\tK AW1\nhorse\tHH AO1 R S\nant\tAE1 N T\n"


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("a\tAH0\tarticle", "another column"),
        ("hen\tnoun\tHH EH1 N", "another column"),
        ("hen HH EH1 N, HH IH1 N", '"N," is not a phone'),
        ("hen 25 HH EH1 N", '"25" is not a phone'),
        ("hen HH EH1 N (bird)", r'"\(bird\)" is not a phone'),
        ("new york N UW1 Y AO1 R K", '"york" is not a phone'),
        ("hen [hen]", "no pronunciation"),
        ("hen\t/ˈhɛn/", "need spaces"),
    ],
)
def test_one_odd_line_among_good_ones_is_named(line, fault):
    with pytest.raises(InputError, match=f"^x, line 7: .*{fault}"):
        parsed(GOOD + line)


@pytest.mark.parametrize("text", ["the\t/ðə/\ndog\t/ˈdɔɡ/", "the ðə\nshe ʃi\na ə"])
def test_unspaced_ipa_is_refused(text):
    with pytest.raises(InputError, match='line 1: the phones of "the" need spaces'):
        parsed(text)


def test_affricates_and_diphthongs_are_not_unspaced():
    lines = [("eye", "aɪ"), ("ire", "aɪə"), ("ch", "t͡ʃ"), ("烟", "jɛn"), ("七", "tɕʰ i˥")]
    assert parsed("\n".join(map(" ".join, lines))) == lines


def test_what_could_be_read_in_two_ways_is_named():
    with pytest.raises(InputError, match="line 1: if this is a heading"):
        parsed("Wort,Aussprache\nist,I s t\nda,d a")
    with pytest.raises(InputError, match="line 2: 1 may be a probability or a phone"):
        parsed("a 0.5 t 1\nb 1 t\nc s e")


@settings(derandomize=True)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["", "ˈ", "ˌ", "ˈ ", ". ", ". ˈ"]),
            st.sampled_from(["a", "aː", "ʃ", "t͡s", "ɛ̃", "a˥"]),
        ),
        min_size=1,
    )
)
def test_stress_and_syllable_marks_make_no_phones(marked):
    text = "w " + " ".join(mark + phone for mark, phone in marked)
    assert parsed(text) == [("w", " ".join(phone for _, phone in marked))]


@settings(derandomize=True)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(
                ["{} {}", "{}\t{}", "{}  /{}/", "{} [x] {}", "{}\t0.5\t{}", "{} {} # a, b"]
            ),
            st.text("abé'", min_size=1, max_size=5),
            st.lists(st.sampled_from(["ʃ", "a:", "@", "2", "k"]), min_size=1).map(" ".join),
        ),
        min_size=1,
    )
)
def test_a_line_is_read_the_same_among_lines_of_other_layouts(lines):
    text = "\n".join(layout.format(word, phones) for layout, word, phones in lines)
    assert parsed(text) == [(word, phones) for _, word, phones in lines]


def test_a_phone_keeps_its_stress_if_the_models_have_it_so(tmp_path):
    path = tmp_path / "lexicon.txt"
    path.write_text("casa k ˈa . s a\npeso p ˈe s o\n<pause> sp\n")
    lexicon = load_lexicon(path, models={"ˈa", "a", "e", "sp"})
    assert lexicon == {"casa": ["k ˈa s a"], "peso": ["p e s o"], "<pause>": ["sil"]}


@pytest.mark.parametrize(
    ("line", "phones"),
    [
        ("a'a a ' a", "a ' a"),
        ("ago ə ' ɡ oʊ", "ə ɡ oʊ"),
        ("ago AH ' G OW", "AH G OW"),
        ("chin tS) I n]", "tS) I n]"),
        ("[breath] NOISE NOISE" + "\ndog D AO G" * 20, "NOISE NOISE"),
        ("um +FILLER+ M" + "\ndog D AO G" * 20, "+FILLER+ M"),
    ],
    ids=lambda text: text[:12],
)
def test_glottal_stops_ties_and_noises_are_phones(tmp_path, line, phones):
    path = tmp_path / "lexicon.txt"
    path.write_text(line)
    assert load_lexicon(path)[line.split()[0]] == [phones]
