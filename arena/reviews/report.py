"""What a review found: each decision with its grade, and a summary for each player."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np

from ..duels.tally import CONFIDENCE
from ..printing import Printed, printable

REVIEW_FORMAT = "eights-review"
GRADES = {"blunder": 0.08, "mistake": 0.04, "inaccuracy": 0.02}
"""The least loss that earns each."""
_WORST_SHOWN = 5


@dataclass(frozen=True)
class Decision:
    """One choice and its price. `hand`, `top`, `suit`, `debt` and `hand_sizes` are as its seat saw them."""

    file: str | None
    """The name of the record's file, if it came from one."""
    index: int
    """Its place in the record's moves, counted from 0."""
    seat: int
    played: str
    best: str
    """The best move that the search found, which may be the one played."""
    loss: float
    """The chance of winning that `played` gave away."""
    noise: float
    """A loss no larger than this may be the search's own luck."""
    win_chance: float
    """The chance of winning with the best move."""
    hand: list[str]
    top: str
    suit: str
    debt: int
    hand_sizes: list[int]

    @property
    def points(self) -> float:
        """The loss in percentage points. It is rounded down to a tenth, so that one figure has one grade."""
        return math.floor(1000 * self.loss) / 10

    @property
    def grade(self) -> str | None:
        """One of "inaccuracy", "mistake" and "blunder", or None for a loss that is small or may be noise."""
        earned = (grade for grade, least in GRADES.items() if self.points >= 100 * least)
        return next(earned, None) if self.loss > self.noise else None


class HandEnd(NamedTuple):
    """How a hand of a match ended."""

    place: int  # Of its last move, in the record's moves.
    number: int  # Counted from 1.
    winner: int | None
    scores: list[int]
    win_chances: dict[int, float]  # Of the match, for each seat that was reviewed.

    def __str__(self) -> str:
        winner = "nobody" if self.winner is None else f"seat {self.winner}"
        chances = ", ".join(f"seat {seat} {chance:.0%}" for seat, chance in self.win_chances.items())
        scores = ", ".join(map(str, self.scores))
        return f"Hand {self.number} goes to {winner}. Scores: {scores}. Chance of the match: {chances}."


class SeatInGame(NamedTuple):
    player: str
    file: str | None
    decisions: list[Decision]
    lead: float | None
    """Its result, 1 or 0, less a fair share. None unless a finished game was reviewed whole."""


@dataclass(frozen=True)
class Summary:
    """The decisions of one seat or, in a folder, of one agent, summed up."""

    player: str
    games: int
    decisions: int
    mean_loss: float
    """The chance of winning that its average decision gave away."""
    ci95: tuple[float, float] | None
    """The 95% interval of `mean_loss`. It comes from the spread between games, so one game has None."""
    grades: dict[str, int]
    """How many of its decisions earned each grade."""
    luck: float | None
    """For each game: the result less a fair share, with the losses added back. Rivals' errors count here."""
    worst: list[Decision]
    """Its five costliest graded decisions, the costliest first."""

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
class Review(Printed):
    """What `review` returns. Printing it gives the text of `eights review`."""

    decisions: list[Decision]
    """Every decision that was reviewed, in order of play."""
    summaries: list[Summary]
    """One for each seat or, in a folder, for each agent."""
    is_of_a_folder: bool
    hand_ends: Sequence[HandEnd] = ()
    """In the review of one match, each hand's result."""

    def to_dict(self) -> dict[str, Any]:
        """The decisions and the summaries as JSON data, in the format "eights-review", version 1."""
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
        parts = [] if self.is_of_a_folder else [self._course_of_the_game()]
        for summary in self.summaries:
            if self.is_of_a_folder:
                parts += [str(summary), "\n".join(_table_of(summary.worst, with_files=True))]
            else:
                parts.append(str(summary) + _costliest(summary))
        return "\n\n".join(filter(None, parts))

    def _course_of_the_game(self) -> str:
        lines = _table_of(self.decisions, with_files=False)
        for end in reversed(self.hand_ends):
            decisions_before = sum(each.index <= end.place for each in self.decisions)
            lines.insert(bool(self.decisions) + decisions_before, str(end))
        return "\n".join(lines)


def summary_of(seats: list[SeatInGame]) -> Summary:
    decisions = [decision for seat in seats for decision in seat.decisions]
    grades, graded = Counter(each.grade for each in decisions), [each for each in decisions if each.grade]
    lucks = [seat.lead + _lost_in(seat.decisions) for seat in seats if seat.lead is not None]
    by_game: dict[str | None, list[Decision]] = defaultdict(list)
    for seat in seats:
        by_game[seat.file] += seat.decisions
    return Summary(
        player=seats[0].player,
        games=len(by_game),
        decisions=len(decisions),
        mean_loss=_lost_in(decisions) / max(len(decisions), 1),
        ci95=_interval([game for game in by_game.values() if game]),
        grades={grade: grades[grade] for grade in GRADES},
        luck=sum(lucks) / len(lucks) if lucks else None,
        worst=sorted(graded, key=lambda decision: -decision.loss)[:_WORST_SHOWN],
    )


def _costliest(summary: Summary) -> str:
    if not summary.worst:
        return ""
    worst = summary.worst[0]
    return f"\nThe costliest was move {worst.index + 1}: {worst.played}, where {worst.best} was better."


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


def _table_of(decisions: list[Decision], with_files: bool) -> list[str]:
    """A line of headings, and one for each decision. Moves are numbered from 1, as in `eights replay`."""
    if not decisions:
        return []
    rows = [["File", "Move", "Seat", "Top", "Played", "Best", "Chance", "Lost", "Grade", "Hand"]]
    for each in decisions:
        top = each.top + f" ({each.suit})" * (each.suit != each.top[1]) + f" +{each.debt}" * (each.debt > 0)
        better = [each.best, f"{each.points:.1f}"] if each.points else ["", ""]
        grade = each.grade or ("unsure" if each.loss >= GRADES["inaccuracy"] else "")
        place = [printable(each.file or ""), str(each.index + 1), str(each.seat), top]
        price = [each.played, better[0], f"{each.win_chance:.0%}", better[1], grade]
        rows.append([*place, *price, " ".join(each.hand)])
    rows = [row[not with_files :] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
