"""Every position of one hand for two players, reached depth first with the engine's own turn.

Seat 0 leads. The hand that seat 1 leads is the same with the seats exchanged. The walk holds only the line
from the deal to the present position: a table and a `Branch` for each depth.
"""

import math
from itertools import combinations
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...engine.chance import chance_between, start_with_hands
from ...engine.compiling.bits import bit, count, lowest, members, set_of
from ...engine.compiling.jit import kernel, rule
from ...engine.compiling.structs import Set, Small, dtype_of
from ...engine.rules.bags import one_each, store
from ...engine.rules.dealer import stack
from ...engine.rules.options import Options
from ...engine.rules.table import Table, TableArray
from ...engine.rules.turn import play
from ...engine.tables import Tables

MAX_DEALS = 500_000
MAX_POSITIONS = 25_000_000

FINISHED = -1
"""The depth after a deal's last position."""
_FITS, _GOES_ROUND, _TOO_LARGE, _TOO_LONG = range(4)

Chance = Annotated[float, np.float64]
Records = NDArray[Any]


class Deal:
    hands: Annotated[list[int], (np.int64, 2)]
    starter: Set
    chance: Chance


class Branch:
    """The way that the line takes out of a position."""

    move: Small
    sure: Set  # The cards that the move takes in any case,
    pool: Set  # those that it draws the rest from,
    drawn: Set  # and the ones drawn on this branch.
    untried: Set  # The moves still to come.


DEAL, BRANCH = dtype_of(Deal), dtype_of(Branch)


class Survey(NamedTuple):
    deals: Records
    positions: int
    endings: int


def survey(options: Options) -> Survey:
    """Count the game, or raise `ValueError` if it is endless or too large."""
    if options.has_copies:
        raise ValueError("only a pack with one copy of each card can be solved, and this one has more")
    deals = _deals(options)
    verdict, positions, endings = _count(*empty_line(options), deals, MAX_POSITIONS)
    if verdict == _GOES_ROUND:
        raise ValueError(
            "under these rules a hand can go round for ever, so it has no exact answer; "
            "set empty_stock to pass or end"
        )
    if verdict == _TOO_LARGE:
        raise _too_large(f"it has more than {MAX_POSITIONS:,} positions")
    if verdict == _TOO_LONG:
        raise _too_large(f"a hand can last {options.max_moves:,} moves")
    return Survey(deals, positions, endings)


def empty_line(options: Options) -> tuple[TableArray, Records]:
    depths = options.max_moves + 1
    return Tables.blank(options, depths).array, np.zeros(depths, BRANCH)


def _too_large(reason: str) -> ValueError:
    return ValueError(f"this game is too large to solve: {reason}; use a smaller pack (tiny has nine cards)")


def _deals(options: Options) -> Records:
    rules = options.in_force
    cards, each = members(rules.deck.kinds), rules.cards_each(2)
    most = math.comb(len(cards), each) * math.comb(len(cards) - each, each) * (len(cards) - 2 * each)
    if most > MAX_DEALS:
        raise _too_large(f"its {len(cards)} cards can be dealt in more than {MAX_DEALS:,} ways")

    found = []
    for first in map(set_of, combinations(cards, each)):
        for second in map(set_of, combinations(members(rules.deck.kinds ^ first), each)):
            starters = members(rules.deck.kinds & ~(first | second | rules.wild))
            found += [((first, second), starter, 1 / len(starters)) for starter in starters]
    deals = np.array(found, DEAL)
    deals["chance"] /= deals["chance"].sum()  # Hands that leave only wild cards are dealt again.
    return deals


@kernel
def _count(tables: TableArray, line: Records, deals: Records, most: int) -> tuple[int, int, int]:
    """A verdict, and how many positions and endings there are."""
    positions = endings = 0
    for deal in deals:
        depth = begin(tables, line, deal)
        while depth != FINISHED:
            positions += 1
            endings += tables[depth].legal == 0
            for earlier in range(depth):
                if _is_same_position(tables[earlier], tables[depth]):
                    return _GOES_ROUND, positions, endings
            if positions > most:
                return _TOO_LARGE, positions, endings
            if depth == tables[depth].max_moves:
                return _TOO_LONG, positions, endings
            depth = go_on(tables, line, depth)
    return _FITS, positions, endings


@rule
def _is_same_position(one: Table, other: Table) -> bool:
    """Whether they agree in all that decides how play can go on."""
    for seat in range(2):
        mine, theirs = one.seats[seat], other.seats[seat]
        if mine.hand.kinds != theirs.hand.kinds:
            return False
        if (mine.said_last_card, mine.said_cards) != (theirs.said_last_card, theirs.said_cards):
            return False
    return (
        (one.top, one.suit, one.discards.kinds, one.debt)
        == (other.top, other.suit, other.discards.kinds, other.debt)
        and (one.turn, one.phase, one.legal) == (other.turn, other.phase, other.legal)
        and (one.skips, one.drawn, one.passes) == (other.skips, other.drawn, other.passes)
    )


@rule
def begin(tables: TableArray, line: Records, deal: Deal) -> int:
    """Go to a deal's first position, and return its depth."""
    for seat in range(2):
        store(tables[0].seats[seat].hand, one_each(deal.hands[seat]))
    start_with_hands(tables[0], 0, deal.starter)
    line[0].untried, line[0].drawn = tables[0].legal, 0
    return 0


@rule
def go_on(tables: TableArray, line: Records, depth: int) -> int:
    """Go to the deal's next position, and return its depth."""
    while depth != FINISHED:
        branch = line[depth]
        branch.drawn = _next_subset(branch.drawn, branch.pool)
        if branch.drawn or branch.untried:
            _follow(tables, branch, depth)
            line[depth + 1].untried, line[depth + 1].drawn = tables[depth + 1].legal, 0
            return depth + 1
        depth -= 1
    return FINISHED


@rule
def chance_of(branch: Branch) -> float:
    """Of the cards that it takes, given its move."""
    chance = 1.0
    for drawn in range(count(branch.drawn)):
        chance *= (drawn + 1) / (count(branch.pool) - drawn)
    return chance


@rule
def _follow(tables: TableArray, branch: Branch, depth: int) -> None:
    if not branch.drawn:  # It is time for the next move. Playing it shows what it leaves to chance.
        branch.move = lowest(branch.untried)
        branch.untried ^= bit(branch.move)
        _play_on_a_copy(tables, depth, branch.move, 0)
        sure, pool, cards = chance_between(tables[depth], tables[depth + 1])
        branch.sure, branch.pool = sure.kinds, pool.kinds
        branch.drawn = _filled(0, branch.pool, cards)
    if branch.drawn:
        _play_on_a_copy(tables, depth, branch.move, branch.sure | branch.drawn)


@rule
def _play_on_a_copy(tables: TableArray, depth: int, move: int, cards: int) -> None:
    tables[depth + 1] = tables[depth]
    if cards:
        stack(tables[depth + 1], one_each(cards))
    play(tables[depth + 1], move)


@rule
def _next_subset(subset: int, pool: int) -> int:
    """The next subset of `pool` of the same size, or 0 after the last.

    Adding its lowest member carries one member up, across the pool's gaps. The others that the carry cleared
    start again from the bottom.
    """
    carried = ((subset | ~pool) + (subset & -subset)) & pool
    return _filled(carried, pool, count(subset)) if carried else 0


@rule
def _filled(subset: int, pool: int, size: int) -> int:
    """`subset`, made up to `size` with the lowest members of `pool`."""
    while count(subset) < size:
        subset |= bit(lowest(pool & ~subset))
    return subset
