"""How the rules reach compiled code.

A `rule` is a plain Python function that Numba can compile into any caller, on a CPU or a GPU.
A `kernel` is a compiled entry point that Python calls. Neither checks bounds.
"""

import contextlib
import functools
import hashlib
import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])

_kernels: set[object] = set()


def rule(function: F) -> F:
    """Make `function` callable from compiled code. It may not allocate arrays."""
    return cast(F, register_jitable(_nrt=False, error_model="numpy")(function))


def hot_rule(function: F) -> F:
    """A `rule` on the path of most moves. It is inlined, which runs faster and compiles slower."""
    return cast(F, register_jitable(_nrt=False, error_model="numpy", forceinline=True)(function))


def kernel(function: F) -> F:
    """Compile `function` at its first call, and cache it on disk."""
    return _compile(function, parallel=False)


def parallel_kernel(function: F) -> F:
    """A `kernel` whose `prange` loops use every thread."""
    return _compile(function, parallel=True)


def _compile(function: F, parallel: bool) -> F:
    # Numba's cache misses a change to a callee in another file. It names its files after the
    # function, so a name that holds a digest of all the compiled source never finds stale code.
    folders = (Path(__file__).parent, Path(inspect.getfile(function)).parent)
    function.__qualname__ += "_" + _digest(*folders)
    compiled = numba.njit(parallel=parallel, nogil=True, error_model="numpy")(function)
    _kernels.add(compiled)
    with contextlib.suppress(RuntimeError):  # No folder is writable: compile in every process.
        compiled.enable_caching()
    return cast(F, compiled)


@functools.cache
def _digest(*folders: Path) -> str:
    sources = [path.read_bytes() for folder in folders for path in sorted(folder.glob("*.py"))]
    return hashlib.sha256(b"".join(text for text in sources if b"jit import" in text)).hexdigest()[:12]


class _CompileNotice(event.Listener):
    said = False

    def on_start(self, compilation: event.Event) -> None:
        if not self.said and compilation.data["dispatcher"] in _kernels:
            self.said = True
            print("eights: compiling; later runs start at once.", file=sys.stderr, flush=True)

    def on_end(self, compilation: event.Event) -> None:
        """Only the start is announced."""


event.register("numba:compile", _CompileNotice())
