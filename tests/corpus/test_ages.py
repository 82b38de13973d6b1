import pytest
from hypothesis import given
from hypothesis import strategies as st

from hmmdiv.corpus.ages import Band, parse_age, parse_band, whole_months


@pytest.mark.parametrize(
    ("text", "years"),
    [
        *[("6", 6), ("6.5", 6.5), ("6,5", 6.5), ("6;03", 6.25), ("6;3", 6.25), ("6 Years", 6)],
        *[("6;03.04", 6.25 + 4 / 365.25), ("6;03.", 6.25), ("18 months", 1.5), ("6y3m", 6.25)],
        *[("6:03", 6.25), ("06:03:00", 6.25), ("6:03 AM", 6.25), ("6 years, 3 months", 6.25)],
    ],
)
def test_ages_are_read_as_years(text, years):
    assert parse_age(text) == pytest.approx(years)


@pytest.mark.parametrize("text", ["", "six", "1234", "-1", "0", "nan", "inf", "6;13", "6-7", "1e1"])
def test_what_is_no_age_is_not_guessed(text):
    assert parse_age(text) is None


@given(st.integers(1, 99), st.integers(0, 11), st.integers(0, 31))
def test_days_never_carry_an_age_into_another_month(years, months, days):
    assert whole_months(parse_age(f"{years};{months:02}.{days:02}")) == 12 * years + months


@pytest.mark.parametrize(
    ("text", "band"),
    [
        *[("6", Band(72, 83)), ("8-10", Band(96, 131)), ("8 – 10", Band(96, 131))],
        *[("2;0-2;5", Band(24, 29)), ("2;06", Band(30, 30)), ("18+", Band(216, 1451))],
        *[("10-8", None), ("6.5", None), ("2;12", None), ("teens", None)],
    ],
)
def test_bands_include_both_ends(text, band):
    assert parse_band(text) == band
