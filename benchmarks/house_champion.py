"""The champion under the presets and under random rules, as the tables of its model card."""

import argparse
import statistics
from pathlib import Path
from typing import Any

import numpy as np
from measure import HANDS, against_itself, print_table, win_rate

from eights.agents import load
from eights.agents.base import choose
from eights.arena import evaluate
from eights.engine import Batch, random_rules
from eights.engine.rules.house import PRESETS
from eights.engine.rules.variants import GAMES

PLAYED_PRESETS = [preset for preset in PRESETS if preset != "tiny"]
PARTS = ("manner", "wins", "random")
RULE_SETS = 20
MANY_DRAWS, LONG_HAND = 10, 300
MANNER = [
    "Draws by choice in a hand",
    f"Hands with over {MANY_DRAWS}",
    f"Hands past {LONG_HAND} decisions",
    "Moves in a hand",
    "Capped or blocked",
]


def draws_by_choice(agent: str, hands: int, seed: int, **table: Any) -> np.ndarray:
    """How many it makes in each hand against `greedy`, passes included."""
    batch = Batch(size=hands, seed=seed, redeal=False, **table)
    tables, player, greedy = batch.tables(), load(agent, seed), load("greedy", seed)
    draws = np.zeros(hands, np.int64)
    while not batch.over.all():
        actions, rows = greedy.act_batch(batch), np.flatnonzero((batch.turn == 0) & ~batch.over)
        actions[rows] = choose(player, tables, rows)
        draws[rows] += tables.by_choice(rows) >> actions[rows] & 1
        batch.step(actions)
    return draws


def share_of_long_hands(agent: str, hands: int, seed: int, **table: Any) -> float:
    """When it plays every seat."""
    batch, player = Batch(size=hands, seed=seed, redeal=False, **table), load(agent, seed)
    for _ in range(LONG_HAND):
        batch.step(player.act_batch(batch))
    return 1 - batch.over.mean()


def manner_of(agent: str, hands: int, seed: int, **table: Any) -> list[str]:
    """The cells under `MANNER`. The first two are against `greedy`, and the rest against itself."""
    draws = draws_by_choice(agent, hands, seed, **table)
    shares = (draws > MANY_DRAWS).mean(), share_of_long_hands(agent, hands, seed, **table)
    endings = against_itself(agent, hands, seed, **table)
    return [f"{draws.mean():.1f}", *(f"{share:.1%}" for share in shares), *endings]


def manner_under_presets(agent: str, hands: int, seed: int) -> None:
    rows = [
        [f"`{preset}`", players, *manner_of(agent, hands, seed, rules=preset, players=players, match=False)]
        for preset in PLAYED_PRESETS
        for players in (2, 4)
    ]
    title = f"{hands:,} hands against greedy for the draws, and as many against itself for the rest"
    print_table(title, ["Rules", "Players", *MANNER], rows)


def specialist(folder: Path, preset: str) -> str:
    """The default trainer's two minutes under these rules. It is kept, and trained only once."""
    from eights.train import train

    opponent = folder / preset / "opponent.onnx"
    return str(opponent if opponent.exists() else train(folder / preset, rules=preset, length="hand", seed=1))


def wins_under_presets(agent: str, specialists: Path | None, games: int, seed: int) -> None:
    rows = []
    for preset in PLAYED_PRESETS:
        duels = [(agent, "greedy", games), (agent, "ismcts", games // 20), (agent, "hoarder", games // 5)]
        if specialists:
            rival = specialist(specialists, preset)
            duels += [(agent, rival, games), (rival, "greedy", games)]
        rows.append([f"`{preset}`", *(win_rate(*duel, seed, rules=preset, match=False) for duel in duels)])
    head = ["Rules", "`greedy`", "`ismcts`", "`hoarder`", "Specialist", "Specialist against `greedy`"]
    title = f"Wins in {games:,} hands; {games // 20:,} against ismcts, and {games // 5:,} against hoarder"
    print_table(title, head[: len(rows[0])], rows)


def under_random_rules(agent: str, games: int, seed: int) -> None:
    """Each win rate is of the hands that someone wins."""
    rows, shares, variances = [], [], []
    for number in range(RULE_SETS):
        game = GAMES[number % 2]
        table = {"game": game, "rules": random_rules(game, seed * RULE_SETS + number), **HANDS[game]}
        searched, plain = (
            evaluate(agent, rival, count, seed=seed, workers=None, **table)
            for rival, count in (("ismcts", games // 100), ("greedy", games // 10))
        )
        won = searched.games - searched.no_winner
        shares.append(searched.wins / won)
        variances.append(shares[-1] * (1 - shares[-1]) / won)
        rates = (f"{rate:.1%}" for rate in (shares[-1], plain.wins / (plain.games - plain.no_winner)))
        rows.append([game, *rates, *manner_of(agent, games // 40, seed, **table), table["rules"]])
    title = f"Wins in {games // 100:,} and {games // 10:,} hands, and the manner of {games // 40:,}"
    print_table(title, ["Game", "`ismcts`", "`greedy`", *MANNER, "Rules"], rows)
    margin = 1.96 * sum(variances) ** 0.5 / RULE_SETS
    print(f"\nThe mean against ismcts: {statistics.mean(shares):.1%} ± {100 * margin:.1f}")


def main(parts: list[str], agent: str, specialists: Path | None, games: int, seed: int) -> None:
    if "manner" in parts:
        manner_under_presets(agent, games // 10, seed)
    if "wins" in parts:
        wins_under_presets(agent, specialists, games, seed)
    if "random" in parts:
        under_random_rules(agent, games, seed)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--agent", default="champion", help="or an .onnx file")
    parser.add_argument(
        "--specialists", type=Path, metavar="DIR", help="also meet these, or train them there"
    )
    parser.add_argument("--games", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=7002)
    main(**vars(parser.parse_args()))
