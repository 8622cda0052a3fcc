"""Random legal play in Eights and in its peers, each as a piece of `Work` to be timed.

Every side builds the mover's observation and chooses its action inside the timing. Eights counts decisions
only, unless it says moves. The peers count every move of a player, forced or not, but not their dealing.
"""

import itertools
import random
import statistics

import numpy as np
import pyspiel
import rlcard
from measure import Work

from eights.agents import load
from eights.engine import Batch
from eights.envs import black_jack_v0, crazy_eights_v0


def moves_a_decision(**table: object) -> float:
    """Forced moves included, over whole hands of random play."""
    batch, agent = Batch(size=20_000, seed=0, match=False, redeal=False, **table), load("random", seed=0)
    while not batch.over.all():
        batch.step(agent.act_batch(batch))
    tables = batch.tables().array
    return tables["moves"].sum() / tables["decisions"].sum()


def open_spiel_in_cpp() -> Work:
    """Its default rules, with its own bots and its own loop. It builds no observation."""
    game, seeds = pyspiel.load_game("crazy_eights", {"players": 2}), itertools.count()
    bots = [pyspiel.make_uniform_random_bot(player, player) for player in range(2)]

    def played() -> pyspiel.State:
        state = game.new_initial_state()
        pyspiel.evaluate_bots(state, bots, next(seeds))
        return state

    # Counting in Python would slow it, so a game counts as the mean of games that were not timed.
    moves = statistics.mean(sum(step.player >= 0 for step in played().full_history()) for _ in range(5000))
    return lambda: round(moves * len([played() for _ in range(100)]))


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
