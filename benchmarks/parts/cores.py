"""One large group on one core and on two. The machine must be idle."""

import shutil
from collections.abc import Iterator

from benchmarks.setting import Setting
from benchmarks.table import Check, Row, duration
from benchmarks.workflow import Study, plain_config, plain_study

STAGES = {"extract_features": "Features", "train": "Training", "recognize": "Recognition"}
LEAST_GAIN = 1.8
SLACK = 1.05
"""The shell and `tee` run beside a job."""


def measure(setting: Setting) -> Iterator[Row]:
    """The whole corpus as one group, by the wall time of the workflow's jobs."""
    small_groups = plain_study(setting).jobs()
    one, two = Study(setting.fresh("one-core")), Study(setting.fresh("two-cores"))
    for cores, study in enumerate((one, two), start=1):
        study.run(plain_config(setting, groups=["0-99"]), cores)
    same = one.cells[0].hypotheses.read_bytes() == two.cells[0].hypotheses.read_bytes()
    check = Check("same hypotheses" if same else "hypotheses differ", same)
    for stage, name in STAGES.items():
        slow, fast = (sum(job.wall for job in study.jobs(stage)) for study in (one, two))
        work = f"{name} of one group of {one.hours:.1f} hours on two cores, wall"
        peer, gain = f"one core {duration(slow)}", slow / fast
        yield Row(
            work, duration(fast), peer, f"{gain:.2f}×", f"{LEAST_GAIN}×", gain >= LEAST_GAIN, check
        )

    at_once = max(
        sum(other.threads for other in small_groups if other.start <= job.start < other.end)
        for job in small_groups
    )
    busiest = max(job.cpu / job.wall / job.threads for job in one.jobs())
    check = Check(f"with a core to spare, a job of one thread uses {busiest:.2f}", busiest < SLACK)
    work = "Most threads given out at once to small groups, on two cores"
    yield Row(work, str(at_once), "", "", "≤ 2", at_once <= 2, check)
    for study in (one, two):
        shutil.rmtree(study.folder)
