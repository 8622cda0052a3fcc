"""The trainer's vector environment: many tables, and who sits at them."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ...agents import Agent, BuiltInAgent
from ...agents.base import choose
from ...agents.seating import answers_many, legal_action, moves_of
from ...agents.stopping import stop_if_asked
from ...engine import Batch
from ...engine.batch import batch_of, step_on_this_thread, tables_of, undealt
from ...engine.compiling.threads import shares_of
from ...engine.knowledge.layout import OPTIONAL_KEYS
from ...engine.log import LoggedTable
from ...engine.tables import Actions, Tables
from ..networks.actor_critic import Categorical, Rows
from ..rivals import SELF, UserAgents, rival_named
from ..settings import Settings
from .counters import TableCounters, counters_of

MAX_EPSILON = 0.7  # Each loose table has an epsilon from 0 up to this.
_TABLES_FOR_A_THREAD = 512  # At least.


class Transitions(NamedTuple):
    """What happened in a rollout, as steps × tables. A step also plays the forced moves that follow."""

    seat: Tensor  # The mover.
    off_policy: Tensor  # Whether the move was a random one, and not the policy's.
    is_learner: Tensor  # Whether the mover is a seat that the network learns from,
    learners: Tensor  # and how many seats of the table are.
    done: Tensor  # Whether the game ended,
    won: Tensor  # and, by seat too, who won it.
    hands_ended: Tensor  # A match has many hands.
    hands_capped: Tensor  # Those that were stopped at `max_moves`.
    moves_before: Tensor  # How long the hand in play had lasted,
    moves_after: Tensor  # and has now.
    forced_moves: Tensor  # Those between this decision and the next, if that is in the same hand.
    spare_cards: Tensor  # The most cards that were left to draw, at either.
    drew_by_choice: Tensor  # Whether the mover drew or passed with a card to lay,
    drawn_before: Tensor  # and how many cards it had drawn in this turn.


def envs_for(settings: Settings, user_agents: UserAgents, seed: int) -> list["SelfPlayEnv"]:
    """The tables of one process, shared out among its threads."""
    tables = undealt(settings.kinds(), settings.tables, seed)
    has_threads = settings.device == "cpu" and not user_agents  # A user's agent need not be safe in threads.
    shares = shares_of(len(tables), _TABLES_FOR_A_THREAD if has_threads else len(tables))
    return [SelfPlayEnv(settings, user_agents, tables, share, seed) for share in shares]


class SelfPlayEnv:
    """Each table has one seat that is always the network's. A rival, drawn for each game, has the others.

    The network learns from every seat when the rival is itself, unless the table is *loose* (`loose_play`).
    There the learner's seat plays a random move with probability epsilon, so that the value also meets the
    positions that weak play leads to. A random move cuts the returns that run through it. If the other seats
    made them too, a move that left those seats no choice would be cut least often, which biases the value.
    """

    def __init__(
        self, settings: Settings, user_agents: UserAgents, all_tables: Tables, share: range, seed: int
    ) -> None:
        self.tables, self._all_tables = slice(share.start, share.stop), len(all_tables)
        self._generator = torch.Generator(settings.device).manual_seed(seed)
        tables, mix = all_tables.take(np.array(share)), settings.against or {SELF: 1.0}
        self._players = torch.tensor(tables.players, device=settings.device).long()
        self._learner_seat = (self._uniform() * self._players).long()

        self._fixed = {
            number: rival_named(name, user_agents, seed + share.start)
            for number, name in enumerate(mix)
            if name != SELF
        }
        weights = torch.tensor(list(mix.values()), device=settings.device)
        self._rival_bounds = (weights.cumsum(0) / weights.sum())[:-1]
        self._is_self = torch.tensor([name == SELF for name in mix], device=settings.device)
        self._rival = self._draw_rivals()

        self._has_loose_play = settings.loose_play > 0
        self._epsilon = MAX_EPSILON * self._uniform() * (self._uniform() < settings.loose_play)
        tables.asks_forced = self._epsilon.cpu().numpy() > 0
        # Observation dropout (`sparse_views`) would hit a fixed agent too, and make it look weak.
        tables.missing = self._missing_keys(0 if self._fixed else settings.sparse_views)

        # Our own network's encoder reads the tables.
        self.batch = batch = batch_of(tables, settings.device, observed=settings.network_name is not None)
        self._turn, self._rewards, self._done = (
            torch.as_tensor(array, device=settings.device)
            for array in (batch.turn, batch.arrays.rewards, batch.arrays.done)
        )
        self._steps: list[tuple[Tensor, ...]] = []
        self._counters = [counters_of(batch)]

    def networks_turn(self) -> Rows:
        """The tables at which no fixed agent is to move."""
        if not self._fixed:
            return slice(None)
        return ((self._turn == self._learner_seat) | self._is_self[self._rival]).nonzero().squeeze(1)

    def sample_and_step(self, policy: Categorical, rows: Rows) -> Tensor:
        """Play one move at every table, and return the index of each that the network played at `rows`."""
        stop_if_asked()
        seat = self._turn.clone()
        action, off_policy = self._fixed_agents_moves(), torch.zeros_like(self._done)
        move_index = policy.sample(self._uniform()[rows])
        if self._has_loose_play:
            is_random = (self._uniform() < self._epsilon) & (seat == self._learner_seat)
            anything = Categorical(torch.zeros_like(policy.log_probs), policy.inputs)
            any_index = anything.sample(self._uniform()[rows])
            is_forced = anything.log_prob(any_index) == 0  # Then it is the policy's own move.
            off_policy[rows] = is_random[rows] & ~is_forced
            move_index = torch.where(off_policy[rows], any_index, move_index)
        action[rows] = policy.inputs.legal_action.index_select(0, move_index)
        step_on_this_thread(self.batch, action)

        self._steps.append((seat, action, off_policy, self._rival, self._done.clone(), self._rewards > 0))
        self._counters.append(counters_of(self.batch))
        if len(self._is_self) > 1:
            self._rival = torch.where(self._done, self._draw_rivals(), self._rival)
        return move_index

    def end_rollout(self) -> Transitions:
        """What has happened since the last call."""
        seat, action, off_policy, rival, done, won = map(torch.stack, zip(*self._steps, strict=True))
        counters = TableCounters(*map(torch.stack, zip(*self._counters, strict=True)))
        before = TableCounters(*(each[:-1] for each in counters))
        after = TableCounters(*(each[1:] for each in counters))
        self._steps, self._counters = [], self._counters[-1:]

        all_learn = self._is_self[rival] & (self._epsilon == 0)
        is_learner = all_learn | (seat == self._learner_seat)
        # At its own tables the network takes the next seat, so that it also meets a rival's loose play.
        self._learner_seat = (self._learner_seat + self._is_self[self._rival]) % self._players
        later = _at_next_decision(counters) if self._has_loose_play else after
        goes_on = (before.legal_moves > 1) & (later.hands_ended == before.hands_ended)
        return Transitions(
            seat=seat,
            off_policy=off_policy,
            is_learner=is_learner,
            learners=torch.where(all_learn, self._players, 1),
            done=done,
            won=won,
            hands_ended=after.hands_ended - before.hands_ended,
            hands_capped=after.hands_capped - before.hands_capped,
            moves_before=before.moves,
            moves_after=after.moves,
            forced_moves=(later.moves - before.moves - 1) * goes_on,
            spare_cards=torch.maximum(before.spare_cards, later.spare_cards),
            drew_by_choice=(before.by_choice >> action & 1).bool(),
            drawn_before=before.drawn,
        )

    def _fixed_agents_moves(self) -> Tensor:
        actions = torch.zeros_like(self._turn)
        for number, agent in self._fixed.items():
            rows = ((self._turn != self._learner_seat) & (self._rival == number)).nonzero().squeeze(1)
            moves = _moves_of(agent, self.batch, rows.cpu().numpy())
            actions[rows] = torch.from_numpy(moves).to(actions)
        return actions

    def _draw_rivals(self) -> Tensor:
        return torch.searchsorted(self._rival_bounds, self._uniform(), right=True)

    def _missing_keys(self, share: float) -> np.ndarray:
        """The optional parts of the observation that each table drops: none, or else all or some of them."""
        everything = 2 ** len(OPTIONAL_KEYS) - 1
        keys = torch.where(self._uniform() < 0.5, everything, (everything * self._uniform()).long())
        return (keys * (self._uniform() < share)).cpu().numpy()

    def _uniform(self) -> Tensor:
        """A number for each table. Every thread draws those of all, so that a table's are the same in any."""
        device = self._generator.device
        return torch.rand(self._all_tables, generator=self._generator, device=device)[self.tables]


def _moves_of(agent: Agent, batch: Batch, rows: np.ndarray) -> Actions:
    """A built-in agent reads the tables. Any other is given views, where it has a choice."""
    tables = tables_of(batch)
    if isinstance(agent, BuiltInAgent):
        return choose(agent, tables, rows)
    legal = tables.legal[rows]
    actions = np.bitwise_count((legal - 1).astype(np.uint64)).astype(np.int64)  # Right for a forced move.
    asked = np.flatnonzero(legal & legal - 1)
    for places in [asked] if answers_many(agent) and len(asked) else asked[:, None]:
        stop_if_asked()
        moves = moves_of(agent, [batch.view(row) for row in rows[places]])
        for place, move in zip(places, moves, strict=True):
            row = rows[place]
            table = Tables(tables.array[row : row + 1], [batch.kinds[row % len(batch.kinds)]])
            actions[place] = legal_action(agent, move, LoggedTable(table))
    return actions


def _at_next_decision(counters: TableCounters) -> TableCounters:
    """For each step, as they are when someone next has a choice. A loose table stops at forced moves too."""
    last = len(counters.moves) - 1
    times = torch.arange(1, last + 1, device=counters.moves.device)[:, None]
    next_choice = torch.where(counters.legal_moves[1:] > 1, times, last).flip(0).cummin(0).values.flip(0)
    return TableCounters(*(each.gather(0, next_choice) for each in counters))
