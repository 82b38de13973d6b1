"""A study through Snakemake, with the time of each of its jobs."""

import json
import re
import shlex
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.processes import Usage, run
from benchmarks.setting import ROOT, Setting
from hmmdiv.files.tsv import read_rows
from hmmdiv.settings.features import FeatureSettings
from hmmdiv.settings.recipe import USUAL_WEIGHTS
from hmmdiv.study.layout import Experiment, Layout

SNAKEMAKE = (sys.executable, "-m", "snakemake")
RECIPE = "default"

FEATURES = FeatureSettings(trim_silence=False)
"""HCopy's frames. Trimming would leave a fifth fewer to score than the peers have."""

# Bash reads the file that BASH_ENV names before each job, so the workflow runs unchanged.
_JOB_TIMER = """started=$EPOCHREALTIME
trap '{ echo "$started $EPOCHREALTIME"; times; echo "$BASH_EXECUTION_STRING"; } > jobs/$$' EXIT
"""


class Job(NamedTuple):
    """One `python -m hmmdiv.study.stages STAGE ARGUMENTS THREADS`, from its start to its exit."""

    stage: str
    arguments: str
    threads: int
    cpu: float
    start: float
    end: float

    @property
    def wall(self) -> float:
        """Seconds on the clock."""
        return self.end - self.start


class Study:
    """A folder in which Snakemake runs."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.results = folder, Layout(folder / "output")
        self.config = folder / "config.json"

    def run(
        self,
        config: Mapping[str, Any],
        cores: int = 2,
        environment: Mapping[str, str] | None = None,
    ) -> Usage:
        """Run the whole workflow."""
        self.config.write_text(json.dumps({**config, "output": str(self.results.root)}))
        (self.folder / "jobs").mkdir()
        (timer := self.folder / "timer.sh").write_text(_JOB_TIMER)
        variables = {"BASH_ENV": str(timer), **(environment or {})}
        return run([*self.command, "--cores", cores], self.folder, variables)

    @property
    def command(self) -> Sequence[object]:
        """Snakemake with this study's workflow and config."""
        return *SNAKEMAKE, "--snakefile", ROOT / "Snakefile", "--configfile", self.config

    def jobs(self, stage: str | None = None, cell: Experiment | None = None) -> list[Job]:
        """The jobs that ran: all, those of a stage, or those of a stage on one group."""
        jobs = [
            job
            for path in (self.folder / "jobs").iterdir()
            if (job := _parse_job(path.read_text()))
            and stage in (None, job.stage)
            and (cell is None or json.loads(job.arguments)["directory"] == cell.folder.name)
        ]
        if not jobs:
            raise RuntimeError(f"No {stage or 'stage'} job was timed in {self.folder}.")
        return sorted(jobs, key=lambda job: job.start)

    def cpu(self, stage: str, cell: Experiment | None = None) -> float:
        """The CPU time of a stage's jobs, their start-up included."""
        return sum(job.cpu for job in self.jobs(stage, cell))

    @property
    def cells(self) -> list[Experiment]:
        """The default recipe's groups."""
        return self.results.experiments(RECIPE, None)

    @property
    def hours(self) -> float:
        """Of training and test speech."""
        return sum(self.seconds().values()) / 3600

    def seconds(self) -> dict[str, float]:
        """Each group's training and test speech."""
        return {
            row["group"]: float(row["train_seconds"]) + float(row["test_seconds"])
            for row in read_rows(self.results.groups)
        }

    def typical_cell(self) -> Experiment:
        """The group whose amount of speech is nearest the mean."""
        seconds = self.seconds()
        mean = sum(seconds.values()) / len(seconds)
        return min(self.cells, key=lambda cell: abs(seconds[cell.group] - mean))


def study_config(setting: Setting, **changes: Any) -> dict[str, Any]:
    """The default study of the corpus and groups given."""
    corpus = {"format": "speechocean762", "path": str(setting.options.corpus)}
    return {"corpus": corpus, "groups": setting.options.groups, **changes}


def plain_config(setting: Setting, **changes: Any) -> dict[str, Any]:
    """The study that HTK's recipe also does: every frame, given weights and one training."""
    return study_config(
        setting,
        features=FEATURES.model_dump(exclude_defaults=True),
        recognition=USUAL_WEIGHTS,
        divergence={"held_out": False},
        **changes,
    )


def short_config(setting: Setting) -> dict[str, Any]:
    """A small study that calls every kernel of the default one, from several jobs."""
    groups = setting.options.groups[:2]
    return study_config(setting, groups=groups, training={"mixtures": [1, 1, 2]})


def fill_caches(setting: Setting) -> None:
    """Compile the kernels, so that no timed job does."""
    Study(setting.fresh("warm-up")).run(short_config(setting))


def plain_study(setting: Setting) -> Study:
    """The study whose features and models other parts use: the last one, if it still applies."""
    study = Study(setting.work / "study")
    config = {**plain_config(setting), "output": str(study.results.root)}
    if not study.results.report.exists() or json.loads(study.config.read_text()) != config:
        fill_caches(setting)
        Study(setting.fresh("study")).run(config)
    return study


def rerun(job: Job, source: Study, copy: Study) -> Usage:
    """Run a job again, in a copy of its study's output."""
    arguments = job.arguments.replace(str(source.results.root), str(copy.results.root))
    command = [sys.executable, "-m", "hmmdiv.study.stages", job.stage, arguments, job.threads]
    return run(command, copy.folder)


def _parse_job(record: str) -> Job | None:
    clock, own, children, command = record.split("\n", 3)
    _, found, call = command.partition("-m hmmdiv.study.stages ")
    if not found:
        return None
    stage, arguments, threads = shlex.split(call)[:3]
    times = re.findall(r"(\d+)m([\d.]+)s", f"{own} {children}".replace(",", "."))
    start, end = map(float, clock.replace(",", ".").split())
    cpu = sum(60 * int(minutes) + float(seconds) for minutes, seconds in times)
    return Job(stage, arguments, int(threads), cpu, start, end)
