import re
import shutil

import pytest
import yaml

from hmmdiv.cli.export_files import export
from hmmdiv.files.tsv import read_rows
from hmmdiv.settings.load import load_study
from workflow import runs


def test_a_run_shows_progress_and_ends_with_the_summary_and_the_report(first_run):
    printed = first_run.printed
    assert "Training group 6, iterations 1-3" in printed
    assert ".npz" not in printed
    assert first_run.tables["summary.txt"].decode() in printed
    assert printed.splitlines()[-3] == f"Report:  {first_run.output.name}/report.html"


def test_the_folder_records_the_resolved_config_and_each_jobs_log_and_benchmark(first_run):
    output = first_run.output
    recorded = output / "resolved-config.yaml"
    assert load_study([recorded]) == load_study([first_run.folder / "study.yaml"])
    assert yaml.safe_load(recorded.read_text("utf-8"))["model"]["states"] == 3
    jobs, logs, benchmarks = (
        {path.relative_to(output / name).with_suffix("") for path in runs.times(output / name)}
        for name in ("jobs", "logs", "benchmarks")
    )
    assert len(jobs) == 14
    assert jobs == logs == benchmarks


def test_a_finished_studys_models_export_with_its_search_and_hypotheses(first_run, tmp_path):
    models = first_run.output / "recipes/default/6/models/03.npz"
    _trimmed, hvite, hresults, _ = export(models, tmp_path / "htk", None, features=False)
    assert hvite.startswith("HVite")
    (chosen,) = read_rows(first_run.output / "tables/tuning.tsv")
    assert f" -s {chosen['bigram_weight']} -p {chosen['insertion_penalty']} " in hvite
    assert hresults.startswith("HResults")


def test_a_second_run_does_nothing(first_run):
    before = runs.times(first_run.output)
    assert "Nothing to be done" in runs.snakemake(first_run.folder)
    assert runs.times(first_run.output) == before


def test_tables_are_the_same_on_one_core_and_with_split_iterations(first_run, corpus, tmp_path):
    runs.save(tmp_path, runs.study(corpus, iterations_per_job=2), encoding="utf-16")
    printed = runs.hmmdiv_run(tmp_path, "out/tables/summary.txt", "--cores", 1)
    assert "Recognising group 12, iteration 3" in printed
    assert runs.tables(tmp_path / "out") == first_run.tables
    hypotheses = "recipes/default/6/hypotheses.tsv"
    assert (tmp_path / "out" / hypotheses).read_bytes() == (
        first_run.output / hypotheses
    ).read_bytes()


def test_figures_are_redrawn_from_the_tables_alone(first_run, tmp_path):
    shutil.copytree(first_run.output / "tables", tmp_path / "out" / "tables")
    (tmp_path / "out" / "logs").mkdir()
    (tmp_path / "out" / "logs" / "figures.log").write_text("of an earlier redrawing")
    runs.save(tmp_path, runs.study(tmp_path / "gone"))
    runs.snakemake(tmp_path, "figures")
    assert (tmp_path / "out/report.html").read_bytes() == (
        first_run.output / "report.html"
    ).read_bytes()
    assert not (tmp_path / "out" / "recipes").exists()


def test_snakemakes_report_has_the_figures_with_captions(first_run, tmp_path):
    runs.snakemake(first_run.folder, "--report", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "darker is closer" in page


def test_the_workflow_passes_snakemakes_lint(tmp_path):
    assert "good condition" in runs.run(runs.SNAKEMAKE, tmp_path, "--lint")


@pytest.mark.parametrize(
    ("start", "text", "encoding", "message"),
    [
        (runs.snakemake, "corpus: {format: kaldi, path: gone}", "utf-8-sig", "gone does not exist"),
        (runs.hmmdiv_run, "corpus:\n\tformat: synthetic", "utf-16", "line 2.* spaces, not tabs"),
    ],
)
def test_a_bad_config_stops_before_any_work(tmp_path, start, text, encoding, message):
    (tmp_path / "study.yaml").write_text(text, encoding=encoding)
    *before, last = start(tmp_path, succeeds=False).splitlines()
    assert re.match(f"Error: .*{message}", last)
    assert len(before) == (start is runs.snakemake), "only Snakemake's line about its profile"
    assert not (tmp_path / "results").exists()
