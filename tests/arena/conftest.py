import sys

import pytest

BOTS = """
class First:
    def act(self, view):
        print("thinking")
        return view["legal"][0]

class Tires(First):
    moves = 0
    def act(self, view):
        self.moves += 1
        return view["legal"][0] if self.moves < 200 else 1 / 0

first = First()
number = 3
"""


@pytest.fixture
def users_folder(tmp_path, monkeypatch):
    """A working folder that holds the module `my_bots`."""
    (tmp_path / "my_bots.py").write_text(BOTS)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    yield tmp_path
    sys.modules.pop("my_bots", None)
