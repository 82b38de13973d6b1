from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from hmmdiv.corpus.manifest import Utterance, Word
from hmmdiv.inference.scoring import Scorer, accuracy, scored_phones

pronunciation = st.lists(st.sampled_from(["a", "b", "ab", "sil"]), max_size=3).map(" ".join)
transcripts = st.lists(st.lists(pronunciation, min_size=1, max_size=3), max_size=5)
hypotheses = st.lists(st.sampled_from(["a", "b", "ab", "tʃ"]), max_size=10)


def utterance(*words):
    return Utterance("u", "s", "g", "test", "", 1.0, [Word("", listed) for listed in words])


def score(words, hypothesis, folding=None, pronunciations="any"):
    [scored] = Scorer([utterance(*words)], folding or {}, pronunciations).score([hypothesis])
    return scored


@given(transcripts, hypotheses)
def test_errors_are_the_fewest_of_every_choice_of_pronunciations(words, hypothesis):
    choices = [" ".join(choice).replace("sil", "").split() for choice in product(*words)]
    distances = [Levenshtein.distance(choice, hypothesis) for choice in choices]
    scored = score(words, hypothesis)
    assert sum(scored.errors) == min(distances)
    assert distances[choices.index(scored.reference)] == min(distances)
    assert scored.reference_phones == len(choices[0])
    if distances[0] == min(distances):
        assert scored.reference == choices[0]
    assert sum(score(words, hypothesis, pronunciations="first").errors) == distances[0]


def test_a_second_pronunciation_is_right_and_n_is_that_of_the_first():
    words = [["HH W AH N", "W AH N"], ["T UW"]]
    scored = score(words, ["sil", "W", "AH", "N", "D", "UW"])
    assert scored.reference == ["W", "AH", "N", "T", "UW"]
    assert (scored.errors, scored.reference_phones) == ((1, 0, 0), 6)
    assert accuracy([scored]) == pytest.approx(100 * 5 / 6)


def test_alternatives_are_folded_before_they_are_compared():
    assert score([["k ao t", "k ae q"]], ["k", "eh"], {"ae": "eh", "q": ""}).errors == (0, 0, 0)


def test_a_long_utterance_with_alternatives_in_every_word_is_scored_exactly():
    words = [["dh ah", "dh iy", "d"]] * 1500
    hypothesis = ["dh", "iy", "d", "dh", "ah"] * 500
    scored = score(words, hypothesis)
    assert (scored.reference, scored.errors) == (hypothesis, (0, 0, 0))


def test_scoring_folds_phones_and_leaves_out_silence():
    folding = {"ao": "aa", "q": "", "epi": "sil"}
    assert scored_phones(["sil", "ao", "q", "spn", "epi", "t"], folding) == ["aa", "t"]
