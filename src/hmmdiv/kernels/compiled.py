"""The decorator that compiles a kernel once and keeps the result on disk."""

import functools
import hashlib
import inspect
import os
import pickle
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, ModuleType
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


def _frozen(value: Any, names: tuple[str, ...], seen: set[object]) -> Iterator[object]:
    """Yield all that numba compiles into a kernel that uses `value`, in a form with a stable repr.

    That is the code of each kernel that it calls, each constant that they read, and the fields of
    their named tuples, from whatever module. `names` are those that the using code mentions.
    """
    parts: list[Any] = []
    if isinstance(value, np.ndarray):
        yield value.dtype, value.shape, value.tobytes()
    elif isinstance(value, (int, float, complex, str, bytes, np.generic, np.dtype)):
        yield value
    elif isinstance(value, tuple):
        yield len(value)
        parts = [type(value), *value]
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_names
        parts = [value.co_consts]
    elif isinstance(value, ModuleType):
        if (value, names) not in seen:
            seen.add((value, names))
            parts = [vars(value)[name] for name in names if name in vars(value)]
    elif numba.extending.is_jitted(value) and value not in seen:
        seen.add(value)
        yield value.targetoptions
        function, names = value.py_func, _names(value.py_func.__code__)
        parts = [function.__code__, function.__defaults__, *function.__annotations__.values()]
        parts += [function.__globals__.get(name) for name in names]
        parts += [cell.cell_contents for cell in function.__closure__ or ()]
    elif isinstance(value, type) and hasattr(value, "_fields"):
        yield value.__module__, value.__name__, value._fields
        parts = list(value.__annotations__.values())
    for part in parts:
        yield from _frozen(part, names, seen)


def _names(code: CodeType) -> tuple[str, ...]:
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return sum(map(_names, inner), code.co_names)


class _KernelCache(caching.NullCache):
    """In place of numba's own cache, which has three faults here.

    It misses an edit to a callee or a constant in another file. It numbers its files through a
    shared index, so two nodes that write at once can give one processor the other's code. And it
    refuses to work, even to read, where it cannot write.
    """

    def __init__(self, dispatcher: Any) -> None:
        self._dispatcher, function = dispatcher, dispatcher.py_func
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
        code = (self._sources, list(_frozen(self._dispatcher, (), set())))
        return cache.entry_name(self._label, code, str(signature), versions, codegen.magic_tuple())


def kernel(function: Function) -> Function:
    """Compile a function without the GIL, and cache it until its code or its constants change."""
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    dispatcher: Any = numba.njit(function, **options)
    dispatcher._cache = _KernelCache(dispatcher)
    return cast(Function, dispatcher)
