"""An agent's policy on a tree, found by asking it at each state that its own moves can lead to."""

import json
import math
import reprlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, cast

import numpy as np

from ...agents import BuiltInAgent
from ...agents.base import KnownPolicyAgent, Probabilities, choose, policy_of
from ...agents.seating import BadAnswer, answers_many, legal_action, moves_of, needs_views
from ...engine.log import LoggedTable
from ...engine.rules.names import MOVES
from ...engine.tables import Rows, masks_of
from ..duels.schedule import Progress
from ..entrants import Entrant
from ..failure import problem_with
from ..printing import printable
from .tree import EMPTY_SEQUENCE, BySequence, Tree

_STATES_AT_ONCE = 512
_ROUNDING = 1e-4  # How far from 1 a user's chances may add up, as those of a float32 softmax do.


def gives_probabilities(agent: object) -> bool:
    return callable(getattr(agent, "probabilities", None))


def plans_of(side: Entrant, tree: Tree, progress: Progress | None) -> Iterator[BySequence]:
    """For each sequence, the chance that the agent makes all its moves.

    There is one plan for each seat that may lead, since a user's agent need not play both seats alike.
    """
    done = 0
    for lead in range(2):
        plan = np.full(tree.sequence_count, np.nan)
        plan[EMPTY_SEQUENCE] = 1
        while len(due := _states_due(tree, plan)):
            for states in np.split(due, range(_STATES_AT_ONCE, len(due), _STATES_AT_ONCE)):
                _extend(plan, side, tree, states, lead)
                done += len(states)
                if progress:
                    progress(done // 2, len(tree.states))
        yield plan


def _states_due(tree: Tree, plan: BySequence) -> Rows:
    """Those whose own sequences are not planned yet, while their parent is."""
    is_planned = ~np.isnan(plan)
    return np.flatnonzero(
        is_planned[tree.states["parent_sequence"]] & ~is_planned[tree.states["first_sequence"]]
    )


def _extend(plan: BySequence, side: Entrant, tree: Tree, states: Rows, lead: int) -> None:
    due = tree.states[states]
    reach, policy = plan[due["parent_sequence"]], np.zeros((len(states), len(MOVES)))
    if reach.any():
        policy[reach > 0] = _policy(side, tree, states[reach > 0], lead)
    legal = masks_of(due["legal"], len(MOVES))
    sequences = due["first_sequence"][:, None] + legal.cumsum(axis=1) - 1
    plan[sequences[legal]] = (reach[:, None] * policy)[legal]


def _policy(side: Entrant, tree: Tree, states: Rows, lead: int) -> Probabilities:
    """For each state, the chance of each action."""
    agent, rows = side.agent, np.arange(len(states))
    if gives_probabilities(agent):
        if isinstance(agent, KnownPolicyAgent):
            return policy_of(agent, tree.tables_at(states, lead), rows)
        return np.array([_stated_chances(side, log) for log in tree.logs_at(states, lead)])
    if needs_views(agent):
        actions = _answers(side, list(tree.logs_at(states, lead)))
    else:
        actions = choose(cast(BuiltInAgent, agent), tree.tables_at(states, lead), rows).tolist()
    return np.eye(len(MOVES))[actions]


def _answers(side: Entrant, logs: list[LoggedTable]) -> list[int]:
    actions = []
    for asked in [logs] if answers_many(side.agent) else ([log] for log in logs):
        with _blaming(side, asked[0]):
            moves = moves_of(side.agent, [log.view(log.turn) for log in asked])
        for log, move in zip(asked, moves, strict=True):
            with _blaming(side, log):
                actions.append(legal_action(side.agent, move, log))
    return actions


def _stated_chances(side: Entrant, log: LoggedTable) -> Probabilities:
    chances = np.zeros(len(MOVES))
    with _blaming(side, log):
        stated = cast(Any, side.agent).probabilities(log.view(log.turn))
        if not _are_chances(stated):
            wanted = "a dict of moves and their chances, which add up to 1"
            raise BadAnswer(side.name, f"gave the probabilities {reprlib.repr(stated)}, not {wanted}", False)
        for move, chance in stated.items():
            if chance:
                chances[legal_action(side.agent, move, log)] += float(chance)
    return chances / chances.sum()


def _are_chances(stated: object) -> bool:
    if not isinstance(stated, Mapping) or not all(hasattr(each, "__float__") for each in stated.values()):
        return False
    chances = list(map(float, stated.values()))
    return all(chance >= 0 for chance in chances) and math.isclose(sum(chances), 1, abs_tol=_ROUNDING)


@contextmanager
def _blaming(side: Entrant, log: LoggedTable) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:  # The user's code may raise anything.
        view = json.dumps(log.view(log.turn))
        raise ValueError(f"agent {side.name} {printable(problem_with(error))}; its view: {view}") from error
