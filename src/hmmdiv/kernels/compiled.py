"""The decorator that compiles a kernel once and keeps the result on disk."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching

Function = TypeVar("Function", bound=Callable[..., Any])


@cache
def _shared_sources() -> bytes:
    sources = sorted(Path(__file__).parent.glob("*.py"))
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).digest()


class _KernelCache(caching.FunctionCache):
    """numba's own cache misses an edit to a callee in another file, and would run the old code."""

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return *super()._index_key(signature, codegen), _shared_sources()


def kernel(function: Function) -> Function:
    """Compile without the GIL. A kernel may call those of its own file and of this package."""
    dispatcher = numba.njit(function, nogil=True, error_model="numpy", no_cfunc_wrapper=True)
    dispatcher._cache = _KernelCache(function)
    return cast(Function, dispatcher)
