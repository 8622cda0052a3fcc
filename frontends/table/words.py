"""What the table says to the person, in the browser and in the terminal alike."""

from ...agents import Advice
from ...engine import Game
from ...engine.compiling.bits import members
from ...engine.narration import YOU, Event, counted, does, move_in_words

PERSON = 0
"""The seat of the person at the table."""

SEAT_NAMES = (YOU, "Fox", "Owl", "Hare", "Otter", "Wren", "Lynx", "Mole", "Stoat", "Heron")

LAST_CARD, CARDS = "Last card", "Cards"

_PAST_TENSE = {"skip": "missed", "draw": "drew", "penalty": "took"}


def advice_text(advice: Advice, call: str | None, game: Game, goes_out: bool) -> str:
    is_match = bool(game.options.match)
    and_call = "" if call in (None, "call:none") else f" and {move_in_words(str(call))}"
    text = f"The champion would {move_in_words(advice.move)}{and_call}{', and win the hand' * goes_out}."
    if advice.win_chance is None:
        return text
    is_certain = goes_out and (not is_match or _going_out_wins_the_match(game))  # Only that is 100%.
    chance = 1.0 if is_certain else min(max(advice.win_chance, 0.01), 0.99)
    return f"{text} Your chance of winning{' the match' * is_match}: {chance:.0%}."


def _going_out_wins_the_match(game: Game) -> bool:
    """Whatever the others hold, since their cards are hidden."""
    view, rules = game.view(PERSON), game.options.in_force
    least = min(rules.points[card] for card in members(rules.deck.kinds))
    return view["scores"][PERSON] + least * sum(view["hand_sizes"][1:]) >= view["target"]


def setback_text(event: Event) -> str:
    """In the past tense, since it is still shown when the person's next turn begins."""
    name, verb, rest = event["text"].split(" ", 2)
    return f"{name} {_PAST_TENSE.get(event['move'], verb)} {rest}"


def result_title(winner: int | None, what: str) -> str:
    return f"Nobody wins the {what}" if winner is None else f"{does(SEAT_NAMES[winner], 'win')} the {what}"


def result_text(game: Game) -> str:
    """How the hand that has just ended was decided."""
    hand = game.last_hand
    assert hand is not None
    winner, is_blocked = hand["winner"], all(hand["cards_left"])
    by_passes = game.record()["moves"][-1] == "pass"
    blocked = "The hand is blocked by passes." if by_passes else "The hand reached its limit of moves."
    if not game.options.variant.is_scored:
        return blocked if is_blocked else f"{SEAT_NAMES[winner]} went out first."
    if winner is None:
        return f"{blocked} With a tie for the lowest count, nobody scores."
    scores = f"{does(SEAT_NAMES[winner], 'score')} {counted(hand['points'], 'point')}"
    if is_blocked:
        return f"{blocked} {scores} with the lowest count: the difference to each other hand."
    return f"{scores} for the cards left."
