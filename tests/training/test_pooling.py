import numpy as np
import voices

from hmmdiv.inference.posteriors import TranscribedDataset
from hmmdiv.training.accumulate import accumulate
from hmmdiv.training.update import update, with_prior


def test_map_means_lie_between_the_priors_and_the_groups_by_their_frames():
    prior = voices.plain_models()
    statistics = accumulate(prior, TranscribedDataset(voices.speech("train", "young")))
    own, adapted = (update(prior, s)[0] for s in (statistics, with_prior(statistics, prior, 20)))
    share = statistics.occupancy / (statistics.occupancy + 20 * 2 * prior.mixtures.weights)
    expected = share[..., None] * own.mixtures.means + (1 - share[..., None]) * prior.mixtures.means
    fed = statistics.occupancy > 3
    np.testing.assert_allclose(adapted.mixtures.means[fed], expected[fed], atol=1e-9)


def test_an_overwhelming_prior_is_kept():
    prior = voices.plain_models()
    statistics = accumulate(prior, TranscribedDataset(voices.speech("train", "young")))
    adapted, _ = update(prior, with_prior(statistics, prior, 1e12))
    for name, hmm in prior.items():
        for part in ("start", "transitions", "weights", "means", "variances"):
            np.testing.assert_allclose(getattr(adapted[name], part), getattr(hmm, part), 1e-5, 1e-6)
