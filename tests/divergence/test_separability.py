from dataclasses import replace

import numpy as np
import pytest
from divergence.random_models import bound_between_states, one_frame, random_hmm
from hypothesis import given
from hypothesis import strategies as st

from hmmdiv import Hmm, InputError, ModelSet, separability


def test_two_gaussians_give_the_posterior_at_their_means():
    models = {"a": one_frame([1], [[0]], [[1]]), "b": one_frame([1], [[2]], [[1]])}
    assert separability(models) == pytest.approx(1 / (1 + np.exp(-2)))


def test_it_runs_from_chance_for_equal_models_to_one_for_distant_ones():
    same = dict.fromkeys("abcd", random_hmm(np.random.default_rng(0)))
    assert separability(same) == pytest.approx(1 / 4)
    far = {str(mean): one_frame([1], [[mean]], [[1]]) for mean in (0, 100, 200)}
    assert separability(far) == pytest.approx(1)


@given(st.integers(0, 2**32 - 1))
def test_it_follows_its_formula_over_the_selected_models(seed):
    rng = np.random.default_rng(seed)
    models = {name: random_hmm(rng, rng.integers(1, 4), 1, 1) for name in "abc"}
    counts = {"a": 5, "b": 20, "c": 1, "left out": 100}
    frames = {
        name: counts[name] * hmm.start @ np.linalg.inv(np.eye(hmm.states) - hmm.transitions)
        for name, hmm in models.items()
    }
    expected = 0
    for name, hmm in models.items():
        evidence = {
            other: np.exp(-bound_between_states(hmm, models[other]) / 2) @ frames[other]
            for other in models
        }
        expected += frames[name] @ (evidence[name] / sum(evidence.values()))
    every = ModelSet.of(models | {"left out": one_frame([1], [[1000]], [[1]])})
    ours = separability(replace(every, phone_counts=counts).select(models))
    assert ours == pytest.approx(expected / sum(map(np.sum, frames.values())))


def test_tied_states_count_as_equal_ones():
    rng = np.random.default_rng(1)
    models = ModelSet.of({name: random_hmm(rng) for name in "ab"})
    b = models.topologies["b"]._replace(states=np.array([0, 3, 3]))
    tied = replace(models, topologies={**models.topologies, "b": b})
    assert separability(tied) == pytest.approx(separability(dict(tied)))


def test_a_model_without_an_end_is_refused():
    with pytest.raises(InputError, match='"a" can run for ever'):
        separability({"a": Hmm([1], [[1]], [[1]], [[[0]]], [[[1]]])})
