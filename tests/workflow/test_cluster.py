import json
import os
import re
import shlex
import sys
from collections import defaultdict
from importlib.util import find_spec

import pytest

from hmmdiv.settings.load import parse_study
from hmmdiv.study import resources as estimates
from workflow import runs, stand_in_scheduler

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not find_spec("snakemake_executor_plugin_slurm"), reason="needs the cluster extra"
    ),
]

OPTIONS = {
    "slurm": "--slurm-init-seconds-before-status-checks 1"
    " --default-resources slurm_account=speech slurm_partition=short",
    "generic": "--seconds-between-status-checks 1 --latency-wait 2"
    " --default-resources account=speech partition=short",
}
REQUEST = {
    "slurm": r"-A speech -p short -t (?P<runtime>\d+) --mem (?P<mem>\d+) "
    r".*--cpus-per-task=(?P<cores>\d+)",
    "generic": r"-A speech -q short -l select=1:ncpus=(?P<cores>\d+):mem=(?P<mem>\d+)mb"
    r" -l walltime=(?P<runtime>\d+):00",
}


@pytest.fixture
def queue(tmp_path):
    """The stand-ins' folder, which is also to lead the PATH."""
    folder = tmp_path / "queue"
    folder.mkdir()
    for name in stand_in_scheduler.COMMANDS:
        call = shlex.join([sys.executable, "-S", stand_in_scheduler.__file__, str(folder), name])
        (folder / name).write_text(f'#!/bin/sh\nexec {call} "$@"\n')
        (folder / name).chmod(0o755)
    return folder


@pytest.mark.parametrize(
    ("profile", "status"), [("slurm", "sacct"), ("slurm", "squeue"), ("generic", "qstat")]
)
def test_an_executor_gives_the_local_tables_and_retries_a_killed_job(
    profile, status, queue, first_run, corpus, tmp_path
):
    settings = runs.study(corpus, iterations_per_job=2 if profile == "generic" else None)
    runs.save(tmp_path, settings)
    # With a core for every two seconds of work, even this study's training is worth two.
    environment = runs.edited_package(
        tmp_path,
        "study/resources.py",
        "ceil(self.seconds / 60)",
        "ceil(self.seconds / 2)",
    )
    environment["PATH"] = f"{queue}{os.pathsep}{os.environ['PATH']}"
    options = ["--profile", profile, "--jobs", 2, *OPTIONS[profile].split()]
    if status == "squeue":
        options += ["--slurm-status-command", status]
    assert "Warning" not in runs.hmmdiv_run(tmp_path, *options, environment=environment)
    assert runs.tables(tmp_path / "out") == first_run.tables

    assert (queue / f"{status}.called").exists()

    requests = defaultdict(list)
    for file in sorted(queue.glob("*.json"), key=lambda file: int(file.stem)):
        submission = json.loads(file.read_text())
        job = re.search(r"--target-jobs '?([\w:=-]+)", submission["script"])[1]
        request = re.search(REQUEST[profile], " ".join(submission["arguments"]))
        assert request, submission
        requests[job].append([int(request[name]) for name in ("cores", "mem", "runtime")])
    assert {job.partition(":")[0].partition("_from")[0] for job in requests} == {
        *("compile_kernels", "prepare_corpus", "extract_features", "train", "recognize"),
        *("screen_transcripts", "hold_out", "tune", "measure_divergence", "correlate", "draw"),
    }, "trivial rules stay on the submitting host"

    sizes = estimates.Sizes(tmp_path / "out" / "corpus" / "groups.tsv", folds=1, recipes=1)
    recipe = parse_study(settings).recipes[0]
    iterations = range(1, (settings["iterations_per_job"] or 3) + 1)
    cost = estimates.training(sizes.corpus, sizes.group("6"), recipe, iterations)
    memory, minutes = cost.mem_mb(1, threads=2), cost.runtime(1)
    assert requests.pop(stand_in_scheduler.VICTIM) == [
        [2, memory, minutes],
        [2, 2 * memory, 2 * minutes],
    ]
    assert requests["correlate:"][0][0] == 1
    assert all(len(attempts) == 1 for attempts in requests.values())


@pytest.mark.parametrize("lost", ["recognize:experiment=12", "correlate:"])
def test_a_job_that_leaves_the_queue_without_starting_is_a_failure(lost, queue, finished, corpus):
    runs.save(finished, runs.study(corpus, recognition={"bigram_weight": 2}))
    (queue / "loses").write_text(lost)
    options = ["--profile", "generic", "--retries", 0, *OPTIONS["generic"].split()]
    environment = {"PATH": f"{queue}{os.pathsep}{os.environ['PATH']}"}
    printed = runs.hmmdiv_run(finished, *options, succeeds=False, environment=environment)
    assert "never started" in printed
    assert not (finished / "out/tables/summary.txt").exists()
