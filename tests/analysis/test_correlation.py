import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from hmmdiv.analysis.correlation import partial, pearson, spearman, why_undefined

SEEDS, LENGTHS = st.integers(0, 2**32 - 1), st.integers(4, 40)


@given(SEEDS, LENGTHS)
def test_pearson_of_stacks_is_scipys_for_every_pair(seed, length):
    rng = np.random.default_rng(seed)
    x, y = rng.normal(-70, 1, (3, length)), rng.normal(0, 1e3, (2, length))
    expected = [[stats.pearsonr(a, b).statistic for b in y] for a in x]
    np.testing.assert_allclose(pearson(x, y), expected, atol=1e-12)


@given(SEEDS, LENGTHS)
def test_spearman_is_scipys_with_ties(seed, length):
    x, y = np.random.default_rng(seed).integers(0, 4, (2, length)).astype(float)
    x[0], y[1] = -1, 9
    assert spearman(x, y) == pytest.approx(stats.spearmanr(x, y).statistic, abs=1e-12)


@given(SEEDS, st.integers(5, 40))
def test_partial_correlation_follows_from_the_inverse_covariance(seed, length):
    series = np.random.default_rng(seed).normal(size=(3, length)).cumsum(axis=0)
    precision = np.linalg.inv(np.cov(series))
    expected = -precision[0, 1] / np.sqrt(precision[0, 0] * precision[1, 1])
    assert partial(*series) == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        ([], "fewer than 3 points"),
        ([1, 2], "fewer than 3 points"),
        ([0, 0, 0], "x is constant"),
        ([0.1 + 0.2, 0.3, 0.3, 0.3], "x is constant"),
        ([1, np.nan, 3], "x is missing"),
        ([1, np.inf, 3], "x is missing"),
    ],
)
def test_an_undefined_correlation_is_nan_and_has_a_reason(values, reason):
    x, y = np.array(values, float), np.arange(len(values), dtype=float)
    assert np.isnan([pearson(x, y), spearman(x, y), partial(x, y, y**2)]).all()
    assert why_undefined("points", {"x": x, "y": y}) == reason


def test_partial_correlation_needs_four_points_and_something_left_to_explain():
    x, y, z = np.array([[1.0, 3, 2, 7], [2, 1, 5, 4], [1, 2, 4, 9]])
    assert np.isfinite(partial(x, y, z))
    assert np.isnan(partial(x[:3], y[:3], z[:3]))
    assert np.isnan(partial(x, 0.3 * z - 70, z))
