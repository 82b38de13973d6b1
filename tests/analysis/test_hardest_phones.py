import numpy as np
import pandas as pd
import pytest
from scipy import stats

from hmmdiv.analysis.hardest_phones import ONE_SPEAKER, hardest_phones_table, share_interval

EACH_SPEAKER = [("s", "s", 2), ("s", "f", 3), ("s", "t", 4), ("s", "", 5), ("a", "a", 9)]
PHONES = pd.DataFrame(
    {"recipe": "r", "group": "g", "scored_as": [*"ssa", "zh"], "examples": [10, 20, 40, 1]}
)


def hardest(speakers, *more):
    rows = [(k, *row) for k in range(speakers) for row in [*EACH_SPEAKER, ("", "a", 1)]]
    confusions = pd.DataFrame([*rows, *more], columns=["speaker", "phone", "heard", "count"])
    return hardest_phones_table(confusions.assign(recipe="r", group="g"), PHONES)


def test_a_phones_row_has_its_tokens_and_what_they_were_taken_for():
    row = hardest(10).iloc[0]
    assert row[["rank", "phone", "tokens", "speakers", "deleted"]].tolist() == [1, "s", 140, 10, 50]
    assert row["heard_1":"examples"].tolist() == ["t", 40, "f", 30, "", 0, 30]
    assert row["low"] < row["recognised"] == pytest.approx(100 / 7) and row["high"] > 100 / 7


@pytest.mark.parametrize(
    "rare", [[(0, "zh", "s", 1), (1, "zh", "s", 2), (2, "zh", "", 1)], [(0, "zh", "s", 30)]]
)
def test_a_phone_of_few_tokens_or_one_speaker_does_not_lead_by_being_always_wrong(rare):
    table = hardest(10, *rare)
    assert list(table["phone"]) == ["s", "zh", "a"] and table["recognised"][1] == 0


def test_one_speakers_interval_is_clopper_and_pearsons():
    row = hardest(1).iloc[0]
    expected = 100 * np.array(stats.binomtest(2, 14).proportion_ci())
    assert [row["low"], row["high"]] == pytest.approx(expected, abs=1e-4)
    assert row["reason"] == ONE_SPEAKER


@pytest.mark.parametrize(("speakers", "each", "share"), [(5, 8, 0.3), (12, 2, 0.1), (40, 30, 0.5)])
def test_intervals_hold_the_share_though_speakers_differ(speakers, each, share):
    rng = np.random.default_rng(0)
    tokens = 1 + rng.poisson(each, (speakers, 3000))
    correct = rng.binomial(tokens, rng.beta(4 * share, 4 * (1 - share), tokens.shape))
    low, high = share_interval(correct.astype(float), tokens.astype(float))
    assert 0.94 < np.mean((low <= 100 * share) & (100 * share <= high)) < 0.997
