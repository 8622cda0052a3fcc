"""Agents by name or path."""

import os

from .base import BuiltInAgent
from .ismcts import IsmctsAgent
from .learned import Champion, ExportedAgent, checked_temperature
from .tips import TipsAgent
from .yardsticks import GreedyAgent, RandomAgent

_BOTS: dict[str, type[BuiltInAgent]] = {
    "random": RandomAgent,
    "greedy": GreedyAgent,
    "tips": TipsAgent,
    "ismcts": IsmctsAgent,
}

NAMES = (*_BOTS, "champion")
"""The agents that `load` knows by name."""

LEVELS = {"easy": 4.0, "medium": 1.5, "hard": 0.0}
"""The champion's temperature at each level."""


def load(
    agent: str | os.PathLike[str],
    seed: int | None = None,
    *,
    temperature: float = 0.0,
    simulations: int | None = None,
) -> BuiltInAgent:
    """A named agent, or the exported opponent at an `.onnx` path.

    `seed` reproduces its choices. `temperature` loosens a learned opponent's play; the bots refuse it.
    `simulations` is the budget of `ismcts` for each move.
    """
    if not isinstance(agent, str | os.PathLike):
        raise ValueError(f"an agent is a name or the path of an .onnx file, not {type(agent).__name__}")
    name = os.fspath(agent).strip().lower()
    if simulations is not None and name != "ismcts":
        raise ValueError(f"simulations is for ismcts; {os.fspath(agent)} does not search")
    if name == "champion":
        return Champion(seed, temperature)
    if name in _BOTS:
        if checked_temperature(temperature):
            raise ValueError(f"temperature is for learned opponents; {name} has none")
        return _BOTS[name](seed) if simulations is None else IsmctsAgent(seed, simulations)
    path = os.path.expanduser(agent)
    if name.endswith(".onnx") or os.path.isfile(path):
        return ExportedAgent(path, seed, temperature)
    raise ValueError(
        f"unknown agent {os.fspath(agent)!r}; use {', '.join(NAMES)} or the path of an .onnx file"
    )
