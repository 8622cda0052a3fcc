"""The shipped opponents. Each is one agent, which takes the file that suits the table."""

import functools
from importlib.resources import files

from ...engine.rules.options import Options
from .learned import LearnedAgent
from .opponent_file import OpponentFile


class ShippedAgent(LearnedAgent):
    """Plays a standard table with that game's own file, and any other with `house_file`."""

    house_file: str

    def __init__(self, seed: int | None = None, temperature: float = 0.0) -> None:
        super().__init__(self.name, None, seed, temperature)

    def _network_for(self, options: Options) -> OpponentFile:
        return self.file_for(options)

    def file_for(self, options: Options) -> OpponentFile:
        return _shipped(options.game if options.feature_version == 1 else self.house_file)


class Champion(ShippedAgent):
    """Trained to draw by choice about as seldom as a person does."""

    name, house_file = "champion", "house_rules"


class Hoarder(ShippedAgent):
    """Trained only to win, so it draws heaps of cards wherever the rules let it."""

    name, house_file = "hoarder", "hoarder"


@functools.cache
def _shipped(name: str) -> OpponentFile:
    content = (files("eights.models") / f"{name}.onnx").read_bytes()
    return OpponentFile(content, f"the shipped {name}.onnx", is_shipped=True)
