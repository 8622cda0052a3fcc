"""Who takes part: an agent as the caller named or gave it."""

import copy
import inspect
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ..agents import Agent, BuiltInAgent, load
from ..agents.base import check_table
from ..agents.home_table import note_on, table_for
from ..agents.seating import answers_many
from ..agents.user_code import blaming_code, named_object, names_code
from ..engine.rules.options import Options
from .printing import printable

AgentLike = str | os.PathLike[str] | Agent | BuiltInAgent


@dataclass(frozen=True, eq=False)
class Entrant:
    name: str
    agent: Agent


def entrant(given: AgentLike, options: Options, name: str | None = None) -> Entrant:
    """The agent that `given` stands for, checked to play at such a table."""
    return _checked(unchecked_entrant(given, name), options)


def entrants_and_table(
    given: Iterable[tuple[str | None, AgentLike]], table: Mapping[str, Any]
) -> tuple[list[Entrant], Options]:
    """The agents, each with its name or None, at the table that the options and their files make."""
    sides = [unchecked_entrant(agent, name) for name, agent in given]
    options = table_for([side.agent for side in sides], **table)
    return [_checked(side, options) for side in sides], options


def reseeded(side: Entrant, seed: int) -> Entrant:
    """A built-in agent gets a random stream of its own, and the caller's object is left alone."""
    if not isinstance(side.agent, BuiltInAgent):
        return side
    agent = copy.copy(side.agent)
    agent.reseed(seed)
    return Entrant(side.name, agent)


def notes_on(sides: Iterable[Entrant], options: Options) -> list[str]:
    notes = (note_on(side.name, side.agent, options) for side in sides)
    return list(dict.fromkeys(filter(None, notes)))


def unchecked_entrant(given: AgentLike, name: str | None = None) -> Entrant:
    if isinstance(given, str | os.PathLike):
        own_name = os.fspath(given).strip()
        agent = _made_by(own_name) if names_code(own_name) else load(own_name)
    else:
        own_name = str(getattr(given, "name", None) or type(given).__name__)
        agent = given
    name = printable(own_name if name is None else str(name))
    if inspect.isclass(agent):
        raise ValueError(f"{agent.__name__} is a class; pass an instance of it")
    if not (callable(getattr(agent, "act", None)) or answers_many(agent)):
        raise ValueError(f"{name} is not an agent: it has no act(view) method")
    return Entrant(name, agent)


def _made_by(code: str) -> Agent:
    """A class or a function is called to make the agent."""
    found = named_object(code)
    is_factory = inspect.isclass(found) or (callable(found) and not hasattr(found, "act"))
    with blaming_code(code):
        return found() if is_factory else found


def _checked(side: Entrant, options: Options) -> Entrant:
    if isinstance(side.agent, BuiltInAgent):
        try:
            check_table(side.agent, options)
        except ValueError as error:
            raise ValueError(f"{side.name} cannot play here: {error}") from None
    return side
