"""Crazy Eights for 2 to 10 players, as a PettingZoo environment."""

from typing import Any

from pettingzoo import AECEnv

from .aec import EightsAECEnv, wrapped

__all__ = ["env", "raw_env"]


def env(players: int = 2, **options: Any) -> AECEnv:
    """Return `raw_env(players, **options)` in PettingZoo's classic wrappers.

    An illegal action then ends the game, and costs its agent 1.
    """
    return wrapped(raw_env(players, **options))


def raw_env(players: int = 2, **options: Any) -> EightsAECEnv:
    """Return the bare environment for so many `players`. An illegal action raises `IllegalMove`.

    `match`, `max_moves` and `rules` are those of `Game`, and `reward` is "win" or "points".
    `seed` serves a first `reset` that is given none. `skip_forced=False` shows the moves that have no
    alternative. `history=True` adds the hand's last events to each observation. `flat=True` makes the
    observation a bare array, and moves the rest to the info. `render_mode` is "ansi", "human" or "rgb_array".
    """
    return EightsAECEnv("crazy_eights", players, **options)
