import pytest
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
