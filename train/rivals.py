"""The setting `against`: who else sits at the trainer's tables, and how often."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from ..agents import NAMES, Agent, load
from ..agents.user_code import names_code
from ..arena.entrants import Entrant, reseeded, unchecked_entrant
from ..engine.rules.notation import plain_word
from ..engine.validation import NUMBER
from .mix import listed

SELF = "self"
USERS = "own "
"""Begins the label that a run's files hold in place of a user's agent, since they never name code."""

UserAgents = Mapping[str, Agent]
"""By label."""


def with_user_agents_labelled(against: Any) -> tuple[Any, UserAgents]:
    """The setting with a label in place of each object or `file.py:object`, and those agents."""
    weights = against if isinstance(against, Mapping) else None
    given = listed(against) if weights is None else list(weights)
    keys = [each if isinstance(each, str) else id(each) for each in given]
    own = {key: each for key, each in zip(keys, given, strict=True) if is_code(each)}
    if against is None or not own:
        return against, {}
    agents = [unchecked_entrant(each).agent for each in own.values()]
    labels = [USERS + name for name in short_names(unchecked_entrant(agent).name for agent in agents)]
    label_of = dict(zip(own, labels, strict=True))
    names = [label_of.get(key, each) for key, each in zip(keys, given, strict=True)]
    setting = names if weights is None else dict(zip(names, weights.values(), strict=True))
    return setting, dict(zip(labels, agents, strict=True))


def is_code(agent: Any) -> bool:
    return names_code(os.fspath(agent)) if isinstance(agent, str | os.PathLike) else True


def rival_named(name: str, user_agents: UserAgents, seed: int = 0) -> Agent:
    if name in user_agents:
        return reseeded(Entrant(name, user_agents[name]), seed).agent
    if name.startswith(USERS):
        raise ValueError(
            f"this run trains against {name.removeprefix(USERS)}. Files never name code to import, "
            "so give the same rivals again as against"
        )
    return load(name, seed)


def short_names(names: Iterable[str]) -> list[str]:
    """With no folders, and still one for each rival."""
    times: Counter[str] = Counter()
    numbered = []
    for name in map(os.path.basename, names):
        times[name] += 1
        numbered.append(name if times[name] == 1 else f"{name} ({times[name]})")
    return numbered


def _weights(value: Any) -> Any:
    """From `{agent: weight}`, a list, or a mix as typed: `greedy,self,self`."""
    if isinstance(value, Mapping):
        return {os.fspath(name) if isinstance(name, os.PathLike) else name: value[name] for name in value}
    return Counter(map(str, listed(value)))


def _in_play(weights: dict[str, float]) -> dict[str, float]:
    playing: dict[str, float] = {}
    for name, weight in weights.items():
        if weight:
            playing[_full_name(name)] = playing.get(_full_name(name), 0) + weight
    if not playing:
        raise ValueError("give at least one agent, with a weight above 0")
    return playing if len(playing) > 1 else dict.fromkeys(playing, 1.0)


def _full_name(name: str) -> str:
    """A file's whole path, so that the run can be resumed from any folder."""
    if plain_word(name) == SELF:
        return SELF
    path, is_built_in = os.path.expanduser(name), plain_word(name.partition("@")[0]) in NAMES
    is_file = not is_built_in and any(map(os.path.isfile, (path, path.rpartition("@")[0])))
    return os.path.abspath(path) if is_file else name


Weight = Annotated[float, NUMBER, Field(ge=0, lt=1e12)]
Rivals = Annotated[dict[str, Weight], BeforeValidator(_weights), AfterValidator(_in_play)]
