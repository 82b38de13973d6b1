"""What the user reads when a run ends."""

from collections.abc import Iterable
from pathlib import Path

from hmmdiv.study.run import Run


def success(run: Run) -> str:
    """Returns the study's summary and where its results are, if the run got that far."""
    layout = run.layout
    if not (run.answers_for_the_report and layout.conclusion.exists() and layout.report.exists()):
        return ""
    summary = layout.conclusion.read_text(encoding="utf-8")
    places = f"Report:  {layout.report}\nTables:  {layout.tables}\nFigures: {layout.figures}"
    return "\n".join(["", summary, places, *_kept(run), ""])


def failure(run: Run, logs: Iterable[Path], interrupted: bool) -> str:
    """Returns what went wrong in the jobs of these logs: each fault once, however many met it."""
    faults: dict[str, Path] = {}
    for log in logs:
        text = log.read_text(encoding="utf-8", errors="replace") if log.exists() else ""
        _, found, message = f"\n{text}".partition("\nError: ")
        last = text.strip().rpartition("\n")[2] or "nothing"
        unexplained = f"a job crashed, was killed or never started. The last that it logged: {last}"
        faults.setdefault(message.strip() if found else unexplained, log)
    errors = [f"Error: {fault}\n(log: {log})" for fault, log in faults.items()]
    if interrupted:
        errors = ["Stopped. The same command goes on from here."]
    return "\n" + "\n\n".join([*_kept(run), *errors]) if errors else ""


def _kept(run: Run) -> list[str]:
    exists = run.kept is not None and run.kept.exists()
    return [f"The results from before this run are kept in {run.kept}"] if exists else []
