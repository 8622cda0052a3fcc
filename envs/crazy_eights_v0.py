"""Crazy Eights for 2 to 6 players, as a PettingZoo environment."""

from typing import Any

from pettingzoo import AECEnv

from .aec import EightsAECEnv, wrapped

__all__ = ["env", "raw_env"]


def env(players: int = 2, **options: Any) -> AECEnv:
    """`raw_env` in PettingZoo's classic wrappers: an illegal action ends the game, and costs 1."""
    return wrapped(raw_env(players, **options))


def raw_env(players: int = 2, **options: Any) -> EightsAECEnv:
    """It takes `match`, `max_moves`, `rules`, `seed`, `reward`, `skip_forced`, `flat`, `render_mode`."""
    return EightsAECEnv("crazy_eights", players, **options)
