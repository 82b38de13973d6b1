import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from hmmdiv.adaptation.fmllr import Estimator, best_transform
from hmmdiv.kernels.occupancy import Occupancy
from hmmdiv.model.mixtures import Mixtures
from hmmdiv.model.model_set import ModelSet


def drawn(rng, dimensions, count):
    """Models of 30 states of 2 Gaussians, frames from them, and the frames' true posteriors."""
    shape = (30, 2, dimensions)
    mixtures = Mixtures(np.full((30, 2), 0.5), rng.normal(0, 2, shape), rng.uniform(0.3, 2, shape))
    states, components = rng.integers(30, size=count, dtype=np.int32), rng.integers(2, size=count)
    means, variances = (array[states, components] for array in mixtures[1:])
    occupancy = Occupancy(np.arange(count, dtype=np.int32), states, np.ones(count, np.float32))
    shares = np.ascontiguousarray(np.eye(2, dtype=np.float32)[:, components])
    frames = rng.normal(means, np.sqrt(variances)).astype(np.float32)
    return Estimator(ModelSet(mixtures, {})), frames, occupancy, shares, means, variances


def test_fmllr_undoes_a_known_transform():
    rng = np.random.default_rng(0)
    estimator, frames, occupancy, shares, *_ = drawn(rng, 13, 40_000)
    matrix, offset = np.eye(13) + rng.normal(0, 0.15, (13, 13)), rng.normal(0, 1, 13)
    distorted = (frames @ matrix + offset).astype(np.float32)
    found = best_transform(estimator.sums(distorted, occupancy, shares))
    np.testing.assert_allclose(matrix @ found.matrix, np.eye(13), atol=0.02)
    np.testing.assert_allclose(offset @ found.matrix + found.offset, 0, atol=0.04)


@given(st.integers(0, 1000), st.integers(1, 35), st.integers(1, 300))
def test_sums_are_those_of_the_definition(seed, dimensions, count):
    rng = np.random.default_rng(seed)
    estimator, frames, occupancy, shares, means, variances = drawn(rng, dimensions, count)
    sums, extended = estimator.sums(frames, occupancy, shares), np.c_[frames, np.ones(count)]
    assert sums.frames == count
    np.testing.assert_allclose(sums.linear, (means / variances).T @ extended, 1e-4, 1e-2)
    quadratic = np.einsum("ti,tj,tk->ijk", 1 / variances, extended, extended)
    np.testing.assert_allclose(sums.quadratic, quadratic, 1e-4, 1e-2)


@given(st.integers(0, 1000), st.integers(1, 6))
def test_the_likelihood_with_its_jacobian_is_flat_at_the_transform(seed, dimensions):
    rng = np.random.default_rng(seed)
    estimator, frames, occupancy, shares, means, variances = drawn(rng, dimensions, 400)
    frames = 1.5 * frames + 1
    matrix, offset, _ = best_transform(estimator.sums(frames, occupancy, shares))
    pull = (means - frames @ matrix - offset) / variances
    np.testing.assert_allclose(pull.mean(axis=0), 0, atol=1e-3)
    np.testing.assert_allclose(frames.T @ pull / 400 + np.linalg.inv(matrix).T, 0, atol=1e-3)


def test_a_speaker_with_no_frames_is_left_as_they_are():
    estimator, *_ = drawn(np.random.default_rng(0), 13, 1)
    matrix, offset, _ = best_transform(estimator.prior)
    np.testing.assert_allclose(np.vstack([matrix, offset]), np.eye(14, 13), atol=1e-9)
