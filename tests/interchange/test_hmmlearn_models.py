import numpy as np
import pytest
from hmmlearn.hmm import GMMHMM, CategoricalHMM, GaussianHMM
from scipy.stats import norm

from hmmdiv import InputError, average_divergence, from_hmmlearn

FRAMES = np.random.default_rng(0).normal(size=(80, 3)) * [1, 2, 3]


def fitted(kind, covariance_type="diag"):
    options = {"n_mix": 2} if kind is GMMHMM else {}
    return kind(2, covariance_type=covariance_type, n_iter=2, random_state=0, **options).fit(FRAMES)


@pytest.mark.parametrize("kind", [GaussianHMM, GMMHMM])
@pytest.mark.parametrize("covariance_type", ["diag", "spherical"])
def test_the_converted_model_gives_hmmlearns_likelihood(kind, covariance_type):
    model = fitted(kind, covariance_type)
    hmm = from_hmmlearn(model)
    first, second = (
        (hmm.weights * norm.pdf(frame, hmm.means, np.sqrt(hmm.variances)).prod(axis=2)).sum(axis=1)
        for frame in FRAMES[:2]
    )
    likelihood = (hmm.start * first) @ hmm.transitions @ second
    assert np.log(likelihood) == pytest.approx(model.score(FRAMES[:2]))


def test_add_exists_once_the_models_are_given_a_length():
    model = fitted(GaussianHMM)
    with pytest.raises(InputError, match="does not exist"):
        average_divergence(from_hmmlearn(model), from_hmmlearn(model))
    hmm = from_hmmlearn(model, frames=20)
    np.testing.assert_allclose(hmm.exits, 1 / 20)
    assert average_divergence(hmm, hmm) > 0


def test_what_cannot_be_represented_is_refused_by_name():
    with pytest.raises(InputError, match='covariance_type="full"'):
        from_hmmlearn(fitted(GaussianHMM, "full"))
    with pytest.raises(InputError, match="CategoricalHMM has no means"):
        from_hmmlearn(CategoricalHMM(2))


@pytest.mark.parametrize("attribute", ["startprob_", "transmat_", "weights_"])
@pytest.mark.parametrize("factor", [0, 0.5, np.nan])
def test_a_model_that_hmmlearn_will_not_score_is_refused(attribute, factor):
    model = fitted(GMMHMM)
    np.atleast_2d(getattr(model, attribute))[-1] *= factor
    with pytest.raises(ValueError, match=attribute):
        model.score(FRAMES)
    with pytest.raises(InputError, match=f"{attribute} adds up to"):
        from_hmmlearn(model, frames=20)


def test_rounding_in_a_row_does_not_become_an_exit():
    model = fitted(GaussianHMM)
    model.transmat_ = model.transmat_ * (1 - 5e-6)
    assert not from_hmmlearn(model).exits.any()
