"""Pricing the decisions of recorded games by search, each from what its seat knew at the time."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..agents.search import Search
from ..engine import MOVES, Game
from ..engine.knowledge.view import parse_view
from ..engine.validation import seed_or_fresh, whole_number
from .records import read
from .review_report import Decision, Review, SeatInGame
from .schedule import Progress

_DEALS_TO_CHOOSE, _DEALS_TO_PRICE = 192, 512
_DEALS_FOR_A_CHANCE = 128  # Where the best move was played, and there is no loss to price.
_NOISE = 2.0  # Standard errors.

Reviewable = Game | dict[str, Any] | str | os.PathLike[str]


class _Recorded(NamedTuple):
    file: str | None
    game: Game
    agents: list[str] | None

    def player(self, seat: int, is_one_of_many: bool) -> str:
        """Over many games, an agent is the same player in any seat."""
        if not self.agents:
            return f"seat {seat}"
        return self.agents[seat] if is_one_of_many else f"seat {seat} ({self.agents[seat]})"


def review(
    record: Reviewable,
    seat: int | None = None,
    *,
    agent: str | None = None,
    hand: int | None = None,
    seed: int | None = 0,
    progress: Progress | None = None,
) -> Review:
    """Price each decision of a `Game`, a record, a record's file or a folder of such files.

    `seat`, `agent` (a name in the records) and `hand` (counted from 0) narrow it down.
    """
    seed, hand = seed_or_fresh(seed), None if hand is None else whole_number("hand", hand, 0, 10**6)
    games, is_folder = _games_in(record)
    chosen = [(each, _seats_wanted(each, seat, agent)) for each in games]
    if not any(seats for _, seats in chosen):
        names = sorted({name for each in games for name in each.agents or ()})
        where = "" if seat is None else f" in seat {seat}"
        raise ValueError(f"agent: no {agent!r} plays{where}; the records name {', '.join(names) or 'nobody'}")

    planned = sum(1 for each, seats in chosen for _ in _choices(each.game, seats, hand))
    decisions: list[Decision] = []
    reviewed: list[SeatInGame] = []
    for each, seats in chosen:
        first = len(decisions)
        for index, game, move in _choices(each.game, seats, hand):
            rng = np.random.default_rng([seed, index])  # So narrowing a review changes no price.
            decisions.append(_priced(game.view(game.turn), move, rng, each.file, index))
            if progress:
                progress(len(decisions), planned)
        for place in seats:
            own = [decision for decision in decisions[first:] if decision.seat == place]
            lead = (each.game.winner == place) - 1 / each.game.players
            is_whole = each.game.over and hand is None
            reviewed.append(
                SeatInGame(each.player(place, is_folder), each.file, own, lead if is_whole else None)
            )
    return Review.of(decisions, reviewed, is_folder)


def _games_in(record: Reviewable) -> tuple[list[_Recorded], bool]:
    """And whether they come from a folder. All are read first, so that a damaged one costs no waiting."""
    if not isinstance(record, str | os.PathLike):
        return [
            _Recorded(None, record if isinstance(record, Game) else Game.from_record(record), None)
        ], False
    path = Path(record).expanduser()
    # Archives made on a Mac hold a hidden twin of each file.
    files = sorted(path.glob("[!.]*.json")) if path.is_dir() else [path]
    if not files:
        raise ValueError(f"{path} holds no .json record; `eights eval --record FOLDER` writes some")
    return [_Recorded(file.name, *read(file)) for file in files], path.is_dir()


def _seats_wanted(recorded: _Recorded, seat: int | None, agent: str | None) -> list[int]:
    players = recorded.game.players
    seats = range(players) if seat is None else [whole_number("seat", seat, 0, players - 1)]
    return [
        place for place in seats if agent is None or (recorded.agents and recorded.agents[place] == agent)
    ]


def _choices(played: Game, seats: list[int], hand: int | None) -> Iterator[tuple[int, Game, str]]:
    """Each move that one of `seats` chose among several: its index, the game just before it, and its name."""
    record = played.record()
    game = Game.from_record({**record, "moves": []})
    for index, move in enumerate(record["moves"] if seats else ()):
        if game.turn in seats and len(game.legal) > 1 and hand in (None, game.hands_played):
            yield index, game, move
        game.play(move)


def _priced(
    view: dict[str, Any], played: str, rng: np.random.Generator, file: str | None, index: int
) -> Decision:
    search = Search.of(parse_view(view), rng)
    best = MOVES[search.best_move(_DEALS_TO_CHOOSE, every_move=True)]
    # On new deals, since the luck that made a move look best would count against the one played.
    moves = np.array([MOVES.index(move) for move in dict.fromkeys([best, played])])
    outcomes = search.outcomes(moves, _DEALS_FOR_A_CHANCE if best == played else _DEALS_TO_PRICE)
    lost = outcomes[0] - outcomes[-1]
    return Decision(
        file=file,
        index=index,
        seat=view["seat"],
        played=played,
        best=best if lost.mean() > 0 else played,
        loss=max(float(lost.mean()), 0.0),
        noise=float(_NOISE * lost.std() / np.sqrt(len(lost))),
        win_chance=float(outcomes.mean(axis=1).max()),
        **{key: view[key] for key in ("hand", "top", "suit", "debt", "hand_sizes")},
    )
