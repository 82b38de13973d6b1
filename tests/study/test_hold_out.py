"""The stages that hold out training speech, and their tables."""

from dataclasses import replace

import pandas as pd
import pytest
import voices

from hmmdiv.corpus.manifest import Word, write_manifest
from hmmdiv.features.store import write_store
from hmmdiv.files.tsv import write_rows
from hmmdiv.inference.decode import Decoder
from hmmdiv.settings.study import Study
from hmmdiv.study.layout import POOLED, Layout, fold_numbers, in_fold
from hmmdiv.study.stages import hold_out, tune
from hmmdiv.study.tables.held_out import gather_held_out, with_held_out_measure

PLAIN = {"training": {"mixtures": [1, 1, 1, 2]}}
POOLING = voices.EVERYTHING.model_dump()
POOLING["training"]["pooled_iterations"] = 4


def tables(folder, utterances, stages=(hold_out, tune), **settings):
    study = Study(corpus={"format": "synthetic"}, **settings)
    layout, (recipe,) = Layout(folder), study.recipes
    groups = list(dict.fromkeys(u.group for u in utterances))
    write_manifest(layout.utterances, utterances)
    write_rows(layout.groups, ["group"], [[group] for group in groups])
    write_rows(layout.scoring_map, ["phone", "scored_as"], [])
    write_store(layout.features(recipe.features), recipe.features, voices.recorded()[1].items())
    for stage in stages:
        for fold in fold_numbers(study.folds):
            stage.run(folder, recipe.name, in_fold(POOLED, fold), recipe, 0)
    keys = [(recipe.name, group, i + 1) for group in groups for i in range(2)]
    others = pd.DataFrame(keys, columns=["recipe", "group", "iteration"]).assign(measure="gadd")
    measures = with_held_out_measure(layout, study, others)
    return gather_held_out(layout, study) | {"measures": measures}


def spoken(keeps):
    return [u for u in voices.recorded()[0] if keeps(u)]


def test_the_measure_runs_no_recognition_and_is_the_mean_of_its_matrixs_diagonal(
    tmp_path, monkeypatch
):
    for method in ("decode", "search"):
        monkeypatch.delattr(Decoder, method)
    found = tables(tmp_path, spoken(bool), [hold_out], recognition={"tune": False}, **PLAIN)
    measures, matrix = found["measures"], found["held_out_matrix"]
    assert list(measures.measure[:4]) == ["gadd", "held_out_separability"] * 2
    assert matrix.groupby(["group", "phone"]).posterior.sum().to_numpy() == pytest.approx(1)
    right = matrix.query("phone == other and group == 'old'")
    (value,) = measures.query("group == 'old' and iteration == 4").value
    assert value == pytest.approx((right.posterior * right.tokens).sum() / right.tokens.sum())
    assert list(found["held_out"].held_out) == ["speakers"] * 2
    assert "speaker1" not in "".join(table.to_csv() for table in found.values())


def test_folds_are_pooled_in_the_matrix_and_each_has_its_own_weights(tmp_path):
    utterances = [replace(u, fold=1 + int(u.speaker[7:]) // 2 % 2) for u in spoken(bool)]
    found = tables(tmp_path, utterances, folds=2, **PLAIN)
    sums = found["held_out_matrix"].groupby(["group", "phone"]).posterior.sum()
    assert sums.to_numpy() == pytest.approx(1)
    assert list(found["tuning"].fold) == [1, 2]
    assert found["measures"].query("measure != 'gadd'").value_se.gt(0).all()


@pytest.mark.parametrize("sections", [PLAIN, POOLING], ids=["plain", "pooling"])
def test_one_speakers_utterances_are_held_out_and_one_utterance_is_not(sections, tmp_path, capsys):
    utterances = spoken(lambda u: u.speaker == "speaker5" or u.name == "speaker13-0")
    found = tables(tmp_path, utterances, **sections)
    assert list(found["held_out"].held_out) == ["utterances", "nothing"]
    assert "group young: held out 2 utterances, because" in capsys.readouterr().err
    values = found["measures"].query("measure != 'gadd'").groupby("group").value.count()
    assert (values["young"] > 0, values["old"]) == (True, 0)
    assert found["tuning"].accuracy.notna().all()


@pytest.mark.parametrize("sections", [PLAIN, POOLING], ids=["plain", "pooling"])
@pytest.mark.parametrize("count", [1, 2])
def test_the_smallest_studies_still_get_weights(sections, count, tmp_path):
    found = tables(tmp_path, spoken(bool)[:count], **sections)
    (chosen,) = found["tuning"].itertuples()
    assert pd.isna(chosen.accuracy) == (count == 1)
    assert count == 2 or (chosen.bigram_weight, chosen.insertion_penalty) == (12, -5)


def test_a_group_whose_kept_speech_cannot_be_trained_on_leaves_the_others_to_be_used(tmp_path):
    too_long = [Word("long", [" ".join(["S"] * 900)])]
    utterances = [replace(u, words=too_long) if u.group == "old" else u for u in spoken(bool)]
    found = tables(tmp_path, utterances, **PLAIN)
    assert list(found["held_out"].held_out) == ["speakers", "nothing"]
    assert found["tuning"].accuracy.gt(0).all()
