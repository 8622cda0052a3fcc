"""Agents by name or path."""

import os

from .base import BuiltInAgent
from .bots.baselines import GreedyAgent, RandomAgent
from .bots.tips import TipsAgent
from .networks.champion import Champion, Hoarder
from .networks.learned import LearnedAgent, checked_temperature
from .networks.levels import LEVELS, AtLevel
from .networks.opponent_file import OpponentFile
from .search.ismcts import IsmctsAgent
from .search.master import Master

_BOTS: dict[str, type[BuiltInAgent]] = {"random": RandomAgent, "greedy": GreedyAgent, "tips": TipsAgent}
_SHIPPED = {"champion": Champion, "hoarder": Hoarder}
_SEARCHERS: dict[str, type[IsmctsAgent | Master]] = {"ismcts": IsmctsAgent, "master": Master}

NAMES = (*_BOTS, "ismcts", "champion", "master", "hoarder")
"""The names of the built-in agents, which `load` takes."""


def load(
    agent: str | os.PathLike[str],
    seed: int | None = None,
    *,
    level: str | None = None,
    temperature: float = 0.0,
    simulations: int | None = None,
) -> BuiltInAgent:
    """Return the agent with one of `NAMES`, or the exported opponent at the path of an `.onnx` file.

    The same `seed` gives the same choices. A learned opponent (`champion`, `hoarder` or a file) takes either
    a `level`, which is "easy", "medium" or "hard", or a `temperature` from 0 to 100, which loosens its play.
    `simulations` is a searcher's budget for each move: the simulations of `ismcts`, or the deals of `master`.
    One such setting may follow the name instead, as in `champion@easy`, `opponent.onnx@0.5` and `master@800`.

    An unknown name, a file that is no opponent, or a setting that the agent lacks raises `ValueError`.
    """
    if not isinstance(agent, str | os.PathLike):
        raise ValueError(f"an agent is a name or the path of an .onnx file, not {type(agent).__name__}")
    name, path = os.fspath(agent).strip().lower(), os.path.expanduser(agent)
    is_file = name.endswith(".onnx") or os.path.isfile(path)
    plain, _, setting = os.fspath(agent).rpartition("@")
    if plain and not is_file:
        if temperature or level is not None or simulations is not None:
            raise ValueError(f"{os.fspath(agent)} already has a setting; give it once")
        return _with_setting(plain, setting.strip().lower(), seed)
    if simulations is not None and name not in _SEARCHERS:
        raise ValueError(f"simulations is for ismcts and master; {os.fspath(agent)} does not search")
    if level is not None:
        return _at_level(load(agent, temperature=temperature), level, seed)
    if name in _SHIPPED:
        return _SHIPPED[name](seed, temperature)
    if name in NAMES and checked_temperature(temperature):
        raise ValueError(f"temperature is for learned opponents; {name} has none")
    if simulations is not None:
        return _SEARCHERS[name](seed, simulations)
    if name in NAMES:
        return (_BOTS | _SEARCHERS)[name](seed)
    if is_file:
        return LearnedAgent(path, OpponentFile.at(path), seed, temperature)
    raise ValueError(
        f"unknown agent {os.fspath(agent)!r}; use {', '.join(NAMES)} or the path of an .onnx file"
    )


def _at_level(agent: BuiltInAgent, level: str, seed: int | None) -> AtLevel:
    if not isinstance(agent, LearnedAgent):
        raise ValueError(f"level is for learned opponents; {agent.name} has none")
    if agent.temperature:
        raise ValueError("give a level or a temperature, not both")
    return AtLevel(agent, level, seed)


def _with_setting(name: str, setting: str, seed: int | None) -> BuiltInAgent:
    if (searcher := name.strip().lower()) in _SEARCHERS:
        if not setting.isdecimal():
            unit = "deals" if searcher == "master" else "simulations"
            raise ValueError(f"{searcher}@ takes a whole number of {unit}, not {setting!r}")
        return load(name, seed, simulations=int(setting))
    if setting in LEVELS:
        return load(name, seed, level=setting)
    try:
        temperature = float(setting)
    except ValueError:
        raise ValueError(f"{name}@ takes {', '.join(LEVELS)} or a temperature, not {setting!r}") from None
    return load(name, seed, temperature=temperature)
