"""Random legal play beside OpenSpiel and RLCard, on one core, two, and a GPU if there is one.

Every side builds the mover's observation and chooses its action inside the timing. Eights counts decisions
only, unless it says moves. The peers count every move of a player, forced or not, but not their dealing.
"""

import argparse
import itertools
import os
import random
import statistics
import tracemalloc
from collections.abc import Iterator
from pathlib import Path

os.environ["NUMBA_NUM_THREADS"] = "1"  # Before Numba reads it. Two cores are measured in other processes.

import numpy as np
import pyspiel
import rlcard
from measure import Figure, Work, median_rates, print_figures, scaled, with_unit
from processes import Install, Worker

from eights.agents import load
from eights.engine import OBSERVATION_SIZE, Batch
from eights.engine.batch import tables_of
from eights.engine.rules.variants import VARIANTS
from eights.envs.aec import EightsAECEnv

TITLES = {variant.name: variant.title for variant in VARIANTS}
OPEN_SPIEL, RLCARD = "OpenSpiel from Python", "RLCard's UNO"
SIZES = (1_000, 10_000, 100_000)
GPU_TABLES = 262_144


def batch_play(size: int = 4096, warm_up: int = scaled(100), **table: object) -> Work:
    batch, agent = Batch(size=size, seed=0, **table), load("random", seed=0)

    def work() -> int:
        batch.step(agent.act_batch(batch))
        return size

    for _ in range(warm_up):  # Until the tables are at every stage of a game.
        work()
    return work


def gpu_play(game: str) -> Work | None:
    try:
        batch = Batch(game, GPU_TABLES, seed=0, device="cuda")
    except ValueError:
        return None
    import torch

    mask = torch.as_tensor(batch.action_mask, device="cuda")

    def work() -> int:
        batch.step(torch.where(mask, torch.rand(mask.shape, device="cuda"), -1).argmax(1))
        torch.cuda.synchronize()
        return GPU_TABLES

    return work


def moves_a_decision(**table: object) -> float:
    """Forced moves included, over whole hands of random play."""
    batch, agent = Batch(size=20_000, seed=0, match=False, redeal=False, **table), load("random", seed=0)
    decisions = 0
    while not batch.over.all():
        decisions += np.count_nonzero(~batch.over)
        batch.step(agent.act_batch(batch))
    return tables_of(batch).moves.sum() / decisions


def open_spiel_in_cpp() -> Work:
    """Its default rules, with its own bots and its own loop. It builds no observation."""
    game, seeds = pyspiel.load_game("crazy_eights", {"players": 2}), itertools.count()
    bots = [pyspiel.make_uniform_random_bot(player, player) for player in range(2)]

    def played() -> pyspiel.State:
        state = game.new_initial_state()
        pyspiel.evaluate_bots(state, bots, next(seeds))
        return state

    # Counting in Python would slow it, so a game counts as the mean of games that were not timed.
    moves = statistics.mean(
        sum(step.player >= 0 for step in played().full_history()) for _ in range(scaled(5000))
    )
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
    env, rng = EightsAECEnv(game), random.Random(0)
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


def rates_from_python() -> dict[str, float]:
    contenders = {RLCARD: rlcard_play(), OPEN_SPIEL: open_spiel_play()}
    for game, title in TITLES.items():
        contenders[f"`raw_env()`, {title}"] = pettingzoo_play(game)
        contenders[f"`Batch`, {title}"] = batch_play(game=game)
        if on_gpu := gpu_play(game):
            contenders[f"`Batch` on a GPU, {title}"] = on_gpu
    return median_rates(contenders, rounds=31, seconds=0.08)


def beside_the_peers(rates: dict[str, float]) -> Iterator[Figure]:
    for name, rate in rates.items():
        yield Figure(name, rate, "moves/s" if name in (OPEN_SPIEL, RLCARD) else "decisions/s")
    for game, title in TITLES.items():
        peer, lead = (RLCARD, 60) if game == "uno" else (OPEN_SPIEL, 40)
        for ours, theirs, target in (
            (f"`raw_env()`, {title}", RLCARD, 3),
            (f"`Batch`, {title}", peer, lead),
            (f"`Batch` on a GPU, {title}", f"`Batch`, {title}", 30),
        ):
            if ours in rates:
                yield Figure(f"{ours}, over {theirs}", rates[ours] / rates[theirs], "×", at_least=target)


def move_for_move() -> Iterator[Figure]:
    table = {"rules": "open_spiel", "match": False}
    rates = median_rates({"ours": batch_play(**table), "theirs": open_spiel_in_cpp()})
    ours = rates["ours"] * moves_a_decision(rules="open_spiel")
    yield Figure("OpenSpiel wholly in C++", rates["theirs"], "moves/s")
    yield Figure("`Batch` under the preset `open_spiel`", ours, "moves/s")
    yield Figure("`Batch` under `open_spiel`, over OpenSpiel in C++", ours / rates["theirs"], "×", at_least=3)


def beside_the_floor(size: int = 4096) -> Iterator[Figure]:
    outputs = np.empty((size, OBSERVATION_SIZE), np.float32), np.empty((size, 58), np.bool_)

    def fill() -> int:
        for array in outputs:
            array.fill(1)
        return size

    rates = median_rates({"step": batch_play(size), "fill": fill})
    yield Figure("A step's time, over that of only filling its arrays", rates["fill"] / rates["step"], "×")


def on_two_threads(decisions: int = 2**18) -> Iterator[Figure]:
    with Worker(Install(), threads=2) as both, Worker(Install()) as one, Worker(Install()) as other:
        for size in (4096, 32_768):
            teams = {size: [both], size // 2: [one, other]}
            seconds: dict[int, list[float]] = {share: [] for share in teams}
            for steps in [scaled(100), *[decisions // size] * scaled(21)]:  # The first turn warms up.
                for share, team in teams.items():
                    busy = [worker.start("step", steps=steps, size=share) for worker in team]
                    seconds[share].append(statistics.mean(worker.finish()[0] for worker in busy))
            threads, processes = (decisions / statistics.median(each[1:]) for each in seconds.values())
            what = f"{size:,} tables on two threads"
            yield Figure(what, threads, "decisions/s")
            yield Figure(f"{what}, over two processes", threads / processes, "×", at_least=0.9)


def at_every_size() -> Iterator[Figure]:
    rates = median_rates({f"{size:,} tables on one thread": batch_play(size) for size in SIZES})
    yield from (Figure(what, rate, "decisions/s") for what, rate in rates.items())
    spread = max(rates.values()) / min(rates.values())
    yield Figure("The quickest of those sizes, over the slowest", spread, "×", under=1.5)
    yield Figure("Memory for each table", bytes_a_table(SIZES[-1]) / 1000, "kB")


def bytes_a_table(size: int) -> float:
    """The peak of all that is allocated in making a batch and stepping it."""
    tracemalloc.start()
    batch_play(size, warm_up=1)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / size


def plot(rates: dict[str, float], path: Path) -> None:
    import matplotlib.figure

    names = sorted(rates, key=rates.__getitem__)
    figure = matplotlib.figure.Figure(figsize=(8, 3.4), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="decisions a second (the peers: moves), log scale")
    colours = ["#9a9a9a" if name in (OPEN_SPIEL, RLCARD) else "#1f6f50" for name in names]
    bars = axes.barh(
        [name.replace("`", "") for name in names], [rates[name] for name in names], color=colours
    )
    axes.bar_label(bars, [with_unit(rates[name], "") for name in names], padding=3)
    axes.set_xlim(10_000, 3 * max(rates.values()))
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plot", type=Path, metavar="PNG", help="also draw the rates")
    picture = parser.parse_args().plot
    measured = rates_from_python()
    print_figures("Environments", beside_the_peers(measured), move_for_move())
    print_figures("Sizes and threads", at_every_size(), on_two_threads(), beside_the_floor())
    if picture:
        plot(measured, picture)
