from itertools import combinations_with_replacement, pairwise

import numpy as np
import pytest
from scipy.special import logsumexp

from hmmdiv import Hmm, ModelSet
from hmmdiv.corpus.manifest import Word
from hmmdiv.uses.word_models import word_model
from hmmdiv.uses.word_scores import WordScorer


def any_phones(rng):
    """Phones of one to three states, with arcs in all directions. The last may be skipped."""
    phones = {}
    for name, states in zip("abc", rng.permutation([1, 2, 3]), strict=True):
        start = rng.dirichlet(np.ones(states)) * (0.7 if name == "c" else 1)
        transitions = rng.dirichlet(np.ones(states + 1), states)[:, :-1]
        means = rng.normal(size=(states, 2, 3))
        weights = rng.dirichlet([1, 1], states)
        phones[name] = Hmm(start, transitions, weights, means, rng.uniform(0.5, 2, means.shape))
    return ModelSet.of(phones)


def as_hmm(models, chain):
    return Hmm(chain.start, chain.transitions, *models.mixtures.take(chain.states))


def over_all_boundaries(models, phones, frames):
    terms = []
    for cuts in combinations_with_replacement(range(len(frames) + 1), len(phones) - 1):
        parts = [frames[a:b] for a, b in pairwise([0, *cuts, len(frames)])]
        with np.errstate(divide="ignore"):
            terms.append(
                sum(
                    models[phone].log_likelihood(part) if len(part) else np.log(models[phone].skip)
                    for phone, part in zip(phones, parts, strict=True)
                )
            )
    return logsumexp(terms)


@pytest.mark.parametrize("seed", range(4))
def test_a_phrase_sums_over_its_pronunciations_and_phone_boundaries(seed):
    rng = np.random.default_rng(seed)
    models, frames = any_phones(rng), rng.normal(size=(6, 3))
    chain = word_model(models, [Word("x", ["c a", "c"]), Word("y", ["c b"])])
    ways = [over_all_boundaries(models, phones, frames) for phones in ("cacb", "ccb")]
    assert as_hmm(models, chain).log_likelihood(frames) == pytest.approx(logsumexp(ways, b=0.5))


def test_a_word_of_phones_that_may_be_skipped_emits_something():
    models = any_phones(np.random.default_rng(0))
    assert as_hmm(models, word_model(models, [Word("x", ["c c"])])).skip == 0


@pytest.mark.parametrize("seed", range(4))
def test_scores_are_those_of_viterbi_on_each_model_alone(seed):
    rng = np.random.default_rng(seed)
    models = any_phones(rng)
    ways = [["a"], ["b c a"], ["a b", "c c b"], ["a b a b a b a"]] + [["b a c " * 15]] * 2
    chains = [word_model(models, [Word("x", way)]) for way in ways]
    sequences = [rng.normal(size=(n, 3)) for n in [1, 1, *rng.integers(1, 25, 35)]]
    hmms = [as_hmm(models, chain) for chain in chains]
    expected = [
        [
            hmm.viterbi(x).log_likelihood if hmm.log_likelihood(x) > -np.inf else -np.inf
            for hmm in hmms
        ]
        for x in sequences
    ]
    assert np.isinf(expected).any()
    scores = WordScorer(models.mixtures, chains).log_likelihoods(sequences)
    np.testing.assert_allclose(scores, expected, rtol=1e-4)
