"""Moves as a person types them."""

import re
from contextlib import suppress

from ..engine.narration import is_card, suit_word
from ..engine.rules.cards import FIRST_SUIT_MOVE
from ..engine.rules.names import MOVES, PLAYING_CARDS
from .table.scene import Scene

# Each word stands for whichever of its moves is legal. An empty line never lays a card or makes a call.
_WORDS = {
    "": ("draw", "pass", "end", "call:none"),
    "d": ("draw", "suit:D"),
    "p": ("pass",),
    "end": ("end", "call:none"),
    "end turn": ("end", "call:none"),
    "last": ("call:last_card",),
    "last card": ("call:last_card",),
    "cards": ("call:cards",),
    "joker": ("X1", "X2"),
}
_IN_WORDS = re.compile(r"(10|\w)(?:ce|ack|ueen|ing)? (?:of )?([cdhs])(?:lubs?|iamonds?|earts?|pades?)?")


def typed_move(typed: str, scene: Scene) -> str:
    """The legal move that a line in lower case means, or a `ValueError` that says why there is none."""
    meanings = _WORDS.get(typed) or (_move_named(typed),)
    for move in meanings:
        if move in scene.legal or move in scene.calls:
            return move
    if not typed:
        raise ValueError("Type one of your moves.")
    if is_card(meanings[0]) and not set(meanings) & set(scene.hand):
        raise ValueError("You do not hold that card.")
    raise ValueError(f"You cannot {'lay that card' if is_card(meanings[0]) else 'do that'} now.")


def spelling(move: str) -> str:
    """What to type for a move that is no card."""
    if move.startswith("suit:"):
        return suit_word(move[-1])
    return "end" if move == "call:none" else move.rpartition(":")[2].replace("_", " ")


def _move_named(typed: str) -> str:
    with suppress(ValueError):
        return MOVES[FIRST_SUIT_MOVE + PLAYING_CARDS.parse_suit(typed)]
    in_words = _IN_WORDS.fullmatch(typed)
    try:
        return MOVES[PLAYING_CARDS.parse_move(in_words[1] + in_words[2] if in_words else typed)]
    except ValueError:
        raise ValueError(
            "That is no card or move. Type one at a time, like 7h, 10s or qd, or type help."
        ) from None
