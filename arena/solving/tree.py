"""A small game in sequence form, and the perfect reply to a policy in it.

A *state* is an information state: all that one seat has seen and done when it has more than one legal move. A
*sequence* is all of a seat's own moves so far. A seat forgets nothing, so the last of them, at its state,
names it. An ending therefore needs only each seat's sequence, and a policy only a chance for each.
"""

from collections.abc import Iterator
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from ...engine.chance import bags_of, dealt, stack_cards
from ...engine.compiling.bits import bit, count, substream
from ...engine.compiling.jit import kernel, rule
from ...engine.compiling.structs import Number, Set, Small, dtype_of
from ...engine.log import LoggedTable
from ...engine.rules.dealer import earned
from ...engine.rules.options import Options
from ...engine.rules.table import KEPT_EVENTS, Table, TableArray
from ...engine.tables import Rows, Tables
from .walk import FINISHED, Branch, Chance, Deal, Records, begin, chance_of, empty_line, go_on, survey

EMPTY_SEQUENCE = NO_STEP = 0
"""Sequences and steps are numbered from 1."""

BySeat = Annotated[list[int], (np.int32, 2)]
BySequence = NDArray[np.float64]


class State:
    legal: Set
    first_sequence: Number  # It has one for each legal move, in order.
    parent_sequence: Number  # Its seat's, on the way here.
    deal: Number  # One way to reach it: a deal,
    last_step: Number  # and the end of a chain of steps.


class Step:
    earlier: Number
    move: Small
    cards: Set  # Those that the move took.


class Ending:
    last_sequences: BySeat
    payoff: Chance  # Seat 0's reward, times the chance of the cards that led here.


class Past:
    """How a position on the walk's line was reached."""

    chance: Chance
    seen: Annotated[list[Any], (np.uint64, 2)]  # By seat, a hash of all that it has seen.
    last_sequences: BySeat
    last_step: Number  # Once a state has needed it.
    first_sequence: Number  # Of the state there.


STATE, STEP, ENDING, PAST = map(dtype_of, (State, Step, Ending, Past))


class Tree:
    """One hand that seat 0 leads. Each of `states` comes after those on the way to it."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self._deals, positions, endings = survey(options)
        self._endings = np.zeros(endings, ENDING)
        # The system gives memory only to the part of these that is written.
        states, steps = np.zeros(positions - endings, STATE), np.zeros(positions, STEP)
        tables, line = empty_line(options)
        state_count, step_count, self.sequence_count = _record(
            tables, line, np.zeros(len(line), PAST), self._deals, states, steps, self._endings
        )
        self.states, self._steps = states[:state_count], steps[:step_count]

    def tables_at(self, states: Rows, lead: int) -> Tables:
        """A table in each of these states, when seat `lead` leads."""
        tables = self._dealt(states, lead)
        for steps in self._steps_to(states).T:
            rows = np.flatnonzero(steps != NO_STEP)
            taken = self._steps[steps[rows]]
            stack_cards(tables, rows, bags_of(taken["cards"]))
            tables.play(rows, taken["move"].astype(np.int64), skip_forced=False)
        return tables

    def logs_at(self, states: Rows, lead: int) -> Iterator[LoggedTable]:
        """The same one at a time, each with the log from which its view is made."""
        tables, only_row = self._dealt(states, lead), np.zeros(1, np.int64)
        for row, steps in enumerate(self._steps_to(states)):
            log = LoggedTable(tables.take(only_row + row))
            for _, move, cards in self._steps[steps[steps != NO_STEP]].tolist():
                if cards:
                    stack_cards(log.table, only_row, bags_of(np.array([cards])))
                log.advance(move, skip_forced=False)
            yield log

    def best_response(self, plan: BySequence) -> float:
        """The expected reward of a perfect reply, averaged over the two seats.

        `plan` has, for each sequence, the chance that the policy makes all its moves.
        """
        (first, second), payoff = self._endings["last_sequences"].T, self._endings["payoff"]
        values = np.zeros(self.sequence_count)
        values += np.bincount(first, payoff * plan[second], self.sequence_count)
        values -= np.bincount(second, payoff * plan[first], self.sequence_count)
        _back_up(self.states, values)
        return float(values[EMPTY_SEQUENCE]) / 2

    def _dealt(self, states: Rows, lead: int) -> Tables:
        deals = self._deals[self.states["deal"][states]]
        return dealt(self.options, lead, bags_of(np.roll(deals["hands"], lead, axis=1)), deals["starter"])

    def _steps_to(self, states: Rows) -> NDArray[np.int32]:
        """A row of steps for each state, oldest first, and padded in front with `NO_STEP`."""
        columns = [self.states["last_step"][states]]
        while columns[-1].any():
            columns.append(self._steps["earlier"][columns[-1]])
        return np.stack(columns[::-1], axis=1)


@kernel
def _back_up(states: Records, values: BySequence) -> None:
    """Add the value of each state's best sequence to its parent."""
    for state in states[::-1]:
        best = -np.inf
        for sequence in range(state.first_sequence, state.first_sequence + count(state.legal)):
            best = max(best, values[sequence])
        values[state.parent_sequence] += best


@kernel
def _record(
    tables: TableArray,
    line: Records,
    pasts: Records,
    deals: Records,
    states: Records,
    steps: Records,
    endings: Records,
) -> tuple[int, int, int]:
    """Fill in the last three arrays, and return how many states, steps and sequences there are."""
    # Of each state, by what its seat last chose and all that it has seen.
    first_sequences: dict[tuple[int, np.uint64], int] = {}
    step_count = sequence_count = 1
    ended = 0
    for number, deal in enumerate(deals):
        depth = begin(tables, line, deal)
        while depth != FINISHED:
            table, past = tables[depth], pasts[depth]
            if depth:
                _see_move(tables[depth - 1], table, line[depth - 1], pasts[depth - 1], past)
            else:
                _see_deal(deal, past)

            if not table.legal:
                _note_ending(table, past, endings[ended])
                ended += 1
            elif count(table.legal) > 1:
                key = past.last_sequences[table.turn], substream(past.seen[table.turn], table.legal)
                if key not in first_sequences:
                    step_count = _keep_steps(line, pasts, depth, steps, step_count)
                    state = states[len(first_sequences)]
                    state.legal, state.first_sequence = table.legal, sequence_count
                    state.parent_sequence = past.last_sequences[table.turn]
                    state.deal, state.last_step = number, past.last_step
                    first_sequences[key] = sequence_count
                    sequence_count += count(table.legal)
                past.first_sequence = first_sequences[key]
            depth = go_on(tables, line, depth)
    return len(first_sequences), step_count, sequence_count


@rule
def _see_deal(deal: Deal, past: Past) -> None:
    past.chance = deal.chance
    for seat in range(2):
        past.last_sequences[seat] = EMPTY_SEQUENCE
        past.seen[seat] = substream(substream(substream(0, seat), deal.hands[seat]), deal.starter)


@rule
def _see_move(before: Table, after: Table, branch: Branch, earlier: Past, past: Past) -> None:
    """Both seats see the history's new events, and so no silent move. The mover also sees its own cards."""
    past.chance, past.last_step = earlier.chance * chance_of(branch), NO_STEP
    for seat in range(2):
        past.last_sequences[seat], past.seen[seat] = earlier.last_sequences[seat], earlier.seen[seat]
        for number in range(before.events, after.events):
            event = after.history[number % KEPT_EVENTS]
            past.seen[seat] = substream(past.seen[seat], event.seat << 16 | event.move << 8 | event.took)
    mover = before.turn
    past.seen[mover] = substream(past.seen[mover], after.seats[mover].hand.kinds)
    if count(before.legal) > 1:
        past.last_sequences[mover] = earlier.first_sequence + count(before.legal & bit(branch.move) - 1)


@rule
def _note_ending(table: Table, past: Past, ending: Ending) -> None:
    for seat in range(2):
        ending.last_sequences[seat] = past.last_sequences[seat]
    ending.payoff = past.chance * float(earned(table, 0))


@rule
def _keep_steps(line: Records, pasts: Records, depth: int, steps: Records, step_count: int) -> int:
    """Keep those of the line's steps that no earlier state needed, and return the new count."""
    for place in range(depth):
        if pasts[place + 1].last_step == NO_STEP:
            step, branch = steps[step_count], line[place]
            step.earlier, step.move = pasts[place].last_step, branch.move
            step.cards = branch.sure | branch.drawn
            pasts[place + 1].last_step = step_count
            step_count += 1
    return step_count
