"""The decorator that compiles a kernel once and keeps the result on disk."""

import functools
import hashlib
import inspect
import os
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import caching, serialize
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys

from hmmdiv.kernels import cache

Function = TypeVar("Function", bound=Callable[..., Any])


@functools.cache
def _digest(source: Path) -> str:
    return hashlib.sha256(source.read_bytes()).hexdigest()


@functools.cache
def _shared_sources() -> list[str]:
    return [_digest(source) for source in sorted(Path(__file__).parent.glob("*.py"))]


class _KernelCache(caching.NullCache):
    """In place of numba's own cache, which has three faults here.

    It misses an edit to a callee in another file. It numbers its files through a shared index, so
    two nodes that write at once can give one processor the other's code. And it refuses to work,
    even to read, where it cannot write.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._label = f"{function.__module__}.{function.__name__}"
        # Read now: by the time of the first call, the files may no longer be what was imported.
        self._sources = (_digest(Path(inspect.getfile(function))), _shared_sources())

    def load_overload(self, signature: Any, context: Any) -> Any:
        content = cache.read(self._name(signature, context.codegen()))
        if content is None:
            return None
        # Machine code needs only the runtime, and not the whole compiler that numba would load.
        rtsys.initialize(context)
        return CompileResult._rebuild(context, *pickle.loads(content))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        # Addresses in this process mean nothing in another.
        if not compiled.library.has_dynamic_globals:
            content = serialize.dumps(compiled._reduce())
            cache.write(self._name(signature, compiled.codegen), content)

    def _name(self, signature: Any, codegen: Any) -> str:
        versions = (numba.__version__, np.__version__, os.environ.get("NUMBA_BOUNDSCHECK"))
        processor = codegen.magic_tuple()
        return cache.entry_name(self._label, self._sources, str(signature), versions, processor)


def kernel(function: Function) -> Function:
    """Compile without the GIL. A kernel may call those of its own file and of this package."""
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    dispatcher: Any = numba.njit(function, **options)
    dispatcher._cache = _KernelCache(function)
    return cast(Function, dispatcher)
