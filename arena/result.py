"""What an evaluation found."""

import json
from dataclasses import asdict, dataclass
from typing import Any

from ..engine.rules.house import PRESETS, rules_of

RESULT_FORMAT = "eights-evaluation"


@dataclass(frozen=True)
class Result:
    """How `agent` did in one seat, with `vs` in all the others."""

    agent: str
    vs: str
    table: dict[str, Any]
    """The options of `Game`."""
    seed: int
    games: int
    wins: int
    no_winner: int
    win_rate: float
    """Wins over all games, those with no winner included."""
    ci95: tuple[float, float]
    fair_share: float
    mean_points: float | None
    """The agent's score at the end of a game. None in Black Jack, which has no points."""
    mean_points_against: float | None
    """The same for one seat of `vs`."""

    def to_dict(self) -> dict[str, Any]:
        """Versioned JSON data."""
        header = {"format": RESULT_FORMAT, "version": version_for(self.table)}
        return {**header, **asdict(self), "ci95": list(self.ci95)}

    def __str__(self) -> str:
        low, high = self.ci95
        lines = [
            f"{self.agent} against {self.vs}: {describe_table(self.table)}, seed {self.seed}",
            f"won {self.wins:,} of {self.games:,} games: {self.win_rate:.2%} "
            f"(95% interval {low:.2%} to {high:.2%}; fair share {self.fair_share:.1%})",
            f"games with no winner: {self.no_winner:,}",
        ]
        if self.mean_points is not None:
            lines.append(f"mean points: {self.mean_points:.1f}, against {self.mean_points_against:.1f}")
        return "\n".join(lines)


def version_for(table: dict[str, Any]) -> int:
    """A reader of version 1 would take results under house rules for the standard game's."""
    return 2 if "rules" in table else 1


def describe_table(table: dict[str, Any]) -> str:
    rules = f" with {_describe_rules(table['game'], table['rules'])}" if "rules" in table else ""
    if table["game"] == "black_jack":
        return f"Black Jack{rules}, {table['players']} players, {table['calls']} calls"
    return f"Crazy Eights{rules}, {table['players']} players, {'match' if table['match'] else 'single hand'}"


def _describe_rules(game: str, changes: dict[str, Any]) -> str:
    for preset in PRESETS if game == "crazy_eights" else ():
        if rules_of(game, preset).changes() == changes:
            return f"{preset} rules"
    return f"house rules {json.dumps(changes)}"
