"""How the rules reach compiled code.

A `rule` is a plain Python function that Numba can compile into any caller, on a CPU or a GPU.
A `kernel` is a compiled entry point that Python calls. Neither checks bounds.
"""

import contextlib
import functools
import gc
import hashlib
import inspect
import re
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.extending import intrinsic, overload

from .linking import Definition, as_subroutine, define_for_cpu

F = TypeVar("F", bound=Callable[..., Any])

IN_THE_BACKGROUND = "eights compiler"
"""The name of a thread that compiles while the program goes on."""

_ENGINE = Path(__file__).parents[1]
_kernels: set[object] = set()


def rule(function: F) -> F:
    """Make `function` callable from compiled code. It may not allocate arrays, or have default arguments."""
    return _as_rule(function, inlined=False)


def hot_rule(function: F) -> F:
    """A `rule` on the path of most moves. It is inlined, and may not compute a negative index."""
    return _as_rule(function, inlined=True)


def _as_rule(function: F, inlined: bool) -> F:
    define_for_cpu(function, as_subroutine(function, inlined))
    options: Any = {"_nrt": False, "error_model": "numpy", "forceinline": inlined}
    overload(function, options, strict=False, target="cuda")(lambda *_types, **_named: function)
    return function


def on_cpu(function: Callable[..., Any]) -> Callable[[Definition], None]:
    """Decorates an intrinsic's definition. The CPU compiles that in place of the rule `function`."""
    return functools.partial(define_for_cpu, function)


def primitive(function: Callable[..., Any]) -> Callable[[Definition], None]:
    """Decorates an intrinsic's definition. Both devices compile that in place of `function`."""

    def register(definition: Definition) -> None:
        define_for_cpu(function, definition)
        call = intrinsic(definition)
        options: Any = {"_nrt": False, "forceinline": True}
        overload(function, options, strict=False, target="cuda")(
            lambda *_types: lambda *values: call(*values)
        )

    return register


@rule
def seldom() -> None:
    """Call this first in a long rule that few moves reach. It is then kept out of its callers' loops."""


@on_cpu(seldom)
def _never_inline(_context: Any) -> Any:
    def emit(_context: Any, builder: Any, *_call: Any) -> None:
        builder.function.attributes.add("noinline")
        builder.function.attributes.add("optsize")

    return numba.void(), emit


def kernel(function: F) -> F:
    """Compile `function` at its first call, and cache it on disk. It runs without the GIL."""
    options: Any = {"nogil": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
    compiled: Any = numba.njit(**options)(named_by_source(function))
    _kernels.add(compiled)
    with contextlib.suppress(RuntimeError):  # No folder is writable: compile in every process.
        compiled._cache = _ForgivingCache(function)
    return cast(F, compiled)


def named_by_source(function: F) -> F:
    """Numba's cache misses a change to a callee in another file. It names its files after the function,
    so a name that holds a digest of all the compiled source never finds stale code."""
    folders = Path(inspect.getfile(function)).parents
    top_folder = next((folder for folder in folders if folder.parent == _ENGINE.parent), folders[0])
    function.__qualname__ += "_" + _digest(_ENGINE, top_folder)
    return function


@functools.cache
def _digest(*folders: Path) -> str:
    sources = [path.read_bytes() for folder in folders for path in sorted(folder.rglob("*.py"))]
    compiled = [
        text for text in sources if re.search(rb"jit import|lone import|structs import|from numba", text)
    ]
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
        is_awaited = threading.current_thread().name != IN_THE_BACKGROUND
        if is_awaited and not self.said and compilation.data["dispatcher"] in _kernels:
            self.said = True
            print("eights: compiling; later runs start at once.", file=sys.stderr, flush=True)

    def on_end(self, compilation: event.Event) -> None:
        """Only the start is announced."""


class _CollectorPause(event.Listener):
    """A compiler makes millions of objects. Searching them for garbage would take a fifteenth of its time."""

    paused_for: object = None

    def on_start(self, compilation: event.Event) -> None:
        if gc.isenabled() and compilation.data["dispatcher"] in _kernels:
            self.paused_for = compilation.data["dispatcher"]
            gc.disable()

    def on_end(self, compilation: event.Event) -> None:
        if compilation.data["dispatcher"] is self.paused_for:
            self.paused_for = None
            gc.enable()


event.register("numba:compile", _CompileNotice())
event.register("numba:compile", _CollectorPause())
