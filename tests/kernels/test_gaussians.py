import numpy as np
import textbook
from hypothesis import given
from hypothesis import strategies as st

from hmmdiv.kernels.gaussians import expand, gaussians_of, score, tile


def scored(weights, means, variances, frames, states):
    gaussians = gaussians_of(weights, means, variances, np.float32)
    return score(tile(gaussians, states), expand(gaussians, frames))


@given(
    pool=st.integers(1, 150),
    components=st.sampled_from([1, 2, 3, 8, 11]),
    dimensions=st.sampled_from([1, 7, 8, 13, 16, 39]),
    count=st.sampled_from([0, 1, 17, 130]),
    seed=st.integers(0, 99),
)
def test_scores_equal_the_density_for_any_shape(pool, components, dimensions, count, seed):
    rng = np.random.default_rng(seed)
    shape = (pool, components, dimensions)
    weights = rng.dirichlet(np.ones(components), pool)
    means, variances = rng.normal(size=shape), rng.uniform(0.3, 2, shape)
    frames = rng.standard_normal((count, dimensions), np.float32)
    states = rng.integers(pool, size=rng.integers(1, pool + 1))
    found = scored(weights, means, variances, frames, states)
    expected = textbook.state_log_likelihoods(weights, means, variances, frames)[:, states]
    np.testing.assert_allclose(found[:, : len(states)], expected, atol=2e-4)
    assert np.isfinite(found).all()


def test_narrow_gaussians_far_from_zero_keep_their_precision_in_float32():
    rng = np.random.default_rng(0)
    means, variances = 500 + 0.1 * rng.normal(size=(4, 2, 39)), np.full((4, 2, 39), 0.01)
    weights, frames = np.full((4, 2), 0.5), (500 + 0.1 * rng.normal(size=(9, 39))).astype("f4")
    expected = textbook.state_log_likelihoods(weights, means, variances, frames)
    found = scored(weights, means, variances, frames, np.arange(4))
    np.testing.assert_allclose(found[:, :4], expected, atol=1e-4)


def test_an_absent_component_adds_nothing():
    weights, means, variances = np.array([[1.0, 0]]), np.zeros((1, 2, 1)), np.ones((1, 2, 1))
    means[0, 1] = 30
    found = scored(weights, means, variances, np.array([[30]], np.float32), np.arange(1))
    np.testing.assert_allclose(found[0, 0], -450 - 0.5 * np.log(2 * np.pi), rtol=1e-6)
