"""Any agent as a player of RLCard's own UNO.

That game is not quite ours. A drawn card that is wild, or of the colour in force, is laid at once, and the
record shows only the draw. A wild card and its colour are one action, and a pick-up is no action at all.
"""

import os
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ..agents import Agent, load

__all__ = ["EightsAgent"]

_NEAREST_RULES = {"draw_by_choice": False, "reverse_skips": False}
_PACK_SIZE, _DEALT = 108, 7
_FACES = {"skip": "S", "reverse": "R", "draw_2": "D"}
_WILD = {"wild": "WW", "wild_draw_4": "W4"}
_PICK_UP = {"draw_2": 2, "wild_draw_4": 4}
_SUIT_MOVES = [f"suit:{colour}" for colour in "RYGB"]

State = Mapping[str, Any]
View = dict[str, Any]


class EightsAgent:
    """An agent for `rlcard.make("uno")`, in any seat. It reads only the state that RLCard gives that seat.

    `agent` is a name or a file, as `load` takes them, or any object with `act(view)`.
    """

    use_raw = True

    def __init__(self, agent: str | os.PathLike[str] | Agent = "champion") -> None:
        self.agent = load(agent) if isinstance(agent, str | os.PathLike) else agent
        self._record: object = None  # RLCard keeps one list of actions for each game.
        self._replay: _Replay | None = None

    def step(self, state: State) -> str:
        """Return one of the state's `raw_legal_actions`. The agent is not asked about a forced move."""
        seen = state["raw_obs"]
        if (
            not isinstance(seen, Mapping)
            or not {"hand", "target", "played_cards", "num_cards"} <= seen.keys()
        ):
            raise ValueError("EightsAgent plays only RLCard's uno, and this state is of another game")
        earlier = self._replay if state["action_record"] is self._record else None
        self._record, self._replay = state["action_record"], _replayed(state, earlier)

        view = _view_of(state, self._replay)
        move = view["legal"][0] if len(view["legal"]) == 1 else self._ask(view)
        actions = [action for action in state["raw_legal_actions"] if _our_name(action) == move]
        if move in _WILD.values() and len(view["hand"]) > 1:
            colour = self._ask(_after_wild(view, move))[-1]
            actions = [action for action in actions if _colour(action) == colour]
        return actions[0]

    def eval_step(self, state: State) -> tuple[str, dict[str, Any]]:
        """Return the action of `step`, and an empty dict where RLCard's own agents give their values."""
        return self.step(state), {}

    def _ask(self, view: View) -> str:
        move = self.agent.act(view)
        if move not in view["legal"]:
            raise ValueError(f"the agent played {move!r}, but the legal moves are {' '.join(view['legal'])}")
        return move


def _colour(card: str) -> str:
    return card[0].upper()


def _trait(card: str) -> str:
    return card[2:]


def _our_name(action: str) -> str:
    if action == "draw":
        return action
    trait = _trait(action)
    return _WILD.get(trait) or _FACES.get(trait, trait) + _colour(action)


def _view_of(state: State, replay: "_Replay | None") -> View:
    seen = state["raw_obs"]
    hand = [_our_name(card) for card in seen["hand"]]
    pile = seen["played_cards"] or [_stand_in(seen["target"], hand)]  # A wild `target` has a stale colour.
    view = {
        "game": "uno",
        "house_rules": _NEAREST_RULES.copy(),
        "seat": seen["current_player"],
        "hand": hand,
        "hand_sizes": list(seen["num_cards"]),
        "top": _our_name(pile[-1]),
        "suit": _colour(pile[-1]),
        "legal": list(dict.fromkeys(map(_our_name, state["raw_legal_actions"]))),
        "discards": [_our_name(card) for card in pile[:-1]],
        "stock": max(_PACK_SIZE - len(pile) - sum(seen["num_cards"]), 0),
        "debt": 0,
        "phase": "open",
        "drawn": 0,
        "skips": 0,
        "passes": 0,
    }
    if replay:
        view |= {
            "starter": _our_name(pile[0]),
            "history": list(replay.history),
            "direction": replay.direction,
        }
    return view


def _stand_in(target: str, hand: list[str]) -> str:
    """For the top card after a reshuffle, which takes that card too: it may be in this very hand."""
    others = (f"{target[0]}-{number}" for number in range(10))
    return next((card for card in (target, *others) if _our_name(card) not in hand), f"{target[0]}-wild")


def _after_wild(view: View, card: str) -> View:
    """The view in which its colour is named."""
    seat, hand = view["seat"], view["hand"].copy()
    hand.remove(card)
    history = {"history": [*view["history"], {"seat": seat, "move": card}]} if "history" in view else {}
    return view | {
        "hand": hand,
        "hand_sizes": [size - (each == seat) for each, size in enumerate(view["hand_sizes"])],
        "top": card,
        "legal": _SUIT_MOVES.copy(),
        "discards": [*view["discards"], view["top"]],
        "debt": _PICK_UP["wild_draw_4"] if card == "W4" else 0,
        "phase": "go_on",
        **history,
    }


class _Replay(NamedTuple):
    """One way in which the game may have gone so far."""

    laid: int  # Of the pile.
    turn: int
    direction: int
    hand_sizes: tuple[int, ...]
    history: tuple[dict[str, Any], ...] = ()
    recorded: int = 0  # How many of RLCard's actions it has followed.

    def after(self, action: str, pile: list[str]) -> Iterator["_Replay"]:
        card = pile[self.laid] if self.laid < len(pile) else None
        if action == card:
            yield self.laying(card, picks_up=_PICK_UP.get(_trait(card), 0))
        elif action == "draw":
            drew = self.drawing(1)
            yield drew.noting("pass").moving_on()
            if card and _trait(card) in _WILD:
                yield drew.laying(card, picks_up=0)
            elif card and _colour(card) == _colour(pile[self.laid - 1]):
                yield drew.laying(card, picks_up=_PICK_UP.get(_trait(card), 0))

    def drawing(self, cards: int) -> "_Replay":
        return self.noting("draw", took=cards).gaining(cards)

    def laying(self, card: str, picks_up: int) -> "_Replay":
        replay, trait = self.noting(_our_name(card)).gaining(-1)._replace(laid=self.laid + 1), _trait(card)
        if trait in _WILD:
            replay = replay.noting(f"suit:{_colour(card)}")
        if trait == "reverse":
            replay = replay._replace(direction=-self.direction)
        replay = replay.moving_on()
        if trait in _PICK_UP:
            replay = replay.drawing(picks_up)  # Even a draw of nothing tells that the debt is settled.
        return replay.moving_on() if picks_up or trait == "skip" else replay

    def noting(self, move: str, **more: int) -> "_Replay":
        return self._replace(history=(*self.history, {"seat": self.turn, "move": move, **more}))

    def gaining(self, cards: int) -> "_Replay":
        sizes = (size + cards * (seat == self.turn) for seat, size in enumerate(self.hand_sizes))
        return self._replace(hand_sizes=tuple(sizes))

    def moving_on(self) -> "_Replay":
        return self._replace(turn=(self.turn + self.direction) % len(self.hand_sizes))


def _replayed(state: State, earlier: _Replay | None) -> _Replay | None:
    """The record does not say which draws laid a card, so follow every way, and keep one that fits the state.

    None fits after a reshuffle, which loses the pile.
    """
    seen, record, pile = state["raw_obs"], state["action_record"], state["raw_obs"]["played_cards"]
    if not pile:
        return None
    replays = [earlier or _after_starter(pile[0], seen["num_players"])]
    for seat, action in record[replays[0].recorded :]:
        following = (later for each in replays if each.turn == seat for later in each.after(action, pile))
        replays = list({each._replace(history=()): each for each in following}.values())
    now = len(pile), seen["current_player"], tuple(seen["num_cards"])
    fitting = (each for each in replays if (each.laid, each.turn, each.hand_sizes) == now)
    return next((each._replace(recorded=len(record)) for each in fitting), None)


def _after_starter(card: str, players: int) -> _Replay:
    replay = _Replay(laid=1, turn=0, direction=1, hand_sizes=(_DEALT,) * players)
    match _trait(card):
        case "skip":
            return replay._replace(turn=1)
        case "reverse":
            return replay._replace(turn=players - 1, direction=-1)
        case "draw_2":
            return replay.drawing(2)
        case "wild":
            return replay._replace(history=({"seat": players - 1, "move": f"suit:{_colour(card)}"},))
    return replay
