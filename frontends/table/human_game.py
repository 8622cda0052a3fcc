"""A person's game against computer players, told as a series of frames."""

import copy
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ...agents import BuiltInAgent, LearnedAgent, load
from ...engine import MOVES, Game, IllegalMove
from ...engine.rules.names import parse_move
from ..answers import tuned
from .scene import Scene, result_of, scene_of
from .words import PERSON, advice_text, event_text, is_card

_SILENT_MOVES = ("end", "call:none")


@dataclass(frozen=True)
class Frame:
    """Events of the history, each with its `text`, and the table after them."""

    events: list[dict[str, Any]]
    scene: Scene


@dataclass(frozen=True)
class Hint:
    move: str
    call: str | None
    """The call to make after `end`."""
    text: str


class HumanGame:
    """The person has seat 0. Play runs on until it is their move, or a hand has ended."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.between_hands = False
        self._view = game.view(PERSON)

    @classmethod
    def resumed(cls, record: dict[str, Any], between_hands: bool) -> Self:
        if not between_hands:
            return cls(Game.from_record(record))
        # Only the move that ended the hand can bring back the table as that hand left it.
        *earlier, last = record["moves"]
        self = cls(Game.from_record({**record, "moves": earlier}))
        self._make(last)
        return self

    @property
    def has_begun(self) -> bool:
        """Whether the person has played yet."""
        return self.game.hands_played > 0 or any(event["seat"] == PERSON for event in self._view["history"])

    def so_far(self) -> Frame:
        """The table now, with all that has happened in this hand."""
        return self._frame(since=0)

    def deal(self, opponent: BuiltInAgent) -> list[Frame]:
        """Turn up the new hand, and let the opponents who come before the person play."""
        self.between_hands = False
        self._view = self.game.view(PERSON)
        return [self.so_far(), *self._answers(opponent)]

    def play(self, move: str, opponent: BuiltInAgent) -> list[Frame]:
        """The person's move and the answers to it, or `IllegalMove`."""
        self._check_turn()
        moves = ["end", move] if move in self._calls_after_end() else [move]
        return [*map(self._make, moves), *self._answers(opponent)]

    def hint(self) -> Hint:
        self._check_turn()
        champion = load("champion")
        assert isinstance(champion, LearnedAgent)
        advice = champion.advise(self._view)
        at_call = self._at_call() if advice.move == "end" else None
        call = champion.act(at_call) if at_call else None
        return Hint(advice.move, call, advice_text(advice.move, call, advice.win_chance))

    def _calls_after_end(self) -> list[str]:
        return at_call["legal"] if (at_call := self._at_call()) else []

    def _at_call(self) -> dict[str, Any] | None:
        """The person's view after `end`, if that leads to a call and shows them no new card."""
        if "end" not in self._view["legal"]:
            return None
        game = copy.copy(self.game)
        game.play("end")
        view = game.view(PERSON)
        return view if "call:none" in view["legal"] and view["hand"] == self._view["hand"] else None

    def _check_turn(self) -> None:
        if not self._view["legal"]:
            raise IllegalMove("it is not your move")

    def _answers(self, opponent: BuiltInAgent) -> list[Frame]:
        player = self._reseeded(opponent)
        frames: list[Frame] = []
        while not (self.game.over or self.between_hands or self.game.turn == PERSON):
            legal = self.game.legal
            move = legal[0] if len(legal) == 1 else player.act(self.game.view(self.game.turn))
            frame = self._make(move)
            if move in _SILENT_MOVES:
                # A frame of its own would give away that the player could have laid another card.
                frame = Frame(frames.pop().events + frame.events, frame.scene)
            frames.append(frame)
        return frames

    def _reseeded(self, opponent: BuiltInAgent) -> BuiltInAgent:
        """A copy whose choices follow from the game so far, so that the same tap gets the same answer."""
        record = self.game.record()
        entropy = np.random.SeedSequence([record["seed"], len(record["moves"])])
        return tuned(opponent, seed=int(entropy.generate_state(1)[0]))

    def _make(self, move: str) -> Frame:
        game, before = self.game, self._view
        hands_played, move = game.hands_played, MOVES[parse_move(move)]
        game.play(move)
        self.between_hands = game.hands_played > hands_played and not game.over
        self._view = _as_left(before, move, game) if self.between_hands else game.view(PERSON)
        return self._frame(since=len(before["history"]))

    def _frame(self, since: int) -> Frame:
        view, has_ended = self._view, self.between_hands or self.game.over
        events = [{**event, "text": event_text(event, view["game"])} for event in view["history"][since:]]
        result = result_of(self.game, is_match=view["target"] is not None) if has_ended else None
        return Frame(events, scene_of(view, self._calls_after_end(), "", result))


def _as_left(before: dict[str, Any], move: str, game: Game) -> dict[str, Any]:
    """The view after the last move of a hand in a match. The engine has already dealt the next."""
    assert game.last_hand is not None
    cards_left = game.last_hand["cards_left"]
    event = {"seat": before["turn"], "move": move} | ({"took": 1} if move == "draw" else {})
    view = before | {
        "hand": cards_left[PERSON],
        "hand_sizes": [len(cards) for cards in cards_left],
        "scores": game.scores,
        "legal": [],
        "history": [*before["history"], event],
    }
    if is_card(move):
        view |= {"top": move, "suit": move[1], "discards": [*before["discards"], before["top"]]}
    return view
