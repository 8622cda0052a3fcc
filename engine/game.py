"""One game, move by move."""

import copy
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .cards import SUITS, points_in
from .features import OBSERVATION, OBSERVATION_SIZE
from .illegal import IllegalMove, refusal
from .kernels import start_games
from .log import NO_ACTION, LoggedTable, observe_one, write_mask
from .names import MOVES, names_in, parse_move
from .options import DEFAULT_MAX_MOVES, Options, seed_or_fresh, whole_number
from .position import Position, set_up
from .record import RECORD_FORMAT, RECORD_VERSION, parse_record
from .table import NOBODY
from .validation import validated


class Game:
    """A game of "crazy_eights" (2-4 players) or "black_jack" (2-6).

    `match` (default True) belongs to Crazy Eights, and `calls` ("auto" or "manual") to Black Jack.
    A hand stops after `max_moves` moves. Without a `seed`, a fresh one is drawn.
    """

    def __init__(
        self,
        game: str = "crazy_eights",
        players: int = 2,
        seed: int | None = None,
        *,
        match: bool | None = None,
        calls: str | None = None,
        max_moves: int = DEFAULT_MAX_MOVES,
    ) -> None:
        self._options = Options(game, players, match, calls, max_moves)
        self._seed = seed_or_fresh(seed)
        self._position: dict[str, Any] | None = None
        tables = self._options.blank_tables(1)
        start_games(tables, np.zeros(1, np.int64), np.array([self._seed], np.uint64), False)
        self._log = LoggedTable(tables)

    @classmethod
    def from_position(
        cls,
        game: str = "crazy_eights",
        *,
        hands: Sequence[Sequence[str]],
        top: str,
        stock: Sequence[str] | None = None,
        discards: Sequence[str] | None = None,
        suit: str | None = None,
        turn: int = 0,
        scores: Sequence[int] | None = None,
        debt: int = 0,
        direction: int = 1,
        last_card: Sequence[int] = (),
        seed: int | None = 0,
        **options: Any,
    ) -> Self:
        """A game where seat `turn` is about to open. `options` are those of `Game`.

        `stock` is drawn from its first card on. Cards named nowhere are shuffled into the stock or, if
        that is given, lie under the top card. `last_card` lists the seats whose call stands.
        """
        position: dict[str, Any] = {
            "hands": hands,
            "top": top,
            "stock": stock,
            "discards": discards,
            "suit": suit,
            "turn": turn,
        }
        position |= {"scores": scores, "debt": debt, "direction": direction, "last_card": last_card}
        checked = validated(Position, position, "bad position")
        self = cls(game, **{"players": len(checked.hands), **options}, seed=seed)
        self._set_up(checked)
        return self

    @classmethod
    def from_record(cls, record: dict[str, Any] | str | bytes) -> Self:
        """Replay a `record()`, given as a dict or as JSON text."""
        stored = parse_record(record)
        where = ""
        try:
            self = cls(**stored.model_dump(exclude={"format", "version", "position", "moves"}))
            if stored.position is not None:
                self._set_up(validated(Position, stored.position, "position"))
            for index, move in enumerate(stored.moves):
                where = f"moves[{index}]: "
                self.play(move)
        except ValueError as error:
            raise ValueError(f"damaged record: {where}{error}") from None
        return self

    @property
    def name(self) -> str:
        return self._options.game

    @property
    def players(self) -> int:
        return self._options.players

    @property
    def turn(self) -> int:
        """The seat to move."""
        return self._log.turn

    @property
    def legal(self) -> list[str]:
        return names_in(self._log.legal)

    @property
    def over(self) -> bool:
        return not self._log.legal

    @property
    def winner(self) -> int | None:
        return _seat_or_none(self._log.tables["winner"][0])

    @property
    def scores(self) -> list[int]:
        return self._by_seat("score")

    @property
    def hands_played(self) -> int:
        """How many hands have ended."""
        return self._log.hands_played

    @property
    def last_hand(self) -> dict[str, Any] | None:
        """The hand that ended last: `cards_left` and their `counts` by seat, its `winner`, their `points`."""
        if not self.hands_played:
            return None
        left_over = self._by_seat("left_over")
        has_points = self.name == "crazy_eights"
        return {
            "cards_left": [names_in(cards) for cards in left_over],
            "counts": [int(points_in(cards)) if has_points else 0 for cards in left_over],
            "points": int(self._log.tables["hand_points"][0]),
            "winner": _seat_or_none(self._log.tables["hand_winner"][0]),
        }

    def play(self, move: str) -> None:
        """Play a move by name, or raise `IllegalMove` and change nothing."""
        try:
            action = parse_move(move)
        except ValueError as error:
            raise IllegalMove(str(error)) from None
        self.step(action)

    def step(self, action: int, skip_forced: bool = False) -> None:
        """Play a move by action id, and with `skip_forced` all the forced moves after it."""
        if type(action) is not int or not 0 <= action < len(MOVES):
            try:
                action = whole_number("an action", action, 0, self._options.action_count - 1)
            except ValueError as error:
                raise IllegalMove(str(error)) from None
        if not self._log.legal >> action & 1:
            raise IllegalMove(refusal(self._log.tables, 0, action))
        self._log.advance(action, bool(skip_forced))

    def skip_forced(self) -> None:
        """Play on until someone has a choice, or the game is over."""
        self._log.advance(NO_ACTION, True)

    def view(self, seat: int) -> dict[str, Any]:
        """All that `seat` may know, as plain JSON data."""
        seat = self._checked(seat)
        table = self._log.tables[0]
        return {
            "game": self.name,
            "seat": seat,
            "hand": names_in(self._by_seat("hand")[seat]),
            "hand_sizes": self._by_seat("held"),
            "top": MOVES[table["top"]],
            "suit": SUITS[table["suit"]],
            "legal": self.legal if seat == self.turn else [],
            "turn": self.turn,
            "discards": names_in(table["discards"]),
            "stock": int(table["stock_size"]),
            "scores": self.scores,
            "target": self._options.target if self._options.match else None,
            "debt": int(table["debt"]),
            "direction": int(table["direction"]),
            "calls": self._options.calls or "auto",
            "starter": MOVES[table["starter"]],
            "history": self._log.history(),
        }

    def observation(self, seat: int) -> NDArray[np.float32]:
        """The features of `view(seat)`, without building the view."""
        observation = np.empty(OBSERVATION_SIZE, np.float32)
        observe_one(self._log.tables, self._checked(seat), np.frombuffer(observation, OBSERVATION))
        return observation

    def action_mask(self, seat: int) -> NDArray[np.int8]:
        """1 for each legal action id; all 0 for a seat that is not to move."""
        mask = np.empty(self._options.action_count, np.int8)
        write_mask(self._log.legal if self._checked(seat) == self.turn else 0, mask)
        return mask

    def record(self) -> dict[str, Any]:
        """The whole game so far, hidden cards implied, as versioned JSON data."""
        position = {"position": copy.deepcopy(self._position)} if self._position else {}
        header = {"format": RECORD_FORMAT, "version": RECORD_VERSION, **self._options.for_game()}
        return {**header, "seed": self._seed, **position, "moves": self._log.moves()}

    def __repr__(self) -> str:
        state = f"over, winner {self.winner}" if self.over else f"seat {self.turn} to move"
        return f"<Game {self.name}, {self.players} players, {state}>"

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    def _set_up(self, position: Position) -> None:
        self._log = LoggedTable(set_up(position, self._options, self._seed))
        self._position = position.model_dump(mode="json", exclude_defaults=True)

    def _by_seat(self, field: str) -> list[int]:
        return self._log.tables["seats"][field][0, : self.players].tolist()

    def _checked(self, seat: int) -> int:
        if type(seat) is int and 0 <= seat < self._options.players:
            return seat
        return whole_number("seat", seat, 0, self.players - 1)


def _seat_or_none(seat: int) -> int | None:
    return None if seat == NOBODY else int(seat)
