import pkgutil
from itertools import permutations
from typing import get_args

import numpy as np
import pytest
from divergence.random_models import bound_between_states, gaussian_kl, one_frame, random_hmm
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm

import hmmdiv
from hmmdiv import Hmm, average_divergence, divergence_matrix
from hmmdiv.divergence import methods
from hmmdiv.settings.divergence import Method

seeds = st.integers(0, 2**32 - 1)
counts = st.integers(1, 5)


def random_state(rng, components, dimensions=3):
    return one_frame(*(array[0] for array in random_hmm(rng, 1, components, dimensions).mixtures))


def reordered(hmm, order):
    return Hmm(hmm.start, hmm.transitions, *(array[:, list(order)] for array in hmm.mixtures))


def test_every_method_that_the_settings_allow_has_a_module():
    assert {m.name for m in pkgutil.iter_modules(methods.__path__)} == set(get_args(Method))


@pytest.mark.parametrize("method", ["bound", "matched", "variational"])
def test_the_closed_forms_are_exact_for_single_gaussians(method):
    rng = np.random.default_rng(0)
    first, second = random_state(rng, 1), random_state(rng, 1)
    p, q = (first.means, first.variances), (second.means, second.variances)
    exact = gaussian_kl(*p, *q) + gaussian_kl(*q, *p)
    assert average_divergence(first, second, method) == pytest.approx(exact, rel=1e-12)


def test_sampled_estimates_scatter_about_the_integral_by_their_standard_error():
    rng = np.random.default_rng(1)
    first, second = random_state(rng, 2, 1), random_state(rng, 3, 1)
    x, step = np.linspace(-20, 20, 8001, retstep=True)
    p, q = (
        norm.pdf(x[:, None], m.means.ravel(), np.sqrt(m.variances.ravel())) @ m.weights[0]
        for m in (first, second)
    )
    integral = np.sum((p - q) * np.log(p / q)) * step
    estimates = [average_divergence(first, second, "sampled", seed=seed) for seed in range(30)]
    scores = np.array([(estimate - integral) / estimate.standard_error for estimate in estimates])
    assert abs(scores.mean()) < 0.6
    assert 0.6 < scores.std() < 1.5
    assert estimates[7] == average_divergence(first, second, "sampled", seed=7)


def test_on_trained_models_the_bounds_lie_above_sampled_and_variational_near_it(tiny):
    models = hmmdiv.load_models(tiny / "after.mmf")
    bound, matched, variational, sampled = (
        divergence_matrix(models, method=method).to_numpy() for method in get_args(Method)
    )
    errors = divergence_matrix(models, method="sampled", standard_errors=True).to_numpy()
    assert (errors < 0.03 * sampled).all()
    assert (bound >= matched - 1e-9).all()
    assert (matched >= sampled - 3 * errors).all()
    np.testing.assert_allclose(variational, sampled, rtol=0.2)
    assert abs(variational - sampled).mean() < abs(bound - sampled).mean()


@given(seeds, counts, counts)
def test_the_bounds_hold_between_mixtures_of_any_sizes(seed, count, other_count):
    rng = np.random.default_rng(seed)
    pair = random_state(rng, count), random_state(rng, other_count)
    sampled, matched = average_divergence(*pair, "sampled"), average_divergence(*pair, "matched")
    assert average_divergence(*pair) + 1e-9 >= matched >= sampled - 5 * sampled.standard_error


@given(seeds, st.integers(1, 4))
def test_matched_is_the_least_bound_over_all_orders(seed, count):
    rng = np.random.default_rng(seed)
    first, second = random_state(rng, count), random_state(rng, count)
    orders = permutations(range(count))
    least = min(bound_between_states(first, reordered(second, order)).item() for order in orders)
    assert average_divergence(first, second, "matched") == pytest.approx(least, rel=1e-10)


@pytest.mark.parametrize("method", ["matched", "variational"])
@given(seeds, counts, counts, st.booleans())
def test_the_order_of_components_does_not_matter(method, seed, count, other_count, equal_weights):
    rng = np.random.default_rng(seed)
    first, second = random_hmm(rng, 2, count), random_hmm(rng, 3, other_count)
    if equal_weights:
        weights = np.full((2, count), 1 / count)
        first = Hmm(first.start, first.transitions, weights, first.means, first.variances)
    shuffled = (reordered(m, rng.permutation(m.weights.shape[1])) for m in (first, second))
    expected = average_divergence(first, second, method)
    assert average_divergence(*shuffled, method) == pytest.approx(expected, rel=1e-10)


def test_the_bound_drops_absent_components_and_halves_the_heaviest_again_and_again():
    larger = random_state(np.random.default_rng(2), 4, 1)
    smaller = one_frame([0.1, 0, 0.9], [[1], [50], [2]], [[1], [1], [3]])
    spelt_out = one_frame([0.1, 0.225, 0.45, 0.225], [[1], [2], [2], [2]], [[1], [3], [3], [3]])
    expected = bound_between_states(spelt_out, larger).item()
    assert average_divergence(smaller, larger) == pytest.approx(expected, rel=1e-12)


def test_variational_ignores_an_absent_component_however_near_it_lies():
    near, far = one_frame([1], [[0]], [[1]]), one_frame([0, 1], [[0], [100]], [[1], [1]])
    assert average_divergence(near, far, "variational") == pytest.approx(100**2)


def test_variational_follows_its_formula_even_below_zero():
    p, q = [(0.5, 1.0), (0.5, 4.0)], [(0.9, 2.0), (0.1, 16.0)]

    def nearness(variance, mixture):
        return sum(w * np.exp(-gaussian_kl(0, variance, 0, v)) for w, v in mixture)

    expected = sum(
        w * np.log(nearness(v, own) / nearness(v, other))
        for own, other in [(p, q), (q, p)]
        for w, v in own
    )
    pair = (one_frame([w for w, _ in m], [[0], [0]], [[v] for _, v in m]) for m in (p, q))
    assert average_divergence(*pair, "variational") == pytest.approx(expected)
    assert expected < 0
