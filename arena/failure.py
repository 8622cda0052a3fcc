"""An agent that raised, or chose a move that it may not."""

import json
from typing import Any

from ..agents.seating import BadAnswer
from ..engine import Game
from .printing import printable


class AgentFailure(ValueError):
    """Raised when an agent raises an exception, or answers with anything but a legal move.

    `agent` is its name, `problem` what it did, and `view` what it was shown. `record` is the game up to that
    view, for `Game.from_record`, and `seed` repeats the run. `so_far` is the `Result`, `Comparison` or
    `Standings` of the games that had been counted.
    """

    def __init__(self, agent: str, problem: str, seed: int, record: dict[str, Any]) -> None:
        super().__init__(agent, problem, seed, record)
        game = Game.from_record(record)
        self.agent, self.problem, self.seed, self.record = agent, printable(problem), seed, record
        self.view = game.view(game.turn)
        self.so_far: Any = None

    def __str__(self) -> str:
        seeds = f"seed {self.seed}, deal seed {self.record['seed']}"
        return f"agent {self.agent} {self.problem} ({seeds}); its view: {json.dumps(self.view)}"

    def to_dict(self) -> dict[str, Any]:
        """Return `agent`, `problem`, `seed`, `view` and `record` as JSON data."""
        return {key: getattr(self, key) for key in ("agent", "problem", "seed", "view", "record")}


def problem_with(error: BaseException) -> str:
    """What the agent did, as a clause that follows its name."""
    if isinstance(error, BadAnswer):
        return f"played an illegal move: {error.cause}" if error.is_a_move else error.cause
    return f"raised {type(error).__name__}: {error}"
