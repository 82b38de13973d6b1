import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from hmmdiv.training.lda import Scatter, lda, with_mllt


def scatter_of(classes):
    scatter = Scatter.empty(len(classes) + 1, classes[0].shape[1])  # one class has no frames
    labels = np.repeat(range(len(classes)), [len(frames) for frames in classes])
    scatter.add(np.concatenate(classes).astype(np.float32), labels)
    return scatter


@given(st.integers(0, 1000))
def test_lda_of_two_classes_is_fishers_direction_with_unit_variance(seed):
    rng = np.random.default_rng(seed)
    mixing = np.eye(5) + 0.2 * rng.normal(size=(5, 5))
    a, b = (rng.normal(size=(200, 5)) @ mixing + rng.normal(size=5) for _ in range(2))
    within = (np.cov(a.T, bias=True) + np.cov(b.T, bias=True)) / 2
    fisher = np.linalg.solve(within, a.mean(axis=0) - b.mean(axis=0))
    found = lda(scatter_of([a, b]), 1)[:, 0]
    expected = fisher / np.sqrt(fisher @ within @ fisher) * np.sign(fisher @ found)
    np.testing.assert_allclose(found, expected, rtol=1e-2, atol=1e-3)


def test_mllt_finds_the_axes_along_which_every_class_is_diagonal():
    rng = np.random.default_rng(0)
    mixing = rng.normal(size=(4, 4))
    classes = [
        rng.normal(rng.normal(size=4), rng.uniform(0.3, 2, 4), (5000, 4)) @ mixing for _ in range(8)
    ]
    scatter = scatter_of(classes)

    def worst_correlation(projection):
        return max(np.abs(np.corrcoef((c @ projection).T) - np.eye(4)).max() for c in classes)

    assert worst_correlation(lda(scatter, 4)) > 0.4
    assert worst_correlation(with_mllt(lda(scatter, 4), scatter)) < 0.06
