"""An exported opponent: one `.onnx` file, with metadata that says what it plays.

A version 1 file has the inputs `observation` and `action_mask`. A version 2 file also has `history`.
"""

import functools
import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ...engine import MOVES
from ...engine.knowledge.history import HISTORY_SHAPE, NO_EVENT
from ...engine.knowledge.layout import OBSERVATION_SIZES
from ...engine.rules.options import Options
from ...engine.rules.variants import GAMES, variant_of
from ...engine.tables import Rows, Tables, masks_of
from .encoder import Shape, encoded
from .learned import Floats, Network

# Its official builds report usage over the network, unless told not to before they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime

OPPONENT_FORMAT = "eights-opponent"
WITHOUT_HISTORY, WITH_HISTORY = OPPONENT_VERSIONS = 1, 2
ENCODER_VERSION = "1"  # In the metadata of a file whose graph begins with our encoder.
LAYER_OUTPUTS = ("move_logits", "value")
MAX_FILE_BYTES = 500_000_000
_TRIAL_GAMES, _TRIAL_DECISIONS = 8, 4
_ROUNDING = 1e-6  # The runtime's sigmoid can give a little more than 1.

Masks = NDArray[np.bool_]
Histories = NDArray[np.signedinteger]


def metadata_for(
    games: Sequence[str],
    feature_version: int,
    training: str,
    reads_history: bool = False,
    rules: Mapping[str, Any] | None = None,
) -> dict[str, str]:
    """`rules` are the changes of the one rule set that it is for, where `training` does not tell them."""
    format_version = WITH_HISTORY if reads_history else WITHOUT_HISTORY
    versions = {"format_version": str(format_version), "feature_version": str(feature_version)}
    plays = {"game": games[0]} if feature_version == 1 else {"games": ",".join(games)}
    plays |= {} if rules is None else {"rules": json.dumps(rules)}
    return {"format": OPPONENT_FORMAT, **versions, **plays, "training": training}


def session_for(model: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # The networks are small, and callers have the other cores.
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


class OpponentFile(Network):
    def __init__(self, content: bytes, name: str, is_shipped: bool = False) -> None:
        """A shipped file is not tried, so that a first move need not wait for games to be played."""
        self.content, self._name, self.is_shipped = content, name, is_shipped
        self._row_by_row = False
        try:
            self._session = session_for(content)
        except Exception as error:  # onnxruntime's errors share no narrower base.
            raise _refusal(name, "it is not a whole, self-contained ONNX model") from error
        self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map
        self._read_metadata()
        # By name where a file has our names, and otherwise in order.
        names = [output.name for output in self._session.get_outputs()]
        self._outputs = sorted(names, key=lambda name: (name != "logits", name == "value"))[:1]
        self._outputs += sorted((name for name in names if name not in self._outputs), key="value".__ne__)[:1]
        if not is_shipped:
            self._try_graph()

    @classmethod
    def at(cls, path: str | os.PathLike[str]) -> Self:
        path = Path(path)
        if not path.is_file():
            raise ValueError(f"there is no file {path}")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise _refusal(str(path), f"it is larger than {MAX_FILE_BYTES // 10**6} MB")
        return cls(path.read_bytes(), str(path))

    def run(
        self, observations: Floats, masks: Masks, history: Histories | None = None
    ) -> tuple[Floats, Floats | None]:
        """Run the whole graph. A file that `reads_history` and is given none takes it as forgotten."""
        inputs = self._inputs(observations, masks, history)
        if not self._row_by_row:
            return _answer(*self._session.run(self._outputs, inputs))
        answers = (
            self._session.run(self._outputs, {name: array[row, None] for name, array in inputs.items()})
            for row in range(len(masks))
        )
        return _answer(*map(np.vstack, zip(*answers, strict=True)))

    def predict(self, tables: Tables, rows: Rows) -> tuple[Floats, Floats | None]:
        """Many tables take the compiled path if there is one. A lone table is not worth compiling it for."""
        knows_rules = self.feature_version >= tables.feature_version
        if len(tables) > 1 and knows_rules and self.compiled_path:
            layers, shape = self.compiled_path
            return _answer(*layers.run(None, encoded(tables.array, rows, shape)._asdict()))
        observations = tables.observe(rows, version=self.feature_version)
        masks = masks_of(tables.legal[rows], self.action_count)
        logits, chances = self.run(observations, masks, tables.history(rows) if self.reads_history else None)
        return logits[masks], chances

    @functools.cached_property
    def compiled_path(self) -> tuple[onnxruntime.InferenceSession, Shape] | None:
        """The layers alone and the shape that they read, if the compiled encoder may do the rest."""
        if self.metadata.get("encoder") != ENCODER_VERSION or self._row_by_row:
            return None
        from .compiled_path import layers_alone  # It imports onnx, which a first move need not wait for.

        if (found := layers_alone(self.content, self._outputs)) is None:
            return None
        layers, shape = found
        try:
            return session_for(layers), shape
        except Exception:  # The layers read more than the encoder gives.
            return None

    def _inputs(
        self, observations: Floats, masks: Masks, history: Histories | None = None
    ) -> dict[str, np.ndarray]:
        inputs: dict[str, np.ndarray] = {"observation": observations, "action_mask": masks}
        if self.reads_history:
            known = np.full((len(masks), *HISTORY_SHAPE), NO_EVENT) if history is None else history
            inputs["history"] = known.astype(np.int64)
        return inputs

    def _read_metadata(self) -> None:
        is_house = self.metadata.get("feature_version") in ("2", "3")
        self.games = tuple(self.metadata.get("games" if is_house else "game", "").split(","))
        if self.metadata.get("format") != OPPONENT_FORMAT or not set(self.games) <= set(GAMES):
            raise _refusal(self._name, "its metadata names no game; write one with `eights export`")
        for key, supported in (("format_version", OPPONENT_VERSIONS), ("feature_version", OBSERVATION_SIZES)):
            if self.metadata.get(key, "") not in map(str, supported):
                *older, newest = map(str, supported)
                readable = f"{', '.join(older)} and {newest}"
                raise _refusal(
                    self._name, f"its {key} is {self.metadata.get(key)!r}; this release reads {readable}"
                )
        self.reads_history = int(self.metadata["format_version"]) == WITH_HISTORY
        self.feature_version = int(self.metadata["feature_version"])
        self.action_count = len(MOVES) if is_house else variant_of(self.games[0]).action_count

    def _try_graph(self) -> None:
        """On positions from real games, since a network need not make sense of any other."""
        if self.reads_history != any(given.name == "history" for given in self._session.get_inputs()):
            version, has = self.metadata["format_version"], "no" if self.reads_history else "a"
            raise _refusal(self._name, f"its format_version is {version!r}, but it has {has} `history` input")
        observations, masks, history = _trial_positions(self.games[0], self.feature_version)
        try:
            logits, chances = self.run(observations, masks, history)
        except Exception as error:
            others = ", masks and histories" if self.reads_history else " and masks"
            cause = f"it does not take batches of {self.games[0]} observations{others}"
            raise _refusal(self._name, cause) from error
        if logits.shape != masks.shape or (chances is not None and len(chances) != len(masks)):
            raise _refusal(self._name, f"its outputs do not fit {self.games[0]}")
        if chances is None:  # Such as a return, which is no chance even when it happens to lie from 0 to 1.
            del self._outputs[1:]
        self._row_by_row = self._mixes_rows(self._inputs(observations, masks, history))

    def _mixes_rows(self, inputs: dict[str, np.ndarray]) -> bool:
        """Whether a row's answer depends on the other rows, as it does after dynamic quantisation."""
        together = self._session.run(self._outputs, inputs)
        for row in (0, -1):
            copies = {name: array[[row] * len(array)] for name, array in inputs.items()}
            for one, other in zip(together, self._session.run(self._outputs, copies), strict=True):
                if not np.allclose(one[row], other[row], atol=1e-6, equal_nan=True):
                    return True
        return False

    def __reduce__(self) -> tuple[type, tuple[bytes, str, bool]]:
        return type(self), (self.content, self._name, self.is_shipped)


@functools.cache
def _trial_positions(game: str, version: int) -> tuple[Floats, Masks, Histories]:
    tables = Tables.blank(Options(game, rules=None if version == 1 else {}), _TRIAL_GAMES)
    tables.deal(np.arange(_TRIAL_GAMES), np.arange(_TRIAL_GAMES, dtype=np.uint64))
    for _ in range(_TRIAL_DECISIONS):
        rows = tables.in_play()
        tables.play(rows, tables.masks(rows).argmax(axis=1))
    rows = tables.in_play()
    return tables.observe(rows, version=version), tables.masks(rows), tables.history(rows)


def _answer(logits: Floats, values: Floats | None = None) -> tuple[Floats, Floats | None]:
    if values is None or not ((values >= -_ROUNDING) & (values <= 1 + _ROUNDING)).all():
        return logits, None
    return logits, values.reshape(-1).clip(0, 1)


def _refusal(name: str, cause: str) -> ValueError:
    return ValueError(f"{name} is not an Eights opponent: {cause}")
