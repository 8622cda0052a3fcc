"""The shipped opponents, as one agent that takes the file that suits the table."""

import functools
from importlib.resources import files

from ..engine.rules.options import Options
from .learned import LearnedAgent
from .opponent_file import OpponentFile


class Champion(LearnedAgent):
    def __init__(self, seed: int | None = None, temperature: float = 0.0) -> None:
        super().__init__("champion", None, seed, temperature)

    def network_for(self, options: Options) -> OpponentFile:
        return _shipped(options.game if options.rules is None else "house_rules")


@functools.cache
def _shipped(name: str) -> OpponentFile:
    return OpponentFile((files("eights.models") / f"{name}.onnx").read_bytes(), f"the shipped {name}.onnx")
