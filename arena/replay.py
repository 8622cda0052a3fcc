"""A stored game, told move by move."""

import os
from collections.abc import Iterator

from ..engine import Game
from ..engine.options import whole_number
from ..envs.rendering import text_of
from .records import read


def frames(path: str | os.PathLike[str], seat: int | None = None) -> Iterator[str]:
    """Each move under the table as its player saw it, or as `seat` did, and last the outcome."""
    stored, agents = read(path)
    if seat is not None:
        whole_number("seat", seat, 0, stored.players - 1)
    players = [f"Seat {place}" + (f" ({agents[place]})" if agents else "") for place in range(stored.players)]
    record = stored.record()
    game = Game.from_record({**record, "moves": []})
    for number, move in enumerate(record["moves"], 1):
        mover, hands_played = game.turn, game.hands_played
        lines = [text_of(game.view(mover if seat is None else seat))]
        game.play(move)
        lines.append(f"Move {number} of {len(record['moves'])}: {players[mover]} plays {move}")
        if game.hands_played > hands_played:
            lines += ["", *_end_of_hand(game, players)]
        yield "\n".join(lines)
    if not game.over:
        yield "The record stops before the end of the game."
    else:
        yield "Nobody wins the game." if game.winner is None else f"{players[game.winner]} wins the game."


def _end_of_hand(game: Game, players: list[str]) -> Iterator[str]:
    hand = game.last_hand
    assert hand is not None
    winner = "Nobody" if hand["winner"] is None else players[hand["winner"]]
    has_points = game.name == "crazy_eights"
    yield f"{winner} wins the hand" + (f" and scores {hand['points']}." if has_points else ".")
    for player, cards in zip(players, hand["cards_left"], strict=True):
        if cards:
            yield f"{player} is left with {' '.join(cards)}."
