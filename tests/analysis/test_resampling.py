import numpy as np
import pandas as pd
import pytest
from scipy import stats

from hmmdiv.analysis.differences import (
    group_differences_table,
    recipe_differences_table,
    recipe_ranks_table,
)
from hmmdiv.analysis.resampling import interval, resample_speakers
from hmmdiv.analysis.tracking import correlations_table

RNG = np.random.default_rng(3)
PHONES = RNG.integers(100, 500, 30)
ERRORS = (PHONES * RNG.uniform(0.2, 0.6, 30)).astype(int)


def speakers(recipe, group, errors, phones=PHONES, iteration=1):
    names = {"recipe": recipe, "group": group, "speaker": range(len(errors))}
    counts = {"substitutions": errors, "deletions": 0, "insertions": 0, "reference_phones": phones}
    return pd.DataFrame(names | {"iteration": iteration} | counts)


def accuracy(errors, phones=PHONES):
    return 100 * (1 - errors.sum(axis=-1) / phones.sum(axis=-1))


def assert_is_scipys(found, statistic, samples=1):
    """`statistic` takes the numbers of the speakers that were drawn."""
    expected = stats.bootstrap(
        [np.arange(30)] * samples, statistic, n_resamples=4000, method="percentile", rng=1
    ).confidence_interval
    np.testing.assert_allclose(found, expected, atol=0.06 * (expected.high - expected.low))


def test_the_interval_of_accuracy_is_scipys_percentile_bootstrap():
    found = resample_speakers(speakers("r", "g", ERRORS), 0)["r", "g"]
    assert found.observed == pytest.approx([accuracy(ERRORS)])
    assert_is_scipys(interval(found.resampled)[:, 0], lambda i: accuracy(ERRORS[i], PHONES[i]))


def test_groups_are_resampled_independently():
    table = pd.concat([speakers("r", "a", ERRORS), speakers("r", "b", ERRORS - 10)])
    row = group_differences_table(resample_speakers(table, 0), ["r"], ["a", "b"]).iloc[0]
    assert (row["group"], row["other"]) == ("b", "a")
    assert row["difference"] == pytest.approx(accuracy(ERRORS - 10) - accuracy(ERRORS))
    assert_is_scipys(
        [row["low"], row["high"]],
        lambda i, j: accuracy(ERRORS[i] - 10, PHONES[i]) - accuracy(ERRORS[j], PHONES[j]),
        samples=2,
    )


def test_recipes_are_paired_by_speaker_whatever_the_order_of_rows():
    table = pd.concat([speakers("old", "g", ERRORS), speakers("new", "g", ERRORS - 10)[::-1]])
    found = recipe_differences_table(resample_speakers(table, 0), ["old", "new"], ["g"])
    assert list(found["group"]) == ["g", ""]
    assert_is_scipys(found[["low", "high"]].iloc[0], lambda i: 100 * 300 / PHONES[i].sum())


def test_the_interval_of_r_resamples_whole_speakers_across_iterations():
    steps = np.arange(1, 7)
    errors = (ERRORS * (0.6 + RNG.uniform(0, 1, (6, 30)) / steps[:, None])).astype(int)
    table = pd.concat([speakers("r", "g", errors[k - 1], iteration=k) for k in steps])
    log = pd.DataFrame(
        {"recipe": "r", "group": "g", "iteration": steps, "log_likelihood": -1 / steps}
    )
    measures = log.assign(measure="gadd", value=np.log(steps))
    row = correlations_table(log, measures, resample_speakers(table, 0), {}).iloc[0]
    assert_is_scipys(
        [row["r_low"], row["r_high"]],
        lambda i: np.corrcoef(accuracy(errors[:, i], PHONES[i]), np.log(steps))[0, 1],
    )


def test_the_seed_decides_the_resamples():
    table = speakers("r", "g", ERRORS)
    first, again, other = (resample_speakers(table, s)["r", "g"].resampled for s in (0, 0, 1))
    assert (first == again).all() and (first != other).any()


def test_a_measure_agrees_with_accuracy_on_the_pairs_that_it_orders_alike():
    gains, values = {"a": 0, "b": 5, "c": 10}, [1.0, 3.0, 2.0]
    table = pd.concat([speakers(name, "g", ERRORS - gain) for name, gain in gains.items()])
    measures = pd.DataFrame(
        {"recipe": [*gains], "group": "g", "iteration": [4, 9, 2], "measure": "m", "value": values}
    )
    row = recipe_ranks_table(resample_speakers(table, 0), measures, [*gains], ["g"]).iloc[0]
    assert (row["pairs"], row["agreeing"], row["rho"]) == (3, 2, pytest.approx(0.5))
