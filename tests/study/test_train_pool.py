"""A recipe with every step, through the stages."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
import voices

from hmmdiv.cli.export_files import export
from hmmdiv.corpus.manifest import write_manifest
from hmmdiv.features.store import write_store
from hmmdiv.files.tsv import read_rows, write_rows
from hmmdiv.inference.posteriors import TranscribedDataset
from hmmdiv.model.storage import read_models
from hmmdiv.settings.recipe import RecipeSections
from hmmdiv.settings.study import Study
from hmmdiv.study.layout import POOLED, Layout
from hmmdiv.study.stages import hold_out, recognize, train, train_pool, tune
from hmmdiv.study.tables.adaptation import gather_adaptation
from hmmdiv.training.accumulate import measure_fit
from hmmdiv.training.dataset import TrainingDataset
from hmmdiv.training.series import final_models

SECTIONS = voices.EVERYTHING.model_dump() | {"recognition": {"tune": True}}
SECTIONS["training"]["pooled_iterations"] = 4
RECIPE = RecipeSections(**SECTIONS)


def prepared(folder):
    layout, (utterances, frames, _) = Layout(folder), voices.recorded()
    write_manifest(layout.utterances, utterances)
    write_rows(layout.groups, ["group"], [[group] for group in voices.AGES])
    write_rows(layout.scoring_map, ["phone", "scored_as"], [])
    write_store(layout.features(RECIPE.features), RECIPE.features, frames.items())
    return layout


def log_of(table):
    return [row | {"seconds": ""} for row in read_rows(table)]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    layout = prepared(tmp_path_factory.mktemp("whole"))
    train_pool.run(layout.root, "r", POOLED, RECIPE, 0, 4)
    hold_out.run(layout.root, "r", POOLED, RECIPE, 0)
    tune.run(layout.root, "r", POOLED, RECIPE, 0)
    for experiment in layout.experiments("r", None):
        train.run(layout.root, "r", experiment.group, RECIPE, 1, 7, experiment.training)
        recognize.run(
            layout.root, "r", experiment.group, RECIPE.recognition, 1, 7, experiment.hypotheses
        )
    return layout


def test_results_do_not_depend_on_jobs_or_threads(whole, tmp_path):
    split, expected = prepared(tmp_path), whole.experiment("r", "young", None)
    shutil.copytree(whole.pooled("r", None).folder, split.pooled("r", None).folder)
    shutil.rmtree(split.pooled("r", None).models(0).parent)
    experiment, log, heard = split.experiment("r", "young", None), [], []
    for i in range(5):
        train_pool.run(tmp_path, "r", POOLED, RECIPE, i, i, threads=3)
    for i in range(1, 8):
        train.run(tmp_path, "r", "young", RECIPE, i, i, experiment.training, threads=3)
        recognize.run(
            tmp_path, "r", "young", RECIPE.recognition, i, i, experiment.hypotheses, threads=3
        )
        log += log_of(experiment.training)
        heard += read_rows(experiment.hypotheses)
        with np.load(experiment.models(i)) as found, np.load(expected.models(i)) as wanted:
            np.testing.assert_equal(dict(found), dict(wanted))
    assert log == log_of(expected.training)
    assert heard == list(read_rows(expected.hypotheses))


def test_a_pooled_iteration_is_logged_with_the_groups_own_fit_and_counts(whole):
    experiment, speech = whole.experiment("r", "old", None), voices.speech("train", "old")
    models, data = read_models(experiment.models(4)), TrainingDataset(TranscribedDataset(speech))
    fit = data.with_jacobians(measure_fit(models, data.adapted_to(models)), models)
    row = list(read_rows(experiment.training))[3]
    assert float(row["log_likelihood"]) == pytest.approx(fit.per_frame, abs=1e-4)
    assert sum(models.phone_counts.values()) == sum(len(u.phones) for u in speech.utterances)


def test_likelihood_rises_through_fmllr_and_the_objective_is_logged_from_mmis_start(whole):
    log = list(read_rows(whole.experiment("r", "young", None).training))
    assert (np.diff([float(row["log_likelihood"]) for row in log[2:5]]) > 0).all()
    assert [bool(row["mmi_objective"]) for row in log] == [False] * 4 + [True] * 3


def test_the_library_trains_as_the_workflow_does(whole):
    for group, models in final_models(voices.speech("train"), RECIPE).items():
        stored = read_models(whole.experiment("r", group, None).models(7))
        np.testing.assert_array_equal(models.mixtures.means, stored.mixtures.means)


def test_holding_out_needs_no_test_speech_and_recognition_takes_the_chosen_weights(whole, tmp_path):
    blind = prepared(tmp_path)
    unknown = [u if u.split == "train" else replace(u, name="?") for u in voices.recorded()[0]]
    write_manifest(blind.utterances, unknown)
    hold_out.run(tmp_path, "r", POOLED, RECIPE, 0, threads=3)
    tune.run(tmp_path, "r", POOLED, RECIPE, 0, threads=3)
    found, wanted = (layout.pooled("r", None) for layout in (blind, whole))
    for table in ("held_out_measure", "held_out_matrix", "tuning"):
        assert getattr(found, table).read_bytes() == getattr(wanted, table).read_bytes()
    values = [float(row["value"]) for row in read_rows(found.held_out_measure)]
    assert len(values) == 14
    assert values[6] > values[0] + 0.1
    best, *_ = read_rows(found.tuning)
    used = read_models(whole.experiment("r", "old", None).models(7)).search
    assert used.bigram_weight == float(best["bigram_weight"])
    assert used.insertion_penalty == float(best["insertion_penalty"])


def test_export_gives_hvite_the_tuned_weight_and_penalty(whole, tmp_path):
    layout = Layout(shutil.copytree(whole.root, tmp_path / "copy"))
    write_rows(layout.pooled("r", None).tuning, ["bigram_weight", "insertion_penalty"], [[7.5, 3]])
    experiment = layout.experiment("r", "old", None)
    recognize.run(layout.root, "r", "old", RECIPE.recognition, 1, 7, experiment.hypotheses)
    _trimmed, hvite, *_ = export(experiment.models(7), tmp_path / "out", None, features=False)
    assert " -s 7.5 -p 3 " in hvite


def test_the_summary_of_warps_puts_the_young_under_the_old_and_names_nobody(whole):
    study = Study(corpus={"format": "synthetic"}, recipes=[{"name": "r", **SECTIONS}])
    young, old = gather_adaptation(whole, study)["warps"].to_dict("records")
    assert (young["group"], young["speakers"]) == ("young", 5)
    assert young["median"] < 1 < old["median"]
    assert "speaker" not in young
