"""What an agent is, and what the built-in ones share."""

from abc import ABC, abstractmethod
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from ..engine import Batch
from ..engine.batch import legal_sets_of, tables_of
from ..engine.knowledge.replay import table_of
from ..engine.knowledge.view import View, parse_view
from ..engine.rules.options import Options
from ..engine.tables import Actions, Rows, Tables
from ..engine.validation import seed_or_fresh

ONLY_ROW = np.zeros(1, np.int64)

MoveSets = NDArray[np.int64]
Probabilities = NDArray[np.float64]


@runtime_checkable
class Agent(Protocol):
    """Anything that answers a view with one of its legal moves. Your own class need not inherit from this."""

    def act(self, view: dict[str, Any]) -> str:
        """Take the view of the seat to move, and return one of the moves in `view["legal"]`."""


class BuiltInAgent(ABC):
    """The base of every agent that `load` returns. It can also choose for many tables in one call.

    The same `seed` gives the same choices. With none, they differ from run to run.
    """

    name: str
    """Its name for `load`, or the path of its file."""

    def __init__(self, seed: int | None = None) -> None:
        self.reseed(seed)

    def reseed(self, seed: int | None) -> None:
        """Make the choices from here on those of a new agent with this seed."""
        self._rng = np.random.default_rng(seed_or_fresh(seed))

    def act(self, view: dict[str, Any]) -> str:
        """Take the view of the seat to move, and return a legal move, spelled as the view spells it.

        A view that is not valid, or has no legal move, raises `ValueError`.
        """
        checked = self._decision_in(view)
        return checked.spellings[int(self._choose(table_of(checked), ONLY_ROW)[0])]

    def act_batch(self, batch: Batch) -> Actions:
        """Return an action id for the seat to move at each of the batch's tables, ready for `batch.step`.

        A finished table gets 0.
        """
        self._check_table(batch.kinds[0])
        actions, rows = np.zeros(batch.size, np.int64), np.flatnonzero(legal_sets_of(batch))
        actions[rows] = choose(self, tables_of(batch), rows)
        return actions

    @abstractmethod
    def _choose(self, tables: Tables, rows: Rows) -> Actions:
        """An action id for the seat to move at one or more rows, from only what that seat may know."""

    def _check_table(self, options: Options) -> None:  # noqa: B027
        """Raise `ValueError` if this agent cannot play at such a table."""

    def _decision_in(self, view: Any) -> View:
        checked = parse_view(view)
        if not checked.legal:
            raise ValueError("bad view: legal: there is no move to choose from")
        self._check_table(checked.options)
        return checked

    def _salt(self) -> np.uint64:
        """Noise for one call. Each row takes a substream of it, so threads never change a choice."""
        return np.uint64(self._rng.bit_generator.random_raw())

    def __repr__(self) -> str:
        return f"<agent {self.name}>"


class KnownPolicyAgent(BuiltInAgent):
    """A built-in agent that can say how likely it is to make each move."""

    def probabilities(self, view: dict[str, Any]) -> dict[str, float]:
        """Take the view of the seat to move, and return the chance that `act` plays each of its legal moves.

        The chances add up to 1. Asking does not change the agent's later choices.
        """
        checked = self._decision_in(view)
        (chances,) = self._policy(table_of(checked), ONLY_ROW)
        return {name: float(chances[move]) for move, name in checked.spellings.items()}

    @abstractmethod
    def _policy(self, tables: Tables, rows: Rows) -> Probabilities:
        """`probabilities` at each of these rows, by action id."""


# What the rest of the package asks of an agent. They are no methods, since `Tables` is not public.


def choose(agent: BuiltInAgent, tables: Tables, rows: Rows) -> Actions:
    return agent._choose(tables, rows) if len(rows) else np.empty(0, np.int64)


def policy_of(agent: KnownPolicyAgent, tables: Tables, rows: Rows) -> Probabilities:
    return agent._policy(tables, rows)


def check_table(agent: BuiltInAgent, options: Options) -> None:
    agent._check_table(options)
