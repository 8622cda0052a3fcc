"""What a tournament found."""

import os
from dataclasses import asdict, dataclass
from typing import Any

from .failure import AgentFailure
from .ratings import Rating
from .result import Result, describe_table

STANDINGS_FORMAT = "eights-tournament"
STANDINGS_VERSION = 1


@dataclass(frozen=True)
class Standings:
    agents: list[str]
    """Best first, with any that could not be rated last."""
    table: dict[str, Any]
    """The options of `Game`."""
    seed: int
    ratings: list[Rating]
    results: list[Result]
    """Each agent against each other. With two players, the two sides of a pairing are the same games."""
    failures: list[AgentFailure]

    @property
    def title(self) -> str:
        return f"{describe_table(self.table)}, seed {self.seed}"

    def result(self, agent: str, vs: str) -> Result | None:
        """How `agent` did against `vs`, if they played."""
        for result in self.results:
            if (result.agent, result.vs) == (agent, vs):
                return result
        return None

    def to_dict(self) -> dict[str, Any]:
        """Versioned JSON data."""
        return {
            "format": STANDINGS_FORMAT,
            "version": STANDINGS_VERSION,
            "agents": self.agents,
            "table": self.table,
            "seed": self.seed,
            "ratings": [{**asdict(rating), "ci95": list(rating.ci95)} for rating in self.ratings],
            "results": [result.to_dict() for result in self.results],
            "failures": [failure.to_dict() for failure in self.failures],
        }

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write `tournament.json`, `ratings.csv`, `results.csv` and `report.html`, over no earlier ones."""
        from .files import save

        save(self, folder)
