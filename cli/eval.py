"""`eights eval`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from .games_played import AGENT_HELP, WorkersOption, showing_progress
from .options import CallsOption, GameOption, PlayersOption, SeedOption, SingleHandOption, table_options


def command(
    agent: Annotated[str, typer.Argument(metavar="AGENT", help=AGENT_HELP)],
    vs: Annotated[str, typer.Option("--vs", metavar="AGENT", help="Plays all the other seats.")] = "greedy",
    games: Annotated[int, typer.Option("--games", metavar="N", help="Games to play.")] = 10_000,
    game: GameOption = None,
    players: PlayersOption = 2,
    single_hand: SingleHandOption = False,
    calls: CallsOption = None,
    seed: SeedOption = None,
    record: Annotated[
        Path | None, typer.Option("--record", metavar="DIR", help="Keep every game, for `eights replay`.")
    ] = None,
    workers: WorkersOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Measure an agent's win rate, with its 95% interval."""
    from ..arena import AgentFailure, evaluate

    table = table_options(game, players, single_hand, calls)
    try:
        with showing_progress() as progress:
            result = evaluate(
                agent, vs, games, **table, seed=seed, record=record, workers=workers, progress=progress
            )
    except AgentFailure as failure:
        if as_json:
            print(json.dumps({**failure.so_far.to_dict(), "failure": failure.to_dict()}))
        elif failure.so_far.games:
            print(f"Stopped early. So far:\n{failure.so_far}")
        raise
    print(json.dumps(result.to_dict()) if as_json else result)
