"""`eights train`."""

import os
import signal
from pathlib import Path
from typing import Annotated, Any

import typer

from .options import NetworkOption, RuleOption, SeedOption, SingleHandOption, assigned


def command(
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A new folder for the run.  [default: under runs/]")
    ] = None,
    game: Annotated[
        str | None,
        typer.Option(
            metavar="crazy_eights|black_jack|uno", help="Or a mix: crazy_eights,uno.  [default: crazy_eights]"
        ),
    ] = None,
    players: Annotated[
        str | None, typer.Option(metavar="N", help="Seats, or a mix such as 2-10 or 2,2,4.  [default: 2]")
    ] = None,
    single_hand: SingleHandOption = False,
    length: Annotated[
        str | None,
        typer.Option(metavar="hand|match", help="Or a mix: hand,match.  [default: the game's own]"),
    ] = None,
    calls: Annotated[
        str | None, typer.Option(metavar="auto|manual", help="Or a mix: auto,manual.  [default: auto]")
    ] = None,
    rules: Annotated[
        list[str] | None,
        typer.Option(metavar="PRESET|FILE|random", help="House rules, or a mix: draw_one,ours.toml,random."),
    ] = None,
    rule: RuleOption = None,
    init: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Start from a checkpoint, a trained opponent or champion."),
    ] = None,
    minutes: Annotated[
        float | None, typer.Option(metavar="M", help="A budget in time.  [default: 2]")
    ] = None,
    decisions: Annotated[
        int | None, typer.Option(metavar="N", help="A budget in decisions, which the seed reproduces.")
    ] = None,
    algo: Annotated[str | None, typer.Option(metavar="ppo|sb3", help="The learner.  [default: ppo]")] = None,
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="AGENT", help="The rival, or a mix: self,old.onnx,bot.py:Bot.  [default: self]"),
    ] = None,
    network: NetworkOption = None,
    device: Annotated[str | None, typer.Option(metavar="cpu|cuda", help="[default: cpu]")] = None,
    seed: SeedOption = None,
    config: Annotated[
        Path | None, typer.Option(metavar="FILE", help="TOML settings; flags override.")
    ] = None,
    assignments: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Any setting, such as width=128.")
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Continue the run in --out.")] = False,
) -> None:
    """Train an opponent by self-play, and leave it at DIR/opponent.onnx.

    Prints that path. Ctrl-C saves and exports what has been learned so far, and exits with 130.
    """
    if single_hand and length is not None:
        raise ValueError("--single-hand is short for --length hand: give one of them")
    flags: dict[str, Any] = {"game": game, "players": players, "calls": calls, "seed": seed}
    flags |= {"length": "hand" if single_hand else length, "minutes": minutes, "decisions": decisions}
    flags |= {"algo": algo, "against": against, "device": device, "init": init}
    flags |= {"rules": rules, "rule": assigned("--rule", rule) or None}
    given = {name: value for name, value in flags.items() if value is not None}
    given |= assigned("--set", assignments)

    from ..train import train
    from ..train.settings import overlay, read_settings

    settings = overlay(read_settings(config) if config else {}, given)
    try:
        opponent = train(out, resume=resume, network=network, **settings)
    except KeyboardInterrupt as stop:  # As a shell reports a program that a signal ended.
        raise typer.Exit(128 + (signal.SIGTERM if signal.SIGTERM in stop.args else signal.SIGINT)) from None
    if os.environ.get("RANK", "0") == "0":
        print(opponent)
