"""The peak memory of each stage's jobs."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import pairwise

import psutil

INTERVAL = 0.02


@contextmanager
def peaks_by_stage() -> Iterator[Counter[str]]:
    """Sample the anonymous memory of this process's descendants, in bytes.

    The kernel's own peak would count the pages of the feature store, which it may drop at will.
    """
    peaks: Counter[str] = Counter()
    finished = threading.Event()

    def sample() -> None:
        while not finished.wait(INTERVAL):
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    following = dict(pairwise(process.cmdline()))
                    stage = following.get("hmmdiv.study.stages", "Snakemake")
                    memory = process.memory_info()
                    peaks[stage] = max(peaks[stage], memory.rss - memory.shared)

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield peaks
    finally:
        finished.set()
        sampler.join()
