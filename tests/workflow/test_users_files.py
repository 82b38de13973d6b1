"""Nothing of the user's is lost, whatever is in or around the output."""

import os
import random
import shutil
from pathlib import Path

import pytest

from hmmdiv.errors import InputError
from hmmdiv.settings.load import parse_study
from hmmdiv.study.earlier import set_aside
from hmmdiv.study.layout import Layout
from hmmdiv.study.ledger import Ledger
from hmmdiv.study.ownership import require_usable
from workflow import runs

HMMDIV = runs.HMMDIV_RUN[:-1]


def plant(path, content="mine"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "name",
    ["tables/speakers.tsv", "report.html", "figures/default/x.svg", "corpus/a.wav", "logs/a.log"],
)
def test_a_first_run_is_refused_where_it_would_meet_the_users_files(name, corpus, tmp_path):
    plant(tmp_path / name)
    with pytest.raises(InputError, match=f"holds .*{name}, which hmmdiv did not make"):
        require_usable(parse_study(runs.study(corpus, output=str(tmp_path))), [])


def test_other_files_beside_a_first_runs_are_no_obstacle(corpus, tmp_path):
    for name in ("notes.txt", "plots/a.png", "corpus/missing_words.txt", "tables/.DS_Store"):
        plant(tmp_path / name)
    require_usable(parse_study(runs.study(corpus, output=str(tmp_path))), [])


def test_an_output_that_holds_the_corpus_is_refused_before_any_write(corpus, tmp_path):
    (tmp_path / "corpus").mkdir()
    shutil.copy(corpus / "corpus.tsv", tmp_path / "corpus" / "utterances.tsv")
    settings = runs.study(corpus, output=".")
    settings["corpus"] |= {"path": "corpus/utterances.tsv", "audio": str(corpus)}
    runs.save(tmp_path, settings)
    before = contents(tmp_path)
    for printed in (
        runs.run(HMMDIV, tmp_path, "check", succeeds=False),
        runs.snakemake(tmp_path, "--no-hooks", succeeds=False),
    ):
        assert "holds corpus/utterances.tsv, which hmmdiv did not make" in printed
    shutil.rmtree(tmp_path / ".snakemake")
    assert contents(tmp_path) == before
    assert {path.name for path in tmp_path.iterdir()} == {"corpus", "study.yaml"}


def test_a_studys_own_table_is_refused_as_its_input_but_its_split_is_not(finished, corpus):
    def with_speakers(name):
        settings = runs.study(corpus, output=str(finished / "out"))
        settings["corpus"]["speakers"] = str(finished / "link.tsv")
        (finished / "link.tsv").unlink(missing_ok=True)
        (finished / "link.tsv").symlink_to(finished / "out" / name)
        return parse_study(settings)

    require_usable(with_speakers("corpus/split.tsv"), [])
    with pytest.raises(InputError, match="which the study reads"):
        require_usable(with_speakers("tables/speakers.tsv"), [])


def test_check_puts_missing_words_in_the_home_folder_that_a_tilde_means(corpus, tmp_path):
    settings = runs.study(corpus, output="~/res")
    plant(tmp_path / "few.txt", (corpus / "lexicon.txt").read_text().split("\n", 20)[20])
    settings["corpus"] |= {"lexicon": "few.txt"}
    runs.save(tmp_path, settings)
    runs.run(HMMDIV, tmp_path, "check", succeeds=False, environment={"HOME": str(tmp_path / "me")})
    assert (tmp_path / "me/res/corpus/missing_words.txt").exists()
    assert not (tmp_path / "~").exists()


def test_added_files_stay_and_edited_ones_are_kept_without_hooks(finished, corpus):
    output = finished / "out"
    added = [output / "figures/default/mine.svg", output / "tables/notes.tsv"]
    for path in [*added, output / "figures/default/results.tex"]:
        plant(path, f'"{path.name}\t\n\t\t')
    runs.save(finished, runs.study(corpus, report={"formats": ["svg"]}))
    printed = runs.snakemake(finished, "--no-hooks")
    assert all(path.read_text().startswith(f'"{path.name}') for path in added)
    (kept,) = contents(output / "earlier")
    assert kept.read_text().startswith('"results.tex')
    assert kept.parents[2].name in printed
    assert "tabular" in (output / "figures/default/results.tex").read_text()


def test_deleting_all_output_keeps_what_was_edited(finished):
    plant(finished / "out/tables/iterations.tsv")
    runs.snakemake(finished, "--delete-all-output")
    assert not (finished / "out/tables/add.tsv").exists()
    assert b"mine" in contents(finished / "out/earlier").values()


def test_a_dry_run_of_deleting_changes_nothing(finished, corpus):
    runs.save(finished, runs.study(corpus, recognition={"bigram_weight": 2}))
    before = runs.times(finished / "out")
    assert "Would delete" in runs.snakemake(finished, "--delete-all-output", "--dry-run")
    assert runs.times(finished / "out") == before


def test_results_of_version_0_1_are_set_aside_whole_and_in_one_folder(tmp_path):
    layout = Layout(tmp_path)
    names = ["tables/groups.tsv", "tables/summary.txt", "corpus/split.tsv"]
    for name in [*names, "earlier/2001-01-01T000000Z/tables/groups.tsv"]:
        plant(tmp_path / name, "the same in both studies")
    os.utime(layout.conclusion, (1e9, 1e9))
    kept = set_aside(Ledger(layout, "plan"))
    Ledger(layout, "a later job").keep(tmp_path / "corpus/split.tsv")
    assert set(contents(kept)) == {kept / name for name in names}


def test_the_report_command_keeps_a_page_that_it_did_not_make(first_run, tmp_path):
    shutil.copytree(first_run.output / "tables", tmp_path / "tables")
    plant(tmp_path / "report.html")
    runs.run(HMMDIV, tmp_path, "report", ".")
    assert list(contents(tmp_path / "earlier").values()) == [b"mine"]


@pytest.mark.slow
def test_a_study_of_version_0_1_is_taken_over_and_its_results_are_kept(finished, first_run):
    """That version kept no ledger, no checkpoints, and only a digest in each record."""
    output = finished / "out"
    for folder in [output / ".hmmdiv", *output.glob("recipes/*/*/checkpoints")]:
        shutil.rmtree(folder)
    for record in output.rglob("*.sha256"):
        record.write_text("0" * 64 + "\n")
    old = {name: (output / name).read_bytes() for name in ("recipes/default/6/models/03.npz",)}
    runs.snakemake(finished)
    assert runs.tables(output) == first_run.tables
    (kept,) = (output / "earlier").iterdir()
    assert runs.tables(kept) == first_run.tables
    assert {name: (kept / name).read_bytes() for name in old} == old
    assert "Nothing to be done" in runs.snakemake(finished)


@pytest.mark.slow
def test_an_edited_log_is_kept_though_its_jobs_record_was_edited_later(finished):
    plant(finished / "out/logs/draw.log", "my note on the log")
    plant(finished / "out/jobs/draw.sha256")
    runs.snakemake(finished)
    assert b"my note on the log" in contents(finished / "out/earlier").values()


CHANGES = [
    {},
    {"report": {"formats": ["svg"]}},
    {"recognition": {"bigram_weight": 3}},
    {"training": {"mixtures": [1, 1, 1, 2]}},
    {"diagnostics": {"durations": True}},
    {"groups": [12]},
    {"recipes": [{"name": "default"}, {"name": "b", "model": {"states": 2}}]},
    {"iterations_per_job": 2},
]
NOT_MADE_YET = [
    *("figures/default/mine.svg", "figures/default/by_age.svg", "figures/b/by_age.png"),
    *("tables/notes.tsv", "tables/durations.tsv", "recipes/default/durations.tsv"),
    *("recipes/default/6/models/04.npz", "recipes/b/12/training.tsv", "corpus/lexicon.txt"),
    *("features/notes.txt", "logs/mine.log", "jobs/mine.sh", "earlier/mine/tables/add.tsv"),
    *("notes.txt", "../beside.txt", "../out2/tables/add.tsv"),
]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_every_byte_of_the_users_is_found_again_after_any_rerun(seed, finished, corpus):
    rng, output, mine = random.Random(seed), finished / "out", []
    for settings in rng.sample(CHANGES, 3):
        ours = sorted(p for p in contents(output) if not {"earlier", ".hmmdiv"} & set(p.parts))
        for path in [*rng.sample(ours, 8), *(output / n for n in rng.sample(NOT_MADE_YET, 8))]:
            path.parent.mkdir(parents=True, exist_ok=True)
            before = path.read_bytes() if path.exists() else b""
            mine = [content for content in mine if content != before]
            mine.append(before + f"\nmine {rng.random()}\n".encode())
            path.write_bytes(mine[-1])
        runs.save(finished, runs.study(corpus, **settings))
        runs.snakemake(finished, *rng.choice([[], ["--no-hooks"], ["--no-hooks", "--forceall"]]))
        found = set(contents(finished).values())
        assert [content[-60:] for content in mine if content not in found] == [], settings
    assert not list(Path(output).rglob(".partial-*"))
