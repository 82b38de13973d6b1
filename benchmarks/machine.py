"""The hardware and libraries that a result was measured on."""

import os
import platform
import re
from pathlib import Path

import psutil


def describe_machine() -> str:
    """The instruction sets are those that the libraries say they chose."""
    # Not at the top: --avx2 must set its variables before these load.
    import numba
    import numpy as np
    from numba.core.registry import cpu_target
    from threadpoolctl import threadpool_info

    names = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    _, processor, features = cpu_target.target_context.codegen().magic_tuple()
    vectors = "with" if "+avx512f" in features else "without"
    blas = {pool["architecture"] for pool in threadpool_info() if "architecture" in pool}
    return (
        f"{names[0] if names else platform.machine()}, {len(os.sched_getaffinity(0))} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB. Python {platform.python_version()}, "
        f"numpy {np.__version__}, numba {numba.__version__} for {processor} {vectors} AVX-512, "
        f"OpenBLAS for {' and '.join(sorted(blas))}."
    )
