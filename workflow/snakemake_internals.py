"""All that reaches past Snakemake's documented interface. None of it decides what is rerun.

pyproject.toml admits only the minor version of Snakemake that this file was tested with.
"""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from snakemake.logging import logger
from snakemake_interface_logger_plugins.common import LogEvent

from hmmdiv.errors import InputError


@contextmanager
def plain_errors() -> Iterator[None]:
    """End with a fault's message alone, which Snakemake would wrap in a traceback."""
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")


class Invocation(logging.Filter):
    """How Snakemake was started, and how its jobs are going.

    As a filter it prints one line as a job starts. Snakemake's log and --verbose have everything.
    """

    CHATTER = (
        *("Select jobs to execute", "Updating checkpoint", "Using shell", "Rules claiming"),
        *("Conda environments: ignored", "DAG of jobs will be updated", "Shutting down"),
        *("Assuming unrestricted", "Building DAG", "host: ", "Complete log", "Elapsed time"),
        "Exiting because a job execution failed",
    )
    UNSHOWN = (
        *(LogEvent.WORKFLOW_STARTED, LogEvent.RUN_INFO, LogEvent.JOB_STARTED),
        *(LogEvent.JOB_FINISHED, LogEvent.PROGRESS, LogEvent.RESOURCES_INFO),
    )

    def __init__(self, workflow: Any) -> None:
        self._workflow, self._done = workflow, 0
        self._unfinished: dict[int, list[str]] = {}
        self.interrupted = False
        self.configs: list[Path] = list(workflow.config_settings.configfiles)
        self.overrides: dict[str, Any] = workflow.config_settings.config
        for handler in logger.handlers:
            if handler.name == "DefaultStreamHandler":
                # First, so that it learns of failures even under --quiet.
                handler.filters.insert(0, self)

    @property
    def on_a_node(self) -> bool:
        """Whether this is one job of a cluster's run."""
        return not self._workflow.is_main_process

    @property
    def changes_files(self) -> bool:
        """Whether jobs will run or outputs be deleted, as they are not by --dry-run or --report."""
        workflow = self._workflow
        if any(word.startswith("--delete-") for word in sys.argv):
            return not workflow.output_settings.dryrun
        return workflow.executor_plugin is not None and not (workflow.dryrun or workflow.touch)

    @property
    def local_cores(self) -> int | None:
        """None on a cluster, where the submitting host and the node must agree on threads."""
        workflow = self._workflow
        on_cluster = workflow.non_local_exec or workflow.remote_exec
        return None if on_cluster else workflow.resource_settings.cores or 1

    @property
    def unfinished_logs(self) -> list[Path]:
        """Those of the jobs that started and did not succeed."""
        return [Path(log) for logs in self._unfinished.values() for log in logs]

    def lift_rate_limit(self) -> None:
        """The limit on submissions wakes a local scheduler again and again, and delays the exit."""
        if self._workflow.local_exec:
            self._workflow.scheduler.job_rate_limiter = None

    def filter(self, record: Any) -> bool:
        """Returns whether Snakemake should print a record of its log."""
        workflow, event, text = self._workflow, getattr(record, "event", None), str(record.msg)
        if event == LogEvent.JOB_INFO:
            self._unfinished[record.jobid] = record.log
        elif event == LogEvent.JOB_FINISHED:
            self._unfinished.pop(record.job_id, None)
            self._done += 1
        self.interrupted |= text.startswith("Terminating processes on user request")
        if workflow.output_settings.verbose or workflow.dryrun or self.on_a_node:
            return True
        if event == LogEvent.JOB_INFO and record.rule_msg:
            if not workflow.output_settings.quiet:
                sys.stderr.write(f"[{self._done} of {len(workflow.dag)} done] {record.rule_msg}\n")
            return False
        # A failed command comes with its whole text and lists of files. Its log says more.
        failed = event == LogEvent.JOB_ERROR or "\nCalledProcessError in file" in text
        if failed and workflow.local_exec:
            return False
        return event not in self.UNSHOWN and not text.startswith(self.CHATTER)
