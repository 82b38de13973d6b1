from dataclasses import replace

import numpy as np
import pytest
from divergence.random_models import bound_between_states, one_frame, random_hmm
from hypothesis import given
from hypothesis import strategies as st

from hmmdiv import InputError, ModelSet
from hmmdiv.divergence import blocks
from hmmdiv.divergence.nearest import phone_distances, proposed_merges


def on_a_line(**means):
    return ModelSet.of({name: one_frame([1], [[mean]], [[1]]) for name, mean in means.items()})


def test_the_distance_follows_its_formula(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_STATES", 6)
    rng = np.random.default_rng(0)
    hmms = [random_hmm(rng, states, 1) for states in (1, 3, 2, 3, 2)]

    def directed(a, b):
        frames = a.start @ np.linalg.inv(np.eye(a.states) - a.transitions)
        return np.average(bound_between_states(a, b).min(axis=1), weights=frames)

    table = np.array([[directed(a, b) + directed(b, a) for b in hmms] for a in hmms])
    expected = table * table.mean() / np.outer(table.mean(axis=1), table.mean(axis=0))
    first, second = (ModelSet.of(dict(enumerate(part))) for part in (hmms[:3], hmms[3:]))
    np.testing.assert_allclose(phone_distances(first, second), expected[:3, 3:])


@given(st.integers(0, 2**32 - 1), st.integers(1, 5))
def test_every_model_is_at_zero_from_itself_and_the_distance_is_symmetric(seed, count):
    rng = np.random.default_rng(seed)
    models = ModelSet.of({str(n): random_hmm(rng, rng.integers(1, 4)) for n in range(count)})
    distances = phone_distances(models, models)
    np.testing.assert_array_equal(distances == 0, np.eye(count))
    np.testing.assert_allclose(distances, distances.T)


def test_a_cluster_takes_the_name_of_its_commonest_phone():
    models = on_a_line(a=0, b=0.1, c=0.3, d=10, e=11)
    models = replace(models, phone_counts={"a": 1, "b": 2, "c": 3, "d": 5, "e": 4})
    assert proposed_merges(models, 1) == {"a": "b"}
    assert proposed_merges(models, 3) == {"a": "c", "b": "c", "e": "d"}
    with pytest.raises(InputError, match="5 phones do not allow 5 merges"):
        proposed_merges(models, 5)
