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
from numba.core.caching import FunctionCache
from numba.extending import intrinsic, overload, register_jitable

F = TypeVar("F", bound=Callable[..., Any])

_ENGINE = Path(__file__).parents[1]
_kernels: set[object] = set()


def rule(function: F) -> F:
    """Make `function` callable from compiled code. It may not allocate arrays."""
    return cast(F, register_jitable(_nrt=False, error_model="numpy", forceinline=False)(function))


def hot_rule(function: F) -> F:
    """A `rule` on the path of most moves. It is inlined, which runs faster and compiles slower."""
    return cast(F, register_jitable(_nrt=False, error_model="numpy", forceinline=True)(function))


def seldom() -> None:
    """Call this first in a long rule that few moves reach. It is then kept out of its callers' loops."""


@overload(seldom, inline="always")
def _compiled_seldom():  # type: ignore[no-untyped-def]  # Numba compares this signature with the lambda's.
    return lambda: _never_inline()


@intrinsic
def _never_inline(_context: Any) -> Any:
    def emit(_context: Any, builder: Any, *_call: Any) -> None:
        if "alwaysinline" not in builder.function.attributes:  # As the lambda above is.
            builder.function.attributes.add("noinline")

    return numba.void(), emit


def kernel(function: F) -> F:
    """Compile `function` at its first call, and cache it on disk. It runs without the GIL."""
    compiled: Any = numba.njit(nogil=True, error_model="numpy")(named_by_source(function))
    _kernels.add(compiled)
    with contextlib.suppress(RuntimeError):  # No folder is writable: compile in every process.
        compiled._cache = _ForgivingCache(function)
    return cast(F, compiled)


def named_by_source(function: F) -> F:
    """Numba's cache misses a change to a callee in another file. It names its files after the function,
    so a name that holds a digest of all the compiled source never finds stale code."""
    function.__qualname__ += "_" + _digest(_ENGINE, Path(inspect.getfile(function)).parent)
    return function


@functools.cache
def _digest(*folders: Path) -> str:
    sources = [path.read_bytes() for folder in folders for path in sorted(folder.rglob("*.py"))]
    compiled = [text for text in sources if b"jit import" in text or b"structs import" in text]
    return hashlib.sha256(b"".join(compiled)).hexdigest()[:12]


class _ForgivingCache(FunctionCache):
    """A cache only saves time, so one that is damaged or cannot be written counts as empty."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # A damaged pickle can raise anything.
            with contextlib.suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with contextlib.suppress(Exception):  # It reads the index first, which may still be damaged.
            super().save_overload(sig, data)


class _CompileNotice(event.Listener):
    said = False

    def on_start(self, compilation: event.Event) -> None:
        if not self.said and compilation.data["dispatcher"] in _kernels:
            self.said = True
            print("eights: compiling; later runs start at once.", file=sys.stderr, flush=True)

    def on_end(self, compilation: event.Event) -> None:
        """Only the start is announced."""


event.register("numba:compile", _CompileNotice())
