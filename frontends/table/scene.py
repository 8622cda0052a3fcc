"""What there is to see at the table, worked out from the person's view and so from no hidden card."""

from dataclasses import dataclass

from ...engine import Game
from ...engine.narration import is_card
from .news import standing_calls
from .prompts import Prompter
from .words import PERSON, SEAT_NAMES, result_text, result_title

_PILE_SHOWN = 4


@dataclass(frozen=True)
class Seat:
    name: str
    held: int
    score: int
    call: str | None
    """The call that still holds for this seat."""


@dataclass(frozen=True)
class Result:
    """A hand that has ended, with every card face up."""

    title: str
    text: str
    winner: int | None
    points: int
    cards_left: list[list[tuple[str, int]]]
    """By seat: each card, with what it counts."""
    counts: list[int] | None
    """None in a game with no scores."""
    ends_game: bool


@dataclass(frozen=True)
class Scene:
    seats: list[Seat]
    hand: list[str]
    drawn: str | None
    """The card that the person has just drawn, while their turn goes on."""
    pile: list[str]
    """The last few cards laid, the top one last."""
    laid: int
    """How many cards have been laid in this hand."""
    suit: str
    stock: int
    debt: int
    direction: int
    target: int | None
    turn: int | None
    legal: list[str]
    calls: list[str]
    """The calls that may be made at once in place of `end`, which they then include."""
    prompt: str
    barred: dict[str, str]
    """The person's cards that cannot be laid on their move, each with the reason."""
    setback: str
    """What the person has lost since their last move, and why."""
    result: Result | None


def scene_of(game: Game, calls: list[str], setback: str, drawn: str | None) -> Scene:
    view, result = game.view(PERSON), None if game.legal else _result_of(game)
    laid = [event["move"] for event in view["history"] if is_card(event["move"])]
    standing = standing_calls(game, view)
    prompter = Prompter(game, standing[PERSON], drawn)
    return Scene(
        seats=[
            Seat(SEAT_NAMES[seat], held, view["scores"][seat], standing[seat])
            for seat, held in enumerate(view["hand_sizes"])
        ],
        hand=view["hand"],
        drawn=drawn,
        pile=[view["starter"], *laid][-min(_PILE_SHOWN, len(view["discards"]) + 1) :],
        laid=len(laid),
        suit=view["suit"],
        stock=view["stock"],
        debt=view["debt"],
        direction=view["direction"],
        target=view["target"],
        turn=None if result else view["turn"],
        legal=view["legal"],
        calls=calls,
        prompt=prompter.prompt(),
        barred=prompter.reasons(),
        setback=setback,
        result=result,
    )


def _result_of(game: Game) -> Result:
    hand = game.last_hand
    assert hand is not None
    rules, is_scored = game.options.in_force, game.options.variant.is_scored
    what = "game" if not is_scored else "match" if game.options.match and game.over else "hand"
    return Result(
        title=result_title(hand["winner"], what),
        text=result_text(game),
        winner=hand["winner"],
        points=hand["points"],
        cards_left=[
            [(card, rules.points[rules.naming.parse_card(card)]) for card in cards]
            for cards in hand["cards_left"]
        ],
        counts=hand["counts"] if is_scored else None,
        ends_game=game.over,
    )
