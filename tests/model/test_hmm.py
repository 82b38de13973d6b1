import numpy as np
import pytest
import textbook
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logsumexp

from hmmdiv import Hmm, InputError


def random_hmm(rng, states, exits):
    rows = rng.dirichlet(np.ones(states + exits), states)
    shape = (states, 2, 3)
    return Hmm(
        start=rng.dirichlet(np.ones(states)),
        transitions=rows[:, :states],
        weights=rng.dirichlet([1, 1], states),
        means=rng.normal(size=shape),
        variances=rng.uniform(0.5, 2, shape),
    )


def two_steps(**changes):
    given = {
        "start": [1, 0],
        "transitions": [[0.5, 0.5], [0, 0.75]],
        "weights": [[0.3, 0.7], [1, 0]],
        "means": [[[-2], [2]], [[10], [99]]],
        "variances": [[[1], [1]], [[4], [1]]],
    }
    return Hmm(**given | changes)


@given(st.integers(1, 4), st.integers(1, 6), st.booleans(), st.integers(0, 999))
def test_inference_equals_the_enumeration_of_all_paths(states, frames, exits, seed):
    rng = np.random.default_rng(seed)
    hmm, features = random_hmm(rng, states, exits), rng.normal(size=(frames, 3))
    emissions = textbook.state_log_likelihoods(*hmm.mixtures, features)
    ends = 1 - hmm.transitions.sum(axis=1) if exits else np.ones(states)
    paths, scores = textbook.every_path(hmm.start, hmm.transitions, ends, emissions)
    posteriors = np.einsum("p,pts->ts", np.exp(scores - logsumexp(scores)), np.eye(states)[paths])

    np.testing.assert_allclose(hmm.state_log_likelihoods(features), emissions, rtol=1e-12)
    assert hmm.log_likelihood(features) == pytest.approx(logsumexp(scores), rel=1e-12)
    np.testing.assert_allclose(hmm.posteriors(features), posteriors, atol=1e-9)
    best = hmm.viterbi(features)
    assert best.log_likelihood == pytest.approx(scores.max(), rel=1e-12)
    assert best.states.tolist() == paths[scores.argmax()].tolist()


def test_a_sequence_too_short_for_the_model_has_no_likelihood_and_no_path():
    assert two_steps().log_likelihood([[0]]) == -np.inf
    with pytest.raises(InputError, match="No path"):
        two_steps().viterbi([[0]])


def test_no_frames_have_the_likelihood_of_the_skip():
    assert two_steps(start=[0.3, 0]).log_likelihood(np.empty((0, 1))) == pytest.approx(np.log(0.7))


def test_a_shortfall_under_a_millionth_is_not_an_exit():
    assert not two_steps(transitions=[[0.5, 0.5], [0, 1 - 5e-7]]).exits.any()


def test_samples_have_the_models_durations_and_moments():
    rng = np.random.default_rng(0)
    samples = [two_steps().sample(rng) for _ in range(3000)]
    features, states = (np.concatenate(part) for part in zip(*samples, strict=True))
    np.testing.assert_allclose(np.bincount(states) / 3000, [2, 4], rtol=0.05)
    np.testing.assert_allclose([features[states == s].mean() for s in (0, 1)], [0.8, 10], atol=0.1)
    assert features[states == 1].var() == pytest.approx(4, rel=0.05)


def test_a_model_with_no_exit_is_sampled_to_a_given_length():
    endless = two_steps(transitions=[[0.5, 0.5], [0, 1]])
    assert endless.sample(0, frames=50).features.shape == (50, 1)
    with pytest.raises(InputError, match="frames"):
        endless.sample(0)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"start": [1, 0, 0]}, "start has shape"),
        ({"transitions": [[0.9, 0.5], [0, 0.5]]}, "at most 1"),
        ({"weights": [[0.3, 0.3], [1, 0]]}, "add up to 1"),
        ({"variances": np.zeros((2, 2, 1))}, "above zero"),
        ({"means": [[[np.nan], [2]], [[10], [99]]]}, "NaN"),
        ({"means": [[1, 2], [3]]}, "rectangular"),
    ],
)
def test_an_impossible_model_is_refused_with_the_cause(changes, message):
    with pytest.raises(InputError, match=message):
        two_steps(**changes)


@pytest.mark.parametrize(
    ("features", "message"), [(np.zeros((5, 2)), r"\(frames, 1\)"), ([[0], [np.nan]], "NaN")]
)
def test_unfit_features_are_refused_with_the_cause(features, message):
    with pytest.raises(InputError, match=message):
        two_steps().log_likelihood(features)


def test_a_model_cannot_be_changed_after_it_is_made():
    with pytest.raises(AttributeError, match="cannot change"):
        two_steps().means = np.zeros((2, 2, 1))
