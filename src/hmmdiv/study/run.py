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
from hmmdiv.study.ledger import Ledger, checksum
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
        self._made_way: set[Job] = set()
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
        """Returns whether the job had to run when this run first asked."""
        if job not in self._stale:
            upstream = any(map(self.is_stale, self._upstream(job)))
            self._stale[job] = upstream or not self._is_done(job) or job.step.changed()
        return self._stale[job]

    def make_way(self, job: Job) -> None:
        """Ready the held output for a job and all before it.

        Snakemake remembers which files it has seen, so all of this happens at its first question.
        """
        if job not in self._made_way:
            self._made_way.add(job)
            for one in self._upstream(job):
                self.make_way(one)
            self._clear_the_way(job)
            if self.is_stale(job):
                self.make_way(Job(self.plan.compile))
                self.make_way(Job(self.plan.download))

    def _upstream(self, job: Job) -> list[Job]:
        """An unread corpus names no groups, and leaves all that follows it stale."""
        corpus = Job(self.plan.prepare)
        return [corpus] if job.step.gathers and self.is_stale(corpus) else job.needs

    @property
    def answers_for_the_report(self) -> bool:
        """Whether this run makes the report or finds it fresh. With a file target it may not."""
        only_redraws = self._lock is not None and not self._holds_output
        return only_redraws or (self._holds_output and Job(self.plan.draw) in self._stale)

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
        """Whether its files are as its last run left them. An earlier run's do not count."""
        record, declared, layout = job.record(), set(self._outputs(job)), self.layout

        def is_in_order(path: Path, made: str) -> bool:
            if path.is_file():
                # No job reads the page or the figures, so edited ones stay until the next drawing.
                return path not in declared or path == layout.report or checksum(path) == made
            # Features, checkpoints and synthetic speech may be deleted to save space.
            return path.parent.name in (layout.stores.name, "checkpoints") or (
                path.is_relative_to(layout.corpus) and path not in declared
            )

        files = record.files()
        return (
            files is not None
            and self._ledger.is_unchanged(record.path)
            and all(is_in_order(path, made) for path, made in files.items())
        )

    def _clear_the_way(self, job: Job) -> None:
        """Keep all that the job could replace and is not ours. Snakemake may force a fresh job."""
        step, stale = job.step, self.is_stale(job)
        self._keep_edited_log_and_benchmark(job)
        if stale and not self._has_work:
            self._start()
        if stale and step is self.plan.correlate:
            self.kept = earlier.set_aside(self._ledger)
        if stale and step is self.plan.draw:
            earlier.withdraw_figures(self._ledger)
        if step in (self.plan.correlate, self.plan.draw) and (
            stale or not self.layout.config.exists()
        ):
            self._write_config()
        if stale:
            for path in filter(self._ledger.is_users, self._outputs(job)):
                self._ledger.keep(path, move=True)
            # Or a job that a cluster loses would pass for done.
            Path(job.filled(step.record)).unlink(missing_ok=True)
        else:
            if step is self.plan.draw and self._ledger.is_users(self.layout.report):
                self._ledger.keep(self.layout.report)
            self._date_after_inputs(job)

    def _date_after_inputs(self, job: Job) -> None:
        """A copy's files are dated in any order, and Snakemake would run fresh jobs again."""

        def times(one: Job) -> dict[Path, int]:
            outputs = [*self._outputs(one), Path(one.filled(one.step.benchmark))]
            paths = (path for output in outputs for path in (output, *output.glob("*")))
            return {path: path.stat().st_mtime_ns for path in paths if path.exists()}

        newest = max((time for one in job.needs for time in times(one).values()), default=0)
        for path, time in times(job).items():
            if time < newest:
                os.utime(path, ns=(newest, newest))

    def _keep_edited_log_and_benchmark(self, job: Job) -> None:
        step = job.step
        record, log, benchmark = (
            Path(job.filled(path)) for path in (step.record, step.log, step.benchmark)
        )
        # A job's log is complete before its record is, but an edited record's date says nothing.
        if (record.is_file() and log.is_file()) and (
            log.stat().st_mtime > record.stat().st_mtime or self._ledger.is_users(record)
        ):
            self._ledger.keep(log)
        # Snakemake writes the benchmark, so only its form tells whether it was edited.
        if benchmark.is_file() and not _BENCHMARK.fullmatch(benchmark.read_bytes()):
            self._ledger.keep(benchmark)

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
