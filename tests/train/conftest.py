import pytest

from eights.train import run


@pytest.fixture
def exports(monkeypatch):
    """What the trainer says of each network that it exports."""
    asked, as_onnx = [], run.as_onnx

    def noted(network, settings, training):
        asked.append(training)
        return as_onnx(network, settings, training)

    monkeypatch.setattr(run, "as_onnx", noted)
    return asked
