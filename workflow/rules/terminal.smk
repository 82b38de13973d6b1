"""What the user reads while the workflow runs, and what happens at its start and end."""

import logging

import yaml
from snakemake_interface_logger_plugins.common import LogEvent

from hmmdiv.files.whole import remove_partial_files, write_text
from hmmdiv.study import earlier


class Progress(logging.Filter):
    """One line as a job starts. Snakemake's own log and --verbose still have everything."""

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

    def __init__(self):
        self.unfinished = {}
        self.done = 0
        self.interrupted = False

    def filter(self, record):
        event = getattr(record, "event", None)
        if event == LogEvent.JOB_INFO:
            self.unfinished[record.jobid] = record.log
        elif event == LogEvent.JOB_FINISHED:
            self.unfinished.pop(record.job_id, None)
            self.done += 1
        self.interrupted |= str(record.msg).startswith("Terminating processes on user request")
        if workflow.output_settings.verbose or workflow.dryrun or not workflow.is_main_process:
            return True
        if event == LogEvent.JOB_INFO and record.rule_msg:
            if not workflow.output_settings.quiet:
                sys.stderr.write(f"[{self.done} of {len(workflow.dag)} done] {record.rule_msg}\n")
            return False
        # A failed command comes with its whole text and lists of files. Its log says more.
        if event == LogEvent.JOB_ERROR or "\nCalledProcessError in file" in str(record.msg):
            if workflow.local_exec:
                return False
        return event not in self.UNSHOWN and not str(record.msg).startswith(self.CHATTER)


PROGRESS = Progress()
for handler in logger.handlers:
    if handler.name == "DefaultStreamHandler":
        # First, so that it learns of failures even under --quiet.
        handler.filters.insert(0, PROGRESS)

SET_ASIDE = []


def begin_run():
    # The limit on submissions a second wakes the scheduler again and again, and delays the exit.
    if workflow.local_exec:
        workflow.scheduler.job_rate_limiter = None
    planned = {job.rule.name for job in workflow.dag.needrun_jobs()}
    if workflow.touch or not planned & {"correlate", "draw"}:
        return
    with plain_errors():
        for folder in ("corpus", "features", "recipes", "tables", "figures"):
            remove_partial_files(RESULTS.root / folder)
        if "correlate" in planned and (kept := earlier.set_aside(RESULTS)):
            SET_ASIDE.append(kept)
        resolved = STUDY.model_dump(mode="json")
        write_text(RESULTS.config, yaml.safe_dump(resolved, allow_unicode=True, sort_keys=False))


def end_run():
    if not (RESULTS.conclusion.exists() and RESULTS.report.exists()):
        return
    print(f"\n{RESULTS.conclusion.read_text(encoding='utf-8')}")
    print(f"Report:  {RESULTS.report}\nTables:  {RESULTS.tables}\nFigures: {RESULTS.figures}")
    for kept in SET_ASIDE:
        if not earlier.drop_if_same(kept, RESULTS):
            print(f"The results from before this run are kept in {kept.root}")
    sys.stdout.flush()


def end_with_errors():
    """Say last what went wrong, and each fault once, however many jobs met it."""
    faults = {}
    for logs in PROGRESS.unfinished.values():
        for log in map(Path, logs):
            text = log.read_text(encoding="utf-8", errors="replace") if log.exists() else ""
            _, found, message = f"\n{text}".partition("\nError: ")
            last = text.strip().rpartition("\n")[2] or "nothing"
            unexplained = f"a job crashed or was killed. The last that it logged: {last}"
            faults.setdefault(message.strip() if found else unexplained, log)
    notes = [f"The results from before this run are kept in {kept.root}" for kept in SET_ASIDE]
    errors = [f"Error: {fault}\n(log: {log})" for fault, log in faults.items()]
    if PROGRESS.interrupted:
        errors = ["Stopped. The same command goes on from here."]
    if errors:
        sys.exit("\n" + "\n\n".join(notes + errors))
