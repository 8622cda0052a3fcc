"""PettingZoo and Gymnasium environments. Importing this package registers their ids."""

import gymnasium
import pettingzoo

from . import black_jack_v0, crazy_eights_v0, uno_v0

__all__ = ["black_jack_v0", "crazy_eights_v0", "uno_v0"]

for _game, _title in (("crazy_eights", "CrazyEights"), ("black_jack", "BlackJack"), ("uno", "Uno")):
    pettingzoo.register("aec", f"eights/{_game}-v0", entry_point=f"eights.envs.{_game}_v0:env")
    gymnasium.register(
        f"eights/{_title}-v0",
        entry_point="eights.envs.gym_env:EightsEnv",
        vector_entry_point="eights.envs.vector:EightsVectorEnv",
        kwargs={"game": _game},
    )
