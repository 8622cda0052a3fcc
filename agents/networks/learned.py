"""Opponents that were trained: the one class that makes an agent of a network."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...engine import MOVES, Batch
from ...engine.batch import tables_of
from ...engine.compiling.bits import count, lowest
from ...engine.compiling.lone import lone_kernel
from ...engine.knowledge.replay import table_of
from ...engine.rules.cards import DRAW, DRAW_OR_PASS
from ...engine.rules.options import SEATS_SHOWN, Options
from ...engine.rules.table import TableArray
from ...engine.tables import Actions, Observations, Rows, Tables, masks_of
from ..base import ONLY_ROW, KnownPolicyAgent, MoveSets, Probabilities
from ..bots.baselines import evenly_among, greedy_favourites, one_of_each
from ..bots.tips import naming_the_packs_suits

MAX_TEMPERATURE = 100.0
ILLEGAL_LOGIT = -1e9
_TIE = 1e-4  # Runtimes round differently, so logits this close are equal, and the first move is played.
_ROWS_AT_ONCE = 512  # Bounds the memory, and keeps the network's layers in the processor's cache.

Floats = NDArray[np.float32]


class Network(ABC):
    """Anything that rates moves: an exported file, or a learner's policy."""

    games: tuple[str, ...]
    feature_version: int
    action_count: int
    is_shipped = False

    @abstractmethod
    def run(self, observations: Observations, masks: NDArray[np.bool_]) -> tuple[Floats, Floats | None]:
        """A row of logits for each observation and, if it can tell them, the chances of winning."""

    def predict(self, tables: Tables, rows: Rows) -> tuple[Floats, Floats | None]:
        """The same, with the logits of the legal moves alone, one row's after another's."""
        masks = masks_of(tables.legal[rows], self.action_count)
        logits, win_chances = self.run(tables.observe(rows, version=self.feature_version), masks)
        return logits[masks], win_chances

    def cannot_name(self, moves: MoveSets) -> NDArray[np.bool_]:
        """Whether each set has a move beyond its actions, as a house table's may."""
        return moves >> self.action_count != 0 if self.action_count < 64 else np.zeros(len(moves), np.bool_)


class Prediction(NamedTuple):
    """What a network thinks of some decisions."""

    moves: MoveSets  # For each decision, the set of moves that it would consider.
    logits: Floats  # For each of those moves, in order of decision and then of action id.
    win_chances: Floats | None

    def by_action(self, action_count: int = len(MOVES)) -> Floats:
        """A row of logits for each decision, with `ILLEGAL_LOGIT` for the moves not considered."""
        logits = np.full((len(self.moves), action_count), ILLEGAL_LOGIT, np.float32)
        logits[masks_of(self.moves, action_count)] = self.logits
        return logits

    def best(self) -> Actions:
        return _best_moves(self.moves, self.logits.astype(np.float64))

    def sample(self, temperature: float, rng: np.random.Generator) -> Actions:
        if not temperature:
            return self.best()
        return _best_moves(self.moves, self.logits + temperature * rng.gumbel(size=len(self.logits)))

    def among(self, moves: MoveSets) -> "Prediction":
        """The same, with these moves to consider."""
        if np.array_equal(moves, self.moves):
            return self
        return Prediction(moves, self.by_action()[masks_of(moves, len(MOVES))], self.win_chances)

    def softmax(self, temperature: float) -> Probabilities:
        if not temperature:
            return evenly_among(1 << self.best())
        logits = np.where(masks_of(self.moves, len(MOVES)), self.by_action().astype(np.float64), -np.inf)
        weights = np.exp((logits - logits.max(axis=1, keepdims=True)) / temperature)
        return weights / weights.sum(axis=1, keepdims=True)


@dataclass(frozen=True)
class Advice:
    """What `LearnedAgent.advise` returns: a learned opponent's move, and what it thinks of the position."""

    move: str
    """The move that it would play."""
    probabilities: dict[str, float]
    """How much it likes each legal move: its policy at its temperature or, when that is 0, at 1."""
    win_chance: float | None
    """Its estimate, from 0 to 1, that this seat wins the game. It is exactly 1 if `move` wins a single hand
    at once, and None if the opponent's file has no `value` output."""


class LearnedAgent(KnownPolicyAgent):
    """An agent that plays with a trained network. `load` makes one of a champion or of an `.onnx` file.

    At `temperature` 0 it plays the move with the highest logit. Above 0, it draws a move from the softmax of
    the logits divided by the temperature, so a higher one makes its play looser.

    It has all of `BuiltInAgent`'s methods. `probabilities(view)` gives the chance that `act` plays each
    legal move.
    """

    def __init__(
        self, name: str, network: Network | None, seed: int | None = None, temperature: float = 0.0
    ) -> None:
        """A subclass that has its own `_network_for` gives no `network`."""
        super().__init__(seed)
        self.name, self._network = name, network
        self.temperature = checked_temperature(temperature)

    def _network_for(self, options: Options) -> Network:
        """The network for a table with these options, or a `ValueError`."""
        assert self._network is not None
        games, version = self._network.games, self._network.feature_version
        if options.game not in games:
            raise ValueError(f"game: this opponent plays {' and '.join(games)}, not {options.game}")
        if version < options.feature_version == 3:
            has = "copies of a card" if options.has_copies else f"more than {SEATS_SHOWN} seats"
            cause = f"a table with {has} needs version 3"
            raise ValueError(f"this opponent reads observation version {version}, and {cause}")
        return self._network

    def _check_table(self, options: Options) -> None:
        self._network_for(options)

    def advise(self, view: dict[str, Any]) -> Advice:
        """Take the view of the seat to move, and return the move that `act` would play, as `Advice`."""
        checked = self._decision_in(view)
        table = table_of(checked)
        prediction = self._predict(table, ONLY_ROW)
        action = prediction.sample(self.temperature, self._rng)
        (chances,) = prediction.softmax(self.temperature or 1)
        win_chances = _win_chances(table, ONLY_ROW, action, prediction)
        return Advice(
            move=checked.spellings[int(action[0])],
            probabilities={name: float(chances[move]) for move, name in checked.spellings.items()},
            win_chance=None if win_chances is None else float(win_chances[0]),
        )

    def advise_batch(self, batch: Batch) -> tuple[Floats, Floats | None]:
        """Return the logits (tables × actions) and the chances of winning, for the seats to move.

        A move that it would not play has the logit -1e9. The chance is 1 where the move with the highest
        logit wins a single hand at once, and is 1 or 0 at a finished table. A file with no `value` output
        gives None for the chances.
        """
        tables = tables_of(batch)
        self._check_table(_widest_of(tables))
        logits = np.full((batch.size, tables.action_count), ILLEGAL_LOGIT, np.float32)
        win_chances, rows = (tables.winner == tables.turn).astype(np.float32), tables.in_play()
        if not len(rows):
            return logits, win_chances
        prediction = self._predict(tables, rows)
        logits[rows] = prediction.by_action(tables.action_count)
        if (in_play := _win_chances(tables, rows, prediction.best(), prediction)) is None:
            return logits, None
        win_chances[rows] = in_play
        return logits, win_chances

    def _choose(self, tables: Tables, rows: Rows) -> Actions:
        return self._predict(tables, rows).sample(self.temperature, self._rng)

    def _policy(self, tables: Tables, rows: Rows) -> Probabilities:
        policy = np.empty((len(rows), len(MOVES)))
        beyond = self._network_for(_widest_of(tables)).cannot_name(tables.legal[rows])
        if beyond.any():
            policy[beyond] = evenly_among(greedy_favourites(tables.array, rows[beyond]))
        if not beyond.all():
            policy[~beyond] = self._predict(tables, rows[~beyond]).softmax(self.temperature)
        return policy

    def _predict(self, tables: Tables, rows: Rows) -> Prediction:
        """The network's own logits and values at these rows."""
        network = self._network_for(_widest_of(tables))
        moves, shown = self._within_reach(network, tables, rows)
        if shown is not None:
            tables, rows = shown, np.arange(len(rows))
        parts = (rows[first : first + _ROWS_AT_ONCE] for first in range(0, len(rows), _ROWS_AT_ONCE))
        logits, chances = zip(*(network.predict(tables, part) for part in parts), strict=True)
        if not all(np.isfinite(part).all() for part in logits):
            raise ValueError(f"{self.name} gave a logit that is not a finite number")
        has_chances = all(part is not None for part in chances)
        found = Prediction(moves, np.concatenate(logits), np.concatenate(chances) if has_chances else None)
        if network.is_shipped and tables.feature_version > 1:
            return found.among(_without_absent_suits(tables.array, rows, moves))
        return found

    def _within_reach(self, network: Network, tables: Tables, rows: Rows) -> tuple[MoveSets, Tables | None]:
        """The moves to consider and, if they are not the legal ones, tables that show the network those.

        A network never draws by choice unless it was told of that rule. Where a legal move lies beyond its
        actions, `greedy` chooses.
        """
        moves = tables.legal[rows]
        may_draw = tables.by_choice(rows) != 0
        if network.feature_version > 1:
            may_draw &= ~tables.draw_by_choice[rows]
        beyond = network.cannot_name(moves)
        if not (may_draw.any() or beyond.any()):
            return moves, None
        shown = tables.take(rows)
        moves[may_draw] &= ~DRAW_OR_PASS
        shown.legal[:] = np.where(beyond, 1 << DRAW, moves)  # One logit, for the one move.
        if beyond.any():
            favourites = greedy_favourites(tables.array, rows[beyond])
            moves[beyond] = 1 << one_of_each(favourites, rows[beyond], self._salt())
        return moves, shown


def own_network(agent: LearnedAgent) -> Network | None:
    """None for an agent that picks a network for each table."""
    return agent._network


def predict(agent: LearnedAgent, tables: Tables, rows: Rows) -> Prediction:
    return agent._predict(tables, rows)


def _widest_of(tables: Tables) -> Options:
    """The kind of table that asks most of a network."""
    return next(kind for kind in tables.kinds if kind.feature_version == tables.feature_version)


def _win_chances(tables: Tables, rows: Rows, actions: Actions, prediction: Prediction) -> Floats | None:
    """The network's own, except that it cannot be in doubt of a move that ends the game."""
    if prediction.win_chances is None:
        return None
    return np.where(tables.wins_at_once(rows, actions), np.float32(1), prediction.win_chances)


def checked_temperature(temperature: object) -> float:
    if isinstance(temperature, Real) and 0 <= float(temperature) <= MAX_TEMPERATURE:
        return float(temperature)
    raise ValueError(f"temperature must be a number from 0 to {MAX_TEMPERATURE:g}, not {temperature!r}")


@lone_kernel
def _without_absent_suits(tables: TableArray, rows: Rows, moves: MoveSets) -> MoveSets:
    kept = np.empty(len(rows), np.int64)
    for index, row in enumerate(rows):
        kept[index] = naming_the_packs_suits(tables[row], moves[index])
    return kept


@lone_kernel
def _best_moves(moves: MoveSets, logits: NDArray[np.float64]) -> Actions:
    actions, first = np.empty(len(moves), np.int64), 0
    for row in range(len(moves)):
        rest, best = moves[row], -np.inf
        stop = first + count(rest)
        for place in range(first, stop):
            best = max(best, logits[place])
        while logits[first] < best - _TIE:
            first, rest = first + 1, rest & rest - 1
        actions[row], first = lowest(rest), stop
    return actions
