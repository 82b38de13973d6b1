import numpy as np
import pytest
import voices
from scipy.special import logsumexp
from scipy.stats import mannwhitneyu, norm
from textbook import words_of

from hmmdiv import load_models
from hmmdiv.inference.align import Aligner
from hmmdiv.inference.goodness import WORST_FIT, TranscriptJudge
from hmmdiv.interchange.htk_features import read_features

SAID = words_of("S IY M", "AA", "M UW S")


@pytest.fixture
def htk(tiny):
    return load_models(tiny / "after.mmf"), read_features(tiny / "u1.mfc")


def test_goodness_is_the_mean_log_ratio_of_the_aligned_state_to_the_best(htk):
    models, frames = htk
    weights, means, variances = models.mixtures
    densities = norm.logpdf(frames[:, None, None], means, np.sqrt(variances)).sum(axis=3)
    scores = logsumexp(densities, b=weights, axis=2)
    plain = Aligner(models).align(frames, SAID)
    ratios = scores[np.arange(len(frames)), plain.states] - scores.max(axis=1)
    judged = TranscriptJudge(models).align(frames, SAID)
    assert judged.segments == plain.segments
    expected = [ratios[segment.start : segment.end].mean() for segment in plain.segments]
    np.testing.assert_allclose(judged.goodness, expected, atol=1e-3)


def test_the_fit_is_the_same_with_or_without_the_path(htk):
    judge, frames = TranscriptJudge(htk[0]), htk[1]
    assert judge.fit(frames, SAID) == pytest.approx(judge.align(frames, SAID).fit)


def test_too_few_frames_fit_worst_and_a_transcript_of_noise_is_never_doubted(htk):
    judge, frames = TranscriptJudge(htk[0]), htk[1]
    assert judge.fit(frames[:8], SAID) == WORST_FIT
    assert judge.fit(frames, words_of("sil")) == 1


def test_goodness_tells_replaced_phones_from_those_that_were_said():
    utterances, frames, _ = voices.recorded()
    models, rng = voices.plain_models(), np.random.default_rng(0)
    judge, goodness = TranscriptJudge(models), {True: [], False: []}
    for utterance in (u for u in utterances if u.split == "test"):
        phones, place = list(utterance.phones), rng.integers(len(utterance.phones))
        phones[place] = rng.choice(sorted({*models.phone_counts} - {phones[place]}))
        judged = judge.align(frames[utterance.name], words_of(*phones))
        for segment, value in zip(judged.segments, judged.goodness, strict=True):
            if segment.word is not None:
                goodness[segment.word != place].append(value)
    true, replaced = goodness[True], goodness[False]
    assert mannwhitneyu(true, replaced).statistic / (len(true) * len(replaced)) > 0.85
