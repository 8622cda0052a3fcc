"""What the table says to the person, in the browser and in the terminal alike."""

from typing import Any

from ...agents import Advice
from ...engine import Game
from ...engine.narration import (
    YOU,
    Event,
    card_in_words,
    counted,
    does,
    is_card,
    move_in_words,
    rank_word,
    suit_word,
)
from ...engine.rules.cards import OF_RANK, RANK
from ...engine.rules.house import Rules
from ...engine.rules.names import PLAYING_CARDS
from ...engine.rules.sheet import cards_in_words
from ...engine.rules.turn import PENALTY_CARDS

PERSON = 0
"""The seat of the person at the table."""

SEAT_NAMES = (YOU, "Fox", "Owl", "Hare", "Otter", "Wren")

_LONGEST_LIST = 40  # Letters. House rules can name more cards than a prompt has room for.
_PAST_TENSE = {"skip": "missed", "draw": "drew", "penalty": "took"}


def is_among(card: str, cards: int) -> bool:
    return bool(cards >> PLAYING_CARDS.parse_card(card) & 1)


def advice_text(advice: Advice, call: str | None, view: dict[str, Any], goes_out: bool) -> str:
    is_match = view["target"] is not None
    and_call = "" if call in (None, "call:none") else f" and {move_in_words(str(call))}"
    text = f"The champion would {move_in_words(advice.move)}{and_call}{', and win the hand' * goes_out}."
    if advice.win_chance is None:
        return text
    # Only a certain win is 100%. The others' cards are hidden, but each counts one point at the least.
    is_certain = goes_out and (
        not is_match or view["scores"][PERSON] + sum(view["hand_sizes"][1:]) >= view["target"]
    )
    chance = 1.0 if is_certain else min(max(advice.win_chance, 0.01), 0.99)
    return f"{text} Your chance of winning{' the match' * is_match}: {chance:.0%}."


def setback_text(event: Event) -> str:
    """In the past tense, since it is still shown when the person's next turn begins."""
    name, verb, rest = event["text"].split(" ", 2)
    return f"{name} {_PAST_TENSE.get(event['move'], verb)} {rest}"


def prompt_text(view: dict[str, Any], phase: str | None, rules: Rules, has_promised: bool) -> str:
    """What the person may do now; empty when the move is not theirs."""
    if not view["legal"]:
        return ""
    if phase == "call":
        return "Make a call, or end your turn."
    if phase == "go_on":
        choice = _going_on(view["legal"], rank_word(view["top"]))
    else:
        choice = _facing_a_debt(view["legal"], view["debt"], rules) if view["debt"] else _opening(view, rules)
    promise = f'You called "Cards": go out now, or take {PENALTY_CARDS} cards.' * has_promised
    return " ".join(filter(None, [_what_is_barred(view, phase, rules), choice, promise]))


def result_title(winner: int | None, what: str) -> str:
    return f"Nobody wins the {what}" if winner is None else f"{does(SEAT_NAMES[winner], 'win')} the {what}"


def result_text(game: Game) -> str:
    """How the hand that has just ended was decided."""
    hand = game.last_hand
    assert hand is not None
    winner, is_blocked = hand["winner"], all(hand["cards_left"])
    by_passes = game.record()["moves"][-1] == "pass"
    blocked = "The hand is blocked by passes." if by_passes else "The hand reached its limit of moves."
    if game.name == "black_jack":
        return blocked if is_blocked else f"{SEAT_NAMES[winner]} went out first."
    if winner is None:
        return f"{blocked} With a tie for the lowest count, nobody scores."
    scores = f"{does(SEAT_NAMES[winner], 'score')} {counted(hand['points'], 'point')}"
    if is_blocked:
        return f"{blocked} {scores} with the lowest count: the difference to each other hand."
    return f"{scores} for the cards left."


def _what_is_barred(view: dict[str, Any], phase: str | None, rules: Rules) -> str:
    """Why a card that seems to fit cannot be laid."""
    hand = view["hand"]
    if len(hand) == 1 and is_among(hand[0], rules.cannot_finish):
        return f"You cannot finish on {card_in_words(hand[0])}."
    holds_a_wild_card = any(is_among(card, rules.wild) for card in hand)
    if phase == "open" and not view["debt"] and holds_a_wild_card and _bars_wild_cards(view["top"], rules):
        return "No wild card may go on a wild card."
    return ""


def _bars_wild_cards(top: str, rules: Rules) -> bool:
    return not rules.wild_on_wild and is_among(top, rules.wild)


def _opening(view: dict[str, Any], rules: Rules) -> str:
    legal, only_the_drawn = view["legal"], rules.only_drawn and view["drawn"] > 0
    if any(map(is_card, legal)):
        otherwise = "".join(f", or {move}" for move in legal if not is_card(move))
        lay = "Lay the card that you drew" if only_the_drawn else f"Your turn: play {_openers(view, rules)}"
        return f"{lay}{otherwise}."
    if only_the_drawn:
        return f"The card that you drew cannot be laid, and no other may: {legal[0]}."
    if "draw" in legal:
        none = "No card to lay" if _what_is_barred(view, "open", rules) else "No card matches"
        return f"{none}: draw from the stock."
    return f"No card to lay, and {'no more draws this turn' if view['stock'] else 'none to draw'}: pass."


def _openers(view: dict[str, Any], rules: Rules) -> str:
    top, suit = PLAYING_CARDS.parse_card(view["top"]), suit_word(view["suit"])
    of_rank = int(OF_RANK[RANK[top]]) & rules.deck.kinds
    cards = of_rank & ~rules.wild if _bars_wild_cards(view["top"], rules) else of_rank | rules.wild
    if of_rank == 1 << top:  # The pack has no other.
        cards &= ~of_rank
    if not cards:
        return suit
    words = _listed(cards) or f"{rank_word(view['top'])}s or a wild card"
    return f"{suit}{',' if ' or ' in words else ' or'} {words}"


def _facing_a_debt(legal: list[str], debt: int, rules: Rules) -> str:
    if not any(map(is_card, legal)):
        take = f"Pick up {counted(debt, 'card')}" if "draw" in legal else "There is nothing to pick up: pass"
        return f"{take}{', and then have your turn' * rules.turn_after_pick_up}."
    answers = _listed(rules.answers)
    choice = ", or take it" if "draw" in legal else ", or pass" if "pass" in legal else ""
    return f"Answer the pick-up of {debt}{answers and ' with '}{answers}{choice}."


def _going_on(legal: list[str], rank: str) -> str:
    can_lay = any(map(is_card, legal))
    if "suit:C" in legal:
        return f"Lay another {rank}, or name a suit." if can_lay else "Name a suit."
    if "end" in legal:
        return f"Lay another {rank}, or end your turn."
    otherwise = "draw a card" if "draw" in legal else "pass"
    return f"Cover your {rank}, or {otherwise}." if can_lay else f"Nothing covers your {rank}: {otherwise}."


def _listed(cards: int) -> str:
    words = cards_in_words(cards, PLAYING_CARDS, "or")
    return words if len(words) <= _LONGEST_LIST else ""
