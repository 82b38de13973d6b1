from collections import Counter

import numpy as np
import pandas as pd
import pytest
from fake_study import PHONES, RARE, fake_study
from scipy import stats

from hmmdiv.analysis.tables import read_table, rows_where
from hmmdiv.settings.report import ReportSettings
from hmmdiv.settings.study import Study
from hmmdiv.study.stages import correlate, draw
from hmmdiv.study.tables import provenance


def correlated(output, **shape):
    correlate.run(output, fake_study(output, **shape))
    return {path.stem: read_table(path) for path in (output / "tables").glob("*.tsv")}


def contents(output):
    return {path.name: path.read_bytes() for path in (output / "tables").iterdir()}


@pytest.fixture(scope="module")
def output(tmp_path_factory):
    return tmp_path_factory.mktemp("study")


@pytest.fixture(scope="module")
def tables(output):
    return correlated(output, groups=("6", "07", "8-10", "18+"), recipes=[("a", 11), ("b", 4)])


def test_accuracy_sums_the_errors_of_every_test_utterance(output, tables):
    rows = rows_where(read_table(output / "recipes/a/07/hypotheses.tsv"), iteration=3)
    errors = rows[["substitutions", "deletions", "insertions"]].to_numpy().sum()
    phones = len(" ".join(rows["reference"]).split())
    found = rows_where(tables["iterations"], recipe="a", group="07", iteration=3).iloc[0]
    assert found["reference_phones"] == phones
    assert found["accuracy"] == pytest.approx(100 * (phones - errors) / phones, rel=1e-9)
    assert found["accuracy_low"] < found["accuracy"] < found["accuracy_high"]


def test_the_training_log_passes_through_without_its_times(tables):
    assert set(tables["iterations"]["criterion"]) == {"ml"}
    assert "seconds" not in tables["iterations"]


def test_gadd_can_be_had_again_from_the_add_table(tables):
    key = {"recipe": "b", "group": "18+", "iteration": 2}
    add = rows_where(tables["add"], **key, method="bound")
    gadd = add["add"].mean() - add["add"][add["phone"] == add["other"]].mean()
    assert rows_where(tables["iterations"], **key)["gadd"].item() == pytest.approx(gadd, rel=1e-8)


def test_windows_are_every_nine_iterations_and_then_all(tables):
    rows = rows_where(tables["correlations"], group="6", measure="gadd")
    assert rows[["recipe", "first_iteration", "last_iteration"]].to_numpy().tolist() == [
        *(["a", 1, 9], ["a", 2, 10], ["a", 3, 11], ["a", 1, 11], ["b", 1, 4])
    ]


def test_correlations_over_iterations_are_scipys(tables):
    rows = rows_where(tables["correlations"], recipe="a", group="8-10")
    log = rows_where(tables["iterations"], recipe="a", group="8-10").set_index(
        "iteration", drop=False
    )
    measures = rows_where(tables["measures"], recipe="a", group="8-10")
    series = log.drop(columns="gadd").join(
        measures.pivot(index="iteration", columns="measure", values="value")
    )
    series["minus_inverse_iteration"] = -1 / series["iteration"]
    assert len(rows) == 4 * (4 + 3)
    for row in rows.itertuples():
        window = series.loc[row.first_iteration : row.last_iteration]
        x, y, z = (window[name].to_numpy() for name in (row.measure, "accuracy", "log_likelihood"))
        assert row.r == pytest.approx(stats.pearsonr(x, y).statistic, abs=1e-7)
        assert row.rho == pytest.approx(stats.spearmanr(x, y).statistic, abs=1e-7)
        if row.measure == "iteration":
            assert np.isnan(row.r_differences) and "equal steps" in row.reason
        else:
            expected = stats.pearsonr(np.diff(x), np.diff(y)).statistic
            assert row.r_differences == pytest.approx(expected, abs=1e-7)
            late = window.loc[4:].filter([row.measure, "accuracy"]).diff().corr().iloc[0, 1]
            assert row.r_late_differences == pytest.approx(late, abs=1e-6)
        if row.measure == "log_likelihood":
            assert np.isnan(row.r_partial) and "nothing to explain" in row.reason
        else:
            left = [v - stats.linregress(z, v).slope * z for v in (x, y)]
            assert row.r_partial == pytest.approx(stats.pearsonr(*left).statistic, abs=1e-6)


def test_correlation_across_groups_is_scipys_on_the_common_phones(tables):
    accuracy = rows_where(tables["iterations"], recipe="b", iteration=4)["accuracy"]
    gadd = rows_where(tables["common"], recipe="b", method="variational")["gadd_per_frame"]
    row = rows_where(
        tables["across_groups"], recipe="b", measure="gadd_variational_per_frame"
    ).iloc[0]
    expected = stats.pearsonr(gadd, accuracy)
    assert [row["r"], row["p"]] == pytest.approx([expected.statistic, expected.pvalue], abs=1e-7)
    assert [row["r_low"], row["r_high"]] == pytest.approx(expected.confidence_interval(), abs=1e-4)
    assert row["rho"] == pytest.approx(stats.spearmanr(gadd, accuracy).statistic, abs=1e-7)


def test_every_value_lies_in_its_interval(tables):
    for name, value in [
        *(("correlations", "r"), ("correlations", "r_partial")),
        *(("across_groups", "r"), ("iterations", "accuracy")),
    ]:
        rows = tables[name].dropna(subset=value)
        assert rows[value].between(rows[f"{value}_low"], rows[f"{value}_high"]).all()


def test_a_speaker_in_several_groups_has_one_pseudonym(tmp_path):
    def name(group, number):
        return f"kid{number}" if number < 4 else f"kid{group}x{number}"

    study = fake_study(tmp_path, groups=["6", "7"], speaker_name=name, recipes=[("a", 3)])
    correlate.run(tmp_path, study)
    speakers = read_table(tmp_path / "tables/speakers.tsv")
    assert Counter(speakers.groupby("speaker")["group"].nunique()) == {2: 2, 1: 6}
    assert list(speakers["group"]) == ["6"] * 15 + ["7"] * 15


@pytest.mark.parametrize(("pooled", "comparable"), [(0, False), (11, True)])
def test_likelihoods_are_correlated_across_groups_only_under_one_lda(tmp_path, pooled, comparable):
    study = fake_study(tmp_path).model_dump()
    study["recipes"][0]["features"]["splice"] = 2
    study["recipes"][0]["training"]["pooled_iterations"] = pooled
    correlate.run(tmp_path, Study(**study))
    table = read_table(tmp_path / "tables/across_groups.tsv").set_index("measure")
    assert table["r"].notna()[["gadd", "log_likelihood"]].tolist() == [True, comparable]
    assert ("its own LDA" in table["reason"]["log_likelihood"]) != comparable


def test_phone_correlations_are_scipys_on_the_last_add_and_confusions(tables):
    key = {"recipe": "a", "group": "6", "iteration": 11}
    add = rows_where(tables["add"], **key, method="bound").pivot(index="phone", columns="other")[
        "add"
    ]
    add = add.loc[PHONES, PHONES].to_numpy(float)
    counts = rows_where(tables["confusions"], **key).pivot(index="phone", columns="heard")["count"]
    rates = counts.div(counts.sum(axis=1), axis=0).fillna(0).loc[PHONES, PHONES].to_numpy(float)
    radd, pairs = add - np.diag(add)[:, None], ~np.eye(len(PHONES), dtype=bool)
    row = rows_where(tables["phone_correlations"], recipe="a", group="6", method="bound").iloc[0]
    assert row["rho_confusion"] == pytest.approx(stats.spearmanr(radd[pairs], rates[pairs])[0])
    assert row["r_recognised"] == pytest.approx(stats.pearsonr(radd.mean(1), np.diag(rates))[0])
    assert list(rows_where(tables["phones"], recipe="a", group="6", measured=False).phone) == [RARE]


def test_confusions_add_up_to_the_last_iterations_errors(tables):
    kinds = Counter()
    for phone, heard, count in rows_where(tables["confusions"], recipe="b").to_numpy()[:, -3:]:
        kind = "insertions" if not phone else "deletions" if not heard else "substitutions"
        kinds[kind] += count * (phone != heard)
    final = rows_where(tables["iterations"], recipe="b", iteration=4)
    assert kinds == final[["substitutions", "deletions", "insertions"]].sum().to_dict()


def test_the_groups_table_has_what_makes_groups_unequal(tables):
    first = tables["groups"].iloc[0]
    assert (first["speakers"], first["test_speakers"], first["hours"]) == (10, 5, 0.02)
    assert not first["few_test_speakers"]
    assert first["shared_prompts"] == 50
    assert first["skipped_share"] == pytest.approx(100 / 21, abs=1e-4)


def test_the_summary_gives_each_groups_result(output, tables):
    summary = (output / "tables/summary.txt").read_text()
    final = rows_where(tables["iterations"], recipe="a", group="07").iloc[-1]
    r = rows_where(tables["correlations"], recipe="a", group="07", measure="gadd")["r"].to_numpy()
    errors = 100 * final["substitutions":"insertions"] / final["reference_phones"]
    expected = f"07 {final['accuracy']:.2f} {' '.join(f'{rate:.1f}' for rate in errors)} 5 / 0.6 "
    expected += f"{final['gadd']:.1f} {r[0]:.3f} {r[-1]:.3f}"
    assert "sizes differ" not in summary and "Same speakers" not in summary
    assert expected in " ".join(summary.split())
    assert "r (1-9)   r (1-11)" in summary and "Synthetic" not in summary


def test_folds_pool_errors_and_average_measures_with_a_standard_error(tmp_path):
    tables = correlated(tmp_path, groups=["6"], recipes=[("a", 3)], folds=3)
    last = tables["iterations"].iloc[-1]
    folds = [read_table(tmp_path / f"recipes/a/6/fold-{k}/hypotheses.tsv") for k in (1, 2, 3)]
    assert last["deletions"] == rows_where(pd.concat(folds), iteration=3)["deletions"].sum()
    assert tables["speakers"]["speaker"].nunique() == tables["groups"]["test_speakers"][0] == 10
    gadd = rows_where(read_table(tmp_path / "recipes/a/measures.tsv"), iteration=3, measure="gadd")
    expected = [gadd["value"].mean(), stats.sem(gadd["value"])]
    assert [last["gadd"], last["gadd_se"]] == pytest.approx(expected)
    pair = {"iteration": 2, "method": "bound", "phone": "AA", "other": "S"}
    add = rows_where(read_table(tmp_path / "recipes/a/add.tsv"), **pair)["add"]
    found = rows_where(tables["add"], **pair)[["add", "add_se"]].to_numpy().tolist()
    assert found == [pytest.approx([add.mean(), stats.sem(add)])]


def test_too_little_data_gives_empty_cells_with_reasons(tmp_path):
    shape = {"groups": ["6", "7"], "recipes": [("a", 2), ("b", 5)], "speakers": 1}
    tables = correlated(tmp_path, **shape, synthetic=True)
    short, long = (rows_where(tables["correlations"], recipe=name) for name in "ab")
    assert short.loc[:, "r":"r_partial_high"].isna().all(axis=None)
    assert set(short["reason"]) == {"fewer than 3 iterations"}
    assert long["r"].notna().all() and long["r_low"].isna().all()
    assert long["reason"].str.contains("one test speaker").all()
    assert set(tables["across_groups"]["reason"]) == {"fewer than 3 groups"}
    assert tables["recipe_differences"]["low"].isna().all()
    assert tables["groups"]["few_test_speakers"].all()
    summary = (tmp_path / "tables/summary.txt").read_text()
    assert summary.startswith("Synthetic speech") and "fewer than 5 test speakers" in summary


def test_tables_are_the_same_bytes_whatever_the_speakers_are_called(tmp_path):
    for name, speaker_name in [
        ("rising", lambda group, number: f"ann{group}{number}"),
        ("falling", lambda group, number: f"zoe{9 - group}{9 - number}"),
    ]:
        study = fake_study(tmp_path / name, recipes=[("a", 4)], speaker_name=speaker_name)
        # The jobs list utterances in the order of their speakers' ids.
        for path in (tmp_path / name).glob("recipes/*/*/hypotheses.tsv"):
            header, *lines = path.read_text().splitlines(keepends=True)
            path.write_text("".join([header, *sorted(lines)]))
        correlate.run(tmp_path / name, study)
    assert contents(tmp_path / "rising") == contents(tmp_path / "falling")


def test_recorded_settings_leave_out_paths_and_filters():
    corpus = {"path": "/maya", "lexicon": "maya.dict", "exclude": {"maya": ["maya", 4711]}}
    study = Study(corpus={"format": "table", **corpus}, output="maya", groups=[6, "7-9"], seed=4)
    table = provenance.settings_table(study.model_copy(update={"breakdown": ["maya"]}))
    assert "maya" not in table.to_csv() and "4711" not in table.to_csv()
    recorded = dict(zip(table["key"], table["text"], strict=True))
    assert recorded["corpus.exclude"] == provenance.WITHHELD
    assert (recorded["groups"], recorded["seed"]) == ("6, 7-9", "4")
    assert recorded["divergence.methods"] == "bound, variational"
    assert recorded["training.mixtures"].startswith("1, 1, 1, 1, 2")


def test_log_likelihood_is_no_control_across_a_change_of_features(tmp_path):
    study = fake_study(tmp_path).model_dump()
    study["recipes"][0]["features"]["splice"] = 2
    study["recipes"][0]["training"]["lda_at"] = 2
    correlate.run(tmp_path, Study(**study))
    table = read_table(tmp_path / "tables" / "correlations.tsv")
    spans, control = table["first_iteration"] == 1, table["measure"] == "log_likelihood"
    assert table.loc[control, "r"].isna().equals(spans[control])
    assert table.loc[~control, "r_partial"].isna().equals(spans[~control])
    assert table.loc[spans, "reason"].str.contains("LDA changes the features").all()

    draw.run(tmp_path, ReportSettings())
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "log-likelihood cannot serve as a control" in page
    assert " for log-likelihood" not in page and "what log-likelihood says" not in page
