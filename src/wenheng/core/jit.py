"""The decorators that turn a Python function into compiled, cached code."""

import inspect
import os
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import intrinsic, is_jitted

from wenheng.core import compile_ahead, compiler
from wenheng.core.cache import cache_folder
from wenheng.core.kernel_cache import KernelCache
from wenheng.core.messages import tr

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}
_unliteral = numba.types.unliteral

int64: Callable[[Any], int] = numba.int64
"""In a kernel, widens any integer. `int(x)` would keep its type, and compile each callee again."""


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    return _cached(function, nogil=True)


def kernel_with_gil(function: Function) -> Function:
    """A kernel that reads or makes Python objects."""
    return _cached(function, nogil=False)


def _cached(function: Function, *, nogil: bool) -> Function:
    compiled = numba.njit(nogil=nogil, pipeline_class=compiler.KernelCompiler, **_OPTIONS)(function)
    folder = _kernel_folder() / f"{_stamp(sys.modules[function.__module__]):08x}"
    compiled._cache = KernelCache(folder, f"{function.__module__}.{function.__name__}")
    return cast(Function, compiled)


def _kernel_folder() -> Path:
    return Path(os.environ.get("NUMBA_CACHE_DIR") or cache_folder() / "kernels")


def step(function: Function) -> Function:
    """Compile a helper that only kernels call. It may not allocate or return an array.

    In return it does no reference counting, which would otherwise cost more than most helpers do.
    """
    inlined = {"forceinline": True, "no_cpython_wrapper": True, "_nrt": False}
    compiled = numba.njit(pipeline_class=compiler.StepCompiler, **inlined, **_OPTIONS)(function)
    # Numba would compile it again for each constant that it is given.
    template = compiled.get_call_template
    compiled.get_call_template = lambda args, names: template(tuple(map(_unliteral, args)), names)
    return cast(Function, compiled)


def _pick(context: Any, condition: Any, chosen: Any, otherwise: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        select = builder.select(*arguments)
        select.set_metadata("unpredictable", builder.module.add_metadata([]))
        return select

    return numba.int64(numba.boolean, numba.int64, numba.int64), emit


pick: Callable[[Any, Any, Any], int] = intrinsic(_pick)
"""In a kernel, `pick(condition, a, b)` is `a if condition else b` as an int64, with no branch.

For conditions that text makes unpredictable. The compiler turns plain arithmetic back into a
branch, and one wrong guess costs more than the rest of a trie step.
"""


@cache
def _stamp(module: ModuleType) -> int:
    """A checksum of a kernel file, and of the constants, steps and named tuples that it imports.

    Numba misses a change in another file, and cannot read a cache that names a class now gone.
    """
    parts = [inspect.getsource(each) for each in (sys.modules[__name__], compiler, module)]
    parts += [repr(numba.config.BOUNDSCHECK), *_named_tuples(module)]
    for name, value in vars(module).items():
        if isinstance(value, int | float | tuple):
            parts.append(f"{name}={value}")
        elif is_jitted(value) and (home := sys.modules[value.py_func.__module__]) is not module:
            parts.append(str(_stamp(home)))
    return zlib.crc32("\n".join(parts).encode())


def _named_tuples(module: ModuleType) -> Iterator[str]:
    """The fields of each named tuple in a module, and of any that may be nested in one."""
    for value in vars(module).values():
        if isinstance(value, type) and hasattr(value, "_fields"):
            yield f"{value.__module__}.{value.__name__}{value._fields}"
            if (home := sys.modules[value.__module__]) is not module:
                yield from _named_tuples(home)


@cache
def begin_compiling() -> None:
    """Once in a process: explain the wait, and shorten it."""
    with suppress(OSError):
        _kernel_folder().mkdir(parents=True, exist_ok=True)
    if os.access(_kernel_folder(), os.W_OK):
        compile_ahead.start_children()
        notice = tr("wenheng: compiling for this machine; later runs skip this step")
    else:
        notice = tr("wenheng: compiling for this run alone; set WENHENG_CACHE to a writable folder")
    if sys.stderr is not None:
        print(notice, file=sys.stderr)


class _CompileListener(event.Listener):  # type: ignore[misc]
    def on_start(self, started: Any) -> None:
        if (started.data["dispatcher"].py_func.__module__ or "").startswith("wenheng."):
            begin_compiling()

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileListener())
