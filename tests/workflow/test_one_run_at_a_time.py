import os
import subprocess

import pytest

from hmmdiv.errors import InputError
from hmmdiv.files.whole import write_text
from hmmdiv.study import ownership
from hmmdiv.study.layout import Layout
from hmmdiv.study.records import guarded
from workflow import runs


def test_a_run_from_another_folder_is_refused_while_the_output_is_held(finished, corpus):
    elsewhere, before = finished / "elsewhere", runs.times(finished / "out")
    elsewhere.mkdir()
    runs.save(elsewhere, runs.study(corpus, output="../out", model={"states": 2}))
    with ownership.lock(Layout(finished / "out")):
        assert "another run is using ../out" in runs.snakemake(elsewhere, succeeds=False)
        printed = runs.run(runs.HMMDIV_RUN[:-1], finished, "report", "out", succeeds=False)
        assert "another run is using out" in printed
    assert runs.times(finished / "out") == before


def test_a_job_that_outlives_its_run_writes_nothing(tmp_path, monkeypatch):
    layout = Layout(tmp_path)
    ownership.start_run(layout, "first")
    monkeypatch.setenv(ownership.RUN_VARIABLE, "first")
    with guarded(layout, "job"):
        write_text(layout.conclusion, "the first run's")
        with monkeypatch.context() as later:
            later.delenv(ownership.RUN_VARIABLE)
            ownership.start_run(layout, "second")
        with pytest.raises(InputError, match="a later run has taken over"):
            write_text(layout.conclusion, "too late")
    assert layout.conclusion.read_text() == "the first run's"


PBS = "Job id Name User Time S Queue\n------\n7.server hmmdiv me 0 {} short"
SGE = "job-ID prior name user state\n77 0.5 other me r\n7 0.5 hmmdiv me {} 01/04/2027"


@pytest.mark.parametrize(
    ("listing", "state", "status"),
    [
        *((PBS, state, "running") for state in "QRE"),
        *((SGE, state, "running") for state in ("qw", "r")),
        (PBS, "H", "failed"),
        (SGE, "Eqw", "failed"),
        (SGE, "hqw", "failed"),
        (PBS, "C", "success"),
        ("qstat: Unknown Job Id 7", "", "success"),
        ("Connection refused", "", "running"),
    ],
)
def test_a_job_that_is_held_or_in_error_has_failed_and_is_cancelled(
    listing, state, status, tmp_path
):
    # SGE's qstat takes no bare id.
    refusal = '[ "$1" = 7 ] && exit 1; [ "$1" = -j ] && exit 0\n' * (listing == SGE)
    scripts = {"qstat": f"{refusal}echo '{listing.format(state)}'", "qdel": "touch cancelled"}
    for name, script in scripts.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    printed = subprocess.check_output(
        [runs.ROOT / "workflow/profiles/generic/status.sh", "7" if listing == SGE else "7.server"],
        cwd=tmp_path,
        env={"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"},
        text=True,
    )
    assert printed == f"{status}\n"
    assert (tmp_path / "cancelled").exists() == (status == "failed")
