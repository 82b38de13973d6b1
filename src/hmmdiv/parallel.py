"""Threads whose number never changes a result."""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from importlib import import_module
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_LIMITING = threading.Lock()


def start_blas_on_one_thread() -> None:
    """For a process of hmmdiv's own, before it imports numpy, which then starts no threads.

    BLAS rounds differently on several threads, and they are slow on matrices as small as ours.
    """
    for library in ("OPENBLAS_NUM", "MKL_NUM", "OMP_NUM", "VECLIB_MAXIMUM"):
        os.environ[f"{library}_THREADS"] = "1"


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Hold BLAS to one thread in a block or a decorated function, then restore the caller's."""
    from threadpoolctl import get_cached_controller

    if "numba" in sys.modules:
        # Kernels call scipy's own copy of BLAS, which numba would load only after the limit is set.
        import_module("scipy.linalg.cython_blas")
    limits = ExitStack()
    with _LIMITING:
        pools = get_cached_controller().select(user_api="blas")
        # A call that overlaps another thread's must not take its 1 for the setting to restore.
        if any(pool.num_threads > 1 for pool in pools.lib_controllers):
            limits.enter_context(pools.limit(limits=1))
    try:
        yield
    finally:
        with _LIMITING:
            limits.close()


def map_in_order(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> Iterator[Result]:
    """Yield work(item) for each item in turn, so that sums of the results round the same way.

    Only a few items run ahead of the reader, which bounds memory.
    """
    if threads == 1:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        running: deque[Future[Result]] = deque()
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > 2 * threads:
                yield running.popleft().result()
        for future in running:
            yield future.result()
