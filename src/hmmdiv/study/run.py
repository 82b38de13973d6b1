"""One run of a plan: which jobs are stale, and what must happen in the output before any starts."""

import hashlib
import os
import re
import tempfile
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import IO

import yaml

from hmmdiv.errors import InputError
from hmmdiv.files.whole import guarded_by, remove_partial_files, write_text
from hmmdiv.study import earlier, ownership
from hmmdiv.study.jobs import Job
from hmmdiv.study.ledger import Ledger
from hmmdiv.study.plan import Plan

_BENCHMARK = re.compile(rb"s\th:m:s[\w\t]*\r?\n([\d.:\tNA-]+\r?\n)*")


class Run:
    """`outputs` gives the files that a job's rule declares, which Snakemake may delete."""

    def __init__(
        self, plan: Plan, configs: Sequence[Path], outputs: Callable[[Job], Iterable[Path]]
    ) -> None:
        self.plan, self.layout, self._configs, self._outputs = plan, plan.layout, configs, outputs
        self.kept: Path | None = None
        """Where this run has set the results of the last one aside."""
        self._ledger = Ledger(self.layout, "plan")
        self._stale: dict[Job, bool] = {}
        self._lock: IO[str] | None = None
        self._holds_output = self._has_work = False

    def lock_output(self) -> None:
        """Keep other runs out of the output until this process ends."""
        self._lock = self._lock or ownership.lock(self.layout)

    def hold_output(self) -> None:
        """Take the output for this run's jobs. Until then, no method changes anything in it."""
        if self._holds_output:
            return
        ownership.require_usable(self.plan.study, self._configs)
        self.lock_output()
        self._holds_output = True
        os.environ[ownership.RUN_VARIABLE] = ownership.current_run(self.layout)
        if not os.environ[ownership.RUN_VARIABLE].startswith(self._settings_digest):
            self._start()

    def require_same_settings(self) -> None:
        """A cluster's node reads the config again, and must find what the run began with."""
        ownership.require_current_run(self.layout)
        if not ownership.current_run(self.layout).startswith(self._settings_digest):
            raise InputError("the config was edited while the study ran. Run it again.")

    def is_stale(self, job: Job) -> bool:
        """Returns whether the job must run. If the output is held, also clears the way for it."""
        if job not in self._stale:
            # An unread corpus names no groups, and leaves all that follows it stale.
            unread = job.step.gathers and self.is_stale(Job(self.plan.prepare))
            upstream = unread or any([self.is_stale(one) for one in job.needs])  # noqa: C419
            edited = [path for path in self._outputs(job) if self._ledger.is_users(path)]
            # No job reads the page, so an edited one stays until it is drawn again.
            mixed = any(path != self.layout.report for path in edited)
            self._stale[job] = upstream or mixed or not self._is_done(job) or job.step.changed()
            if self._holds_output:
                self._clear_the_way(job, edited)
        return self._stale[job]

    def reasons_to_run(self, job: Job) -> list[Path]:
        """Returns an input that is newer than a stale job's outputs, and none for any other job.

        Snakemake keeps its own account of params in the working directory, and takes results for
        fresh when that is lost or elsewhere. The records stay with the results.
        """
        if not self.is_stale(job):
            return []
        # As a standing input, the kernels would rerun everything.
        return [Path(self._changed.name), *[self.plan.compile.record] * job.step.uses_kernels]

    def _is_done(self, job: Job) -> bool:
        """Features and checkpoints may be deleted to save space; results are made again."""
        files, layout = job.record().files(), self.layout
        return files is not None and all(
            path.exists()
            for path in files
            if not path.is_relative_to(layout.corpus)
            and path.parent.name not in (layout.stores.name, "checkpoints")
        )

    def _clear_the_way(self, job: Job, edited: list[Path]) -> None:
        step, stale = job.step, self._stale[job]
        record, log, benchmark = (
            Path(job.filled(path)) for path in (step.record, step.log, step.benchmark)
        )
        # A job's log is complete before its record is, and Snakemake writes the benchmark.
        if record.is_file() and log.is_file() and log.stat().st_mtime > record.stat().st_mtime:
            self._ledger.keep(log)
        if benchmark.is_file() and not _BENCHMARK.fullmatch(benchmark.read_bytes()):
            self._ledger.keep(benchmark)
        if stale and not self._has_work:
            self._start()
        if stale and step is self.plan.correlate:
            self.kept = earlier.set_aside(self._ledger)
            self._write_config()
        if stale and step is self.plan.draw:
            earlier.withdraw_figures(self._ledger)
            self._write_config()
        for path in filter(Path.exists, edited):
            self._ledger.keep(path, move=stale)
        if stale:
            # Or a job that a cluster loses would pass for done.
            record.unlink(missing_ok=True)

    def _start(self) -> None:
        """Shut out the jobs of any earlier run, and remove what killed ones were writing."""
        self._has_work, name = True, f"{self._settings_digest} {os.urandom(8).hex()}"
        ownership.start_run(self.layout, name)
        os.environ[ownership.RUN_VARIABLE] = name
        for folder in [*self.layout.entries, self.layout.earlier, self.layout.private]:
            remove_partial_files(folder)

    def _write_config(self) -> None:
        if self.layout.config.resolve() not in map(Path.resolve, self._configs):
            with guarded_by(self._ledger.guard):
                write_text(self.layout.config, self._resolved)

    @cached_property
    def _resolved(self) -> str:
        settings = self.plan.study.model_dump(mode="json")
        return yaml.safe_dump(settings, allow_unicode=True, sort_keys=False)

    @cached_property
    def _settings_digest(self) -> str:
        settings = self.plan.study.model_dump_json(exclude={"output"})
        return hashlib.sha256(settings.encode()).hexdigest()

    @cached_property
    def _changed(self) -> "tempfile._TemporaryFileWrapper[bytes]":
        """Not in the output, which a dry run leaves alone, but where a cluster's nodes see it."""
        Path(".snakemake").mkdir(exist_ok=True)
        return tempfile.NamedTemporaryFile(prefix="settings-or-code-changed-", dir=".snakemake")
