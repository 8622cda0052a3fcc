"""The manual's table of wins in RLCard's own UNO, against its random agent and its rule model.

Agents that need training are kept in the folder, and one that is there is not trained again.
"""

import argparse
import contextlib
import os
import random
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import rlcard
import rlcard.models
import torch
from measure import SCALE, print_table, scaled, with_interval
from processes import EIGHTS, ROOT, Install
from rlcard.agents.dqn_agent import DQNAgent
from rlcard.agents.nfsp_agent import NFSPAgent
from rlcard.agents.random_agent import RandomAgent
from rlcard.utils import reorganize
from scipy.stats import binomtest

from eights.agents import load
from eights.frontends.rlcard import EightsAgent

RULE_MODEL = "uno-rule-v1"
ROWS = (RULE_MODEL, "dqn", "nfsp", "trained", "champion", "master")
THEIR_MINUTES, THEIR_SEED, THEIR_LAYERS = 10 * SCALE, 42, [64, 64]
OUR_MINUTES, OUR_SEED = 2 * SCALE, 1
GAMES, GAMES_OF_MASTER, SEED_OF_THE_GAMES = scaled(20_000), scaled(1000), 9001


def seeded_game(seed: int) -> Any:
    """RLCard's agents draw from the global generators, and its game from its own."""
    random.seed(seed)
    np.random.seed(seed)
    torch.manual_seed(seed)
    return rlcard.make("uno", {"seed": seed})


def train_theirs(algorithm: str, file: Path) -> None:
    """As RLCard's examples/run_rl.py does, but by the clock, and with no time spent on evaluation."""
    torch.set_num_threads(1)
    env = seeded_game(THEIR_SEED)
    sizes = {"num_actions": env.num_actions, "state_shape": env.state_shape[0], "device": torch.device("cpu")}
    if algorithm == "dqn":
        agent = DQNAgent(mlp_layers=THEIR_LAYERS, **sizes)
    else:
        agent = NFSPAgent(hidden_layers_sizes=THEIR_LAYERS, q_mlp_layers=THEIR_LAYERS, **sizes)
    env.set_agents([agent, RandomAgent(env.num_actions)])

    games, deadline = 0, time.process_time() + 60 * THEIR_MINUTES
    with open(os.devnull, "w", encoding="utf-8") as nowhere, contextlib.redirect_stdout(nowhere):
        while time.process_time() < deadline:
            if algorithm == "nfsp":
                agent.sample_episode_policy()
            for transition in reorganize(*env.run(is_training=True))[0]:
                agent.feed(transition)
            games += 1
    print(f"{algorithm} trained on {games:,} games, and {agent.total_t:,} moves of its own.", flush=True)
    file.parent.mkdir(parents=True, exist_ok=True)
    torch.save(agent, file)


def agent_for(row: str, folder: Path) -> Any:
    if row == RULE_MODEL:
        return rlcard.models.load(row).agents[0]
    if row in ("dqn", "nfsp"):
        if not (file := folder / f"{row}.pt").exists():
            train_theirs(row, file)
        return torch.load(file, weights_only=False)
    if row == "trained":
        if not (file := folder / "trained" / "opponent.onnx").exists():
            flags = ["--game", "uno", "--minutes", OUR_MINUTES, "--seed", OUR_SEED, "--out", file.parent]
            Install().seconds_for(*EIGHTS, "train", *map(str, flags))
        return EightsAgent(file)
    return EightsAgent(load(row, seed=0))


def win_rate(agent: Any, rival: Any, games: int) -> str:
    """With Wilson's 95% interval. The seats alternate, and every game has a winner."""
    env, wins = seeded_game(SEED_OF_THE_GAMES), 0
    for game in range(games):
        seat = game % 2
        env.set_agents([rival, agent] if seat else [agent, rival])
        _, payoffs = env.run(is_training=False)
        wins += int(payoffs[seat] > 0)
    return with_interval(wins / games, binomtest(wins, games).proportion_ci(method="wilson"))


def measured(rows: list[str], folder: Path, games: int | None) -> Iterator[list[str]]:
    rivals = RandomAgent(rlcard.make("uno").num_actions), agent_for(RULE_MODEL, folder)
    for row in rows:
        agent, each = agent_for(row, folder), games or (GAMES_OF_MASTER if row == "master" else GAMES)
        yield [row, f"{each:,}", *(win_rate(agent, rival, each) for rival in rivals)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", default=ROWS, help=f"of {', '.join(ROWS)}; or .onnx files")
    parser.add_argument("--folder", type=Path, default=ROOT / "runs" / "rlcard")
    parser.add_argument(
        "--games", type=int, help=f"against each rival; {GAMES:,}, or {GAMES_OF_MASTER:,} for master"
    )
    given = parser.parse_args()
    head = ["Agent", "Games against each", "Against `RandomAgent`", f"Against `{RULE_MODEL}`"]
    print_table("Wins in RLCard's UNO", head, measured(given.rows, given.folder.resolve(), given.games))
