from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from divergence.random_models import bound_between_states, paper_recursion, random_hmm
from hypothesis import given
from hypothesis import strategies as st

import hmmdiv
from hmmdiv import Hmm, InputError, average_divergence, divergence_matrix, global_divergence
from hmmdiv.divergence import blocks, states
from hmmdiv.divergence.chains import expected_frames
from hmmdiv.model.chains import PaddedChains
from hmmdiv.model.model_set import FrontEnd

seeds = st.integers(0, 2**32 - 1)
METHODS = ["bound", "matched", "variational", "sampled"]


def with_chain(hmm, start, transitions):
    return Hmm(start, transitions, *hmm.mixtures)


@pytest.mark.parametrize(("method", "gadd"), [("bound", 1815.618442), ("variational", 1701.533290)])
def test_add_and_gadd_match_the_reference_values(tiny, method, gadd):
    models = hmmdiv.load_models(tiny / "after.mmf")
    reference = pd.read_csv(tiny / "add.tsv", sep="\t").set_index(["phone", "other"])[method]
    ours = divergence_matrix(models, method=method).stack()
    np.testing.assert_allclose(ours[reference.index], reference, rtol=1e-6)
    assert global_divergence(models, method) == pytest.approx(gadd, rel=1e-6)


@given(seeds, st.integers(1, 6))
def test_add_of_single_path_models_is_the_sum_of_state_divergences(seed, size):
    rng = np.random.default_rng(seed)
    first, second = (
        with_chain(random_hmm(rng, size), np.eye(size)[0], np.eye(size, k=1)) for _ in range(2)
    )
    expected = np.trace(bound_between_states(first, second))
    assert average_divergence(first, second) == pytest.approx(expected, rel=1e-12)


@given(seeds, st.integers(1, 5), st.integers(1, 5), st.booleans())
def test_add_is_the_limit_of_the_papers_recursion(seed, size, other_size, left_to_right):
    rng = np.random.default_rng(seed)
    first, second = (random_hmm(rng, s, left_to_right=left_to_right) for s in (size, other_size))
    assert average_divergence(first, second) == pytest.approx(paper_recursion(first, second), 1e-9)


def test_add_is_the_mean_cost_of_simulated_runs_of_the_product_chain():
    rng = np.random.default_rng(1)
    first, second = random_hmm(rng, 3, left_to_right=True), random_hmm(rng, 4)
    costs = np.pad(bound_between_states(first, second), (0, 1))
    runs = 200_000

    def walk(hmm):
        thresholds = np.vstack([hmm.transitions, np.zeros(hmm.states), hmm.start]).cumsum(axis=1)
        state = np.full(runs, -1)
        while True:
            state = (rng.random((runs, 1)) > thresholds[state]).sum(axis=1)
            yield state

    totals = np.zeros(runs)
    for i, j in zip(walk(first), walk(second), strict=True):
        if not costs[i, j].any():
            break
        totals += costs[i, j]
    error = totals.std() / np.sqrt(runs)
    assert error < 0.005 * totals.mean()
    assert average_divergence(first, second) == pytest.approx(totals.mean(), abs=4 * error)


def test_a_very_slow_model_gives_the_closed_form():
    stay = 1 - 2e-6
    first, second = (Hmm([1], [[stay]], [[1]], [[[mean]]], [[[1]]]) for mean in (0, 3))
    assert average_divergence(first, second) == pytest.approx(9 / (1 - stay**2), rel=1e-9)


@pytest.mark.parametrize("method", METHODS)
def test_blocks_tiles_and_company_do_not_change_a_pairs_add(method, monkeypatch):
    rng = np.random.default_rng(2)
    shapes = [(3, 2), (1, 1), (5, 3), (3, 4), (2, 2)]
    models = {f"m{index}": random_hmm(rng, *shape) for index, shape in enumerate(shapes)}
    whole = divergence_matrix(models, method=method)
    assert whole.equals(whole.T)
    for other in models:
        alone = average_divergence(models["m0"], models[other], method)
        assert whole.at["m0", other] == pytest.approx(alone, rel=1e-9, abs=1e-9)
    monkeypatch.setattr(blocks, "BLOCK_STATES", 10)
    monkeypatch.setattr(states, "TILE_GAUSSIANS", 20)
    np.testing.assert_allclose(divergence_matrix(models, method=method), whole, 1e-9, 1e-9)
    some = divergence_matrix(models, {name: models[name] for name in ("m3", "m1")}, method=method)
    np.testing.assert_allclose(some, whole[["m3", "m1"]], 1e-9, 1e-9)


@pytest.mark.parametrize("method", METHODS)
def test_add_ignores_the_origin_and_scale_of_the_features(method):
    rng = np.random.default_rng(3)
    pair = [random_hmm(rng) for _ in range(2)]
    moved = [
        Hmm(m.start, m.transitions, m.weights, m.means / 100 + 1e5, m.variances / 1e4) for m in pair
    ]
    assert average_divergence(*moved, method) == pytest.approx(average_divergence(*pair, method))


@pytest.mark.parametrize(
    "transitions",
    [
        [[0.5, 0.5], [0.5, 0.5]],
        [[0.5, 0.4999999], [0.5, 0.4999999]],
        [[0.5, 0.25], [0, 1]],
    ],
    ids=["ergodic", "rounded", "trap"],
)
def test_add_is_refused_only_where_both_models_can_run_for_ever(transitions):
    rng = np.random.default_rng(4)
    endless, ending = with_chain(random_hmm(rng, 2), [1, 0], transitions), random_hmm(rng)
    assert average_divergence(endless, ending) == pytest.approx(paper_recursion(endless, ending))
    with pytest.raises(InputError, match='does not exist between "loop" and "loop"'):
        global_divergence({"phone": ending, "loop": endless})


def test_a_trap_that_is_never_entered_does_no_harm():
    hmm = with_chain(random_hmm(np.random.default_rng(5), 2), [1, 0], [[0.5, 0], [0, 1]])
    assert average_divergence(hmm, hmm) == pytest.approx(0, abs=1e-12)


def test_what_cannot_be_compared_is_refused():
    rng = np.random.default_rng(6)
    hmm = random_hmm(rng)
    with pytest.raises(InputError, match="3 features cannot be compared with models of 4"):
        average_divergence(hmm, random_hmm(rng, dimensions=4))
    with pytest.raises(InputError, match="Use bound, matched"):
        average_divergence(hmm, hmm, "exact")
    with pytest.raises(InputError, match="no models"):
        global_divergence(hmmdiv.ModelSet.of({"a": hmm}).select([]))


def test_a_left_to_right_model_lasts_the_sum_of_its_geometric_stays():
    hmm = random_hmm(np.random.default_rng(7), 4, left_to_right=True)
    [frames] = expected_frames(PaddedChains.of(hmmdiv.ModelSet.of({"a": hmm}).topologies.values()))
    assert frames == pytest.approx(1 / (1 - hmm.transitions.diagonal()))


@pytest.mark.parametrize("states", [1, 3, 6])
def test_the_visits_shared_with_a_clock_are_a_models_own(states):
    hmm = random_hmm(np.random.default_rng(states), states)
    [frames] = expected_frames(PaddedChains.of(hmmdiv.ModelSet.of({"a": hmm}).topologies.values()))
    assert frames == pytest.approx(hmm.expected_visits())


def test_models_under_different_projections_are_refused(tiny):
    models = hmmdiv.load_models(tiny / "after.mmf")
    first, second = (
        replace(models, front_end=FrontEnd(projection=scale * np.eye(39))) for scale in (1, 2)
    )
    assert divergence_matrix(first, first).shape == (6, 6)
    with pytest.raises(InputError, match="another LDA projection"):
        divergence_matrix(first, second)


def test_what_is_not_a_model_is_refused_with_the_remedy(tiny):
    models = hmmdiv.load_models(tiny / "after.mmf")
    for wrong in ("after.mmf", list(models.values())):
        with pytest.raises(InputError, match="load_models"):
            divergence_matrix(wrong)
    with pytest.raises(InputError, match="load_models"):
        average_divergence("AA", "S")
    with pytest.raises(InputError, match="no model 'aa'"):
        models.select(["aa"])
