"""The optional analyses from audio to page, on synthetic children recorded at two ages."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from fake_study import fake_study
from PIL import Image

from hmmdiv import average_divergence
from hmmdiv.analysis.tables import read_table, rows_where, write_table
from hmmdiv.corpus.manifest import Word, read_manifest, write_manifest
from hmmdiv.corpus.synthetic import write_corpus
from hmmdiv.errors import InputError
from hmmdiv.files.tsv import write_rows
from hmmdiv.model.storage import read_models
from hmmdiv.report import exhibits
from hmmdiv.report.contents import SECTIONS
from hmmdiv.settings.study import Study
from hmmdiv.study.layout import CROSS_GROUPS, DEPENDENCE, DURATIONS, Layout, tables_of
from hmmdiv.study.stages import (
    correlate,
    cross_test,
    diagnose,
    draw,
    extract_features,
    hold_out,
    measure_divergence,
    prepare_corpus,
    recognize,
    train,
)

OPTIONAL = (*CROSS_GROUPS, "aligned", *DURATIONS, *DEPENDENCE)
FOLDS, LAST = 2, 5
RECIPES = [
    {"name": "plain", "recognition": {"bigram": "shared", "tune": True}},
    {
        "name": "adapted",
        "features": {"normalize": True, "splice": 1, "lda_dimensions": 12},
        "training": {"lda_at": 4, "fmllr_at": [5]},
    },
]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("children")
    table = write_corpus(folder / "corpus", seed=0, ages=[5, 14], speakers=4, utterances=5)
    rows = pd.read_csv(table, sep="\t").drop(columns="split")
    rows.assign(speaker="Wilhelmina" + rows["speaker"].str[-2:]).to_csv(
        table, sep="\t", index=False
    )
    output = folder / "results"
    study = Study(
        output=str(output),
        corpus={
            "format": "table",
            "path": str(table),
            "lexicon": str(table.parent / "lexicon.txt"),
        },
        groups=["5", "14"],
        folds=FOLDS,
        training={"mixtures": [1, 1, 1, 1, 2]},
        recognition={"tune": False},
        divergence={"min_examples": 3},
        recipes=RECIPES,
        diagnostics={"cross_groups": True, "durations": True, "dependence": True},
    )
    prepare_corpus.run(output, study.selection, 16000)
    extract_features.run(output, study.features)
    for fold in (1, 2):
        tuning = Layout(output).pooled("plain", fold).tuning
        write_rows(tuning, ["bigram_weight", "insertion_penalty", "accuracy"], [[3 * fold, 0, 50]])
    for recipe in study.recipes:
        for fold in (1, 2):
            hold_out.run(output, recipe.name, f"all.groups/fold-{fold}", recipe, 0)
        for experiment in Layout(output).experiments(recipe.name, FOLDS):
            job = output, recipe.name, f"{experiment.group}/fold-{experiment.fold}"
            train.run(*job, recipe, 1, LAST, experiment.training)
            recognize.run(*job, recipe.recognition, 1, LAST, experiment.hypotheses)
        measure_divergence.run(output, recipe.name, FOLDS, LAST, recipe.divergence, 0)
        cross_test.run(output, recipe.name, FOLDS, recipe, 0)
        diagnose.run(output, recipe.name, FOLDS, LAST, recipe.features, study.diagnostics, 0)
    correlate.run(output, study)
    return study


@pytest.fixture
def layout(study):
    return Layout(Path(study.output))


@pytest.fixture
def copy(layout, tmp_path):
    return Layout(shutil.copytree(layout.root, tmp_path / "copy"))


@pytest.fixture
def own_sections(monkeypatch):
    """The other sections have tests of their own, and take time to draw."""
    titles = ("Groups", "Diagnostics")
    monkeypatch.setattr(exhibits, "SECTIONS", {title: SECTIONS[title] for title in titles})


def table(layout, name, **equal):
    return rows_where(read_table(layout.tables / f"{name}.tsv"), **equal)


def test_the_diagonal_is_the_ordinary_result(layout):
    cross = table(layout, "cross_groups").query("group == other")
    columns = ["recipe", "group", "accuracy", "substitutions", "deletions", "insertions"]
    ordinary = table(layout, "iterations", iteration=LAST)
    assert cross[columns].to_numpy().tolist() == ordinary[columns].to_numpy().tolist()
    perplexities = list(table(layout, "groups")["bigram_perplexity"])
    assert list(cross["bigram_perplexity"]) == pytest.approx(perplexities, abs=1e-4)


def test_a_child_in_two_groups_is_tested_once_by_each_groups_models_that_never_met_them(layout):
    manifest = read_manifest(layout.utterances)
    scored = read_table(layout.recipe("plain") / "cross_groups.tsv")
    assert len(scored.drop_duplicates(["group", "other", "speaker"])) == len(scored) == 2 * 2 * 4
    for row in scored.itertuples():
        met = {u.speaker for u in manifest if u.split_in(row.fold) == "train"}
        assert len(met) == 2 and row.speaker not in met


def test_other_voices_cost_accuracy_and_the_difference_is_from_the_speakers_own_models(layout):
    cross = table(layout, "cross_groups", recipe="plain").set_index(["group", "other"])
    lost = cross.loc["5", "14"]
    own = cross.loc["14", "14"]
    assert lost.difference == pytest.approx(lost.accuracy - own.accuracy)
    assert lost.low < lost.difference < lost.high < 0
    assert lost.reference_phones == own.reference_phones


def test_add_between_groups_is_that_of_the_two_models_averaged_over_folds(layout):
    add = table(layout, "cross_add", recipe="plain", method="variational")
    phone = add["phone"].iloc[0]
    each = [
        average_divergence(
            *(
                read_models(layout.experiment("plain", g, fold).models(LAST))[phone]
                for g in ("5", "14")
            ),
            "variational",
        )
        for fold in (1, 2)
    ]
    both_ways = rows_where(add, phone=phone).query("group != other")["add"]
    assert list(both_ways) == pytest.approx([np.mean(each)] * 2)


def test_groups_with_their_own_lda_have_no_add_between_them_and_say_why(layout):
    add = table(layout, "cross_add", recipe="adapted")
    apart = add["group"] != add["other"]
    assert apart.sum() == 4 and (add["add"].isna() == apart).all()
    assert set(add["reason"][apart]) == {cross_test.OTHER_SPACE}


def test_durations_and_states_account_for_every_aligned_frame(layout):
    keys = ["recipe", "group"]
    frames = list(table(layout, "aligned")["speech_frames"])
    durations, states = table(layout, "durations"), table(layout, "states")
    assert durations.groupby([*keys, "phone"])["probability"].sum().to_numpy() == pytest.approx(1)
    for rows, column in ((durations, "frames"), (states, "aligned_visits")):
        totals = (rows[column] * rows["tokens"]).groupby([rows[k] for k in keys], sort=False).sum()
        assert list(totals) == pytest.approx(frames)


def test_speech_depends_on_its_past_more_than_the_models_and_they_more_than_chance(layout):
    bits = table(layout, "information", recipe="plain", lag=1).groupby("source")["same_feature"]
    assert bits.min()["speech"] > bits.max()["model"]
    assert bits.min()["model"] > 0.02 > bits.max()["independent"]
    model = table(layout, "neighbours", source="model")
    assert set(model["recipe"]) == {"plain"}
    assert model["bits_given_state"].max() < 0.05 < model["bits"].min()
    assert list(model["least_states"]) == pytest.approx(list(2 ** model["bits"]))


def test_the_models_variance_is_near_that_of_the_frames_that_they_expect(layout):
    variances = table(layout, "autocovariance", lag=0)
    ratios = (variances["model"] / variances["speech"]).groupby(variances["recipe"]).median()
    assert ratios.to_numpy() == pytest.approx(1, abs=0.3)


def test_threads_change_no_byte(study, layout, copy):
    recipe = study.recipes[0]
    cross_test.run(copy.root, "plain", FOLDS, recipe, 0, threads=2)
    diagnose.run(copy.root, "plain", FOLDS, LAST, recipe.features, study.diagnostics, 0, threads=2)
    for name in OPTIONAL:
        first, again = (where.recipe("plain") / f"{name}.tsv" for where in (layout, copy))
        assert first.read_bytes() == again.read_bytes()


def test_a_group_that_cannot_be_aligned_is_counted_and_the_report_is_still_drawn(
    study, copy, own_sections
):
    unsayable = [Word("x", ["no-such-phone"])]
    manifest = read_manifest(copy.utterances)
    write_manifest(
        copy.utterances, [replace(u, words=unsayable) if u.group == "5" else u for u in manifest]
    )
    plain = study.model_copy(update={"recipes": study.recipes[:1]})
    diagnose.run(copy.root, "plain", FOLDS, LAST, study.features, study.diagnostics, 0)
    correlate.run(copy.root, plain)
    lost = table(copy, "aligned", group="5")[["utterances", "unaligned", "speech_frames"]]
    assert lost.to_numpy().tolist() == [[20, 20, 0]]
    draw.run(copy.root, study.report)
    assert "nan<" not in copy.report.read_text(encoding="utf-8")


def test_the_report_shows_it_all_and_names_nobody(study, layout, own_sections):
    draw.run(layout.root, study.report)
    page = layout.report.read_text(encoding="utf-8")
    assert "lie in different feature spaces" in page
    assert "Models on other groups" in page and "Durations by phone" in page
    names = "cross_groups durations phone_durations-5 states-14 autocovariance information"
    for name in [*names.split(), "information_same_feature"]:
        with Image.open(layout.figures / "plain" / f"{name}.png") as image:
            pixels = np.asarray(image)
        assert pixels[[0, -1]].min() == pixels[:, [0, -1]].min() == 255, name
    shared = [layout.report, *layout.tables.iterdir(), *layout.figures.rglob("*.tex")]
    assert not [path for path in shared if b"Wilhelmina" in path.read_bytes()]


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("cross_add", None, "lacks cross_add.tsv"),
        ("durations", lambda rows: rows.drop(columns="tokens"), 'column "tokens"'),
        ("states", lambda rows: rows_where(rows, group="5"), "does not list the study's"),
    ],
)
def test_a_damaged_optional_table_is_named(study, copy, name, damage, message):
    path = copy.tables / f"{name}.tsv"
    write_table(path, damage(read_table(path))) if damage else path.unlink()
    with pytest.raises(InputError, match=message):
        draw.run(copy.root, study.report)


def test_the_layout_lists_exactly_the_tables_that_a_study_writes(study, layout, tmp_path):
    plain = fake_study(tmp_path, groups=["6"], recipes=[("default", 2)])
    correlate.run(tmp_path, plain)
    assert not set(tables_of(plain)) & set(OPTIONAL)
    for settings, folder in ((plain, tmp_path), (study, layout.root)):
        assert {path.stem for path in folder.glob("tables/*.tsv")} == set(tables_of(settings))
