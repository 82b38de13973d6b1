import numpy as np
import pytest
import voices

from hmmdiv.inference.chains import chains_of
from hmmdiv.inference.loop import phone_loop
from hmmdiv.inference.loop_posteriors import LoopPosteriors
from hmmdiv.inference.transcripts import joined
from hmmdiv.kernels.gaussians import expand
from hmmdiv.kernels.occupancy import expect
from hmmdiv.settings.recipe import RecipeSections


@pytest.mark.parametrize("shape", [{}, {"states": 2, "chain": 2, "skips": True}, {"states": 1}])
@pytest.mark.parametrize("scale", [0.06, 0.3])
def test_loop_posteriors_are_those_of_the_general_kernel(shape, scale):
    models = voices.trained(RecipeSections(model=shape, training={"mixtures": [1] * 3}))[-1].models
    grammar, names = phone_loop(models.bigram, 1, -0.5), list(models)
    loop = LoopPosteriors(models, grammar, scale)
    # The second utterance is too short for any path, and the third is cut off at both ends.
    first_frame = np.array([0, 300, 302, 400])
    expanded = expand(loop.gaussians, voices.all_frames(voices.speech("test"))[:400])
    networks, chains = joined([grammar.network(names)] * 3), chains_of(models, names)
    general = expect(networks, chains, loop.gaussians, expanded, first_frame, scale, True)

    log_likelihoods, posteriors = loop.find(loop.scores(expanded), first_frame)
    assert log_likelihoods[1] == -np.inf
    np.testing.assert_allclose(log_likelihoods, general.log_likelihoods, rtol=1e-5)
    expected = np.zeros_like(posteriors)
    expected[general.occupancy.frames, general.occupancy.states] = general.occupancy.posteriors
    np.testing.assert_allclose(posteriors, expected, atol=2e-4)
