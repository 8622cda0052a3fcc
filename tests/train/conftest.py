import pytest

from eights.train import run


@pytest.fixture
def exports(monkeypatch):
    """What the trainer asks to export, instead of exporting it: that takes seconds, and has its own tests."""
    asked = []

    def note(network, path, game, training):
        asked.append({"network": network, "path": path, "game": game, **training})

    monkeypatch.setattr(run, "export_masked", note)
    return asked
