"""The tables of studies with shares of speakers, test-only groups, or the same speakers twice."""

import numpy as np
import pytest
from fake_study import fake_study
from scipy import stats

from hmmdiv.analysis.summary import SAME_SPEAKERS
from hmmdiv.analysis.tables import read_table, rows_where
from hmmdiv.model.hmm import Hmm
from hmmdiv.model.model_set import ModelSet
from hmmdiv.settings.study import Study
from hmmdiv.study.layout import tables_of
from hmmdiv.study.stages import correlate
from hmmdiv.study.training_log import free_parameters


def correlated(output, study):
    correlate.run(output, study)
    tables = {path.stem: read_table(path) for path in (output / "tables").glob("*.tsv")}
    assert tables.keys() == set(tables_of(study))
    return tables


@pytest.fixture(scope="module")
def grid(tmp_path_factory):
    output = tmp_path_factory.mktemp("grid")
    shape = {"groups": ["6", "7"], "recipes": [("a", 10), ("b", 4)], "speakers": 8}
    return correlated(output, fake_study(output, shares=[0.5, 0.25], **shape))


def test_each_recipe_has_the_training_size_of_its_own_share(grid):
    for name in ("groups", "common"):
        rows = rows_where(grid[name], group="7").drop_duplicates("recipe").set_index("recipe")
        sizes = rows.loc[["a", "a 25%"], ["train_speakers", "train_utterances", "train_hours"]]
        assert sizes.to_numpy().tolist() == [[8, 16, 0.016], [2, 4, 0.004]]


def test_model_sets_are_the_last_iteration_at_each_number_of_gaussians(grid):
    sets = rows_where(grid["model_sets"], recipe="a 50%", group="6")
    assert sets[["iteration", "mixtures", "final"]].to_numpy().tolist() == [
        *([4, 1, False], [8, 2, False], [10, 4, True])
    ]
    key = {"recipe": "a 50%", "group": "6", "iteration": 8, "measure": "gadd_median"}
    assert sets["gadd_median"].iloc[1] == rows_where(grid["measures"], **key)["value"].item()


def test_a_learning_curve_rises_through_one_recipes_shares(grid):
    curve = rows_where(grid["learning_curves"], base_recipe="b", group="7")
    assert list(curve["recipe"]) == ["b 25%", "b 50%", "b"]
    final = rows_where(grid["iterations"], group="7", iteration=4).set_index("recipe")
    assert list(curve["accuracy"]) == list(final["accuracy"][curve["recipe"]])


@pytest.mark.parametrize(("base", "count"), [("", 12), ("a", 9)])
def test_the_ranking_of_model_sets_is_scipys(grid, base, count):
    sets = rows_where(grid["model_sets"], group="6", **({"base_recipe": base} if base else {}))
    ranks = rows_where(grid["model_ranks"], group="6", base_recipe=base).set_index("measure")
    assert ranks["control"].sum() == 4 and set(ranks["model_sets"]) == {count}
    for measure, row in ranks.iterrows():
        assert row["rho"] == pytest.approx(stats.spearmanr(sets[measure], sets["accuracy"])[0])
    final, row = rows_where(sets, final=True), ranks.loc["gadd"]
    assert row["rho_final"] == pytest.approx(stats.spearmanr(final["gadd"], final["accuracy"])[0])
    picked = sets.loc[sets["gadd"].idxmax()]
    assert (row["picked_recipe"], row["picked_iteration"]) == (picked.recipe, picked.iteration)
    assert row["shortfall"] == pytest.approx(sets["accuracy"].max() - picked.accuracy, abs=1e-6)


def test_likelihoods_of_different_features_rank_nothing(tmp_path):
    study = fake_study(tmp_path, groups=["6"], recipes=[("a", 9), ("b", 9)]).model_dump()
    study["recipes"][1]["features"]["deltas"] = 0
    ranks = correlated(tmp_path, Study(**study))["model_ranks"].set_index("measure")
    assert np.isnan(ranks["rho"]["log_likelihood"]) and np.isfinite(ranks["rho"]["gadd"])
    assert "different features" in ranks["reason"]["log_likelihood"]


def test_phones_are_set_beside_how_common_they_are(grid):
    key = {"recipe": "a", "group": "6"}
    phones = rows_where(grid["phones"], **key, measured=True).set_index("phone")
    pairs = rows_where(grid["pairs"], **key, method="bound")
    row = rows_where(grid["phone_correlations"], **key, method="bound").iloc[0]
    assert [row["rho_confusion_control"], row["rho_recognised_control"]] == pytest.approx(
        [
            stats.spearmanr(phones["examples"][pairs["other"]], pairs["rate"])[0],
            stats.spearmanr(phones["examples"], phones["recognised"])[0],
        ]
    )
    hardest = rows_where(grid["hardest_phones"], **key).set_index("phone")
    assert hardest["recognised"].to_dict() == pytest.approx(phones["recognised"].to_dict())


def test_unequal_training_sizes_are_named_wherever_divergences_are_compared(tmp_path, grid):
    def name(group, number):
        return f"kid{group}x{number % 4 if group == 0 else number}"

    tables = correlated(tmp_path, fake_study(tmp_path, recipes=[("a", 3)], speaker_name=name))
    for table in ("common", "across_groups"):
        assert tables[table]["sizes_differ"].all() and not grid[table]["sizes_differ"].any()
    assert "training sizes differ" in (tmp_path / "tables/summary.txt").read_text()
    control = rows_where(tables["across_groups"], measure="train_speakers")["r"].item()
    accuracy = rows_where(tables["iterations"], iteration=3)["accuracy"]
    assert control == pytest.approx(stats.pearsonr([2, 5, 5], accuracy)[0])


@pytest.mark.parametrize(("same", "folds"), [(False, None), (False, 2), (True, None), (True, 2)])
def test_a_test_only_group_has_an_accuracy_and_no_models(tmp_path, same, folds):
    shape = {"groups": ["6", "7"], "recipes": [("a", 3)], "folds": folds, "same_speakers": same}
    tables = correlated(tmp_path, fake_study(tmp_path, test_only=["greek"], **shape))
    assert list(tables["groups"]["group"]) == ["6", "7"]
    assert tables["test_only"][["group", "test_speakers"]].to_numpy().tolist() == [["greek", 10]]
    row = rows_where(tables["cross_groups"], group="7", other="greek").iloc[0]
    working = rows_where(read_table(tmp_path / "recipes/a/cross_groups.tsv"), other="greek")
    each = rows_where(working, group="7").groupby("speaker").sum(numeric_only=True)
    scores = 100 - 100 * each.loc[:, "substitutions":"insertions"].sum(axis=1) / 30
    expected = [scores.mean(), *stats.ttest_1samp(scores, 0).confidence_interval()]
    assert list(row[["accuracy", "accuracy_low", "accuracy_high"]]) == pytest.approx(
        expected, abs=1e-4
    )
    assert np.isnan(row["difference"]) and "test only" in row["reason"]
    summary = (tmp_path / "tables/summary.txt").read_text()
    assert f"greek 7 {row['accuracy']:.2f}" in " ".join(summary.split())
    assert summary.startswith(SAME_SPEAKERS) == same


def test_one_child_alone_gets_every_table(tmp_path):
    shape = {"groups": ["all"], "recipes": [("a", 5)], "speaker_name": lambda *_: "maya"}
    study = fake_study(tmp_path, speakers=1, same_speakers=True, breakdown=["task"], **shape)
    tables = correlated(tmp_path, study)
    assert tables["hardest_phones"]["high"].notna().all() and tables["breakdown"].empty
    assert list(read_table(tmp_path / "recipes/a/breakdown.tsv")["value"]) == ["read"]


def test_free_parameters_count_a_tied_state_once_and_no_absent_gaussian():
    weights, ones = np.array([[0.5, 0.5], [1, 0]]), np.ones((2, 2, 3))
    models = ModelSet.of({"a": Hmm([1, 0], [[0.6, 0.4], [0, 0.7]], weights, ones, ones)})
    assert free_parameters(models) == 3 * (3 + 3) + 1 + 2
    tied = ModelSet(models.mixtures, dict.fromkeys("ab", models.topologies["a"]))
    assert free_parameters(tied) == free_parameters(models) + 2
