"""What the table says, in the browser and in the terminal alike."""

from typing import Any

from ...engine.rules.cards import SUITS
from ...engine.rules.names import SUIT_WORDS

PERSON = 0
"""The seat of the person at the table."""

SEAT_NAMES = ("You", "Fox", "Owl", "Hare", "Otter", "Wren")

_RANK_WORDS = {"A": "Ace", "T": "10", "J": "Jack", "Q": "Queen", "K": "King", "X": "Joker"}
_DEEDS = {
    "draw": ("draw", "{cards}"),
    "penalty": ("take", "a penalty of {cards}"),
    "pass": ("pass", ""),
    "end": ("end", "the turn"),
    "call:none": ("end", "the turn without a call"),
    "call:last_card": ("call", '"Last card"'),
    "call:cards": ("call", '"Cards"'),
}
_MAGIC = {
    **{f"2{suit}": "pick up 2" for suit in SUITS},
    **{f"8{suit}": "miss a go" for suit in SUITS},
    **{f"K{suit}": "reverse" for suit in SUITS},
    **dict.fromkeys(("JC", "JS"), "pick up 7"),
    **dict.fromkeys(("JD", "JH"), "no pick-up"),
}


def is_card(move: str) -> bool:
    return len(move) == 2


def counted(number: int, thing: str) -> str:
    return f"{number} {thing}{'' if number == 1 else 's'}"


def suit_word(suit: str) -> str:
    return SUIT_WORDS[SUITS.index(suit)]


def event_text(event: dict[str, Any], game: str) -> str:
    """An event of a view's history, as in "Fox lays the 2 of clubs: pick up 2." """
    verb, rest = _deed(event["move"], counted(event.get("took", 0), "card"))
    magic = _MAGIC.get(event["move"]) if game == "black_jack" else None
    sentence = f"{_does(event['seat'], verb)} {rest}".rstrip()
    return f"{sentence}: {magic}." if magic else f"{sentence}."


def advice_text(move: str, call: str | None, win_chance: float | None) -> str:
    deed = " ".join(_deed(move, "from the stock")).rstrip()
    if call and call != "call:none":
        deed += " and " + " ".join(_deed(call, ""))
    chance = "" if win_chance is None else f" Your chance of winning: {win_chance:.0%}."
    return f"The champion would {deed}.{chance}"


def prompt_text(view: dict[str, Any]) -> str:
    """What the person may do now; empty when the move is not theirs."""
    legal, top, debt = view["legal"], view["top"], view["debt"]
    if not legal:
        return ""
    can_lay = is_card(legal[0]) or "X1" in legal or "X2" in legal
    has_just_laid = view["history"][-1:] == [{"seat": PERSON, "move": top}]
    if "call:none" in legal:
        return "Make a call, or end your turn."
    if "suit:C" in legal:
        return f"Lay another {_rank_word(top)}, or name a suit." if can_lay else "Name a suit."
    if "end" in legal:
        return f"Lay another {_rank_word(top)}, or end your turn."
    if view["game"] == "black_jack" and top[0] == "Q" and has_just_laid:
        otherwise = "draw a card" if "draw" in legal else "pass"
        return f"Cover your Queen, or {otherwise}." if can_lay else f"Nothing covers your Queen: {otherwise}."
    if "pass" in legal:
        return "No card to lay, and none to draw: pass."
    if debt:
        return f"Answer the pick-up of {debt} with a Two or a Jack." if can_lay else f"Pick up {debt} cards."
    return f"Your turn: {_openers(view)}." if can_lay else "No card matches: draw from the stock."


def result_title(winner: int | None, what: str) -> str:
    return f"Nobody wins the {what}" if winner is None else f"{_does(winner, 'win')} the {what}"


def result_text(hand: dict[str, Any], game: str) -> str:
    """How a `Game.last_hand` was decided."""
    winner, is_blocked = hand["winner"], all(hand["cards_left"])
    if game == "black_jack":
        return (
            "The hand reached its limit of moves." if is_blocked else f"{SEAT_NAMES[winner]} went out first."
        )
    if winner is None:
        return "The hand is blocked, with a tie for the lowest count. Nobody scores."
    scores = f"{_does(winner, 'score')} {counted(hand['points'], 'point')}"
    if is_blocked:
        return f"The hand is blocked. {scores} with the lowest count: the difference to each other hand."
    return f"{scores} for the cards left."


def _deed(move: str, cards: str) -> tuple[str, str]:
    if is_card(move):
        return "lay", "a Joker" if move[0] == "X" else f"the {_rank_word(move)} of {suit_word(move[1])}"
    if move.startswith("suit:"):
        return "name", suit_word(move[-1])
    verb, rest = _DEEDS[move]
    return verb, rest.format(cards=cards)


def _does(seat: int, verb: str) -> str:
    ending = "" if seat == PERSON else "es" if verb.endswith("s") else "s"
    return f"{SEAT_NAMES[seat]} {verb}{ending}"


def _openers(view: dict[str, Any]) -> str:
    wild = "8" if view["game"] == "crazy_eights" else "Joker"
    ranks = dict.fromkeys((_rank_word(view["top"]), wild))
    *others, last = suit_word(view["suit"]), *(f"{rank}s" for rank in ranks)
    return f"play {', '.join(others)} or {last}"


def _rank_word(card: str) -> str:
    return _RANK_WORDS.get(card[0], card[0])
