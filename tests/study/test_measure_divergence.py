from dataclasses import replace

import numpy as np
import pytest
import voices
from divergence.random_models import random_hmm

from hmmdiv import Hmm, ModelSet, divergence_matrix, global_divergence, load_models, separability
from hmmdiv.files.tsv import read_rows, write_rows
from hmmdiv.model.mixtures import Mixtures
from hmmdiv.model.storage import save_models
from hmmdiv.settings.divergence import DivergenceSettings
from hmmdiv.study.layout import Layout
from hmmdiv.study.stages import measure_divergence

ODD = '=a"%d\t'


def measured_study(folder, counts, *, folds=None, threads=1, make=random_hmm, **settings):
    """Run the stage on random models. `counts` holds each (group, fold)'s phone counts."""
    layout, rng = Layout(folder), np.random.default_rng(0)
    groups = list(dict.fromkeys(group for group, _ in counts))
    write_rows(layout.groups, ["group"], [[group] for group in groups])
    write_rows(layout.utterances, ["group", "phones"], [[groups[0], "b unseen"]])
    for experiment in layout.experiments("r", folds):
        examples = counts[experiment.group, experiment.fold] | {"sil": 99}
        for iteration in (1, 2):
            models = ModelSet.of({name: make(rng) for name in examples})
            save_models(replace(models, phone_counts=examples), experiment.checkpoint(iteration))
    measure_divergence.run(folder, "r", folds, 2, DivergenceSettings(**settings), 0, threads)
    names = ("add", "measures", "phones", "common")
    return {name: list(read_rows(layout.recipe("r") / f"{name}.tsv")) for name in names}


def where(rows, **experiments):
    return [row for row in rows if experiments.items() <= row.items()]


def test_the_tables_hold_what_python_gives_for_the_measured_phones(tmp_path):
    counts = {("5%", None): {ODD: 10, "b": 30, "c": 20, "rare": 9}}
    tables = measured_study(tmp_path, counts, methods=["variational", "sampled"])
    models = load_models(Layout(tmp_path).experiment("r", "5%", None).checkpoint(2)).measured()
    for method, name in [
        ("bound", "gadd"),
        ("variational", "gadd_variational"),
        ("sampled", "gadd_sampled"),
    ]:
        matrix = divergence_matrix(models, method=method)
        rows = where(tables["add"], group="5%", fold="", iteration="2", method=method)
        ours = {(row["phone"], row["other"]): float(row["add"]) for row in rows}
        assert ours == pytest.approx(matrix.stack().to_dict(), rel=1e-9)
        [mean] = where(tables["measures"], iteration="2", measure=name)
        expected = global_divergence(models, method)
        assert float(mean["value"]) == pytest.approx(expected)
        assert float(mean["standard_error"] or 0) == pytest.approx(expected.standard_error)
    [row] = where(tables["measures"], iteration="2", measure="separability")
    assert float(row["value"]) == pytest.approx(separability(models))
    [median] = where(tables["measures"], iteration="2", measure="gadd_median")
    add = divergence_matrix(models).to_numpy()
    assert float(median["value"]) == pytest.approx(np.median(add - add.diagonal()[:, None]))
    assert {row["phone"]: (row["measured"], row["reason"]) for row in tables["phones"]} == {
        **dict.fromkeys([ODD, "b", "c"], ("true", "")),
        "rare": ("false", "fewer than 10 training examples"),
        "unseen": ("false", "no training examples"),
    }


def test_a_phone_that_learnt_silence_is_named_and_left_out(tmp_path, capsys):
    layout, models = Layout(tmp_path), voices.plain_models()
    failed = next(iter(models.measured()))
    states = models.topologies[failed].states
    mixtures = Mixtures(*(part.copy() for part in models.mixtures))
    for part in mixtures:
        part[states] = part[models.topologies["sil"].states]
    write_rows(layout.groups, ["group"], [["6"]])
    write_rows(layout.utterances, ["group", "phones"], [["6", failed]])
    path = layout.experiment("r", "6", None).checkpoint(1)
    save_models(replace(models, mixtures=mixtures), path)
    measure_divergence.run(tmp_path, "r", None, 1, DivergenceSettings(), 0)

    phones, measures = (read_rows(layout.recipe("r") / f"{n}.tsv") for n in ("phones", "measures"))
    [row] = where(phones, reason="its model learnt silence")
    assert (row["phone"], row["measured"]) == (failed, "false")
    assert f"{failed} is left out of GADD" in capsys.readouterr().err
    measured = load_models(path).measured()
    assert set(models.measured()) - set(measured) == {failed}
    [gadd] = where(measures, measure="gadd")
    assert float(gadd["value"]) == pytest.approx(global_divergence(measured))


def test_a_group_with_one_measured_phone_gets_empty_values(tmp_path):
    counts = {("6", None): {"a": 10, "b": 1}, ("7", None): {"a": 10, "b": 10}}
    tables = measured_study(tmp_path, counts)
    few, enough = (where(tables["measures"], group=group) for group in "67")
    assert [row["measure"] for row in few] == [row["measure"] for row in enough]
    assert {row["value"] for row in few} == {""}
    assert all(row["value"] for row in enough)
    assert {row["group"] for row in tables["add"]} == {"7"}
    assert {(row["phones"], row["gadd"]) for row in tables["common"]} == {("1", "")}


def test_a_phone_that_is_rare_in_one_fold_is_left_out_of_all(tmp_path):
    counts = {("6", 1): {"a": 10, "b": 10, "c": 10}, ("6", 2): {"a": 10, "b": 10, "c": 9}}
    tables = measured_study(tmp_path, counts, folds=2)
    assert {row["phone"] for row in tables["add"]} == {"a", "b"}
    assert where(tables["phones"], fold="1", phone="c")[0]["reason"].endswith("in another fold")
    assert measured_study(tmp_path, counts, folds=2, threads=2) == tables


def test_gadd_per_frame_takes_out_the_duration_of_the_common_phones(tmp_path):
    means = iter([0, 2, 7, 9] * 2 + [0, 2, 9] * 2)

    def lasting_five_frames(_):
        return Hmm([1], [[0.8]], [[1]], [[[next(means)]]], [[[1]]])

    counts = {("6", None): {"a": 10, "b": 10, "c": 10}, ("7", None): {"a": 10, "b": 10}}
    for row in measured_study(tmp_path, counts, make=lasting_five_frames)["common"]:
        values = [float(row[name]) for name in ("gadd", "gadd_per_frame", "mean_phone_frames")]
        assert values == pytest.approx([2 / (1 - 0.8**2), 2, 5])
