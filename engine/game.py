"""One game, move by move."""

import copy
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .guessed import guessed_from
from .knowledge.layout import OBSERVATION_SIZES
from .knowledge.view import PHASES, parse_view
from .log import LoggedTable, observe_one, write_mask
from .position import Position, set_up
from .record import RECORD_FORMAT, RECORD_VERSION, check_against_view, parse_record
from .rules.bags import cards_in
from .rules.house import HouseRules, stored_rules
from .rules.illegal import IllegalMove, refusal
from .rules.names import MOVES
from .rules.options import DEFAULT_MAX_MOVES, MOST_MOVES, Options
from .rules.table import BETWEEN_HANDS, NOBODY
from .rules.turn import NO_MOVE
from .rules.variants import GAMES, variant_of
from .tables import Tables
from .validation import one_of, seed_or_fresh, validated, whole_number

_ONLY_ROW = np.zeros(1, np.int64)


class Game:
    """A game of "crazy_eights", "black_jack" or "uno", for 2 to 10 players.

    `match` is True by default in Crazy Eights, and False in UNO. Black Jack has `calls`, "auto" or "manual".
    `rules` are house rules: changes by key, a preset's name or the path of a TOML file.
    A hand stops after `max_moves` moves. The `seed` decides every deal; without one, a fresh one is drawn.
    A bad option raises a `ValueError`. A copy of a game is independent, and goes on as the original would.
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
        rules: HouseRules | None = None,
    ) -> None:
        self._deal(Options(game, players, match, calls, max_moves, rules=rules), seed_or_fresh(seed))

    def _deal(self, options: Options, seed: int) -> None:
        table = Tables.blank(options, 1)
        table.seat(_ONLY_ROW, np.array([seed], np.uint64))
        self._begin(LoggedTable(table), seed, {})
        self.deal_next()

    def _begin(self, log: LoggedTable, seed: int, origin: dict[str, Any]) -> None:
        self.log, self.options = log, log.options
        self._seed = seed
        self._origin = origin  # The position or the view that it began from, as a record keeps it.

    @classmethod
    def from_view(cls, view: Any, seed: int | None = None, *, max_moves: int = DEFAULT_MAX_MOVES) -> Self:
        """Return a game that fits the `view` of the seat to move, with a guess at the hidden cards.

        `view` is a dict or JSON text. The `seed` decides the guess, and `max_moves` counts from here.
        A view that no game could give raises a `ValueError`.
        """
        checked, seed = parse_view(view), seed_or_fresh(seed)
        log = guessed_from(checked, seed, whole_number("max_moves", max_moves, 1, MOST_MOVES))
        naming = {"naming": checked.naming}
        stored = checked.model_dump(mode="json", exclude_none=True, exclude={"house_rules"}, context=naming)
        if checked.house_rules is not None:
            stored["house_rules"] = log.options.in_force.changes()
        self = cls.__new__(cls)
        self._begin(log, seed, {"view": stored})
        return self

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
        """Return a game where seat `turn` is about to open. `options` are those of `Game`.

        `hands` has each seat's cards, and `top` is the top card. `suit` is the suit in force, if it is not
        that card's own. `scores`, `debt` and `direction` are as in a view, and `seed` decides later shuffles.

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
        checked = validated(Position, position, "bad position", naming=variant_of(game).naming)
        self = cls(game, **{"players": len(checked.hands), **options}, seed=seed)
        self._set_up(checked)
        return self

    @classmethod
    def from_record(cls, record: dict[str, Any] | str | bytes) -> Self:
        """Return the game that a `record()` stores, given as a dict or as JSON text.

        A damaged record raises a `ValueError` that names the field or the move.
        """
        stored = parse_record(record)
        where = ""
        try:
            game = one_of("game", stored.game, GAMES)
            rules = None if stored.rules is None else stored_rules(game, stored.rules)
            table = stored.model_dump(include={"players", "seed", "match", "calls", "max_moves"})
            self = cls(game, **table, rules=rules)
            if stored.view is not None:
                stated = self.options
                self = cls.from_view(stored.view, stored.seed, max_moves=stored.max_moves)
                check_against_view(stored, stated, self.options)
            elif stored.position is not None:
                self._set_up(validated(Position, stored.position, "position", naming=self.options.naming))
            for index, move in enumerate(stored.moves):
                where = f"moves[{index}]: "
                self.play(move)
        except ValueError as error:
            raise ValueError(f"damaged record: {where}{error}") from None
        return self

    @property
    def name(self) -> str:
        """Which game this is: "crazy_eights", "black_jack" or "uno"."""
        return self.options.game

    @property
    def players(self) -> int:
        """The number of seats."""
        return self.options.players

    @property
    def turn(self) -> int:
        """The seat to move."""
        return self.log.turn

    @property
    def legal(self) -> list[str]:
        """The names of the moves that the seat to move may play. It is empty once the game is over."""
        return self.options.naming.names_in(self.log.legal)

    @property
    def over(self) -> bool:
        """Whether the game has ended. In a match, that is after its last hand."""
        return not self.log.legal and not self.between_hands

    @property
    def between_hands(self) -> bool:
        """Whether a match waits for `deal_next`. Only `play_and_pause` leaves it so."""
        return not self.log.legal and bool(self.log.table.array["phase"][0] == BETWEEN_HANDS)

    @property
    def phase(self) -> str | None:
        """The step that the turn has reached: "open", "go_on" or "call", or None if nobody is to move."""
        return PHASES[self.log.table.array["phase"][0]] if self.log.legal else None

    @property
    def winner(self) -> int | None:
        """The seat that won the game. It is None while the game goes on, or if nobody won."""
        return _seat_or_none(self.log.table.array["winner"][0])

    @property
    def scores(self) -> list[int]:
        """The points that each seat has scored. In Black Jack they are always 0."""
        return self.log.by_seat("score")

    @property
    def hands_played(self) -> int:
        """How many hands have ended."""
        return self.log.hands_played

    @property
    def last_hand(self) -> dict[str, Any] | None:
        """How the latest hand ended, or None if none has.

        The dict has each seat's `cards_left` and their `counts`, the `winner`, and the `points` scored.
        """
        if not self.hands_played:
            return None
        left_over = self.log.table.array["left_over"][0, : self.players].tolist()
        points, is_scored = self.options.in_force.points, self.options.variant.is_scored
        return {
            "cards_left": [self.options.naming.copies_in(cards) for cards in left_over],
            "counts": [sum(points[card] for card in cards_in(cards)) * is_scored for cards in left_over],
            "points": int(self.log.table.array["hand_points"][0]),
            "winner": _seat_or_none(self.log.table.array["hand_winner"][0]),
        }

    def play(self, move: str) -> None:
        """Play a move by name, such as "7H" or "draw", or raise `IllegalMove` and change nothing.

        In a match, the move that ends a hand also deals the next.
        """
        self.log.advance(self._legal_action(self._action_named(move)), False)

    def play_and_pause(self, move: str) -> None:
        """Like `play`, but a hand that ends stays on the table until `deal_next`."""
        self.log.advance(self._legal_action(self._action_named(move)), False, deals=False)

    def deal_next(self) -> None:
        """Deal a match's next hand, if the game is `between_hands`. Otherwise do nothing."""
        self.log.advance(NO_MOVE, False)

    def step(self, action: int, skip_forced: bool = False) -> None:
        """Play a move by its action id, or raise `IllegalMove` and change nothing.

        With `skip_forced`, also play all the forced moves that follow it.
        """
        self.log.advance(self._legal_action(action), bool(skip_forced))

    def skip_forced(self) -> None:
        """Play on until someone has a choice, or the game is over."""
        self.log.advance(NO_MOVE, True)

    def view(self, seat: int) -> dict[str, Any]:
        """Return all that `seat` may know, as a new dict of plain JSON data."""
        return self.log.view(self._checked(seat))

    def observation(self, seat: int) -> NDArray[np.float32]:
        """Return what `seat` knows as the numbers that a network reads: 330, 830 or 1,013."""
        observation = np.empty(OBSERVATION_SIZES[self.log.table.feature_version], np.float32)
        observe_one(self.log.table.array, self._checked(seat), observation)
        return observation

    def history(self, seat: int) -> NDArray[np.int8]:
        """The hand's last 64 events as a 64 × 3 array, newest last, and padded in front with rows of -1.

        An event is its seat, counted upwards from `seat`; its action id, or 64 for a penalty; and the number
        of cards taken.
        """
        return self.log.table.history(_ONLY_ROW, np.array([self._checked(seat)], np.int64))[0]

    def action_mask(self, seat: int) -> NDArray[np.int8]:
        """Return an array by action id, with 1 for each legal move. It is all 0 unless `seat` is to move."""
        mask = np.empty(self.log.table.action_count, np.int8)
        write_mask(self.log.legal if self._checked(seat) == self.turn else 0, mask)
        return mask

    def record(self) -> dict[str, Any]:
        """Return the whole game so far as JSON data, for `from_record`.

        Its seed gives away every hidden card, so do not show it to a player during the game.
        """
        header = {"format": RECORD_FORMAT, "version": RECORD_VERSION, **self.options.for_game()}
        return {**header, "seed": self._seed, **copy.deepcopy(self._origin), "moves": self.log.moves()}

    def __repr__(self) -> str:
        state = f"over, winner {self.winner}" if self.over else f"seat {self.turn} to move"
        return f"<Game {self.name}, {self.players} players, {state}>"

    def __copy__(self) -> Self:
        other = type(self).__new__(type(self))
        vars(other).update(vars(self), log=self.log.copy())
        return other

    def _set_up(self, position: Position) -> None:
        stored = position.model_dump(
            mode="json", exclude_defaults=True, context={"naming": self.options.naming}
        )
        self._begin(LoggedTable(set_up(position, self.options, self._seed)), self._seed, {"position": stored})

    def _action_named(self, move: str) -> int:
        try:
            return self.options.naming.parse_move(move)
        except ValueError as error:
            raise IllegalMove(str(error)) from None

    def _legal_action(self, action: int) -> int:
        if type(action) is not int or not 0 <= action < len(MOVES):
            try:
                action = whole_number("an action", action, 0, self.options.action_count - 1)
            except ValueError as error:
                raise IllegalMove(str(error)) from None
        if not self.log.legal >> action & 1:
            raise IllegalMove(refusal(self.log.table.array, 0, action))
        return action

    def _checked(self, seat: int) -> int:
        if type(seat) is int and 0 <= seat < self.options.players:
            return seat
        return whole_number("seat", seat, 0, self.players - 1)


def game_of(options: Options, seed: int) -> Game:
    """The game that `seed` deals under `options` that are already checked."""
    game = Game.__new__(Game)
    game._deal(options, seed)
    return game


def _seat_or_none(seat: int) -> int | None:
    return None if seat == NOBODY else int(seat)
