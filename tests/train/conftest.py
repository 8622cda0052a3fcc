import pytest

from eights.train.folder import checkpoint


@pytest.fixture
def exports(monkeypatch):
    """What the trainer says of each network that it exports."""
    asked, opponent_onnx = [], checkpoint.opponent_onnx

    def noted(network, settings, training):
        asked.append(training)
        return opponent_onnx(network, settings, training)

    monkeypatch.setattr(checkpoint, "opponent_onnx", noted)
    return asked
