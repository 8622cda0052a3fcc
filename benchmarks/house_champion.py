"""The champion in UNO, under the presets and under random rules, as the tables of its model card."""

import argparse
import statistics
from typing import Any

import numpy as np
from champions import worst_tenth
from measure import against_itself, print_table, win_rate

from eights.agents import load
from eights.agents.base import choose
from eights.arena import evaluate
from eights.engine import Batch, random_rules
from eights.engine.batch import tables_of
from eights.engine.rules.cards import CARDS
from eights.engine.rules.house import PRESETS
from eights.engine.rules.variants import GAMES, variant_of

PLAYED_PRESETS = [preset for preset in PRESETS if preset != "tiny"]
TABLES: dict[str, dict[str, Any]] = {"UNO": {"game": "uno"}}
TABLES |= {f"`{preset}`": {"rules": preset, "match": False} for preset in PLAYED_PRESETS}
LARGER_TABLES = {
    "UNO": ({"game": "uno"}, (4, 7, 10)),
    "Crazy Eights": ({"match": False}, (7, 10)),
    "Crazy Eights, two packs": ({"match": False, "rules": {"packs": 2}}, (2, 8, 10)),
    "Black Jack, two packs": ({"game": "black_jack", "rules": {"packs": 2}}, (2, 8)),
}
FURTHER_KEYS = {
    "starter_acts": True,
    "turn_after_pick_up": True,
    "wild_on_wild": False,
    "only_drawn": True,
    "cannot_finish": ["J", "7"],
}
CANNOT_FINISH = {
    "UNO, wild cards": {"game": "uno", "rules": {"cannot_finish": "W"}},
    "UNO, action cards": {"game": "uno", "rules": {"cannot_finish": "S, R, D"}},
    "Crazy Eights, 8s": {"match": False, "rules": {"cannot_finish": "8"}},
    "`mau_mau`, Jacks": {"match": False, "rules": {"preset": "mau_mau", "cannot_finish": "J"}},
    "Black Jack, 2s, Jacks and Aces": {"game": "black_jack", "rules": {"cannot_finish": "2, J, A"}},
}
PARTS = ("manner", "wins", "larger", "finishing", "chances", "random")
RULE_SETS = 21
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
    tables, player, greedy = tables_of(batch), load(agent, seed), load("greedy", seed)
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
        [name, players, *manner_of(agent, hands, seed, players=players, **table)]
        for name, table in TABLES.items()
        for players in (2, 4)
    ]
    title = f"{hands:,} hands against greedy for the draws, and as many against itself for the rest"
    print_table(title, ["Rules", "Players", *MANNER], rows)


def wins_under_presets(agent: str, games: int, seed: int) -> None:
    duels = {"greedy": games, "ismcts": games // 20, "hoarder": games // 5}
    rows = [
        [name, *(win_rate(agent, rival, count, seed, **table) for rival, count in duels.items())]
        for name, table in TABLES.items()
    ]
    title = f"Wins in {games:,} hands; {games // 20:,} against ismcts, and {games // 5:,} against hoarder"
    print_table(title, ["Rules", *(f"`{rival}`" for rival in duels)], rows)


def wins_at_larger_tables(agent: str, games: int, seed: int) -> None:
    rows = [
        [
            name,
            players,
            win_rate(agent, "greedy", games, seed, players=players, **table),
            f"{1 / players:.1%}",
        ]
        for name, (table, seats) in LARGER_TABLES.items()
        for players in seats
    ]
    print_table(f"Wins in {games:,} hands", ["Game", "Players", "Against `greedy`", "Fair share"], rows)


def sheds_the_barred_card(agent: str, steps: int, seed: int, **table: Any) -> np.ndarray:
    """Whether it does, in each position of `greedy`'s play where both of two cards fit and one is barred."""
    batch, player, greedy = Batch(size=2048, seed=seed, **table), load(agent, seed), load("greedy", seed)
    tables, barred, shed = tables_of(batch), batch.kinds[0].in_force.cannot_finish, []
    for _ in range(steps):
        held, cards = tables.hand_sizes[np.arange(batch.size), batch.turn], tables.legal & CARDS
        rows = np.flatnonzero((held == 2) & (cards & barred != 0) & (cards & ~barred != 0))
        shed.append(barred >> choose(player, tables, rows) & 1)
        batch.step(greedy.act_batch(batch))
    return np.concatenate(shed)


def finishing(agent: str, steps: int, seed: int) -> None:
    found = {
        name: sheds_the_barred_card(agent, steps, seed, **table) for name, table in CANNOT_FINISH.items()
    }
    rows = [[name, f"{len(shed):,}", f"{shed.mean():.1%}"] for name, shed in found.items()]
    print_table("With two cards that fit", ["`cannot_finish`", "Positions", "Lays the barred card"], rows)


def chances(agent: str, positions: int, seed: int) -> None:
    tables: dict[str, dict[str, Any]] = {
        "UNO for two": {"game": "uno"},
        "UNO for four": {"game": "uno", "players": 4},
        "`mau_mau`": {"match": False, "rules": "mau_mau"},
        "`mau_mau` with five more keys": {"match": False, "rules": {"preset": "mau_mau", **FURTHER_KEYS}},
    }
    rows = [
        [name, f"{100 * worst_tenth(agent, positions, seed, table):.1f}"] for name, table in tables.items()
    ]
    print_table(f"win_chance in {positions:,} positions", ["Table", "Largest gap"], rows)


def under_random_rules(agent: str, games: int, seed: int) -> None:
    """Each win rate is of the hands that someone wins."""
    rows, shares, variances = [], [], []
    for number in range(RULE_SETS):
        game = GAMES[number % len(GAMES)]
        hand = {"match": False} if variant_of(game).is_scored else {}
        table = {"game": game, "rules": random_rules(game, seed * RULE_SETS + number), **hand}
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


def main(parts: list[str], agent: str, games: int, seed: int) -> None:
    if "manner" in parts:
        manner_under_presets(agent, games // 10, seed)
    if "wins" in parts:
        wins_under_presets(agent, games, seed)
    if "larger" in parts:
        wins_at_larger_tables(agent, games, seed)
    if "finishing" in parts:
        finishing(agent, games // 100, seed)
    if "chances" in parts:
        chances(agent, games, seed)
    if "random" in parts:
        under_random_rules(agent, games, seed)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--agent", default="champion", help="or an .onnx file")
    parser.add_argument("--games", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=7002)
    main(**vars(parser.parse_args()))
