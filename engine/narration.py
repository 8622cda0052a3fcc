"""Moves in words: briefly for a log of seats, or as sentences that say why."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from .game import Game
from .rules.cards import RANK
from .rules.house import Rules
from .rules.variants import VARIANTS

Event = dict[str, Any]
"""An entry of a view's history."""

YOU = "You"

# No two packs have a name in common, so a name alone tells which is meant.
_NAMING_OF = {
    name: variant.naming for variant in VARIANTS for name in (*variant.naming.suits, *variant.naming.moves)
}


class Deed(NamedTuple):
    verb: str
    rest: str
    brief: str = ""
    """In the past tense, with cards as `Game.play` spells them. A silent move has none."""


def is_card(move: str) -> bool:
    return len(move) == 2


def counted(number: int, thing: str) -> str:
    return f"{number} {thing}{'' if number == 1 else 's'}"


def suit_word(suit: str) -> str:
    naming = _NAMING_OF[suit]
    return naming.suit_words[naming.suits.index(suit)]


def rank_word(card: str) -> str:
    naming = _NAMING_OF[card]
    return naming.rank_words[RANK[naming.parse_card(card)]]


def card_in_words(card: str) -> str:
    naming = _NAMING_OF[card]
    return naming.card_in_words(naming.parse_card(card))


def does(name: str, verb: str) -> str:
    return f"{name} {verb}{'' if name == YOU else 'es' if verb.endswith('s') else 's'}"


def move_in_words(move: str) -> str:
    """As an order: "lay the 2 of clubs"."""
    deed = _deed(move)
    return f"{deed.verb} {deed.rest}".rstrip()


def event_in_brief(event: Event) -> str:
    """As in "seat 1 laid 2C"."""
    return f"seat {event['seat']} {_deed(event['move'], event.get('took')).brief}"


def event_in_words(event: Event, names: Sequence[str], rules: Rules) -> str:
    """As in "Ann lays the 2 of clubs: the next player picks up 2"."""
    move = event["move"]
    powers = (
        ", ".join(powers_in_words(rules.naming.parse_card(move), rules, len(names))) if is_card(move) else ""
    )
    return _sentence(event, names) + (powers and f": {powers}")


def play_and_narrate(game: Game, move: str, names: Sequence[str]) -> list[Event]:
    """`play_and_pause`, and return what every seat saw of it.

    Each event gains a `text`, and `is_setback` if it cost its seat cards or a go. Whom a card hits is known
    only when the turn ends, so that is an event of its own: a "skip", or a "debt" that is faced.
    """
    seat, phase, rules = game.turn, game.phase, game.options.in_force
    before = game.view(seat)
    game.play_and_pause(move)
    after = game.view(seat)
    events = after["history"][len(before["history"]) :]
    if game.phase == "open" and (game.turn != seat or phase != "open" or is_card(move)):  # A new turn.
        events += [{"seat": skipped, "move": "skip"} for skipped in _between(seat, game.turn, after)]
        if after["debt"]:
            events.append({"seat": game.turn, "move": "debt"})

    def why(event: Event) -> str:
        match event["move"]:
            case "draw" if before["debt"]:
                is_short = event["took"] < before["debt"]
                return " for the pick-up" + f" of {before['debt']}" * is_short
            case "draw" if phase == "go_on":
                return f": the {rank_word(before['top'])} was not covered"
            case "penalty" if len(before["hand"]) == 1 and phase == "open" and is_card(move):
                return ' for not calling "Last card"'
            case "penalty":
                return ' for calling "Cards" and not going out'
            case "skip":
                laid = (earlier["move"] for earlier in reversed(after["history"]) if is_card(earlier["move"]))
                skipping = rules.naming.names_in(rules.skipping(game.players))
                card = next(card for card in laid if card in skipping)
                return f": {'you' if names[seat] == YOU else names[seat]} laid {card_in_words(card)}"
        return ""

    def effect(event: Event) -> str:
        if event["move"] == "debt":
            return f" of {after['debt']}"
        effects = {
            "cancels the pick-up": before["debt"] and not after["debt"],
            "reverses the order of play": before["direction"] != after["direction"] and game.players > 2,
        }
        told = " and ".join(words for words, happened in effects.items() if happened)
        return f", which {told}" if told and is_card(event["move"]) else ""

    def narrated(event: Event) -> Event:
        cause = why(event)
        return {
            **event,
            "text": f"{_sentence(event, names)}{cause or effect(event)}.",
            "is_setback": bool(cause),
        }

    return [narrated(event) for event in events]


def _sentence(event: Event, names: Sequence[str]) -> str:
    deed = _deed(event["move"], event.get("took"))
    return f"{does(names[event['seat']], deed.verb)} {deed.rest}".rstrip()


def _deed(move: str, took: int | None = None) -> Deed:
    if is_card(move):
        return Deed("lay", card_in_words(move), f"laid {move}")
    if move.startswith("suit:"):
        return Deed("name", suit_word(move[-1]), f"named {suit_word(move[-1])}")
    cards = "from the stock" if took is None else counted(took, "card")
    return {
        "draw": Deed("draw", cards, f"drew {took}"),
        "penalty": Deed(
            "take", "a penalty" if took is None else f"a penalty of {cards}", f"took a penalty of {took}"
        ),
        "pass": Deed("pass", "", "passed"),
        "skip": Deed("miss", "a go"),
        "debt": Deed("face", "a pick-up"),
        "end": Deed("end", "the turn"),
        "call:none": Deed("end", "the turn without a call"),
        "call:last_card": Deed("call", '"Last card"', 'said "Last card"'),
        "call:cards": Deed("call", '"Cards"', 'said "Cards"'),
    }[move]


def powers_in_words(card: int, rules: Rules, players: int) -> Iterator[str]:
    if rules.pick_up[card]:
        yield f"the next player picks up {rules.pick_up[card]}"
    for cards, power in (
        (rules.cancels, "any pick-up is cancelled"),
        (rules.skipping(players), "the next player misses a go"),
        (rules.reverse, "the order of play is reversed"),
    ):
        if cards >> card & 1:
            yield power


def _between(first: int, last: int, view: dict[str, Any]) -> Iterator[int]:
    """The seats after `first` and before `last`, in the order of play."""
    seat = first
    while (seat := (seat + view["direction"]) % len(view["hand_sizes"])) != last:
        yield seat
