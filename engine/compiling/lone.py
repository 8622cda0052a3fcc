"""Kernels that need not wait for the compiler.

The rules are plain Python, and a move at a lone table takes only milliseconds that way. Compiling takes
seconds, so it is left until there is enough work to pay for it.
"""

import ctypes
import functools
import os
import threading
import time
from collections.abc import Callable
from typing import Any, cast

import numpy as np

from .jit import IN_THE_BACKGROUND, F, kernel

PLAIN_SECONDS = 0.1
"""How long each such kernel runs as plain Python in all, before it is compiled. At 0, none does."""

_COMPILERS_SHARE = 4  # Times a call's own length. The two threads take turns at the GIL.


def lone_kernel(function: F) -> F:
    """A `kernel` that does little for each row of its first argument.

    Given one row, it runs as plain Python until it has been compiled, which another thread does.
    """
    compiled: Any = kernel(function)
    compiler: threading.Thread | None = None
    spent = 0.0

    @functools.wraps(function)
    def call(*arguments: Any) -> Any:
        nonlocal compiler, spent
        if compiled.overloads or np.size(arguments[0]) != 1 or not _may_run_plainly(compiler):
            return compiled(*arguments)
        started = time.perf_counter()
        result = run_plainly(function, *arguments)
        seconds = time.perf_counter() - started
        spent += seconds
        if compiler is not None:
            compiler.join(_COMPILERS_SHARE * seconds)
        elif spent > PLAIN_SECONDS:
            compiler = _compiling(compiled, arguments)
        return result

    return cast(F, call)


def run_plainly(function: Callable[..., Any], *arguments: Any) -> Any:
    """What the compiled `function` would do. It gets records as structs, with Python's own numbers."""
    with np.errstate(over="ignore"):  # Random numbers wrap round on purpose.
        result = function(*map(_as_structs, arguments))
    return tuple(map(_as_number, result)) if isinstance(result, tuple) else _as_number(result)


def _may_run_plainly(compiler: threading.Thread | None) -> bool:
    """Not once a compiler has failed, so that its error reaches the caller; nor while Python shuts down."""
    can_compile = threading.main_thread() if compiler is None else compiler
    return PLAIN_SECONDS > 0 and can_compile.is_alive()


def _compiling(compiled: Any, arguments: tuple[Any, ...]) -> threading.Thread:
    """Python waits for this thread before it exits, so that the next run finds the kernel in the cache."""
    signature = tuple(map(compiled.typeof_pyval, arguments))
    compiler = threading.Thread(
        target=compiled.compile, args=(signature,), name=IN_THE_BACKGROUND, daemon=False
    )
    compiler.start()
    return compiler


def _finish_compiling() -> None:
    """A child that was forked during a compilation would find the compiler locked for ever."""
    for thread in threading.enumerate():
        if thread.name == IN_THE_BACKGROUND and thread is not threading.current_thread():
            thread.join()


def _as_structs(argument: Any) -> Any:
    if isinstance(argument, np.ndarray) and argument.dtype.names:
        return (_struct_for(argument.dtype) * len(argument)).from_address(argument.ctypes.data)
    return argument


@functools.cache
def _struct_for(dtype: np.dtype[Any]) -> type[ctypes.Structure]:
    return np.ctypeslib.as_ctypes_type(dtype)


def _as_number(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_finish_compiling)
