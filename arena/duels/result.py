"""What an evaluation found."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from ...agents.home_table import rules_in_words
from ...engine.rules.house import rules_of
from ...engine.rules.variants import variant_of
from ..printing import Printed

RESULT_FORMAT, RESULT_VERSION = "eights-evaluation", 2
MANY = 0.02
"""From this share of hands with nobody out, a result points it out."""


@dataclass(frozen=True)
class Hands:
    """How many hands ended in each way, and their mean length. A forfeited hand is not counted.

    In `went_out` of them a player laid their last card, `blocked` were ended by passes, and `capped` were
    stopped at `max_moves`. `mean_moves` counts every seat's moves, forced ones too, as `max_moves` does.
    """

    went_out: int = 0
    blocked: int = 0
    capped: int = 0
    mean_moves: float = 0.0

    def __str__(self) -> str:
        endings = f"{self.went_out:,} went out, {self.blocked:,} blocked, {self.capped:,} capped"
        return f"{endings}; {self.mean_moves:,.1f} moves on average"


def share_cut_short(hands: Hands) -> float:
    """The share in which nobody went out."""
    return (hands.blocked + hands.capped) / max(hands.went_out + hands.blocked + hands.capped, 1)


@dataclass(frozen=True)
class Result(Printed):
    """How `agent` did in one seat, with `vs` in all the others. `evaluate` returns it, and it prints well."""

    agent: str
    vs: str
    table: dict[str, Any]
    """The options of `Game`."""
    seed: int
    """Repeats the run."""
    games: int
    wins: int
    no_winner: int
    """The games that nobody won."""
    win_rate: float
    """Wins over all games, those with no winner included."""
    ci95: tuple[float, float]
    """The 95% interval of `win_rate`."""
    fair_share: float
    """1 / players: the win rate among equals."""
    mean_points: float | None
    """The agent's score at the end of a game. None in Black Jack, which has no points."""
    mean_points_against: float | None
    """The same for one seat of `vs`."""
    hands: Hands
    """How the hands ended, and their mean length."""
    forfeits: int
    """The games that `agent` lost by raising or answering wrongly, under `on_error="forfeit"`."""
    forfeits_against: int
    """The games that `vs` gave up in the same way."""
    notes: list[str]
    """A sentence for each file that never met the table's rules."""

    def to_dict(self) -> dict[str, Any]:
        """Return the fields as JSON data, with a `format` and a `version`, as `eights eval --json` prints."""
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
        return "\n".join([*lines, *how_it_went(self)])


def how_it_went(result: Result) -> Iterator[str]:
    """The lines on its hands and its forfeits."""
    if result.hands != Hands():
        yield f"hands: {result.hands}"
    if result.forfeits or result.forfeits_against:
        yield f"forfeits: {result.forfeits:,} by {result.agent}, {result.forfeits_against:,} by {result.vs}"
    yield from (f"Note: {note}" for note in result.notes)
    if clause := caution_for(result):
        yield f"Note: {clause}. {what_that_means(result.table)}"


def caution_for(result: Result) -> str | None:
    """A clause that points it out, if many of its hands were capped or blocked."""
    hands = result.hands
    if share_cut_short(hands) < MANY:
        return None
    causes = {
        f"capped at {result.table['max_moves']:,} moves": hands.capped,
        "blocked by passes": hands.blocked,
    }
    counts = " and ".join(f"{count:,} {cause}" for cause, count in causes.items() if count)
    return f"nobody went out in {share_cut_short(hands):.1%} of the hands ({counts})"


def what_that_means(table: dict[str, Any]) -> str:
    """For a win rate, when nobody goes out."""
    if not variant_of(table["game"]).is_scored:
        return "Such a hand has no winner."
    return "Such a hand is won by the lowest count of points."


def describe_table(table: dict[str, Any]) -> str:
    rules = f" with {rules_in_words(rules_of(table['game'], table['rules']))}" if "rules" in table else ""
    own = f"{table['calls']} calls" if "calls" in table else "match" if table["match"] else "single hand"
    return f"{variant_of(table['game']).title}{rules}, {table['players']} players, {own}"
