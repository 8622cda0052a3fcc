"""An exported opponent: one `.onnx` file, with metadata that says what it plays."""

import os
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..engine.features import FEATURE_VERSION, OBSERVATION_SIZE
from ..engine.options import ACTION_COUNTS
from .runtime import session_for

OPPONENT_FORMAT = "eights-opponent"
OPPONENT_VERSION = 1
MAX_FILE_BYTES = 500_000_000


def metadata_for(game: str, training: str) -> dict[str, str]:
    versions = {"format_version": str(OPPONENT_VERSION), "feature_version": str(FEATURE_VERSION)}
    return {"format": OPPONENT_FORMAT, **versions, "game": game, "training": training}


class OpponentFile:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = Path(path)
        if not self._path.is_file():
            raise ValueError(f"there is no file {self._path}")
        if self._path.stat().st_size > MAX_FILE_BYTES:
            raise self._refusal(f"it is larger than {MAX_FILE_BYTES // 10**6} MB")
        self._model = self._path.read_bytes()
        self._open()
        self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map
        self._check_metadata()
        self.game = self.metadata["game"]
        self._check_graph()

    def run(
        self, observations: NDArray[np.float32], masks: NDArray[np.bool_]
    ) -> tuple[NDArray[np.float32], NDArray[np.float32] | None]:
        """The logits and, if the file has them, the chances of winning."""
        outputs = self._session.run(None, {"observation": observations, "action_mask": masks})
        return outputs[0], outputs[1].reshape(-1) if len(outputs) > 1 else None

    def _open(self) -> None:
        try:
            self._session = session_for(self._model)
        except Exception as error:  # onnxruntime's errors share no narrower base.
            raise self._refusal("it is not a whole, self-contained ONNX model") from error

    def _check_metadata(self) -> None:
        if self.metadata.get("format") != OPPONENT_FORMAT or self.metadata.get("game") not in ACTION_COUNTS:
            raise self._refusal("its metadata names no game; write one with `eights export`")
        for key, supported in (("format_version", OPPONENT_VERSION), ("feature_version", FEATURE_VERSION)):
            if self.metadata.get(key) != str(supported):
                raise self._refusal(
                    f"its {key} is {self.metadata.get(key)!r}; this release reads {supported}"
                )

    def _check_graph(self) -> None:
        masks = np.ones((2, ACTION_COUNTS[self.game]), np.bool_)
        try:
            logits, values = self.run(np.zeros((2, OBSERVATION_SIZE), np.float32), masks)
        except Exception as error:
            raise self._refusal(f"it does not take batches of {self.game} observations and masks") from error
        if logits.shape != masks.shape or (values is not None and len(values) != len(masks)):
            raise self._refusal(f"its outputs do not fit {self.game}")

    def _refusal(self, cause: str) -> ValueError:
        return ValueError(f"{self._path} is not an Eights opponent: {cause}")

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_session"}

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state)
        self._open()
