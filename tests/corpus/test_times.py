import pytest
from corpora import rows_of, utterances_of, write_table
from hypothesis import given
from hypothesis import strategies as st

from hmmdiv.corpus.times import parse_seconds


@given(st.floats(0, 1e5).map(lambda seconds: abs(round(seconds, 6))))
def test_seconds_are_read_with_a_point_a_comma_or_a_clock(seconds):
    minutes, rest = divmod(seconds, 60)
    clock = f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{rest:09.6f}"
    for text in (repr(seconds), repr(seconds).replace(".", ","), clock):
        assert parse_seconds(text) == pytest.approx(seconds, abs=1e-6)


@pytest.mark.parametrize("text", ["", "-1", "nan", "inf", "1,234.5", "soon"])
def test_what_is_no_time_is_not_guessed(text):
    assert parse_seconds(text) is None


@pytest.mark.parametrize("end", ["-1", "-1.000", "-1,0"])
def test_an_end_of_minus_one_is_the_recordings_end(tmp_path, end):
    rows = [row | {"start": 0.1, "end": end} for row in rows_of([6, 6], utterances=1)]
    assert [u.seconds for u in utterances_of(write_table(tmp_path, rows))] == [0.4, 0.4]
