"""Crazy Eights for 2 to 4 players, as a PettingZoo environment."""

from typing import Any

from pettingzoo import AECEnv

from .aec import EightsAECEnv, wrapped

__all__ = ["env", "raw_env"]


def env(players: int = 2, **options: Any) -> AECEnv:
    """`raw_env` in PettingZoo's classic wrappers: an illegal action ends the game, and costs 1."""
    return wrapped(raw_env(players, **options))


def raw_env(players: int = 2, **options: Any) -> EightsAECEnv:
    """The options are `match`, `max_moves`, `seed`, `reward`, `skip_forced` and `render_mode`."""
    return EightsAECEnv("crazy_eights", players, **options)
