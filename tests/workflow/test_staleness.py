import os
import shutil
import sys

import numpy as np
import pytest
import soundfile
import yaml

from hmmdiv import load_models
from hmmdiv.files.whole import write_text
from hmmdiv.settings.features import FeatureSettings
from hmmdiv.study.digest import dependencies
from hmmdiv.study.layout import Layout
from hmmdiv.study.records import guarded
from workflow import runs

FEATURES = f"out/features/{FeatureSettings().store_name}.mfcc"


def test_the_bigram_weight_reruns_recognition_but_not_training(finished, first_run, corpus):
    output = finished / "out"
    models, everything = runs.times(output, "checkpoints/*"), runs.times(output)
    runs.save(finished, runs.study(corpus, recognition={"bigram_weight": 2}))
    assert runs.planned(finished) == {"tune", "recognize", "correlate", "draw"}
    assert runs.times(output) == everything, "a dry run changes nothing"

    runs.snakemake(finished, "out/tables/summary.txt", "--no-hooks")
    assert load_models(output / "recipes/default/6/models/03.npz").search.bigram_weight == 2
    assert runs.times(output, "checkpoints/*") == models
    assert runs.tables(output)["iterations.tsv"] != first_run.tables["iterations.tsv"]
    (kept,) = (output / "earlier").iterdir()
    assert runs.tables(kept) == first_run.tables
    assert (kept / "report.html").exists()
    assert not (output / "report.html").exists(), "it showed the earlier tables"


def test_diagnostics_add_their_tables_to_a_finished_study_and_change_no_other(
    finished, first_run, corpus
):
    models = runs.times(finished / "out", "checkpoints/*")
    asked = {"cross_groups": True, "durations": True}
    runs.save(finished, runs.study(corpus, diagnostics=asked))
    runs.snakemake(finished, "out/tables/summary.txt")
    tables = runs.tables(finished / "out")
    changed = {name for name in tables if tables[name] != first_run.tables.get(name)}
    new = {"cross_groups", "cross_add", "aligned", "durations", "states"}
    assert changed == {f"{name}.tsv" for name in (*new, "settings")}
    assert runs.times(finished / "out", "checkpoints/*") == models


def test_an_edited_recording_of_the_same_length_and_age_gets_new_features(corpus, tmp_path):
    own = shutil.copytree(corpus, tmp_path / "corpus")
    runs.save(tmp_path, runs.study(own))
    runs.snakemake(tmp_path, FEATURES)
    before = (tmp_path / FEATURES).read_bytes()
    recording = next(own.rglob("*.wav"))
    samples, rate = soundfile.read(recording)
    soundfile.write(recording, np.flip(samples), rate)
    os.utime(recording, (1e9, 1e9))
    runs.snakemake(tmp_path, FEATURES)
    assert (tmp_path / FEATURES).read_bytes() != before


def test_a_copy_whose_files_are_dated_backwards_is_up_to_date(finished):
    output = finished / "out"
    for path, time in runs.times(output).items():
        os.utime(path, ns=(0, 3 * 10**18 - time))
    (output / "resolved-config.yaml").unlink()
    assert "Nothing to be done" in runs.snakemake(finished)
    assert (output / "resolved-config.yaml").exists()


def test_the_resolved_config_given_back_has_nothing_to_do(finished):
    settings = yaml.safe_load((finished / "out/resolved-config.yaml").read_bytes())
    runs.save(finished, settings | {"output": "out"})
    assert runs.planned(finished) == set()


def test_a_deleted_table_of_the_corpus_is_made_again(finished):
    (finished / "out/corpus/groups.tsv").unlink()
    assert "prepare_corpus" in runs.planned(finished)


def test_another_runs_table_that_is_copied_back_is_stale(finished):
    layout = Layout(finished / "out")
    with guarded(layout, "an earlier run"):
        write_text(layout.table("iterations"), "of other settings")
    assert runs.planned(finished) == {"correlate", "draw"}


def test_a_run_that_stops_short_of_the_tables_prints_no_summary_of_other_settings(finished, corpus):
    runs.save(finished, runs.study(corpus, recognition={"bigram_weight": 2}))
    assert "accuracy %" not in runs.snakemake(finished, "out/recipes/default/6/models/03.npz")


def test_an_edit_to_the_decoder_reruns_recognition_but_not_training(finished):
    edited = runs.edited_package(finished, "inference/decode.py", '"""', '""" ')
    reruns = {"hold_out", "tune", "recognize", "correlate", "draw"}
    assert runs.planned(finished, environment=edited) == reruns


def test_a_module_behind_a_relative_import_is_part_of_a_stages_code(tmp_path):
    edited = runs.edited_package(
        tmp_path, "study/stages/join_parts.py", "import shutil", "from ...training import lda"
    )
    script = "from hmmdiv.study.digest import dependencies as of; print(*of('join_parts')[0])"
    assert "training/lda.py" in runs.run(
        [sys.executable, "-c", script], tmp_path, environment=edited
    )


@pytest.mark.parametrize(
    ("stage", "used", "unused"),
    [
        ("prepare_corpus", "corpus/readers/timit.py", "training/update.py"),
        ("extract_features", "features/htk_channels.py", "training/update.py"),
        ("train", "kernels/simd.py", "report/page.py"),
        ("recognize", "inference/scoring.py", "divergence/add.py"),
        ("measure_divergence", "divergence/methods/bound.py", "training/update.py"),
        ("draw", "report/templates/report.css", "kernels/simd.py"),
    ],
)
def test_a_stage_depends_on_the_code_that_it_can_run(stage, used, unused):
    files = {"/".join(path.parts).rpartition("/hmmdiv/")[2] for path in dependencies(stage)[0]}
    assert used in files
    assert unused not in files


@pytest.mark.slow
def test_a_new_version_keeps_the_earlier_tables(finished, first_run):
    metadata = finished / "site" / "hmmdiv-99.0.dist-info" / "METADATA"
    metadata.parent.mkdir(parents=True)
    metadata.write_text("Metadata-Version: 2.1\nName: hmmdiv\nVersion: 99.0\n")
    upgraded = runs.edited_package(finished, "training/update.py", '"""', '""" ')
    printed = runs.snakemake(finished, environment=upgraded)
    assert "Training" in printed
    assert "Computing features" not in printed
    (kept,) = (finished / "out" / "earlier").iterdir()
    assert f"are kept in out/earlier/{kept.name}" in printed
    assert runs.tables(kept) == first_run.tables
    assert b"hmmdiv\t99.0" in runs.tables(finished / "out")["versions.tsv"]


@pytest.mark.slow
def test_a_group_or_recipe_taken_out_of_the_config_leaves_the_tables(finished, corpus):
    def rows():
        lines = (finished / "out/tables/iterations.tsv").read_text().splitlines()[1:]
        return {tuple(line.split("\t")[:2]) for line in lines}

    recipes = [{"name": "default"}, {"name": "two {states}", "model": {"states": 2}}]
    runs.save(finished, runs.study(corpus, recipes=recipes))
    runs.snakemake(finished)
    assert rows() == {(recipe["name"], group) for recipe in recipes for group in ("6", "12")}
    runs.save(finished, runs.study(corpus, groups=[12]))
    runs.snakemake(finished)
    assert rows() == {("default", "12")}
    assert not any(b"{states}" in table for table in runs.tables(finished / "out").values())
    figures = [path.name for path in (finished / "out" / "figures").rglob("*")]
    assert "add_matrices-12.png" in figures
    assert "add_matrices-6.png" not in figures


@pytest.mark.slow
@pytest.mark.parametrize("name", ["lexicon.txt", "corpus.tsv"])
def test_an_edited_lexicon_or_transcript_retrains(corpus, tmp_path, name):
    own, model = shutil.copytree(corpus, tmp_path / "corpus"), "out/recipes/default/6/models/03.npz"
    runs.save(tmp_path, runs.study(own))
    runs.snakemake(tmp_path, model)
    before = (tmp_path / model).read_bytes()
    rows = [line.split("\t") for line in (own / "corpus.tsv").read_text().splitlines()]
    sentence = next(row[4] for row in rows if row[2:4] == ["6", "train"])
    word = sentence.split()[0]
    entry = next(e for e in (own / "lexicon.txt").read_text().splitlines() if e.split()[0] == word)
    old = entry if name == "lexicon.txt" else sentence
    (own / name).write_text((own / name).read_text().replace(old, f"{old} {old.split()[-1]}"))
    runs.snakemake(tmp_path, model)
    assert (tmp_path / model).read_bytes() != before


@pytest.mark.slow
def test_settings_changed_and_changed_back_under_another_split_give_the_first_tables(
    finished, first_run, corpus
):
    other = runs.study(corpus, iterations_per_job=2, model={"states": 2})
    for settings in (other, runs.study(corpus)):
        shutil.rmtree(finished / ".snakemake", ignore_errors=True)
        runs.save(finished, settings)
        runs.snakemake(finished, "out/tables/summary.txt")
    assert runs.tables(finished / "out") == first_run.tables
