"""Pricing the decisions of one game by search, each from what its seat knew at the time."""

import copy
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...agents.networks.champion import Champion
from ...agents.search.playouts import Outcomes, Playouts, Searching, run_batched
from ...agents.search.racing import Search, next_deals, searches_at
from ...engine import Game
from ...engine.log import LoggedTable
from ...engine.rules.turn import NO_MOVE
from ...engine.tables import Tables
from .report import GRADES, Decision, HandEnd

_DEALS_TO_CHOOSE = 128
_FEWEST_DEALS, _MOST_DEALS = 128, 512  # Behind a chance or a loss.
_PRECISE = 0.008  # A standard error that is small enough for any loss.
_NOISE = 2.0  # Standard errors.


class Choice(NamedTuple):
    """A move that had an alternative."""

    place: int  # In the record's moves.
    move: str
    table: Tables  # Just before it. A whole `Game` for each choice would fill the memory in a long match.


def choices_in(game: Game, seats: Sequence[int], hand: int | None = None) -> list[Choice]:
    """All that `seats` made, in the whole game or in one hand. Listing them takes no search."""
    return [
        Choice(place, move, before.log.table.take())
        for place, move, before in _replayed(game)
        if before.turn in seats and len(before.legal) > 1 and hand in (None, before.hands_played)
    ]


def priced(choices: Sequence[Choice], seed: int = 0, file: str | None = None) -> list[Decision]:
    """Some choices of one game. Each gets the same price, whichever others are priced with it."""
    if not choices:
        return []
    tables, champion = Tables.joined([choice.table for choice in choices]), Champion()
    rngs = [np.random.default_rng([seed, choice.place]) for choice in choices]
    searches = searches_at(tables, np.arange(len(tables)), champion, rngs)
    return run_batched((_decision(*each, file) for each in zip(choices, searches, strict=True)), champion)


def win_chance_after(game: Game, seat: int, seed: int = 0) -> float:
    """Once a hand has ended: 1 or 0 if the game has too, or else the chance of the match from its scores."""
    (chance,) = run_batched([_chance_from_the_scores(game, seat, seed)], Champion())
    return chance


def hand_ends_in(game: Game, seats: Sequence[int], hand: int | None, seed: int) -> list[HandEnd]:
    """How each hand of a match ended, or one of them. A single hand has no such line."""
    ends = []
    for place, move, before in _replayed(game) if game.options.match else ():
        after = copy.copy(before)
        after.play_and_pause(move)
        if not after.legal and hand in (None, before.hands_played):
            assert after.last_hand
            chances = {seat: win_chance_after(after, seat, seed) for seat in seats}
            ends.append(HandEnd(place, after.hands_played, after.last_hand["winner"], after.scores, chances))
    return ends


def _replayed(played: Game) -> Iterator[tuple[int, str, Game]]:
    """Each move's place and name, with the game just before it. That game is then played on."""
    record = played.record()
    game = Game.from_record({**record, "moves": []})
    for place, move in enumerate(record["moves"]):
        yield place, move, game
        game.play(move)


def _decision(choice: Choice, search: Search, file: str | None) -> Searching[Decision]:
    names = choice.table.kinds[0].naming.moves
    played = names.index(choice.move)
    search.prices[played] = 0  # The price keeps hoarding out of our advice. It is no chance that was lost.
    moves = np.array([played, *search.moves[search.moves != played]])
    best, chances = yield from search.best_of(moves, _DEALS_TO_CHOOSE)
    lost = np.zeros(1)
    if best != played:
        # On new deals, since the luck that made a move look best would count against the one played.
        with_best, with_played = yield from _compared(search, best, played)
        lost = with_best - search.prices[best] - with_played
        best, chances = (best, with_best) if lost.mean() > 0 else (played, with_played)
    elif len(chances) < _FEWEST_DEALS:
        more = yield from search.outcomes(moves[:1], _FEWEST_DEALS - len(chances))
        chances = np.append(chances, more)

    view = LoggedTable(choice.table).view(int(choice.table.turn[0]))
    return Decision(
        file=file,
        index=choice.place,
        seat=view["seat"],
        played=choice.move,
        best=names[best],
        loss=max(float(lost.mean()), 0.0),
        noise=_NOISE * _error_of(lost),
        win_chance=float(chances.mean()),
        **{key: view[key] for key in ("hand", "top", "suit", "debt", "hand_sizes")},
    )


def _compared(search: Search, best: int, played: int) -> Searching[Outcomes]:
    """The outcomes of both moves, in as many deals as it takes to grade the difference."""
    moves = np.array([best, played])
    outcomes = yield from search.outcomes(moves, _FEWEST_DEALS)
    while (tried := outcomes.shape[1]) < _MOST_DEALS:
        if _is_settled(outcomes[0] - search.prices[best] - outcomes[1]):
            break
        more = yield from search.outcomes(moves, next_deals(tried, _MOST_DEALS))
        outcomes = np.hstack([outcomes, more])
    return outcomes


def _is_settled(lost: Outcomes) -> bool:
    """Whether a loss is known well, or is clearly too small for any grade, or clearly a blunder."""
    loss, error = lost.mean(), _error_of(lost)
    return bool(error < _PRECISE or loss + error < GRADES["inaccuracy"] or loss - error > GRADES["blunder"])


def _error_of(lost: Outcomes) -> float:
    return float(lost.std() / np.sqrt(len(lost)))


def _chance_from_the_scores(game: Game, seat: int, seed: int) -> Searching[float]:
    tables = game.log.table.take(np.zeros(_MOST_DEALS, np.int64))
    # The game's own seed would give its true next deal away.
    tables.seed = np.random.default_rng(seed).integers(2**64, size=len(tables), dtype=np.uint64)
    outcomes = yield Playouts(tables, np.array([NO_MOVE]), seat)
    return float(outcomes.mean())
