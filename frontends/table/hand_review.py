"""The review of the hand that has just ended, in the table's words."""

from dataclasses import dataclass

from ...arena import review
from ...arena.review_report import Decision
from ...engine import Game
from ...engine.narration import counted, move_in_words, suit_word
from .words import PERSON, SEAT_NAMES


@dataclass(frozen=True)
class Step:
    """One of the person's decisions, with what they could see at the time."""

    cards: list[str]
    top: str
    situation: str
    win_chance: float
    played: str
    better: str | None
    grade: str | None
    verdict: str


@dataclass(frozen=True)
class HandReview:
    summary: str
    curve_title: str
    steps: list[Step]
    last_chance: float | None
    """1 or 0 once the game is over."""


def review_of(game: Game) -> HandReview:
    if game.legal:
        raise ValueError("a hand is reviewed only once it has ended")
    decisions = review(game, seat=PERSON, hand=game.hands_played - 1).decisions
    return HandReview(
        summary=_summary(decisions),
        curve_title=f"Your chance of winning{' the match' if game.options.match else ''}",
        steps=[_step(decision) for decision in decisions],
        last_chance=float(game.winner == PERSON) if game.over else None,
    )


def _summary(decisions: list[Decision]) -> str:
    if not decisions:
        return "You had no choice to make in this hand."
    made = f"You made {counted(len(decisions), 'decision')}"
    graded = {number: decision.loss for number, decision in enumerate(decisions, 1) if decision.grade}
    if not graded:
        return f"{made}, and the search found no clearly better move."
    worst = max(graded, key=graded.__getitem__)
    if len(graded) == 1:
        return f"{made}. Number {worst} could have been better."
    return f"{made}. {len(graded)} could have been better; the costliest was number {worst}."


def _step(decision: Decision) -> Step:
    held = [f"{name} {size}" for name, size in zip(SEAT_NAMES[1:], decision.hand_sizes[1:], strict=False)]
    debt = f", pick up {decision.debt}" if decision.debt else ""
    verdict = f"You chose to {move_in_words(decision.played)}"
    if decision.grade:
        lost = f"{decision.grade.capitalize()}: it cost {decision.loss * 100:.0f} points of chance"
        verdict += f". {lost}. Better: {move_in_words(decision.best)}."
    else:
        verdict += ". Nothing was clearly better."
    return Step(
        cards=decision.hand,
        top=decision.top,
        situation=f"{suit_word(decision.suit).capitalize()} in force{debt}. Cards held: {', '.join(held)}.",
        win_chance=decision.win_chance,
        played=decision.played,
        better=decision.best if decision.grade else None,
        grade=decision.grade,
        verdict=verdict,
    )
