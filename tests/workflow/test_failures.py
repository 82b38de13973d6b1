import os
import random
import resource
import signal
import subprocess
import time

import pytest

from hmmdiv.settings.features import FeatureSettings
from workflow import runs

STORE = f"features/{FeatureSettings().store_name}.mfcc"


@pytest.mark.parametrize(
    "name", ["recipes/default/6/models/02.npz", pytest.param(STORE, marks=pytest.mark.slow)]
)
def test_a_damaged_file_is_named_and_made_again(finished, first_run, name):
    damaged = finished / "out" / name
    status, content = damaged.stat(), bytearray(damaged.read_bytes())
    content[1000::5000] = bytes(byte ^ 1 for byte in content[1000::5000])
    damaged.write_bytes(content)
    os.utime(damaged, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert f"out/{name} is not as" in runs.snakemake(finished, "out/tables/summary.txt")
    assert damaged.read_bytes() == (first_run.output / name).read_bytes()
    assert runs.tables(finished / "out") == first_run.tables


@pytest.mark.parametrize(
    ("name", "rerun"),
    [
        ("tables/confusions.tsv", {"correlate", "draw"}),
        ("figures/default/results.tex", {"draw"}),
        ("recipes/default/6/models/02.npz", {"recognize", "correlate", "draw"}),
        ("corpus/suspect.tsv", {"screen_transcripts", "require_fit", "correlate", "draw"}),
        (STORE, set()),
    ],
)
def test_a_deleted_result_is_made_again_but_deleted_features_are_not(finished, name, rerun):
    (finished / "out" / name).unlink()
    assert runs.planned(finished) == rerun


@pytest.mark.slow
def test_making_a_deleted_table_again_leaves_nothing_in_earlier(finished, first_run):
    (finished / "out/tables/confusions.tsv").unlink()
    runs.snakemake(finished)
    assert runs.tables(finished / "out") == first_run.tables
    assert not (finished / "out/earlier").exists()


@pytest.mark.slow
def test_a_study_resumes_after_a_write_fails_for_lack_of_space(first_run, corpus, tmp_path):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))

    runs.save(tmp_path, runs.study(corpus))
    printed = runs.hmmdiv_run(tmp_path, succeeds=False, preexec_fn=limit_files)
    assert STORE in printed.splitlines()[-2]
    assert "Free some space" in printed.splitlines()[-2]
    assert not list((tmp_path / "out" / "features").glob("*"))
    runs.hmmdiv_run(tmp_path)
    assert runs.tables(tmp_path / "out") == first_run.tables


@pytest.mark.slow
def test_a_study_killed_at_twenty_random_moments_resumes_to_the_same_tables(
    first_run, corpus, tmp_path
):
    """Each kill comes a random time after a random job starts. A study may take several."""
    rng, kills, studies = random.Random(0), [], 0
    while len(kills) < 20:
        studies += 1
        folder = tmp_path / str(studies)
        folder.mkdir()
        runs.save(folder, runs.study(corpus, iterations_per_job=rng.choice([None, 2])))
        while moment := _run_or_kill(folder, rng, kill=len(kills) < 20):
            kills.append(moment)
        assert runs.tables(folder / "out") == first_run.tables, kills
        assert (folder / "out/report.html").exists()
        assert not list(folder.rglob(".partial-*"))
    print(f"{studies} studies, killed after:", *kills, sep="\n")


def _run_or_kill(folder, rng, kill):
    """The last job to start before the kill, or None if the run finished."""
    command = [*runs.HMMDIV_RUN, "study.yaml", "--cores", "2"]
    with subprocess.Popen(
        command,
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        start_new_session=True,
    ) as process:
        printed = []
        for line in process.stdout:
            printed.append(line)
            if kill and line.startswith("[") and rng.random() < 0.35:
                time.sleep(rng.uniform(0, 1.5))
                if process.poll() is None:
                    os.killpg(process.pid, signal.SIGKILL)
                    return line.strip()
    assert process.returncode == 0, "".join(printed)
    return None
