"""Options that mean the same in every command."""

from typing import Annotated, Any

import typer

GameOption = Annotated[
    str | None,
    typer.Option("--game", metavar="crazy_eights|black_jack", help="Which game.  [default: crazy_eights]"),
]
PlayersOption = Annotated[int, typer.Option("--players", metavar="N", help="Seats at the table.")]
SingleHandOption = Annotated[
    bool, typer.Option("--single-hand", help="One hand of Crazy Eights, instead of a match.")
]
CallsOption = Annotated[
    str | None, typer.Option("--calls", metavar="auto|manual", help="Black Jack's calls.  [default: auto]")
]
SeedOption = Annotated[int | None, typer.Option("--seed", metavar="N", help="Reproduces the run.")]


def game_name(game: str | None) -> str:
    """The game as typed, with `black-jack` and `Crazy Eights` spelled our way."""
    return "crazy_eights" if game is None else "_".join(game.lower().replace("-", " ").split())


def table_options(game: str | None, players: int, single_hand: bool, calls: str | None) -> dict[str, Any]:
    """Keyword arguments for `Game`, `Batch` or `evaluate`, which check them."""
    options: dict[str, Any] = {"game": game_name(game), "players": players}
    if single_hand and options["game"] != "black_jack":  # Black Jack is one hand anyway.
        options["match"] = False
    if calls is not None:
        options["calls"] = calls
    return options
