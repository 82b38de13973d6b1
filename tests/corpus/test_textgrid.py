import pytest
from hypothesis import given
from hypothesis import strategies as st
from praatio import textgrid

from hmmdiv.corpus.annotations import utterances_beside
from hmmdiv.corpus.textgrid import read_textgrid
from hmmdiv.errors import InputError

HEADER = 'File type = "ooTextFile"\nObject class = "TextGrid"\n\n-0.5 4 <exists>\n'


def beside(tmp_path, body, tier=None):
    (tmp_path / "a.TextGrid").write_text(HEADER + body)
    return utterances_beside(tmp_path / "a.wav", tier)


def save(path, intervals, form):
    grid = textgrid.Textgrid()
    grid.addTier(textgrid.PointTier("bell", [(1, "ding")], 0, 10))
    grid.addTier(textgrid.IntervalTier("child", intervals, 0, 10))
    grid.save(str(path), form, includeBlankSpaces=True)


@given(
    st.lists(st.text('aé" !1[=<', min_size=1).map(lambda text: " ".join(text.split())), max_size=9),
    st.sampled_from(["long_textgrid", "short_textgrid"]),
    st.sampled_from(["utf-8", "utf-16", "cp1252"]),
)
def test_what_praatio_writes_is_read_back_in_any_form(tmp_path_factory, labels, form, encoding):
    path = tmp_path_factory.getbasetemp() / "a.TextGrid"
    intervals = [(9 - at, 10 - at, label) for at, label in enumerate(labels) if label][::-1]
    save(path, intervals, form)
    path.write_text(path.read_text("utf-8").strip(), encoding, newline="\r\n")
    (tier,) = read_textgrid(path)
    assert [annotation.interval for annotation in tier.annotations] == intervals


@pytest.mark.parametrize("form", ["long_textgrid", "short_textgrid"])
def test_a_file_that_is_cut_anywhere_is_refused(tmp_path, form):
    path = tmp_path / "a.TextGrid"
    save(path, [(0, 1.5, "the dog"), (2, 10, "he is fast")], form)
    whole = path.read_text().strip()
    for length in range(len(whole) - 1, 0, -3):
        path.write_text(whole[:length])
        with pytest.raises(InputError, match=r"a\.TextGrid"):
            read_textgrid(path)


def test_signs_exponents_comments_and_praats_own_words_are_read(tmp_path):
    body = """1 "IntervalTier" "CHI" -0.5 4 3 ! 3 "intervals"
        -0.5 6.25e-05 "next item [1]"  6.25e-05 2 ""  xmin=2 xmax=4 text="say\n""xmin = 3\"\"\""""
    assert beside(tmp_path, body) == [(0, 6.25e-05, "next item [1]"), (2, 4, 'say "xmin = 3"')]


def test_intervals_past_the_stated_number_are_not_dropped(tmp_path):
    with pytest.raises(InputError, match="has 2 on line 6, after the last"):
        beside(tmp_path, '1 "IntervalTier" "CHI" 0 4 1 0 2 "a"\n2 4 "b"')


def test_speech_long_before_the_recording_starts_is_named(tmp_path):
    with pytest.raises(InputError, match="-2 to 1 s"):
        beside(tmp_path, '1 "IntervalTier" "CHI" -2 4 1 -2 1 "a"')


def test_of_two_tiers_with_one_name_only_one_may_be_labelled(tmp_path):
    body = '2 "IntervalTier" "CHI" 0 4 1 0 4 "{}" "IntervalTier" "CHI" 0 4 1 0 4 "b"'
    assert beside(tmp_path, body.format(""), "chi") == [(0, 4, "b")]
    with pytest.raises(InputError, match='2 labelled tiers named "CHI"'):
        beside(tmp_path, body.format("a"), "chi")
