"""The pytest plugin of `make quick`. It chooses the unit tests by what they use, so no list needs keeping."""

import inspect
import re
from pathlib import Path

TESTS = str(Path(__file__).parent)
# In a file: another program, or another project's library.
SLOW_FILE = re.compile(r"subprocess|playwright|npm_package|pyspiel|rlcard|sb3|stable_baselines3|numba\.cuda")
# In a test: a script, generated examples, training, export, the arena, or a loop of a hundred rounds or more.
SLOW_TEST = re.compile(
    r"\b(runpy|exec|node|given|train|export|evaluate|compare|tournament|review|exploitability)\b"
    r"|(range\(|while .* < )\d[\d_]{2,}"
)


def pytest_ignore_collect(collection_path):
    is_test_file = collection_path.match("test_*.py")
    return (is_test_file and bool(SLOW_FILE.search(collection_path.read_text("utf-8")))) or None


def pytest_collection_modifyitems(config, items):
    first_cases = {item.function: item for item in reversed(items)}.values()
    quick = {item for item in first_cases if not SLOW_TEST.search(code_of(item))}
    config.hook.pytest_deselected(items=[item for item in items if item not in quick])
    items[:] = [item for item in items if item in quick]


def code_of(item):
    """Of the test, its fixtures, and the tests' own functions that it calls."""
    fixtures = [each[-1].func for each in item._fixtureinfo.name2fixturedefs.values()]
    called = [vars(item.module).get(name) for name in item.function.__code__.co_names]
    functions = filter(inspect.isfunction, (item.function, *fixtures, *called))
    own = (each for each in functions if each.__code__.co_filename.startswith(TESTS))
    return "\n".join(map(inspect.getsource, own))
