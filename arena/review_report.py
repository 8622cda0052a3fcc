"""What a review found: each decision with its grade, and a summary for each player."""

from collections import Counter, defaultdict
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from .entrants import printable
from .tally import CONFIDENCE

REVIEW_FORMAT = "eights-review"
GRADES = {"blunder": 0.08, "mistake": 0.04, "inaccuracy": 0.02}
"""The least loss that earns each."""
_WORST_SHOWN = 5


@dataclass(frozen=True)
class Decision:
    file: str | None
    index: int
    """Into the record's moves."""
    seat: int
    played: str
    best: str
    loss: float
    """The chance of winning that `played` gave away."""
    noise: float
    """A loss no larger than this may be the search's own luck."""
    win_chance: float
    """With the best move."""
    hand: list[str]
    top: str
    suit: str
    debt: int
    hand_sizes: list[int]

    @property
    def grade(self) -> str | None:
        earned = (grade for grade, least in GRADES.items() if self.loss >= least)
        return next(earned, None) if self.loss > self.noise else None


class SeatInGame(NamedTuple):
    player: str
    file: str | None
    decisions: list[Decision]
    lead: float | None
    """Its result, 1 or 0, less a fair share. None unless a finished game was reviewed whole."""


@dataclass(frozen=True)
class Summary:
    """Of one seat or, in a folder, of one agent."""

    player: str
    games: int
    decisions: int
    mean_loss: float
    """For each decision."""
    ci95: tuple[float, float] | None
    """From the spread between games, so None for one."""
    grades: dict[str, int]
    luck: float | None
    """For each game: the result less a fair share, with the losses added back. Rivals' errors count here."""
    worst: list[Decision]

    @classmethod
    def of(cls, seats: list[SeatInGame]) -> Self:
        decisions = [decision for seat in seats for decision in seat.decisions]
        grades, graded = Counter(each.grade for each in decisions), [each for each in decisions if each.grade]
        lucks = [seat.lead + _lost_in(seat.decisions) for seat in seats if seat.lead is not None]
        by_game: dict[str | None, list[Decision]] = defaultdict(list)
        for seat in seats:
            by_game[seat.file] += seat.decisions
        return cls(
            player=seats[0].player,
            games=len(by_game),
            decisions=len(decisions),
            mean_loss=_lost_in(decisions) / max(len(decisions), 1),
            ci95=_interval([game for game in by_game.values() if game]),
            grades={grade: grades[grade] for grade in GRADES},
            luck=sum(lucks) / len(lucks) if lucks else None,
            worst=sorted(graded, key=lambda decision: -decision.loss)[:_WORST_SHOWN],
        )

    def __str__(self) -> str:
        if not self.decisions:
            return f"{self.player} had no choice to make."
        interval = f" (95%: {100 * self.ci95[0]:.2f} to {100 * self.ci95[1]:.2f})" if self.ci95 else ""
        games = f" in {self.games:,} games" if self.games > 1 else ""
        grades = ", ".join(f"{grade} {times}" for grade, times in self.grades.items())
        luck = "" if self.luck is None else f" Luck: {100 * self.luck:+.0f} points{' a game' * bool(games)}."
        return (
            f"{self.player} lost {100 * self.mean_loss:.2f} points a decision{interval}, "
            f"over {self.decisions:,}{games}.\nGrades: {grades}.{luck}"
        )


@dataclass(frozen=True)
class Review:
    decisions: list[Decision]
    summaries: list[Summary]
    is_of_a_folder: bool

    @classmethod
    def of(cls, decisions: list[Decision], seats: list[SeatInGame], is_of_a_folder: bool) -> Self:
        by_player = defaultdict(list)
        for seat in seats:
            by_player[seat.player].append(seat)
        return cls(decisions, [Summary.of(own) for own in by_player.values()], is_of_a_folder)

    def to_dict(self) -> dict[str, Any]:
        """Versioned JSON data."""
        return {
            "format": REVIEW_FORMAT,
            "version": 1,
            "decisions": _as_data(self.decisions),
            "summaries": [
                asdict(each) | {"ci95": each.ci95 and list(each.ci95), "worst": _as_data(each.worst)}
                for each in self.summaries
            ],
        }

    def __str__(self) -> str:
        parts = [] if self.is_of_a_folder else [_table_of(self.decisions, with_files=False)]
        for summary in self.summaries:
            parts += [str(summary), _table_of(summary.worst if self.is_of_a_folder else [], with_files=True)]
        return "\n\n".join(filter(None, parts))


def _lost_in(decisions: list[Decision]) -> float:
    return sum(decision.loss for decision in decisions)


def _interval(games: list[list[Decision]]) -> tuple[float, float] | None:
    """The decisions of one game are alike, so the variance is measured between games."""
    from scipy.special import stdtrit

    if len(games) < 2:
        return None
    losses, sizes = np.array([(_lost_in(game), len(game)) for game in games]).T
    mean = losses.sum() / sizes.sum()
    error = (losses - mean * sizes).std(ddof=1) / sizes.mean() / np.sqrt(len(games))
    reach = stdtrit(len(games) - 1, (1 + CONFIDENCE) / 2) * error
    return max(float(mean - reach), 0.0), float(mean + reach)


def _as_data(decisions: list[Decision]) -> list[dict[str, Any]]:
    return [asdict(decision) | {"grade": decision.grade} for decision in decisions]


def _table_of(decisions: list[Decision], with_files: bool) -> str:
    """Moves are numbered from 1, as `eights replay` numbers them."""
    if not decisions:
        return ""
    rows = [["File", "Move", "Seat", "Top", "Played", "Best", "Chance", "Lost", "Grade", "Hand"]]
    for each in decisions:
        top = each.top + f" ({each.suit})" * (each.suit != each.top[1]) + f" +{each.debt}" * (each.debt > 0)
        better = [each.best, f"{100 * each.loss:.1f}"] if each.loss else ["", ""]
        place = [printable(each.file or ""), str(each.index + 1), str(each.seat), top]
        price = [each.played, better[0], f"{each.win_chance:.0%}", better[1], each.grade or ""]
        rows.append([*place, *price, " ".join(each.hand)])
    rows = [row[not with_files :] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
