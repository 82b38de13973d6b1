import numpy as np
import pytest
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st

from hmmdiv import Hmm, InputError
from hmmdiv.model.dependence import empirical_autocovariance
from hmmdiv.model.properties import (
    autocovariance,
    duration_distribution,
    expected_visits,
    stationary_distribution,
)


def chain(start, transitions):
    rng, states = np.random.default_rng(0), len(start)
    means = 5 + rng.normal(size=(states, 1, 2)) * 2 + rng.normal(size=(states, 2, 2))
    return Hmm(start, transitions, [[0.3, 0.7]] * states, means, rng.uniform(0.5, 2, means.shape))


LOOPING = chain([0.6, 0.2, 0], [[0.6, 0.3, 0.1], [0, 0.5, 0.4], [0.1, 0, 0.6]])


@pytest.fixture(scope="module")
def passes():
    """The states of 20,000 passes through LOOPING, drawn one step at a time."""
    rng, paths = np.random.default_rng(1), []
    entry, steps = LOOPING.start.cumsum(), LOOPING.transitions.cumsum(axis=1)
    for _ in range(20_000):
        path, state = [], entry.searchsorted(rng.random())
        while state < 3:
            path.append(state)
            state = steps[state].searchsorted(rng.random())
        paths.append(np.array(path, int))
    return paths


def test_visits_shares_and_durations_are_those_of_simulated_passes(passes):
    visits = np.bincount(np.concatenate(passes))
    np.testing.assert_allclose(expected_visits(LOOPING), visits / len(passes), rtol=0.03)
    np.testing.assert_allclose(stationary_distribution(LOOPING), visits / visits.sum(), atol=0.005)
    durations = np.bincount([len(path) for path in passes])[:21] / len(passes)
    np.testing.assert_allclose(duration_distribution(LOOPING, 20), durations, atol=0.006)


def test_autocovariance_is_that_of_passes_laid_end_to_end(passes):
    rng, states = np.random.default_rng(2), np.concatenate(passes)
    components = (rng.random(len(states)) > 0.3).astype(int)
    frames = rng.normal(
        LOOPING.means[states, components], LOOPING.variances[states, components] ** 0.5
    )
    expected = empirical_autocovariance([frames], 6)
    np.testing.assert_allclose(autocovariance(LOOPING, 6), expected, atol=0.06)


@given(states=st.integers(1, 6), stay=st.floats(0, 0.95))
def test_a_row_of_like_states_lasts_a_negative_binomial_time(states, stay):
    hmm = chain(np.eye(states)[0], stay * np.eye(states) + (1 - stay) * np.eye(states, k=1))
    expected = scipy.stats.nbinom.pmf(np.arange(51), states, 1 - stay, loc=states)
    np.testing.assert_allclose(duration_distribution(hmm, 50), expected, atol=1e-12)
    np.testing.assert_allclose(expected_visits(hmm), 1 / (1 - stay))
    np.testing.assert_allclose(stationary_distribution(hmm), 1 / states)


@pytest.mark.parametrize(
    ("start", "transitions", "shares", "visits"),
    [
        ([1, 0], [[0.9, 0.0999999], [0.3, 0.7]], [0.75, 0.25], [np.inf, np.inf]),
        ([1, 0], [[0, 1], [1, 0]], [0.5, 0.5], [np.inf, np.inf]),
        ([1, 0], [[0.5, 0], [0, 1]], [1, 0], [2, 0]),
        (
            [1, 0, 0],
            [[0.6, 0.1, 0.3], [0, 1, 0], [0, 0, 1]],
            [0, 0.25, 0.75],
            [2.5, np.inf, np.inf],
        ),
    ],
    ids=["rounded and ergodic", "periodic", "a trap never entered", "two traps"],
)
def test_chains_that_need_not_exit(start, transitions, shares, visits):
    hmm = chain(start, transitions)
    np.testing.assert_allclose(stationary_distribution(hmm), shares, atol=1e-6)
    np.testing.assert_allclose(expected_visits(hmm), visits)


def test_a_model_with_no_exit_has_no_duration():
    with pytest.raises(InputError, match="no exit"):
        duration_distribution(chain([1], [[1]]), 5)
