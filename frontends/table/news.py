"""A hand as the table tells it, with what happens by itself: a starter's power, a reshuffle, a call."""

from typing import Any

from ...engine import Game
from ...engine.narration import Event, card_in_words, does, is_card, play_and_narrate
from .words import CARDS, LAST_CARD, PERSON, SEAT_NAMES

_CALLS = {"call:last_card": LAST_CARD, "call:cards": CARDS}
_RESHUFFLE = "The stock has run out, and the pile is shuffled into a new one."


def tell_deal(game: Game) -> list[Event]:
    """What the starter did, if anything, in a game whose hand has just been dealt."""
    rules, view = game.options.in_force, game.view(PERSON)
    if not rules.starter_acts or (not game.hands_played and "position" in game.record()):
        return []
    effects = []
    if view["direction"] < 0:
        effects.append("The order of play is reversed.")
    if view["top"] in rules.naming.names_in(rules.skipping(game.players)):
        skipped = (game.turn - view["direction"]) % game.players
        effects.append(f"{does(SEAT_NAMES[skipped], 'miss')} a go.")
    if view["debt"]:
        effects.append(f"{does(SEAT_NAMES[game.turn], 'face')} a pick-up of {view['debt']}.")
    text = " ".join([f"The starter, {card_in_words(view['top'])}, acts.", *effects])
    return [_event(None, "starter", text)] if effects else []


def play_and_tell(game: Game, move: str) -> list[Event]:
    """`play_and_narrate`, and what a view's history leaves out. The table's own news has no `seat`."""
    seat, has_laid, stock = game.turn, is_card(move) or game.phase != "open", game.view(PERSON)["stock"]
    events = play_and_narrate(game, move, SEAT_NAMES)
    view, unprompted = game.view(PERSON), []
    if game.legal and view["stock"] > stock - sum(event.get("took", 0) for event in events):
        unprompted.append(_event(None, "reshuffle", _RESHUFFLE))
    if (
        (call := _automatic_call(game))
        and has_laid
        and game.phase == "open"
        and view["hand_sizes"][seat] == 1
    ):
        unprompted.append(_event(seat, "auto_call", f'{does(SEAT_NAMES[seat], "call")} "{call}".'))
    # A go is missed, or a pick-up faced, only once the turn before it is over.
    return sorted(events + unprompted, key=lambda event: event["move"] in ("skip", "debt"))


def standing_calls(game: Game, view: dict[str, Any]) -> list[str | None]:
    """For each seat, the call that still holds, in words, or None."""
    calls: list[str | None] = [None] * game.players
    if not game.legal:
        return calls
    if call := _automatic_call(game):
        is_laying = [seat == game.turn and game.phase != "open" for seat in range(game.players)]
        return [
            call if held == 1 and not is_laying[seat] else None
            for seat, held in enumerate(view["hand_sizes"])
        ]
    for event in view["history"]:
        seat, move = event["seat"], event["move"]
        if move in _CALLS:
            calls[seat] = _CALLS[move]
        elif move == "penalty" or (event.get("took") and calls[seat] == LAST_CARD):
            calls[seat] = None
    return calls


def _automatic_call(game: Game) -> str | None:
    return None if game.options.calls == "manual" else game.options.variant.last_call


def _event(seat: int | None, move: str, text: str) -> Event:
    return {"seat": seat, "move": move, "text": text, "is_setback": False}
