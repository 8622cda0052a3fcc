"""Random legal play in Eights and in its peers, each as a piece of `Work` to be timed.

Every side builds the mover's observation and chooses its action inside the timing. Eights counts decisions
only. The peers count every move of a player, forced or not, but not their dealing.
"""

import random

import numba
import numpy as np
import pyspiel
import rlcard
from measure import Work

from eights.agents import load
from eights.engine import Batch
from eights.envs import black_jack_v0, crazy_eights_v0


def batch_play(game: str, size: int = 4096, threads: int = 1, warm_up: int = 100) -> Work:
    batch, agent = Batch(game, size, seed=0), load("random", seed=0)

    def work() -> int:
        numba.set_num_threads(threads)
        batch.step(agent.act_batch(batch))
        return size

    for _ in range(warm_up):  # Until the tables are at every stage of a game.
        work()
    return work


def open_spiel_play() -> Work:
    game = pyspiel.load_game("crazy_eights", {"players": 2, "reshuffle": True})
    rng = random.Random(0)

    def work() -> int:
        state, steps = game.new_initial_state(), 0
        while not state.is_terminal():
            if not state.is_chance_node():
                state.observation_tensor()
                steps += 1
            state.apply_action(rng.choice(state.legal_actions()))  # Its chance outcomes are equally likely.
        return steps

    return work


def pettingzoo_play(game: str) -> Work:
    env = {"crazy_eights": crazy_eights_v0, "black_jack": black_jack_v0}[game].raw_env()
    rng = random.Random(0)
    env.reset(seed=0)

    def work() -> int:
        env.reset()
        decisions = 0
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                env.step(rng.choice(np.flatnonzero(observation["action_mask"])))
                decisions += 1
        return decisions

    return work


def rlcard_play() -> Work:
    env, rng = rlcard.make("uno", {"seed": 0}), random.Random(0)

    def work() -> int:
        (state, _), steps = env.reset(), 0
        while not env.is_over():
            state, _ = env.step(rng.choice(list(state["legal_actions"])))
            steps += 1
        return steps

    return work
