import numpy as np
import pandas as pd
import pytest
from scipy import stats

from hmmdiv.analysis.accuracy import accuracies_in, accuracy_interval
from hmmdiv.analysis.cross_groups import cross_groups_table
from hmmdiv.analysis.differences import (
    group_differences_table,
    group_tests_table,
    recipe_differences_table,
    recipe_ranks_table,
)

# With 100 phones each, accuracy is the mean of the speakers' scores, and textbook tests apply.
A, B, C = np.random.default_rng(3).normal([[40], [46], [52]], [[4], [9], [6]], (3, 8)).round()


def speakers(recipe, group, scores, who=None):
    names = [f"{who or group}{number}" for number in range(len(scores))]
    counts = {"substitutions": 100 - scores, "deletions": 0, "insertions": 0}
    keys = {"recipe": recipe, "group": group, "speaker": names, "iteration": 1}
    return pd.DataFrame(keys | counts | {"reference_phones": 100})


def compared(table_of, *parts):
    table = pd.concat(parts)
    return table_of(accuracies_in(table), [*table.recipe.unique()], [*table.group.unique()])


def assert_is(row, test, comparisons=1):
    assert [row.low, row.high] == pytest.approx(test.confidence_interval(), abs=1e-4)
    assert [row.p, row.p_adjusted] == pytest.approx([test.pvalue, comparisons * test.pvalue])
    together = test.confidence_interval(1 - 0.05 / comparisons)
    assert [row.simultaneous_low, row.simultaneous_high] == pytest.approx(together, abs=1e-4)


def test_the_interval_of_accuracy_is_students_when_speakers_say_as_much():
    found = accuracy_interval(accuracies_in(speakers("r", "g", A))["r", "g"][0])
    assert found == pytest.approx(stats.ttest_1samp(A, 0).confidence_interval(), abs=1e-4)


def test_no_interval_of_accuracy_passes_100():
    _, high = accuracy_interval(accuracies_in(speakers("r", "g", np.array([90, 99])))["r", "g"])
    assert high == 100


def test_separate_groups_get_welchs_test_adjusted_for_their_pairs():
    groups = speakers("r", "a", A), speakers("r", "b", B), speakers("r", "c", C)
    table = compared(group_differences_table, *groups)
    assert list(table.group + table.other) == ["ba", "ca", "cb"]
    assert_is(table.iloc[1], stats.ttest_ind(C, A, equal_var=False), comparisons=3)


def test_a_small_group_whose_speakers_agree_borrows_no_certainty_from_a_large_one():
    groups = speakers("r", "a", np.tile(B, 8)), speakers("r", "b", np.array([60, 60.5]))
    assert stats.ttest_ind(np.tile(B, 8), [60, 60.5], equal_var=False).pvalue < 1e-9
    assert compared(group_differences_table, *groups).p.item() > 0.01


def test_groups_of_the_same_speakers_are_paired():
    groups = speakers("r", "a", A, who="kid"), speakers("r", "b", B, who="kid")
    assert_is(compared(group_differences_table, *groups).iloc[0], stats.ttest_rel(B, A))
    assert compared(group_tests_table, *groups).p.item() == pytest.approx(stats.ttest_rel(B, A)[1])


def test_the_overall_test_of_groups_with_one_size_and_spread_is_the_analysis_of_variance():
    scores = {"a": A, "b": A + 2, "c": A + 5}
    row = compared(group_tests_table, *(speakers("r", *each) for each in scores.items())).iloc[0]
    assert [row.f, row.p] == pytest.approx(stats.f_oneway(*scores.values()))
    assert [row.df_groups, row.df_speakers] == pytest.approx([2, 21])


def test_recipes_are_paired_by_speaker_whatever_the_order_of_rows():
    old, new = speakers("old", "g", A), speakers("new", "g", B)[::-1]
    table = compared(recipe_differences_table, old, new)
    assert list(table.group) == ["g", ""]
    for row in table.itertuples():
        assert_is(row, stats.ttest_rel(B, A))


def test_the_mean_gain_over_groups_counts_a_shared_speaker_once():
    scores = {("old", "a"): A, ("old", "b"): B, ("new", "a"): C, ("new", "b"): A}
    parts = [speakers(*key, values, who="kid") for key, values in scores.items()]
    mean = compared(recipe_differences_table, *parts).iloc[-1]
    assert_is(mean, stats.ttest_rel((C + A) / 2, (A + B) / 2))


def test_a_loss_across_groups_is_paired_with_the_speakers_own_models():
    scores = {("a", "a"): C, ("a", "b"): A, ("b", "a"): A, ("b", "b"): B}
    parts = [
        speakers("r", models, values, who=other).assign(other=other, fold=0, bigram_perplexity=9)
        for (models, other), values in scores.items()
    ]
    table = cross_groups_table(pd.concat(parts))
    assert list(table.difference[[0, 3]]) == [0, 0]
    assert_is(table.iloc[2], stats.ttest_rel(A, C), comparisons=2)


def test_one_speaker_leaves_only_their_own_group_without_intervals():
    groups = speakers("r", "a", A[:1]), speakers("r", "b", B), speakers("r", "c", C)
    table = compared(group_differences_table, *groups)
    assert list(table.low.isna()) == list(table.p.isna()) == [True, True, False]
    assert list(table.reason) == ["no interval: one test speaker"] * 2 + [""]
    assert compared(group_tests_table, *groups).reason.item() == "no test: one test speaker"


def test_speakers_who_do_not_differ_give_no_interval_of_no_width():
    table = compared(recipe_differences_table, speakers("old", "g", A), speakers("new", "g", A + 1))
    assert table[["low", "high", "p"]].isna().all(axis=None)
    assert set(table.reason) == {"no interval: the test speakers do not differ"}


def test_recipes_with_one_value_of_a_measure_are_no_pair():
    table = pd.concat([speakers("a", "g", A), speakers("b", "g", A + 5)])
    measures = pd.DataFrame(
        {"recipe": ["a", "b"], "group": "g", "iteration": 1, "measure": "m", "value": 2.0}
    )
    assert not recipe_ranks_table(accuracies_in(table), measures, [*"ab"], ["g"])["pairs"].any()


def test_one_group_has_no_test_and_no_pairs():
    assert compared(group_tests_table, speakers("r", "a", A)).reason.item() == "one group"
    assert compared(group_differences_table, speakers("r", "a", A)).empty


def test_a_measure_agrees_with_accuracy_on_the_pairs_that_it_orders_alike():
    gains, values = {"a": 0, "b": 5, "c": 10}, [1.0, 3.0, 2.0]
    table = pd.concat([speakers(name, "g", A + gain) for name, gain in gains.items()])
    measures = pd.DataFrame(
        {"recipe": [*gains], "group": "g", "iteration": [4, 9, 2], "measure": "m", "value": values}
    )
    row = recipe_ranks_table(accuracies_in(table), measures, [*gains], ["g"]).iloc[0]
    assert (row["pairs"], row["agreeing"], row["rho"]) == (3, 2, pytest.approx(0.5))
