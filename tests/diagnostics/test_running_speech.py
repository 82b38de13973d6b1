import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hmmdiv.diagnostics.running_speech import running_speech
from hmmdiv.model.mixtures import Mixtures
from hmmdiv.model.model_set import Bigram, ModelSet
from hmmdiv.model.topology import left_to_right
from hmmdiv.settings.recipe import ModelSettings

NAMES = ["a", "b", "c", "sil"]


def random_set(rng, shape):
    count = len(NAMES) * shape.states
    means = rng.normal(0, 2, (count, 1, 1))
    return ModelSet(
        Mixtures(np.ones((count, 1)), means, np.ones_like(means)),
        {name: left_to_right(shape, i * shape.states) for i, name in enumerate(NAMES)},
        bigram=Bigram(NAMES, np.log(rng.dirichlet(np.ones(5), 5))),
    )


@given(st.integers(0, 99), st.integers(1, 3), st.integers(1, 2), st.booleans())
def test_running_speech_never_ends_and_has_no_silence(seed, states, chain, skips):
    shape = ModelSettings(states=states, chain=chain, skips=skips)
    hmm = running_speech(random_set(np.random.default_rng(seed), shape))
    assert hmm.states == 3 * states * chain
    np.testing.assert_allclose([*hmm.transitions.sum(axis=1), hmm.start.sum()], 1)


def test_its_autocovariance_is_that_of_phones_drawn_one_by_one_from_the_bigram():
    rng = np.random.default_rng(1)
    models = random_set(rng, ModelSettings(states=2, skips=True))
    hmms, following = list(models.values()), np.exp(models.bigram.log_probabilities)[:, :3]
    phone, said = 0, []
    for _ in range(8000):
        phone = rng.choice(3, p=following[phone] / following[phone].sum())
        said.append(hmms[phone].sample(rng).features[:, 0])
    frames = np.concatenate(said)
    frames -= frames.mean()
    simulated = [frames[: len(frames) - lag] @ frames[lag:] / len(frames) for lag in range(8)]
    closed = running_speech(models).autocovariance(7)[:, 0, 0]
    assert closed == pytest.approx(simulated, abs=0.03 * closed[0])
