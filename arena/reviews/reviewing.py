"""Reviews of recorded games: which games and seats are meant, and the pricing of all their decisions."""

import os
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

from ...engine import Game
from ...engine.validation import seed_or_fresh, whole_number
from ..duels.schedule import Progress
from ..records import read
from .prices import choices_in, hand_ends_in, priced
from .report import Decision, Review, SeatInGame, summary_of

_DECISIONS_AT_ONCE = 32  # Enough to keep the network busy, and few enough to show progress by.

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
    """Find by search how much chance of winning each decision of a game gave away, and return a `Review`.

    `record` is a `Game`, its `record()`, the path of a record's file, or a folder of such files.
    `seat`, `agent` (a name in the records) and `hand` (counted from 0) narrow the review down, and change no
    price. `seed` fixes the search's guesses; None takes a fresh one. `progress` is called now and then with
    the number of decisions reviewed and the number planned.
    """
    seed, hand = seed_or_fresh(seed), None if hand is None else whole_number("hand", hand, 0, 10**6)
    games, is_folder = _games_in(record)
    chosen = [(each, _seats_wanted(each, seat, agent)) for each in games]
    if not any(seats for _, seats in chosen):
        names = sorted({name for each in games for name in each.agents or ()})
        where = "" if seat is None else f" in seat {seat}"
        raise ValueError(f"agent: no {agent!r} plays{where}; the records name {', '.join(names) or 'nobody'}")

    planned = sum(len(choices_in(each.game, seats, hand)) for each, seats in chosen)
    decisions: list[Decision] = []
    by_player: dict[str, list[SeatInGame]] = defaultdict(list)
    for each, seats in chosen:
        first, choices = len(decisions), choices_in(each.game, seats, hand)
        for start in range(0, len(choices), _DECISIONS_AT_ONCE):
            decisions += priced(choices[start : start + _DECISIONS_AT_ONCE], seed, each.file)
            if progress:
                progress(len(decisions), planned)
        for place in seats:
            own = [decision for decision in decisions[first:] if decision.seat == place]
            lead = (each.game.winner == place) - 1 / each.game.players
            is_whole = each.game.over and hand is None
            player = each.player(place, is_folder)
            by_player[player].append(SeatInGame(player, each.file, own, lead if is_whole else None))
    hand_ends = [] if is_folder else hand_ends_in(games[0].game, chosen[0][1], hand, seed)
    return Review(decisions, list(map(summary_of, by_player.values())), is_folder, hand_ends)


def _games_in(record: Reviewable) -> tuple[list[_Recorded], bool]:
    """And whether they come from a folder. All are read first, so that a damaged one costs no waiting."""
    if not isinstance(record, str | os.PathLike):
        game = record if isinstance(record, Game) else Game.from_record(record)
        return [_Recorded(None, game, None)], False
    path = Path(record).expanduser()
    # Archives made on a Mac hold a hidden twin of each file.
    files = sorted(path.glob("[!.]*.json")) if path.is_dir() else [path]
    if not files:
        raise ValueError(f"{path} holds no .json record of a game")
    return [_Recorded(file.name, *read(file)) for file in files], path.is_dir()


def _seats_wanted(recorded: _Recorded, seat: int | None, agent: str | None) -> list[int]:
    players = recorded.game.players
    seats = range(players) if seat is None else [whole_number("seat", seat, 0, players - 1)]
    return [
        place for place in seats if agent is None or (recorded.agents and recorded.agents[place] == agent)
    ]
