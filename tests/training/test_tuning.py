import math

import numpy as np
import pytest
import voices
from hypothesis import given
from hypothesis import strategies as st

from hmmdiv.inference.scoring import Scorer, accuracy
from hmmdiv.inference.search import decoder_of
from hmmdiv.settings.recipe import RecipeSections, RecognitionSettings
from hmmdiv.training.held_out import hold_out, train_on_kept
from hmmdiv.training.tuning import choose_weights, summit, tune_search


def hill(weight, penalty):
    def height(weights):
        across = math.log2(weights.bigram_weight / weight)
        down = weights.insertion_penalty / weights.bigram_weight - penalty / weight
        return 50 - 4 * across**2 - (down - 2 * across) ** 2

    return height


@given(st.floats(2, 60), st.floats(-2, 2))
def test_the_search_finds_a_top_that_is_far_from_the_usual_weights(weight, ratio):
    chosen, *others = choose_weights(hill(weight, ratio * weight), RecognitionSettings())
    assert chosen.accuracy > 49.9
    assert len(others) < 50


def test_the_fit_comes_nearer_the_top_of_a_noisy_hill_than_the_best_point_tried():
    fitted, best = [], []
    for rng in map(np.random.default_rng, range(100)):
        top, seen = rng.uniform(-2, 2, 2), {}

        def height(point, top=top, seen=seen, rng=rng):
            return seen.setdefault(point, -((point - top) ** 2).sum() + rng.normal(0, 0.3))

        fitted.append(((summit(height, 2) - top) ** 2).sum())
        best.append(((max(seen, key=seen.get) - top) ** 2).sum())
    assert np.mean(fitted) < np.mean(best) / 3


@pytest.mark.parametrize(
    ("settings", "weights", "penalties"),
    [
        ({"bigram_weight": 7}, {7}, None),
        ({"insertion_penalty": 3}, None, {3}),
        ({"bigram": "none"}, {12}, None),
        ({"bigram_weight": 7, "insertion_penalty": 3, "tune": True}, None, None),
        ({"bigram_weight": 0, "tune": True}, None, None),
    ],
)
def test_only_the_weights_that_are_left_open_are_searched(settings, weights, penalties):
    trials = choose_weights(hill(5, -2), RecognitionSettings(**settings))
    tried = zip(*(trial.weights for trial in trials), strict=True)
    for values, fixed in zip(map(set, tried), (weights, penalties), strict=True):
        assert values == fixed if fixed else len(values) > 2


@pytest.mark.parametrize(
    ("settings", "weights"),
    [({"tune": False}, (12, -5)), ({"bigram_weight": 0, "insertion_penalty": 0}, (0, 0))],
)
def test_weights_that_are_both_given_or_declined_are_not_tuned(settings, weights):
    settings = RecognitionSettings(**settings)
    assert (settings.tuned, settings.weights) == ([], weights)


def test_a_flat_surface_leaves_the_start_alone_and_an_endless_slope_ends_within_the_limits():
    assert choose_weights(lambda _: 100.0, RecognitionSettings())[0].weights == (12, -5)
    assert choose_weights(sum, RecognitionSettings())[0].weights == (1000, 1000)


def test_a_trials_accuracy_is_that_of_recognising_the_held_out_speech():
    speech, recipe = voices.speech("train", "old"), RecipeSections(training={"mixtures": [1] * 4})
    division = hold_out(speech, speech, 0)
    ((group, (*_, models)),) = train_on_kept(division, recipe)
    trials, held = (
        tune_search(division, {group: models}, recipe.recognition, 0, {}),
        division.held[group],
    )
    for weights, found in (trials[0], trials[-1]):
        scored = Scorer(held.utterances, {}).score(decoder_of(models, weights).transcribe(held))
        assert found == pytest.approx(accuracy(scored), abs=1e-4)
    assert trials[0].accuracy > trials[-1].accuracy
