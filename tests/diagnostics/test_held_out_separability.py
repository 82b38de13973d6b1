from dataclasses import replace

import numpy as np
import pytest
import voices
from scipy.special import softmax

from hmmdiv.diagnostics.aligned import align_all
from hmmdiv.diagnostics.held_out_separability import segment_posteriors
from hmmdiv.model.mixtures import Mixtures


def test_the_matrix_is_bayes_rule_over_each_models_own_best_path():
    models, speech = voices.plain_models(), voices.speech("test").only(lambda u: u.name[-1] == "0")
    phones, posteriors = sorted(models.phone_counts), {}
    for name, alignment in align_all(models, speech):
        frames = speech.source.read([name])
        for phone, start, end, _ in alignment.segments:
            if phone in phones:
                scores = [models[other].viterbi(frames[start:end])[0] / 10 for other in phones]
                priors = np.log([models.phone_counts[other] for other in phones])
                posteriors.setdefault(phone, []).append(softmax(scores + priors))
    found = segment_posteriors(models, speech)
    assert len(found.cells()) == len(posteriors) * len(phones)
    for phone, other, posterior, tokens in found.cells():
        wanted = np.mean(posteriors[phone], axis=0)[phones.index(other)]
        assert (posterior, tokens) == (pytest.approx(wanted, abs=1e-4), len(posteriors[phone]))
    right = [one[phones.index(phone)] for phone, own in posteriors.items() for one in own]
    assert found.separability == pytest.approx(np.mean(right), abs=1e-4)


def test_models_that_are_all_alike_score_near_chance_and_trained_ones_far_above():
    models, speech = voices.plain_models(), voices.speech("test")
    alike = Mixtures(*(np.repeat(part[:1], len(part), axis=0) for part in models.mixtures))
    shares = np.array([*models.phone_counts.values()]) / sum(models.phone_counts.values())
    flat = segment_posteriors(replace(models, mixtures=alike), speech).separability
    assert flat == pytest.approx(shares @ shares, abs=0.03)
    assert segment_posteriors(models, speech).separability > 0.5


def test_a_phone_with_no_model_costs_only_its_own_segments():
    models, speech = voices.plain_models(), voices.speech("test")
    tokens = {cell[0]: cell[3] for cell in segment_posteriors(models, speech).cells()}
    lost = max(tokens, key=tokens.get)
    found = segment_posteriors(models.select(name for name in models if name != lost), speech)
    assert {cell[0]: cell[3] for cell in found.cells()} | {lost: tokens[lost]} == tokens


def test_no_speech_has_no_value():
    found = segment_posteriors(voices.plain_models(), voices.speech("test", "nobody"))
    assert (found.separability, found.cells()) == (None, [])
