"""An agent that raised, or chose a move that it may not."""

import json
from typing import Any

from ..engine import Game
from .entrants import printable


class AgentFailure(ValueError):
    """`agent` is its name, `view` what it was shown, and `so_far` the results that were complete.

    `seed` repeats the run. `record` is the game up to that view, for `Game.from_record`.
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
        return {key: getattr(self, key) for key in ("agent", "problem", "seed", "view", "record")}
