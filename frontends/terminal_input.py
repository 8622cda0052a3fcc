"""Moves as a person types them."""

import re
from contextlib import suppress

from ..engine.narration import is_card, suit_word
from ..engine.rules.cards import FIRST_SUIT_MOVE
from ..engine.rules.names import Naming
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


def typed_move(typed: str, scene: Scene, naming: Naming) -> str:
    """The legal move that a line in lower case means, or a `ValueError` that says why there is none."""
    meanings = _WORDS.get(typed) or (_move_named(typed, naming),)
    for move in meanings:
        if move in scene.legal or move in scene.calls:
            return move
    if not typed:
        raise ValueError("Type one of your moves.")
    if is_card(meanings[0]) and not set(meanings) & set(scene.hand):
        raise ValueError("You do not hold that card.")
    raise ValueError(
        next((scene.barred[move] for move in meanings if move in scene.barred), "You cannot do that now.")
    )


def spelling(move: str) -> str:
    """What to type for a move that is no card."""
    if move.startswith("suit:"):
        return suit_word(move[-1])
    return "end" if move == "call:none" else move.rpartition(":")[2].replace("_", " ")


def _move_named(typed: str, naming: Naming) -> str:
    with suppress(ValueError):
        return naming.moves[FIRST_SUIT_MOVE + naming.parse_suit(typed)]
    in_words = _IN_WORDS.fullmatch(typed)
    try:
        return naming.moves[naming.parse_move(in_words[1] + in_words[2] if in_words else typed)]
    except ValueError:
        examples = naming.examples["card"].lower()
        raise ValueError(
            f"That is no card or move. Type one at a time, like {examples}, or type help."
        ) from None
