"""The review of the hand that has just ended, in the table's words.

The page asks for it in parts, so that it can show its progress and no request is long.
"""

from dataclasses import dataclass

from ...arena.reviews.prices import choices_in, priced, win_chance_after
from ...arena.reviews.report import Decision
from ...engine import Game
from ...engine.narration import move_in_words, suit_word
from .words import PERSON, SEAT_NAMES

_STEPS_IN_A_PART = 12


@dataclass(frozen=True)
class Step:
    """One of the person's decisions, with what they could see at the time."""

    cards: list[str]
    top: str
    situation: str
    win_chance: float
    played: str
    better: str | None
    loss: float
    grade: str | None
    verdict: str


@dataclass(frozen=True)
class ReviewPart:
    steps: list[Step]
    total: int
    """The steps of the whole review."""
    curve_title: str
    last_chance: float | None
    """In the last part: the person's chance once the hand had ended."""


def review_part(game: Game, first: int) -> ReviewPart:
    """The steps from number `first` on, counted from 0."""
    if game.legal:
        raise ValueError("a hand is reviewed only once it has ended")
    choices, stop = choices_in(game, [PERSON], game.hands_played - 1), first + _STEPS_IN_A_PART
    return ReviewPart(
        steps=[_step(decision) for decision in priced(choices[first:stop])],
        total=len(choices),
        curve_title=f"Your chance of winning{' the match' if game.options.match else ''}",
        last_chance=win_chance_after(game, PERSON) if stop >= len(choices) else None,
    )


def _step(decision: Decision) -> Step:
    held = [f"{name} {size}" for name, size in zip(SEAT_NAMES[1:], decision.hand_sizes[1:], strict=False)]
    debt = f", and a pick-up of {decision.debt}" if decision.debt else ""
    verdict = f"You chose to {move_in_words(decision.played)}"
    if decision.grade:
        lost = f"{decision.grade.capitalize()}: it cost {int(decision.points)} points of chance"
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
        loss=decision.loss,
        grade=decision.grade,
        verdict=verdict,
    )
