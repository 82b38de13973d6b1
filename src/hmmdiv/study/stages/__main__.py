"""`python -m hmmdiv.study.stages STAGE ARGUMENTS [THREADS [RECORD]]` calls a stage's `run`.

ARGUMENTS and RECORD are JSON, as `Job.command` writes them.
"""

import atexit
import ctypes
import errno
import gc
import importlib
import inspect
import json
import os
import sys
from contextlib import nullcontext
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from typing import Any

from hmmdiv.errors import InputError
from hmmdiv.parallel import start_blas_on_one_thread
from hmmdiv.study.records import Record

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def main(stage: str, arguments: str, threads: str = "1", record: str | None = None) -> int:
    """Run one stage. A fault in the user's input ends it with the message alone."""
    start_blas_on_one_thread()
    _keep_freed_memory()
    # Imports make many objects and no garbage, and the stages make few cycles.
    gc.set_threshold(200_000)
    try:
        with Record(*json.loads(record)).kept() if record else nullcontext():
            _call(stage, json.loads(arguments), threads)
    except (InputError, OSError) as error:
        print(f"Error: {_described(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _call(stage: str, arguments: dict[str, Any], threads: str) -> None:
    run = importlib.import_module(f"hmmdiv.study.stages.{stage}").run
    if "numba" in sys.modules:
        _load_blas_alone()
    gc.freeze()
    if "threads" in inspect.signature(run).parameters:
        arguments["threads"] = threads
    if arguments:
        from pydantic import validate_call

        run = validate_call(run)
    run(**arguments)


def _described(error: Exception) -> str:
    if not (isinstance(error, OSError) and error.filename):
        return str(error)
    remedy = " Free some space there, and run again." if error.errno in _NO_ROOM else ""
    return f"{error.filename}: {error.strerror}.{remedy}"


def _load_blas_alone() -> None:
    """Kernels find BLAS through this module. The rest of scipy.linalg is a quarter of start-up."""
    import scipy

    name = "scipy.linalg.cython_blas"
    spec = PathFinder.find_spec(name, [f"{folder}/linalg" for folder in scipy.__path__])
    if name not in sys.modules and spec and spec.loader:
        sys.modules[name] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])


def _keep_freed_memory() -> None:
    """glibc would hand each batch's arrays back to the system, and fault them in again."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        trim_threshold, mmap_threshold = -1, -3
        mallopt(trim_threshold, 128 << 20)
        mallopt(mmap_threshold, 32 << 20)


if __name__ == "__main__":
    status = main(*sys.argv[1:])
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    # Every file is closed by now, and taking the interpreter apart only costs time.
    os._exit(status)
