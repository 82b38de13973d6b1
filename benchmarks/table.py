"""Results as rows, their files, and the Markdown table."""

import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.machine import describe_machine
from hmmdiv.files.whole import write_text

BEGIN, END = "<!-- benchmark table -->", "<!-- end of benchmark table -->"
COLUMNS = ("work", "hmmdiv", "peer", "ratio", "target", "result", "check")


class Check(NamedTuple):
    """Evidence that the work was done, and that both sides did the same."""

    text: str = ""
    passed: bool = True


NO_CHECK = Check()


class Row(NamedTuple):
    """One line of the table. `met` is None where there is no target."""

    work: str
    ours: str
    peer: str = ""
    ratio: str = ""
    target: str = ""
    met: bool | None = None
    check: Check = NO_CHECK


def race(work: str, ours: float, peer: str, theirs: float, target: int | None, check: Check) -> Row:
    """Two CPU times, of which ours should be `target` times less."""
    ratio = theirs / ours
    row = Row(work, duration(ours), f"{peer} {duration(theirs)}", f"{ratio:.1f}×", check=check)
    return row._replace(target=f"{target}×", met=bool(ratio >= target)) if target else row


def deadline(work: str, seconds: float, limit: float, check: Check = NO_CHECK) -> Row:
    """A time that should be under a limit."""
    return Row(work, duration(seconds), "", "", f"< {limit:g} s", bool(seconds < limit), check)


def memory(work: str, peak: int, check: Check = NO_CHECK) -> Row:
    """A peak in bytes that should be under 1 GiB."""
    return Row(work, f"{peak / 2**20:,.0f} MiB", "", "", "< 1 GiB", peak < 2**30, check)


def difference(of_what: str, largest: float, tolerance: float) -> Check:
    """The check that two sides' numbers agree."""
    return Check(f"{of_what} differ by {largest:.1g}", bool(largest <= tolerance))


def duration(seconds: float) -> str:
    """Three digits, in the unit that suits them."""
    length = abs(seconds)
    unit, size = ("s", 1) if length >= 0.1 else ("ms", 1e-3) if length >= 1e-3 else ("µs", 1e-6)
    return f"{seconds:,.0f} s" if seconds >= 100 else f"{seconds / size:.3g} {unit}"


def line(row: Row) -> str:
    """A row in Markdown. A time for the wrong answer meets no target."""
    verdict = {True: "met", False: "**missed**", None: ""}[row.met]
    result = verdict if row.check.passed else "**check failed**"
    return f"| {' | '.join([*row[:5], result, row.check.text])} |"


def save(path: Path, rows: Sequence[Row], load: float) -> None:
    """Keep one part's rows, with the machine and its load average before the benchmark began."""
    result = {"machine": describe_machine(), "load": load, "lines": list(map(line, rows))}
    write_text(path, json.dumps(result, indent=1, ensure_ascii=False))


def markdown(saved: Sequence[Path]) -> str:
    """A table for each machine that the saved results come from."""
    by_machine = defaultdict(list)
    for path in saved:
        result = json.loads(path.read_text(encoding="utf-8"))
        by_machine[result["machine"]].append(result)
    lines = []
    for machine, results in by_machine.items():
        load = max(result["load"] for result in results)
        lines += [f"{machine} Load average beforehand: up to {load:.1f}.", ""]
        lines += [f"| {' | '.join(COLUMNS)} |", "|---" * len(COLUMNS) + "|"]
        lines += [*(text for result in results for text in result["lines"]), ""]
    return "\n".join(lines)


def replace_in(page: Path, tables: str) -> None:
    """Rewrite what stands between the page's two markers."""
    before, rest = page.read_text(encoding="utf-8").split(BEGIN)
    _, after = rest.split(END)
    write_text(page, f"{before}{BEGIN}\n{tables}\n{END}{after}")
