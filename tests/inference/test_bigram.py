import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from textbook import words_of

from hmmdiv.corpus.manifest import Utterance
from hmmdiv.inference.bigram import estimate_bigram, perplexity, uniform_bigram


def utterances(*transcripts):
    return [Utterance("u", "s", "g", "train", "", 1, words_of(*words)) for words in transcripts]


word = st.lists(st.sampled_from("abcd"), min_size=1, max_size=3).map(" ".join)


@given(st.lists(st.lists(word, min_size=1, max_size=4), min_size=1, max_size=5))
def test_every_row_is_a_distribution_with_no_zero(transcripts):
    probabilities = np.exp(estimate_bigram(utterances(*transcripts)).log_probabilities)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    assert probabilities.min() > 0


def test_witten_bell_smoothing_worked_by_hand():
    bigram = estimate_bigram(utterances(["a b"], ["a a/b b"]))
    assert bigram.phones == ["a", "b", "sil"]
    # After "a" come a, b and the end, once each. Of six tokens one is "b", among four kinds.
    assert np.exp(bigram.log_probabilities[0, 1]) == pytest.approx((1 + 3 * 2 / 10) / (3 + 3))


def test_silence_is_likelier_after_the_end_of_a_word():
    bigram = estimate_bigram(utterances(*[["a b", "a b"]] * 20))
    assert bigram.log_probabilities[1, 2] > bigram.log_probabilities[0, 2] + 3


def test_perplexity_counts_the_choices_that_are_scored():
    uniform = uniform_bigram(["a", "b", "c", "sil"])
    assert perplexity(uniform, utterances(["a b", "unknown c"])) == pytest.approx(4)
    always = utterances(*[["a b", "c"]] * 500)
    assert perplexity(estimate_bigram(always), always) == pytest.approx(1, abs=0.02)
