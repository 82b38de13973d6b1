import numpy as np
import pandas as pd
import pytest
from scipy import stats

from hmmdiv.analysis.accuracy import pooled_accuracy
from hmmdiv.analysis.breakdown import CONFOUNDED, AdditiveModel, breakdown_tables, value_order
from hmmdiv.analysis.jackknife import t_interval
from hmmdiv.analysis.tables import rows_where

PHONES = 1000


def counts(cells, same_speakers=False):
    """From each speaker's accuracy, by group and value."""
    rows = [
        (group, value, f"{group} {'' if same_speakers else value} {k}", 10 * (100 - score))
        for (group, value), scores in cells.items()
        for k, score in enumerate(scores)
    ]
    table = pd.DataFrame(rows, columns=["group", "value", "speaker", "substitutions"])
    return table.assign(recipe="r", column="c", deletions=0, insertions=0, reference_phones=PHONES)


def simpson(rng, sizes=(20, 4), spread=2):
    """Girls score 5 more in both groups, but most girls are in the group that scores 30 less."""
    many, few = sizes
    means = {("young", "f"): 35, ("young", "m"): 30, ("old", "f"): 65, ("old", "m"): 60}
    numbers = many, few, few, many
    return {key: rng.normal(means[key], spread, n) for key, n in zip(means, numbers, strict=True)}


def test_adjusting_for_the_group_undoes_simpsons_paradox():
    tables = breakdown_tables(counts(simpson(np.random.default_rng(0))))
    girls, boys = rows_where(tables["breakdown"], group="").itertuples()
    assert girls.unadjusted < boys.unadjusted - 10
    assert [girls.accuracy, boys.accuracy] == pytest.approx([50, 45], abs=1.5)
    difference = rows_where(tables["breakdown_differences"], group="").iloc[0]
    assert (difference.value, difference.other) == ("m", "f")
    assert difference.low < -5 < difference.high < 0
    assert difference.difference == pytest.approx(boys.accuracy - girls.accuracy)


def test_adjusted_differences_are_those_of_a_regression_on_speakers():
    rng = np.random.default_rng(1)
    # No group has both x and z, which meet only through y.
    keys = [("a", "x"), ("a", "y"), ("b", "y"), ("b", "z"), ("c", "x"), ("c", "y")]
    table = counts({key: rng.normal(50, 9, rng.integers(3, 9)) for key in keys})
    table["reference_phones"] = phones = rng.integers(900, 3000, len(table))
    design = pd.get_dummies(table[["group", "value"]]).drop(columns="value_x").to_numpy(float)
    accuracy = 100 - 100 * table["substitutions"] / phones
    *_, y, z = np.linalg.lstsq(design * phones[:, None] ** 0.5, accuracy * phones**0.5)[0]
    found = rows_where(breakdown_tables(table)["breakdown_differences"], group="")
    assert list(found.difference) == pytest.approx([y, z, z - y])
    assert list(found.p_adjusted) == pytest.approx(list(np.minimum(1, 3 * found.p)))


def test_values_of_the_same_speakers_are_compared_in_pairs():
    rng = np.random.default_rng(2)
    read = rng.normal(50, 10, 8)
    free = read - rng.normal(3, 1, 8)
    table = counts({("g", "free"): free, ("g", "read"): read}, same_speakers=True)
    expected = stats.ttest_rel(read, free)
    adjusted, within = breakdown_tables(table)["breakdown_differences"].itertuples()
    for row in (adjusted, within):
        assert row.p == pytest.approx(expected.pvalue)
        assert [row.low, row.high] == pytest.approx(expected.confidence_interval(), abs=1e-4)


def test_values_that_are_the_groups_have_no_adjusted_accuracy():
    tables = breakdown_tables(counts({("6", "x"): [40, 42, 47], ("7", "y"): [50, 51, 58]}))
    rows = rows_where(tables["breakdown"], group="")
    assert rows["accuracy"].isna().all() and list(rows["unadjusted"]) == pytest.approx([43, 53])
    assert list(tables["breakdown_differences"]["reason"]) == [CONFOUNDED]


def test_a_group_with_a_value_of_its_own_leaves_the_others_as_they_were():
    cells = simpson(np.random.default_rng(3))
    before, after = (
        rows_where(breakdown_tables(counts(own))["breakdown"], group="")["accuracy"].to_numpy()
        for own in (cells, cells | {("adults", "x"): np.linspace(80, 90, 99)})
    )
    assert after[:2] == pytest.approx(before) and np.isnan(after[2])


def test_a_value_that_everyone_has_keeps_the_plain_accuracy():
    tables = breakdown_tables(counts({("6", "x"): [40, 42, 47], ("7", "x"): [50, 51, 58, 62]}))
    assert tables["breakdown"]["accuracy"][0] == pytest.approx(50)
    assert tables["breakdown_differences"].empty


@pytest.mark.parametrize("sizes", [(3, 3), (20, 4)])
def test_adjusted_intervals_hold_the_truth_about_95_times_in_100(sizes):
    rng, held = np.random.default_rng(4), []
    for _ in range(600):
        cells, phones = {}, []
        for key, scores in simpson(rng, sizes, spread=6).items():
            said = rng.integers(200, 600, (len(scores), 1))
            errors = rng.binomial(said, 1 - scores[:, None] / 100)
            cells[key] = pooled_accuracy(errors, said, [f"{key}{k}" for k in range(len(said))])[0]
            phones.append(said.sum())
        model = AdditiveModel(cells, np.array(phones))
        weights = np.array([model.difference(0, 1), model.adjusted()[0][0]])
        low, high = t_interval(*model.estimates.weighted(weights))
        truth = [5, np.average([35, 35, 65, 65], weights=phones)]
        held.append((low < truth) & (truth < high))
    assert np.mean(held, axis=0) == pytest.approx(0.955, abs=0.027)


def test_numbers_are_in_order_of_size_before_words():
    assert sorted(["b", "10", "A", "-1", "9.5"], key=value_order) == ["-1", "9.5", "10", "A", "b"]
