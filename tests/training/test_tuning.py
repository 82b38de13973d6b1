import pytest
from hypothesis import given
from hypothesis import strategies as st

from hmmdiv import InputError
from hmmdiv.corpus.manifest import Utterance
from hmmdiv.training.tuning import climb, held_out_speakers


def said(groups):
    return [Utterance("", s, g, "train", "", 1, []) for g, own in groups.items() for s in own]


@given(st.integers(-5, 40), st.integers(-30, 30))
def test_climbing_finds_the_top_of_a_ridge_and_no_negative_weight(weight, penalty):
    def height(point):
        across, down = point[0] - weight, point[1] - penalty
        return -((across - down) ** 2) - 0.1 * across**2

    tried = climb(height, (12, -5))
    assert tried[0][0] == (max(weight, 0), penalty + max(-weight, 0))
    assert min(point[0] for point, _ in tried) >= 0


def test_a_quarter_of_each_groups_speakers_is_held_out():
    held = held_out_speakers(said({"6": "abcdefgh", "7": "ijk", "8": "l"}), seed=0)
    assert [len(held & set(own)) for own in ("abcdefgh", "ijk", "l")] == [2, 1, 0]


@pytest.mark.parametrize("seed", range(5))
def test_a_speaker_of_two_groups_is_not_taken_from_one_that_has_no_other(seed):
    assert held_out_speakers(said({"6": "ab", "7": "a"}), seed) == {"b"}


def test_tuning_with_nobody_to_spare_is_refused():
    with pytest.raises(InputError, match="two training speakers"):
        held_out_speakers(said({"6": "a", "7": "b"}), seed=0)
