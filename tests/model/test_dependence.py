import numpy as np
import pytest
import scipy.signal

from hmmdiv import InputError
from hmmdiv.model.dependence import (
    empirical_autocovariance,
    mutual_information,
    neighbour_dependence,
)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def autoregressive(rng, correlation, shape):
    """Unit variance, and `correlation` from each frame to the next."""
    noise = rng.normal(0, np.sqrt(1 - correlation**2), shape)
    return scipy.signal.lfilter([1], [1, -correlation], noise, axis=0)


def switching(rng, frames, change):
    return np.cumsum(rng.random(frames) < change) % 2


def test_autocovariance_pairs_frames_only_within_a_sequence():
    sequences = [[[1, 0], [0, 2]], np.empty((0, 2)), [[-1, 0], [0, -2]]]
    covariances = empirical_autocovariance(sequences, 1)
    np.testing.assert_allclose(covariances, [[[0.5, 0], [0, 2]], [[0, 2], [0, 0]]])


def test_autocovariance_of_an_autoregression_falls_geometrically(rng):
    covariances = empirical_autocovariance([100 + autoregressive(rng, 0.7, (100_000, 2))], 4)
    np.testing.assert_allclose(covariances, 0.7 ** np.c_[:5][..., None] * np.eye(2), atol=0.03)


def test_information_in_a_two_state_chain_is_that_of_its_binary_channel(rng):
    frames = 100 * switching(rng, 200_000, 0.1)[:, None] + rng.normal(size=(200_000, 1))
    flip = (1 - 0.8 ** np.arange(1, 6)) / 2
    expected = 1 + flip * np.log2(flip) + (1 - flip) * np.log2(1 - flip)
    np.testing.assert_allclose(mutual_information([frames], 5)[1:, 0, 0], expected, atol=0.02)


def test_information_finds_a_dependence_that_is_no_correlation_and_nothing_else(rng):
    frames = rng.normal(size=(3000, 3))
    frames[2:, 1], frames[:, 2] = frames[:-2, 0] ** 2, 7
    bits = mutual_information([frames], 3)
    assert bits[2, 0, 1] > 1.5
    bits[2, 0, 1] = 0
    assert np.abs(bits[1:]).max() < 0.008


def test_neighbours_in_an_autoregression_share_the_bits_of_the_gaussian_formula(rng):
    frames = autoregressive(rng, 0.8, (20_000, 3)) @ rng.normal(size=(3, 3))
    found = neighbour_dependence([frames], [rng.integers(0, 4, len(frames))], rng)
    np.testing.assert_allclose(found, -3 / 2 * np.log2(1 - 0.8**2), atol=0.12)
    assert found.least_states == pytest.approx((1 - 0.8**2) ** -1.5, rel=0.1)


def test_an_hmms_own_frames_need_no_more_states_than_it_has_and_no_splits(rng):
    states = switching(rng, 20_000, 0.002)
    frames = 20 * states[:, None] + rng.normal(size=(len(states), 5))
    found = neighbour_dependence([frames], [states], rng)
    assert 1.2 < found.least_states <= 2
    assert found.least_splits == pytest.approx(1, abs=0.01)


def test_constant_features_and_rare_states_add_nothing(rng):
    frames = np.column_stack([np.ones(500), rng.normal(size=500)])
    found = neighbour_dependence([frames], [["a"] * 497 + ["b", "c", "c"]], rng)
    np.testing.assert_allclose(found, 0, atol=0.02)


@pytest.mark.parametrize(
    ("sequences", "message"),
    [
        ([], "list of sequences"),
        (np.zeros((9, 2)), "list of sequences"),
        ([np.zeros((9, 2)), np.zeros((9, 3))], "same D"),
        ([np.zeros((3, 2))], "longest sequence has 3"),
        ([np.full((9, 2), np.nan)], "NaN"),
    ],
)
def test_wrong_sequences_are_named(sequences, message):
    with pytest.raises(InputError, match=message):
        mutual_information(sequences, 3)


def test_states_must_match_the_frames(rng):
    with pytest.raises(InputError, match="one label for each frame"):
        neighbour_dependence([np.zeros((9, 2))], [np.zeros(8)], rng)
