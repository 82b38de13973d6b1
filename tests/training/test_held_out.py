from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hmmdiv.corpus.manifest import Utterance
from hmmdiv.corpus.splits import share_of_speakers
from hmmdiv.inference.dataset import Dataset, FramesInMemory
from hmmdiv.training.held_out import Sample, hold_out


def said(groups, takes=3):
    utterances = [
        Utterance(f"{group} {speaker} {take}", speaker, group, "train", "", 1, [])
        for group, speakers in groups.items()
        for speaker in speakers
        for take in range(takes)
    ]
    return Dataset(utterances, FramesInMemory({u.name: np.zeros((100, 1)) for u in utterances}))


def names(dataset, group=None, of="name"):
    return {getattr(u, of) for u in dataset.utterances if group in (None, u.group)}


@given(
    st.dictionaries(st.sampled_from("678"), st.sets(st.sampled_from("abcdefg"), min_size=1)),
    st.integers(2, 3),
    st.integers(0, 9),
)
def test_every_group_keeps_some_speech_and_holds_out_the_rest(groups, takes, seed):
    speech = said(groups, takes)
    kept, held, by_utterance = hold_out(speech, speech, seed)
    assert held.keys() == groups.keys()
    for group, own in held.items():
        assert names(kept, group) == names(speech, group) - names(own) != set()
        assert group in by_utterance or not names(kept, group, "speaker") & names(own, of="speaker")


def test_a_third_of_the_speakers_is_held_out_or_else_of_the_utterances_or_else_nothing():
    groups = {"5": "ab", "6": "cdefghijk", "7": "y", "8": "z"}
    speech = said(groups, 6).only(lambda u: u.name < "8 z 1")
    _, held, by_utterance = hold_out(speech, speech, 0)
    assert {group: len(own.utterances) for group, own in held.items()} == {"5": 6, "6": 18, "7": 2}
    assert by_utterance == {"7", "8"}


@pytest.mark.parametrize("seed", range(3))
def test_every_share_of_the_speakers_loses_a_third_and_is_measured_on_the_same_speech(seed):
    everyone = said({"6": "abcdefghijkl"})
    whole = hold_out(everyone, everyone, seed).held["6"]
    for count in (3, 6, 9):
        share = Dataset(share_of_speakers(everyone.utterances, count / 12, seed), everyone.source)
        kept, held, _ = hold_out(share, everyone, seed)
        assert len(names(kept, of="speaker")) == 2 * count / 3
        assert names(held["6"]) == names(whole)
        assert names(kept) == names(share) - names(whole)


def test_a_sample_has_the_seconds_asked_for_spread_evenly_over_the_speakers():
    class Plain:
        needs_adapting = False

    sample = Sample(said({"6": "abcd"}, 10), 9.5, 0).adapted_to(Plain)
    assert sorted(Counter(u.speaker for u in sample.utterances).values()) == [2, 2, 3, 3]
