from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.integrate import quad
from scipy.special import expit
from scipy.stats import norm

from hmmdiv import Hmm, InputError, ModelSet, choose_vocabulary, word_divergences
from hmmdiv.interchange.foreign import ForeignModelSet
from hmmdiv.uses import vocabulary
from hmmdiv.uses.vocabulary import most_distinct

WORDS = ["pat", "sea", "bat", "sue", "see", "tea"]


def test_words_of_one_gaussian_have_the_divergence_that_an_integral_gives(monkeypatch):
    monkeypatch.setattr(vocabulary, "SAMPLES", 4000)
    gap, frames = 3.0, 4
    chain = np.eye(frames)[0], np.eye(frames, k=1), np.ones((frames, 1))
    ones = np.ones((frames, 1, 1))
    phones = ModelSet.of({"x": Hmm(*chain, 0 * ones, ones), "y": Hmm(*chain, gap * ones, ones)})
    table = word_divergences(replace(phones, lexicon={"a": ["x"], "b": ["y"]}), ["a", "b"])
    ratio = norm(frames * gap**2 / 2, gap * np.sqrt(frames))
    error, _ = quad(lambda r: ratio.pdf(r) * expit(-0.1 * r / np.sqrt(frames)), -50, 100)
    assert table.loc["a", "b"] == pytest.approx(-np.log(2 * error), rel=0.02)


def test_the_table_is_symmetric_and_zero_only_for_homophones(models):
    table = word_divergences(models, WORDS)
    assert list(table.index) == list(table.columns) == WORDS
    np.testing.assert_array_equal(table, table.T)
    assert not np.diag(table).any()
    pairs = sorted(combinations(WORDS, 2), key=lambda pair: table.loc[pair])
    assert pairs[:2] == [("sea", "see"), ("pat", "bat")]
    assert table.loc[pairs[0]] == 0 < table.loc[pairs[1]]


def test_a_word_is_near_whatever_sounds_like_any_of_its_pronunciations(models):
    table = word_divergences(models, ["to", "tea", "sea", "sue"])
    assert 0 < table.loc["to", "tea"] < 0.5 < table.loc["sea", "tea"]
    assert table.loc["to", "sue"] < table.loc["tea", "sue"]


def test_a_short_word_is_far_from_a_long_phrase_but_not_infinitely(models):
    table = word_divergences(models, ["sea", "tea", "pat sue bat sea " * 4])
    assert table.iloc[0, 1] < table.iloc[0, 2] < np.inf


def test_a_value_depends_on_the_seed_and_not_on_the_rest_of_the_list(models):
    phrases = [f"{a} {b}" for a in WORDS for b in WORDS]
    alone, among = (word_divergences(models, words) for words in (WORDS, phrases + WORDS[::-1]))
    pd.testing.assert_frame_equal(among.loc[WORDS, WORDS], alone, atol=1e-4)
    assert word_divergences(models, WORDS).equals(alone)
    assert not word_divergences(models, WORDS, seed=1).equals(alone)


def test_repeats_keep_their_first_spelling(models):
    assert list(word_divergences(models, ["Pat", "sea", "pat.", " sea"])) == ["Pat", "sea"]


def test_a_lexicon_comes_before_the_models_own_and_that_before_cmudict(models, tmp_path):
    (tmp_path / "own.txt").write_text("pat B AE T\nzzyx S UW\n")
    words = ["pat", "bat", "zzyx", "sue", "beat", "beet", "word"]
    table = word_divergences(models, words, lexicon=tmp_path / "own.txt")
    assert table.loc["pat", "bat"] == table.loc["zzyx", "sue"] == table.loc["beat", "beet"] == 0


def test_kaldis_word_positions_need_no_lexicon_of_their_own(models):
    variants = {f"{p}_{at}": chain for p, chain in models.topologies.items() for at in "BEIS"}
    kaldi = ForeignModelSet(models.mixtures, variants)
    pd.testing.assert_frame_equal(word_divergences(kaldi, WORDS), word_divergences(models, WORDS))


def test_a_chosen_vocabulary_has_one_of_each_confusable_pair(models):
    assert choose_vocabulary(models, WORDS, 6) == WORDS
    assert choose_vocabulary(models, WORDS, 5) == ["pat", "sea", "bat", "sue", "tea"]
    assert len({"pat", "bat"} & {*choose_vocabulary(models, WORDS, 4)}) == 1


@pytest.mark.parametrize("scale", [1, 30, 300])
def test_running_sums_choose_as_sums_made_afresh_do(scale):
    points = np.random.default_rng(scale).uniform(size=(40, 3))
    divergences = scale * np.linalg.norm(points[:, None] - points, axis=2)
    kept = list(range(40))
    confusions = np.exp(-divergences) * (1 - np.eye(40))
    while len(kept) > 1:
        totals = confusions[np.ix_(kept, kept)].sum(axis=1)
        [dropped] = {*kept} - {*most_distinct(divergences, len(kept) - 1)}
        assert totals[kept.index(dropped)] == pytest.approx(totals.max(), rel=1e-6, abs=0)
        kept.remove(dropped)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["pat", "qqzx", "sea zzqv"], r'"qqzx", "zzqv" .*words\[1\].*--lexicon'),
        (["pat", "dog"], r'words\[1\], "dog": The models have no phone "D"'),
        (["pat", "ba-"], "a fragment"),
        (["pat", ""], r"words\[1\].*no word"),
        (["pat", float("nan")], r"words\[1\] is nan"),
        (["pat " * 67], "over 200 phones"),
        ("words.txt", "as a list"),
        ([], "as a list"),
        (pd.DataFrame({"word": ["pat"]}), "as a list"),
        ([f"w{n}" for n in range(3001)], "3,001 words, and the limit is 3,000"),
        ([f"{'pat ' * a}{'sea ' * b}" for a in range(1, 30) for b in range(30)], "limit is 30,000"),
    ],
)
def test_a_bad_list_is_refused_with_its_cause(models, words, message):
    with pytest.raises(InputError, match=message):
        word_divergences(models, words)


@pytest.mark.parametrize("count", [0, 7, 2.5])
def test_a_count_that_the_list_cannot_give_is_refused(models, count):
    with pytest.raises(InputError, match="from 1 to 6"):
        choose_vocabulary(models, WORDS, count)


@pytest.mark.parametrize(("loop", "message"), [(1, "for ever"), (0.9999, "self-loops")])
def test_phones_that_do_not_end_are_refused(loop, message):
    phones = ModelSet.of({"x": Hmm([1], [[loop]], [[1]], [[[0]]], [[[1]]])})
    with pytest.raises(InputError, match=message):
        word_divergences(replace(phones, lexicon={"a": ["x"]}), ["a"])
