"""Who takes part: an agent as the caller named or gave it."""

import copy
import inspect
import os
import pkgutil
import sys
from dataclasses import dataclass

from ..agents import Agent, BuiltInAgent, load
from ..agents.base import check_table
from ..agents.seating import answers_many
from ..engine.rules.options import Options
from ..engine.rules.variants import GAMES

AgentLike = str | os.PathLike[str] | Agent | BuiltInAgent


@dataclass(frozen=True, eq=False)
class Entrant:
    name: str
    agent: Agent


def entrant(given: AgentLike, options: Options, name: str | None = None) -> Entrant:
    """The agent that `given` stands for, checked to play at such a table."""
    if isinstance(given, str | os.PathLike):
        own_name = os.fspath(given).strip()
        agent = _named(own_name)
    else:
        own_name = str(getattr(given, "name", None) or type(given).__name__)
        agent = given
    name = printable(own_name if name is None else str(name))
    if inspect.isclass(agent):
        raise ValueError(f"{agent.__name__} is a class; pass an instance of it")
    if not (callable(getattr(agent, "act", None)) or answers_many(agent)):
        raise ValueError(f"{name} is not an agent: it has no act(view) method")
    if isinstance(agent, BuiltInAgent):
        _check_table(agent, name, options)
    return Entrant(name, agent)


def reseeded(side: Entrant, seed: int) -> Entrant:
    """A built-in agent gets a random stream of its own, and the caller's object is left alone."""
    if not isinstance(side.agent, BuiltInAgent):
        return side
    agent = copy.copy(side.agent)
    agent.reseed(seed)
    return Entrant(side.name, agent)


def printable(text: str) -> str:
    """`text` with nothing left in it that a terminal would obey."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def _named(text: str) -> Agent:
    is_file = text.lower().endswith(".onnx") or ".onnx@" in text.lower() or os.path.isfile(text)
    return _imported(text) if ":" in text and not is_file else load(text)


def _imported(text: str) -> Agent:
    """`module:object` or `folder/file.py:object`. A class or a function is called to make the agent."""
    place, _, attribute = text.rpartition(":")
    folder, module = os.path.split(os.path.expanduser(place).removesuffix(".py"))
    if os.path.abspath(folder) not in sys.path:
        sys.path.insert(0, os.path.abspath(folder))
    try:
        found = pkgutil.resolve_name(f"{module}:{attribute}")
        is_factory = inspect.isclass(found) or (callable(found) and not hasattr(found, "act"))
        return found() if is_factory else found
    except (Exception, SystemExit) as error:  # The user's code may raise anything.
        raise ValueError(f"cannot load {text}: {type(error).__name__}: {error}") from error


def _check_table(agent: BuiltInAgent, name: str, options: Options) -> None:
    try:
        check_table(agent, options)
    except ValueError as error:
        other = next(game for game in GAMES if game != options.game)
        try:
            check_table(agent, Options(other))
        except ValueError:
            raise error from None
        raise ValueError(
            f"{name} plays {other}, not {options.game}; pass --game {other} (in Python, game={other!r})"
        ) from None
