"""What the table says to the person, in the browser and in the terminal alike."""

from typing import Any

from ...engine import Game
from ...engine.narration import YOU, counted, does, is_card, move_in_words, rank_word, suit_word
from ...engine.rules.cards import OF_RANK, RANK
from ...engine.rules.house import Rules
from ...engine.rules.names import parse_card
from ...engine.rules.sheet import cards_in_words

PERSON = 0
"""The seat of the person at the table."""

SEAT_NAMES = (YOU, "Fox", "Owl", "Hare", "Otter", "Wren")

_LONGEST_LIST = 40  # Letters. House rules can name more cards than a prompt has room for.


def advice_text(move: str, call: str | None, win_chance: float | None) -> str:
    and_call = "" if call in (None, "call:none") else f" and {move_in_words(str(call))}"
    chance = "" if win_chance is None else f" Your chance of winning: {win_chance:.0%}."
    return f"The champion would {move_in_words(move)}{and_call}.{chance}"


def prompt_text(view: dict[str, Any], phase: str | None, rules: Rules) -> str:
    """What the person may do now; empty when the move is not theirs."""
    if not view["legal"]:
        return ""
    if phase == "call":
        return "Make a call, or end your turn."
    if phase == "go_on":
        return _going_on(view["legal"], rank_word(view["top"]))
    return _facing_a_debt(view["legal"], view["debt"], rules) if view["debt"] else _opening(view, rules)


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


def _opening(view: dict[str, Any], rules: Rules) -> str:
    legal = view["legal"]
    if any(map(is_card, legal)):
        of_rank = int(OF_RANK[RANK[parse_card(view["top"])]]) & rules.deck
        cards = _listed(of_rank | rules.wild) or f"{rank_word(view['top'])}s or a wild card"
        choice = "".join(f", or {move}" for move in legal if not is_card(move))
        return (
            f"Your turn: play {suit_word(view['suit'])}{',' if ' or ' in cards else ' or'} {cards}{choice}."
        )
    if "draw" in legal:
        return "No card matches: draw from the stock."
    return f"No card to lay, and {'no more draws this turn' if view['stock'] else 'none to draw'}: pass."


def _facing_a_debt(legal: list[str], debt: int, rules: Rules) -> str:
    if not any(map(is_card, legal)):
        return (
            f"Pick up {counted(debt, 'card')}." if "draw" in legal else "There is nothing to pick up: pass."
        )
    answers = _listed(rules.cancels | rules.picks_up * rules.stacking)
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
    words = cards_in_words(cards, "or")
    return words if len(words) <= _LONGEST_LIST else ""
