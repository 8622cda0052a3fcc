"""A person's game against computer players, told as a series of frames."""

import copy
from collections import Counter
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ...agents import BuiltInAgent, LearnedAgent, load
from ...engine import Game, IllegalMove
from ...engine.narration import Event
from ..answers import tuned
from .news import play_and_tell, tell_deal
from .scene import Scene, scene_of
from .words import PERSON, advice_text, setback_text

_SILENT_MOVES = ("end", "call:none")


@dataclass(frozen=True)
class Frame:
    """Events, each with its `text`, and the table after them."""

    events: list[Event]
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
        self._setbacks: list[str] = []  # The person's, since their last move.
        self._drawn: str | None = None

    @classmethod
    def resumed(cls, record: dict[str, Any], between_hands: bool) -> Self:
        if not between_hands:
            return cls(Game.from_record(record))
        game = Game.from_record({**record, "moves": record["moves"][:-1]})
        game.play_and_pause(record["moves"][-1])
        return cls(game)

    @property
    def has_begun(self) -> bool:
        """Whether the person has played yet."""
        history = self.game.view(PERSON)["history"]
        return self.game.hands_played > 0 or any(event["seat"] == PERSON for event in history)

    def this_hand(self) -> tuple[Game, list[str]]:
        """Another game, at the deal of the hand that is on the table, and the moves made since."""
        record, has_ended = self.game.record(), not self.game.legal
        game, moves = Game.from_record({**record, "moves": []}), iter(record["moves"])
        while game.hands_played < self.game.hands_played - has_ended:
            game.play(next(moves))
        return game, list(moves)

    def so_far(self) -> Frame:
        """The table now, with all that has happened in this hand."""
        dealt, moves = self.this_hand()
        replay, at_the_deal = HumanGame(dealt), tell_deal(dealt)
        return replay._frame(at_the_deal + [event for move in moves for event in replay._make(move)])

    def deal(self, opponent: BuiltInAgent) -> list[Frame]:
        """Turn up the new hand, and let the opponents who come before the person play."""
        self.game.deal_next()
        self._setbacks, self._drawn = [], None
        return [self.so_far(), *self._answers(opponent)]

    def play(self, move: str, opponent: BuiltInAgent) -> list[Frame]:
        """The person's move and the answers to it, or `IllegalMove`."""
        self._check_turn()
        naming = self.game.options.naming
        move = naming.moves[naming.parse_move(move)]
        events = self._make("end") if move in self._calls_after_end() else []
        return [self._frame(events + self._make(move)), *self._answers(opponent)]

    def hint(self) -> Hint:
        self._check_turn()
        champion = load("champion")
        assert isinstance(champion, LearnedAgent)
        advice = champion.advise(self.game.view(PERSON))
        at_call = self._at_call() if advice.move == "end" else None
        call = champion.act(at_call) if at_call else None
        return Hint(advice.move, call, advice_text(advice, call, self.game, self._goes_out_with(advice.move)))

    def _goes_out_with(self, move: str) -> bool:
        game = copy.copy(self.game)
        game.play_and_pause(move)
        ended = None if game.legal else game.last_hand
        return ended is not None and ended["winner"] == PERSON and not ended["cards_left"][PERSON]

    def _calls_after_end(self) -> list[str]:
        return at_call["legal"] if (at_call := self._at_call()) else []

    def _at_call(self) -> dict[str, Any] | None:
        """The person's view after `end`, if that leads to a call and shows them no new card."""
        if self.game.turn != PERSON or "end" not in self.game.legal:
            return None
        game = copy.copy(self.game)
        takes_a_penalty = any(event["move"] == "penalty" for event in play_and_tell(game, "end"))
        return game.view(PERSON) if game.phase == "call" and not takes_a_penalty else None

    def _check_turn(self) -> None:
        if self.game.turn != PERSON or not self.game.legal:
            raise IllegalMove("it is not your move")

    def _answers(self, opponent: BuiltInAgent) -> list[Frame]:
        player = self._reseeded(opponent)
        frames: list[Frame] = []
        while (legal := self.game.legal) and self.game.turn != PERSON:
            move = legal[0] if len(legal) == 1 else player.act(self.game.view(self.game.turn))
            events = self._make(move)
            if move in _SILENT_MOVES:
                # A frame of its own would give away that the player could have laid another card.
                events = frames.pop().events + events
            frames.append(self._frame(events))
        return frames

    def _reseeded(self, opponent: BuiltInAgent) -> BuiltInAgent:
        """A copy whose choices follow from the game so far, so that the same tap gets the same answer."""
        record = self.game.record()
        entropy = np.random.SeedSequence([record["seed"], len(record["moves"])])
        return tuned(opponent, seed=int(entropy.generate_state(1)[0]))

    def _make(self, move: str) -> list[Event]:
        earlier = [] if self.game.turn == PERSON else self._setbacks
        before = self.game.view(PERSON)
        events = play_and_tell(self.game, move)
        after = self.game.view(PERSON)
        draws_one = move == "draw" and before["legal"] and after["legal"] and not events[0]["is_setback"]
        self._drawn = next(iter(Counter(after["hand"]) - Counter(before["hand"]))) if draws_one else None
        self._setbacks = earlier + [
            setback_text(event) for event in events if event["is_setback"] and event["seat"] == PERSON
        ]
        return events

    def _frame(self, events: list[Event]) -> Frame:
        setback = " ".join(self._setbacks[-2:])
        return Frame(events, scene_of(self.game, self._calls_after_end(), setback, self._drawn))
