from dataclasses import replace

import numpy as np
import pytest

from hmmdiv import Hmm, ModelSet
from hmmdiv.settings.features import FeatureSettings

SPEECH = {"a": [10, 11, 12], "b": [13, 14, 15], "c": [16, 17, 18], "d": [19, 20, 21]}


def models_at(means, loop=0.8, **features):
    transitions = loop * np.eye(3) + (1 - loop) * np.eye(3, k=1)
    hmms = {
        name: Hmm([1, 0, 0], transitions, np.ones((3, 1)), np.reshape(own, (3, 1, 1)), [[[1]]] * 3)
        for name, own in ({"sil": [0, 0, 0]} | means).items()
    }
    return replace(ModelSet.of(hmms), features=FeatureSettings(**features))


@pytest.mark.parametrize(
    ("others", "failed"),
    [
        ({}, []),
        ({"x": [0, 0.5, 0]}, ["x"]),
        ({"f": [12, 0.5, 15]}, []),
        ({"x": [0, 0.5, 0], "y": [0.5, 0, 0.5]}, ["x", "y"]),
        ({"p": [3, 12, 15], "t": [3.5, 13, 18]}, []),
        ({"s": [-15, -15, -15]}, []),
    ],
    ids=["none", "whole", "weak fricative", "two alike", "closures", "lone fricative"],
)
def test_phones_that_lie_on_silence_are_left_out_of_the_measured_ones(others, failed):
    models = models_at(SPEECH | others)
    assert models.learnt_silence() == failed
    assert list(models.measured()) == [name for name in SPEECH | others if name not in failed]


def test_one_silent_state_fails_if_it_lasts_as_long_as_a_pause():
    assert models_at(SPEECH | {"x": [12, 0.5, 15]}, loop=0.97).learnt_silence() == ["x"]


def test_one_state_fails_if_it_lies_beyond_silence():
    phones = {"a": [1, 7, 13], "b": [3, 9, 15], "c": [5, 11, 17], "x": [19, -2, 21]}
    assert models_at(phones).learnt_silence() == ["x"]


def test_no_phone_has_failed_at_a_flat_start_or_alone():
    assert models_at({name: [0, 0, 0] for name in "abc"}).learnt_silence() == []
    assert models_at({"a": [9, 9, 9]}).learnt_silence() == []


def test_models_that_keep_their_silence_measure_every_phone():
    assert "x" in models_at(SPEECH | {"x": [0, 0, 0]}, trim_silence=False).measured()
