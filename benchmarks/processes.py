"""The CPU time of a program or a function."""

import os
import resource
import subprocess
import time
import timeit
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple


class Usage(NamedTuple):
    """Seconds, and what the program printed. `cpu` is user and system time, children included."""

    cpu: float
    wall: float
    output: str


def run(
    command: Sequence[object], folder: Path, environment: Mapping[str, str] | None = None
) -> Usage:
    """Run a program in a folder, with these variables added to the environment."""
    words = [str(word) for word in command]
    cpu, wall = _cpu_of_children(), time.perf_counter()
    done = subprocess.run(
        words,
        cwd=folder,
        env={**os.environ, **(environment or {})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    if done.returncode:
        raise RuntimeError(f"{' '.join(words)} failed in {folder}:\n{done.stdout[-3000:]}")
    return Usage(_cpu_of_children() - cpu, time.perf_counter() - wall, done.stdout)


def cpu_a_call(work: Callable[[], object], repeats: int = 5) -> float:
    """The least CPU time of a call over some repeats, after one call that fills the caches."""
    work()
    timer = timeit.Timer(work, timer=time.process_time)
    calls = max(1, int(0.05 / max(timer.timeit(1), 1e-6)))
    return min(timer.repeat(repeats, calls)) / calls


def cpu_so_far() -> float:
    """Of this process and all its finished children."""
    return time.process_time() + _cpu_of_children()


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
