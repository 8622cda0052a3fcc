import io
import sys

from eights.cli import main

AGENT = """
class Bot:
    def act(self, view):
        return view["legal"][0]
"""


def test_a_name_that_the_terminal_cannot_spell_costs_no_result(tmp_path, monkeypatch):
    (tmp_path / "żółw.py").write_text(AGENT)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding="cp1252", write_through=True))
    assert main(["eval", "żółw.py:Bot", "--games", "2", "--single-hand"]) == 0
    assert r"\u017có\u0142w.py:Bot" in sys.stdout.buffer.getvalue().decode("cp1252")
