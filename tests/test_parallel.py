import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from hmmdiv.parallel import one_blas_thread


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def in_new_process(program):
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    return subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)


def test_blas_has_one_thread_inside_and_the_callers_number_after_an_error():
    import scipy.linalg  # noqa: F401

    with threadpool_limits(3, "blas"):
        with pytest.raises(KeyError), one_blas_thread():
            inside = blas_threads()
            raise KeyError
        assert (inside, blas_threads()) == ({1}, {3})


def test_the_blas_that_a_kernel_loads_late_is_held_too():
    printed = in_new_process(
        "import numpy as np, threadpoolctl\n"
        "from hmmdiv.kernels import gaussians\n"
        "from hmmdiv.parallel import one_blas_thread\n"
        "with one_blas_thread():\n"
        "    import scipy.linalg\n"
        "    print([pool['num_threads'] for pool in threadpoolctl.threadpool_info()])"
    )
    assert set(json.loads(printed)) == {1}


def test_calls_that_overlap_in_two_threads_leave_the_setting_as_it_was():
    printed = in_new_process(
        "import scipy.linalg, sys\n"
        f"sys.path.insert(0, {os.path.dirname(__file__)!r})\n"  # noqa: PTH120
        "from test_parallel import blas_threads, overlap\n"
        "before = blas_threads(); overlap(); print(before == blas_threads())"
    )
    assert printed == "True\n"


def overlap():
    """The first call to begin is the first to end."""
    entered, left = Event(), Event()

    @one_blas_thread()
    def second():
        entered.set()
        left.wait()

    with ThreadPoolExecutor(1) as pool:
        with one_blas_thread():
            pool.submit(second)
            entered.wait()
        left.set()
