from dataclasses import replace

import numpy as np
import pytest
import voices

from hmmdiv.corpus.manifest import Word
from hmmdiv.inference.dataset import Dataset, FramesInMemory
from hmmdiv.settings.features import FeatureSettings
from hmmdiv.training import screening


def screened(utterances, threads=1):
    dataset = Dataset(utterances, FramesInMemory(voices.recorded()[1]), threads)
    return screening.screen(dataset, FeatureSettings())


def slipped(utterances):
    return [replace(u, words=utterances[n - 1].words) for n, u in enumerate(utterances)]


def test_swapped_transcripts_head_the_list_on_any_number_of_threads():
    utterances = list(voices.recorded()[0])
    first, second = utterances[3], utterances[-2]
    utterances[3] = replace(first, words=second.words)
    utterances[-2] = replace(second, words=first.words)
    found = screened(utterances)
    names = [utterance.name for utterance, _ in found.suspects]
    assert {first.split, second.split} == {"train", "test"}
    assert set(names[:2]) == {first.name, second.name} and len(names) <= 3
    assert screened(utterances, threads=3) == found


def test_a_slip_is_seen_though_the_models_were_trained_on_it():
    verdicts = screened(slipped(voices.recorded()[0])).verdicts
    assert np.mean([verdict.wrong_share for verdict in verdicts if verdict.split == "train"]) > 0.75
    assert all(verdict.wrong_share_low == 0 for verdict in verdicts), "too small to be sure"


def test_a_slip_in_one_group_is_laid_to_that_group():
    utterances = voices.recorded()[0]
    verdicts = screened([*utterances[:30], *slipped(utterances[30:])]).verdicts
    shares = {v.group: v.wrong_share for v in verdicts if v.split == "train"}
    assert shares["young"] < 0.25 and shares["old"] > 0.6


@pytest.mark.parametrize("count", [1, 2, 5])
def test_a_corpus_that_says_one_thing_gets_no_verdict(count):
    utterances = [replace(u, words=[Word("a", ["a"])]) for u in voices.recorded()[0][:count]]
    (verdict,) = screened(utterances).verdicts
    assert np.isnan(verdict.wrong_share) and verdict.wrong_share_low == 0


def test_a_phone_outside_the_samples_has_a_model(monkeypatch):
    monkeypatch.setattr(screening, "SAMPLE_SECONDS", 10)
    utterances = [
        replace(u, words=[*u.words, Word("rare", [f"rare{n}"])]) if n % 10 == 0 else u
        for n, u in enumerate(voices.recorded()[0])
    ]
    assert sum(verdict.utterances for verdict in screened(utterances).verdicts) == 60


def test_the_wrong_share_is_unbiased_and_its_bound_seldom_passes_a_true_half():
    rng = np.random.default_rng(0)
    shares, lows = np.transpose(
        [
            screening.wrong_share(
                rng.normal(4 * (rng.random(200) < 0.5), 1), rng.normal(0, 1, size=100)
            )
            for _ in range(1000)
        ]
    )
    assert shares.mean() == pytest.approx(0.5, abs=0.01)
    assert np.mean(lows > 0.5) < 0.005
