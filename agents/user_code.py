"""Code that a user names, as `folder/file.py:object` or `package.module:object`."""

import hashlib
import importlib
import operator
import os
import sys
import sysconfig
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any


def names_code(text: str) -> bool:
    """Rather than a built-in agent or an opponent's file, whose path may have a colon too."""
    is_file = text.lower().endswith(".onnx") or ".onnx@" in text.lower() or os.path.isfile(text)
    return ":" in text and not is_file


def named_object(text: str) -> Any:
    """Run the code and return the object, or raise `ValueError`. A path means that file, as it now is."""
    place, _, name = (part.strip() for part in text.rpartition(":"))
    path = Path(place).expanduser()
    is_file = path.suffix == ".py" or path.name != place
    file = path.with_name(path.name.removesuffix(".py") + ".py").resolve() if is_file else None
    if file and not file.is_file():
        raise ValueError(f"cannot load {text}: there is no file {place}")
    with blaming_code(text), _importing_from(file.parent if file else Path.cwd()):
        return operator.attrgetter(name)(_module_at(file) if file else importlib.import_module(place))


@contextmanager
def blaming_code(text: str) -> Iterator[None]:
    """Turn whatever the code that `text` names raises into one line, with the place in the user's file."""
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [each for each in frames if each.line and not _is_a_librarys(Path(each.filename))]
        where = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
        raise ValueError(f"cannot load {text}: {type(error).__name__}: {error}{where}") from error


def _module_at(file: Path) -> ModuleType:
    """Its name comes from its whole path, since another file, or a library, may have its stem."""
    module = ModuleType(f"{file.stem.replace('.', '_')}_{hashlib.sha256(bytes(file)).hexdigest()[:8]}")
    module.__file__, sys.modules[module.__name__] = str(file), module
    exec(compile(file.read_bytes(), file, "exec"), vars(module))
    return module


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """As for a script, the folder's own modules come first, even if another folder's have their names."""
    hidden = {name: sys.modules.pop(name) for name in _namesakes_in(folder)}
    sys.path.insert(0, str(folder))
    importlib.invalidate_caches()
    try:
        yield
    finally:
        sys.modules.update(hidden)
        sys.path.remove(str(folder))
        if str(folder) not in sys.path:
            sys.path.append(str(folder))  # For what its functions import later.


def _namesakes_in(folder: Path) -> list[str]:
    """The imported modules of a user's other folders for which this one has a module or a package."""
    names = {path.stem for path in folder.iterdir() if path.suffix in ("", ".py")} - {"__main__", "eights"}
    tops = set()
    for name in names & sys.modules.keys():
        module = sys.modules[name]
        for place in map(
            Path, filter(None, getattr(module, "__path__", [getattr(module, "__file__", None)]))
        ):
            if place.parent.resolve() != folder and not _is_a_librarys(place):
                tops.add(name)
    return [name for name in sys.modules if name.partition(".")[0] in tops]


def _is_a_librarys(path: Path) -> bool:
    is_installed = "site-packages" in path.parts or "dist-packages" in path.parts
    return is_installed or path.is_relative_to(sysconfig.get_path("stdlib")) or path == Path(__file__)
