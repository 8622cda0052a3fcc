"""`eights replay`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from ..engine import Game


def command(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="From `eval --record`, or any `Game.record()`.")
    ],
    seat: Annotated[
        int | None, typer.Option("--seat", metavar="N", help="Watch from one seat.  [default: the mover's]")
    ] = None,
    whole: Annotated[bool, typer.Option("--all", help="Print every move without waiting.")] = False,
) -> None:
    """Step through a recorded game: Enter for the next move, `a` for all the rest, `q` to leave."""
    waits = not whole and sys.stdin.isatty() and sys.stdout.isatty()
    for number, frame in enumerate(_frames(file, seat)):
        if waits and number:
            try:
                answer = input("[Enter] next, [a] all, [q] quit: ").strip().lower()
            except EOFError:
                answer = "q"
            if answer.startswith("q"):
                return
            waits = not answer.startswith("a")
        print(frame, end="\n\n")


def _frames(path: Path, seat: int | None) -> Iterator[str]:
    """Each move under the table as its player saw it, or as `seat` did, and last the outcome."""
    from ..arena.duels.result import describe_table
    from ..arena.records import read
    from ..engine import Game
    from ..engine.validation import whole_number
    from ..envs.rendering import text_of

    stored, agents = read(path)
    if seat is not None:
        whole_number("seat", seat, 0, stored.players - 1)
    players = [f"Seat {place}" + (f" ({agents[place]})" if agents else "") for place in range(stored.players)]
    record = stored.record()
    game = Game.from_record({**record, "moves": []})
    for number, move in enumerate(record["moves"], 1):
        mover, hands_played = game.turn, game.hands_played
        lines = [text_of(game.view(mover if seat is None else seat))]
        if number == 1:
            lines.insert(0, describe_table(game.options.for_game()) + "\n")
        game.play(move)
        lines.append(f"Move {number} of {len(record['moves'])}: {players[mover]} plays {move}")
        if game.hands_played > hands_played:
            lines += ["", *_end_of_hand(game, players)]
        yield "\n".join(lines)
    if not game.over:
        yield "The record stops before the end of the game."
    else:
        yield "Nobody wins the game." if game.winner is None else f"{players[game.winner]} wins the game."


def _end_of_hand(game: "Game", players: list[str]) -> Iterator[str]:
    hand = game.last_hand
    assert hand is not None
    winner = "Nobody" if hand["winner"] is None else players[hand["winner"]]
    has_points = game.options.variant.is_scored
    yield f"{winner} wins the hand" + (f" and scores {hand['points']}." if has_points else ".")
    for player, cards in zip(players, hand["cards_left"], strict=True):
        if cards:
            yield f"{player} is left with {' '.join(cards)}."
