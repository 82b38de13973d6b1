"""A step of the plan, and the jobs that it stands for."""

import hashlib
import json
import math
import shlex
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from pydantic_core import to_jsonable_python

from hmmdiv.study.digest import code_digest
from hmmdiv.study.layout import Layout
from hmmdiv.study.records import Record, record_path
from hmmdiv.study.resources import Cost

ANY = "{experiment}"
"""Snakemake's wildcard for an experiment's directory, GROUP or GROUP/fold-K."""


@dataclass(frozen=True, eq=False)
class Step:
    """One rule. It is one job, or one for each experiment if its `key` holds ANY.

    The functions take that experiment's directory.
    """

    layout: Layout
    stage: str
    """The module of study/stages whose `run` the jobs call."""
    name: str
    key: str
    """Names the jobs' logs, benchmarks and records."""
    message: str
    arguments: Mapping[str, Any]
    cost: Callable[[str], Cost]
    needs: Callable[[str], list["Job"]] = lambda _: []
    """The jobs whose files these read."""
    inputs: Callable[[str], list[Path]] = lambda _: []
    """Those files that only the plan can name, as they depend on the fold or on the groups."""
    share: Callable[[str], float] | None = None
    """The part of one machine's cores that a job can use. Without it, a job has one."""
    most_threads: int = 1024
    also: object = None
    """Anything else that the result depends on, apart from input files and code."""
    changed: Callable[[], bool] = lambda: False
    """Whether something outside the output has changed."""
    gathers: bool = False
    """Whether it reads every group's files, so that the corpus must be read to name them."""
    uses_kernels: bool = False

    @property
    def log(self) -> Path:
        """What a job prints."""
        return self.layout.logs / f"{self.key}.log"

    @property
    def benchmark(self) -> Path:
        """Snakemake's samples of a job's time and memory."""
        return self.layout.benchmarks / f"{self.key}.tsv"

    @property
    def record(self) -> Path:
        """The last output of a job."""
        return record_path(self.layout, self.key)


class Job(NamedTuple):
    """One call of a stage's `run`."""

    step: Step
    experiment: str = ""

    def filled(self, pattern: Path | str) -> str:
        """Returns one of the step's paths or names with this job's experiment in it."""
        return str(pattern).replace(ANY, self.experiment)

    @property
    def needs(self) -> list["Job"]:
        """The jobs whose files this one reads."""
        return self.step.needs(self.experiment)

    @property
    def cost(self) -> Cost:
        """The memory and time that it is expected to take."""
        return self.step.cost(self.experiment)

    def needed_records(self) -> list[str]:
        """Returns the records of those jobs."""
        return [job.filled(job.step.record) for job in self.needs]

    def threads(self, cores: int | None) -> int:
        """Returns its threads on a machine of so many cores or, for None, on a cluster."""
        if self.step.share is None:
            return 1
        if cores is None:
            return self.cost.threads
        # A job only a little over its share would idle the extra core while it starts and ends.
        share = self.step.share(self.experiment)
        return min(self.step.most_threads, max(1, math.ceil(cores * share - 0.2)))

    def record(self) -> Record:
        """Returns its record, whose digest follows the settings and code, but not `output`."""
        step = self.step
        described = [step.stage, self._arguments(Path()), step.also, code_digest(step.stage)]
        # A default of 20 and a config's 20.0 are one setting.
        text = repr(json.loads(json.dumps(described), parse_float=Fraction, parse_int=Fraction))
        digest = hashlib.sha256(text.encode()).hexdigest()
        needs = [job.filled(job.step.key) for job in self.needs]
        return Record(str(step.layout.root), self.filled(step.key), digest, needs)

    def command(self, threads: int) -> str:
        """Returns the shell's call. This interpreter has hmmdiv, whatever a node's PATH holds."""
        # -P keeps a user's scripts in the working directory from shadowing our imports.
        python = [sys.executable, "-P", "-m", "hmmdiv.study.stages", self.step.stage]
        arguments = json.dumps(self._arguments(self.step.layout.root))
        return shlex.join([*python, arguments, str(threads), json.dumps(self.record())])

    def _arguments(self, root: Path) -> dict[str, Any]:
        def plain(value: Any) -> Any:
            if isinstance(value, Path):
                return self.filled(root / value.relative_to(self.step.layout.root))
            if isinstance(value, list):
                return [*map(plain, value)]
            return self.experiment if value is ANY else to_jsonable_python(value)

        return {name: plain(value) for name, value in self.step.arguments.items()}
