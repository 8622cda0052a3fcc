"""What an evaluation found."""

from dataclasses import asdict, dataclass
from typing import Any

RESULT_FORMAT = "eights-evaluation"
RESULT_VERSION = 1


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
        return {"format": RESULT_FORMAT, "version": RESULT_VERSION, **asdict(self), "ci95": list(self.ci95)}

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


def describe_table(table: dict[str, Any]) -> str:
    if table["game"] == "black_jack":
        return f"Black Jack, {table['players']} players, {table['calls']} calls"
    return f"Crazy Eights, {table['players']} players, {'match' if table['match'] else 'single hand'}"
