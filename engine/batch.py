"""Many games at once, one decision a step."""

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .cpu import Cpu
from .game import Game
from .log import LoggedTable
from .rules.house import HouseRules
from .rules.illegal import IllegalMove, refusal
from .rules.options import DEFAULT_MAX_MOVES, Options
from .rules.table import BETWEEN_HANDS, OVER
from .rules.turn import NO_MOVE
from .stepping import Arrays, arrays_for
from .tables import Tables
from .validation import checked_flag, one_of, seed_or_fresh, whole_number

MAX_TABLES = 1_000_000


class Batch:
    """`size` tables with `Game`'s options, stepped together on the "cpu" or on "cuda".

    `observation`, `action_mask` and `turn` have one row a table, for the seat to move. They, and the arrays
    that `step` returns, are overwritten by every step. `reward` is "win" or, in a game with scores, "points".
    Given a list of `rules`, table `i` keeps `rules[i % len(rules)]`. Without `redeal`, a finished table
    stays finished, and its action is ignored. A bad option raises a `ValueError`.
    """

    def __init__(
        self,
        game: str = "crazy_eights",
        size: int = 1024,
        players: int = 2,
        seed: int | None = None,
        *,
        match: bool | None = None,
        calls: str | None = None,
        max_moves: int = DEFAULT_MAX_MOVES,
        reward: str = "win",
        rules: HouseRules | Sequence[HouseRules] | None = None,
        redeal: bool = True,
        device: str = "cpu",
    ) -> None:
        options = functools.partial(Options, game, players, match, calls, max_moves, reward)
        self._open(undealt(_under_rules(options, rules), size, seed), device, redeal, deals=True)

    @classmethod
    def from_games(cls, games: Iterable[Game], *, redeal: bool = False, device: str = "cpu") -> Self:
        """Return a batch with a copy of each of the `games`, which goes on from its next decision.

        They must be of one game, and all or none of them have house rules. Their seats may differ.
        """
        given = list(games) if isinstance(games, Iterable) else []
        if not 1 <= len(given) <= MAX_TABLES or not all(isinstance(game, Game) for game in given):
            raise ValueError(f"games must be a list of 1 to {MAX_TABLES:,} Game objects")
        kinds = {game.options for game in given}
        mixes_rules = any(kind.feature_version == 1 for kind in kinds) and any(kind.rules for kind in kinds)
        if len({kind.game for kind in kinds}) > 1 or mixes_rules:
            raise ValueError("games must be of one game, and all or none of them have house rules")
        copies = {id(game): game.log for game in given}  # Search branches one game many times.
        copies = {key: log.copy() for key, log in copies.items()}
        origins = [copies[id(game)] for game in given]
        tables = Tables.joined([origin.table for origin in origins])
        tables.array["salt"] = np.random.SeedSequence(0).generate_state(len(tables), np.uint64)
        self = cls.__new__(cls)
        self._open(tables, device, redeal, deals=redeal)
        self._origins = origins
        return self

    def _open(self, tables: Tables, device: str, redeal: bool, deals: bool, observed: bool = True) -> None:
        self.kinds = tables.kinds
        self.game, self.size = self.kinds[0].game, len(tables)
        self.players = max(kind.players for kind in self.kinds)
        self.device = one_of("device", device, ("cpu", "cuda"))
        self.redeal = checked_flag("redeal", redeal)
        self._origins: Sequence[LoggedTable] = ()
        self._backend = _backend(device)
        self.arrays = Arrays(*map(self._backend.to_device, arrays_for(tables, observed)))
        self._advance(self.arrays.turn, deals)  # No table has a decision on show yet.

    @property
    def observation(self) -> Any:
        """What each seat to move knows: size × 330, 830 or 1,013, as `float32`."""
        return self.arrays.observation

    @property
    def action_mask(self) -> Any:
        """True for each legal action: size × 58 in standard Crazy Eights, and otherwise size × 64."""
        return self.arrays.action_mask

    @property
    def turn(self) -> Any:
        """The seat to move at each table."""
        return self.arrays.turn

    @property
    def over(self) -> NDArray[np.bool_]:
        """Whether each table has finished, which lasts only without `redeal`."""
        return legal_sets_of(self) == 0

    @property
    def winner(self) -> NDArray[np.int64]:
        """The seat that won at each table, or -1 if the game goes on or nobody won."""
        return tables_of(self).winner.astype(np.int64)

    def step(self, actions: Any) -> tuple[Any, Any]:
        """Play one action at every table, and return `rewards` (size × players) and `done` (size).

        Forced moves are played, and with `redeal` a finished game is dealt again. An illegal action raises
        `IllegalMove` and changes no table.
        """
        actions = self._backend.actions_from(actions)
        if actions.shape != (self.size,) or actions.dtype.kind not in "iu":
            found = f"{actions.dtype} of shape {actions.shape}"
            raise IllegalMove(f"actions must be {self.size} whole numbers, one a table, not {found}")
        row = self._backend.first_illegal(self.arrays, actions)
        if row < self.size:
            action = int(self._backend.to_host(actions)[row])
            known = 0 <= action < self.action_mask.shape[1]
            cause = (
                refusal(tables_of(self).array, row, action)
                if known
                else f"{self.game} has no action {action}"
            )
            raise IllegalMove(f"table {row}: {cause}")
        self._advance(actions, self.redeal)
        return self.arrays.rewards, self.arrays.done

    def history(self) -> Any:
        """A new size × 64 × 3 array of `int8`, on the batch's device: `Game.history` of each seat to move."""
        return self._backend.history(Tables(self.arrays.tables, self.kinds))

    def state(self) -> NDArray[np.float32]:
        """For critics, one row a table: the seats' hands, which of them is to move, and its observation."""
        return tables_of(self).state()

    def view(self, row: int) -> dict[str, Any]:
        """Return all that the seat to move at table `row` may know, as `Game.view` gives it.

        Its `history` is None once the hand has had more than 2,000 decisions.
        """
        row = whole_number("row", row, 0, self.size - 1)
        now = tables_of(self).take(np.array([row]))
        now.kinds = (self._origins[row].options if self._origins else self.kinds[row % len(self.kinds)],)
        view = LoggedTable(now).view(int(now.turn[0]))
        return view | {"history": self._history(row, now)}

    def __copy__(self) -> Self:
        other = type(self).__new__(type(self))
        arrays = (self._backend.to_device(self._backend.to_host(array).copy()) for array in self.arrays)
        vars(other).update(vars(self), arrays=Arrays(*arrays))
        return other

    def _advance(self, actions: Any, redeal: bool, threads: bool = True) -> None:
        if not self._backend.step(self.arrays, actions, redeal, threads):
            raise ValueError("bad rules: under them no player ever has a choice, so there is nothing to step")

    def _history(self, row: int, now: Tables) -> list[dict[str, Any]] | None:
        """Play this hand's decisions again, at a table that keeps a log."""
        table, actions = now.array[0], self._backend.to_host(self.arrays.log)[:, row]
        if table["decisions"] > len(actions):
            return None
        hand = table["hands_played"] - (table["phase"] == OVER)
        origin = self._origins[row] if self._origins else None
        if origin and origin.table.array["seed"][0] == table["seed"] and origin.hands_played >= hand:
            log = origin.copy()
        else:
            start = now.take()
            start.array["phase"], start.array["hands_played"] = BETWEEN_HANDS, hand
            start.array["is_match"] = False  # So the replay stops with this hand, whatever the scores.
            log = LoggedTable(start)
        skips_forced = not table["asks_forced"]
        log.advance(NO_MOVE, bool(skips_forced or hand == 0))  # Every game is dealt up to its first choice.
        for action in actions[: table["decisions"]].tolist():
            log.advance(action, skips_forced)
        return log.history()


# What the rest of the package asks of a batch. They are no methods, since `Tables` is not public.


def batch_of(tables: Tables, device: str = "cpu", observed: bool = True) -> Batch:
    """A batch of `undealt` tables, which may be of many kinds. Unless `observed`, it has no observations."""
    batch = Batch.__new__(Batch)
    batch._open(tables, device, redeal=True, deals=True, observed=observed)
    return batch


def tables_of(batch: Batch) -> Tables:
    """The tables themselves or, from a GPU, a copy."""
    return Tables(batch._backend.to_host(batch.arrays.tables), batch.kinds)


def legal_sets_of(batch: Batch) -> NDArray[np.int64]:
    """Each table's legal actions, as the bits of one number."""
    return batch._backend.to_host(batch.arrays.legal)


def step_on_this_thread(batch: Batch, actions: Any) -> None:
    """`step` for a caller with threads of its own, and only legal actions."""
    batch._advance(batch._backend.actions_from(actions), batch.redeal, threads=False)


def undealt(kinds: Sequence[Options], size: int, seed: int | None) -> Tables:
    """Tables that take turns at `kinds`, each with a stream of games of its own."""
    tables = Tables.blank(kinds, whole_number("size", size, 1, MAX_TABLES))
    tables.array["seed"] = np.random.SeedSequence(seed_or_fresh(seed)).generate_state(len(tables), np.uint64)
    tables.array["phase"] = OVER
    return tables


def _under_rules(options: Callable[..., Options], rules: Any) -> list[Options]:
    if not isinstance(rules, list | tuple):
        return [options(rules=rules)]
    if not rules:
        raise ValueError("rules must not be an empty list")
    kinds = []
    for index, changes in enumerate(rules):
        try:  # All are house tables, so that their observations are of one size.
            kinds.append(options(rules={} if changes is None else changes))
        except ValueError as error:
            place = f"rules[{index}]: " if str(error).startswith("bad rules") else ""
            raise ValueError(f"{place}{error}") from None
    return kinds


def _backend(device: str) -> Any:
    if device == "cpu":
        return Cpu()
    from .cuda import Gpu

    return Gpu()
