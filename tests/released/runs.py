"""Seeded runs whose results a release has promised, through public names alone.

`digests.json` holds what `d26018f` gave: `python runs.py > digests.json` with that release on the path.
This file shares nothing with the other tests, so that no change to them can move a digest.
"""

import functools
import hashlib
import json
import random

import gymnasium
import numpy as np

from eights.agents import load
from eights.arena import evaluate
from eights.engine import MOVES, Batch, Game, observe
from eights.envs import black_jack_v0, crazy_eights_v0

TABLES = [
    *({"game": "crazy_eights", "players": n, "match": match} for n in (2, 3, 4) for match in (False, True)),
    *({"game": "black_jack", "players": n, "calls": c} for n in range(2, 7) for c in ("auto", "manual")),
]
SOME_TABLES = [TABLES[index] for index in (0, 3, 6, 11)]
# A preset's name means the preset as it now is, so those that have changed are spelled as they were.
# fmt: off
SPELLED = {
    "mau_mau": {
        "pack": 32, "deal": 5, "draw_limit": 1, "draw_by_choice": True,
        "wild": ["J"], "names_suit": ["J"], "pick_up": {"7": 2}, "skip": ["8"],
    },
    "switch": {
        "deal": 7, "draw_limit": 1, "draw_by_choice": True, "lay_after_draw": False, "sets": True,
        "wild": ["A"], "names_suit": ["A"], "pick_up": {"2": 2, "KC": 5, "KS": 5}, "cancels": ["KD", "KH"],
        "skip": ["8"], "reverse": ["J"],
    },
    "further_keys": {
        "jokers": 2, "draw_limit": 1, "draw_by_choice": True, "lay_after_draw": True,
        "wild": ["8"], "names_suit": ["8"], "pick_up": {"2": 2, "X": 4}, "skip": ["T"], "reverse": ["K"],
        "starter_acts": True, "turn_after_pick_up": True, "wild_on_wild": False, "only_drawn": True,
        "cannot_finish": ["8", "X"],
    },
}
# fmt: on
HOUSE_TABLES = [
    {"game": "crazy_eights", "players": 2, "match": False, "rules": "draw_one"},
    {"game": "crazy_eights", "players": 3, "match": False, "rules": "draw_three"},
    {"game": "crazy_eights", "players": 2, "match": False, "rules": "free_draw"},
    {"game": "crazy_eights", "players": 4, "match": True, "rules": "action_cards"},
    {"game": "crazy_eights", "players": 5, "match": False, "rules": "open_spiel"},
    {"game": "crazy_eights", "players": 2, "match": True, "rules": SPELLED["mau_mau"]},
    {"game": "crazy_eights", "players": 3, "match": False, "rules": SPELLED["switch"]},
    {"game": "crazy_eights", "players": 6, "match": False, "rules": {"jokers": 1, "empty_stock": "end"}},
    {"game": "black_jack", "players": 2, "calls": "auto", "rules": {}},
    {
        "game": "black_jack",
        "players": 3,
        "calls": "manual",
        "rules": {"pack": 32, "deal": 4, "draw_by_choice": True, "stacking": False, "cover": ["T"]},
    },
    {"game": "crazy_eights", "players": 3, "match": True, "rules": SPELLED["further_keys"]},
    {"game": "black_jack", "players": 2, "calls": "manual", "rules": SPELLED["further_keys"]},
]
SOME_HOUSE_TABLES = [HOUSE_TABLES[index] for index in (5, 9, 10)]
EVERY_TABLE = TABLES + HOUSE_TABLES
GYMNASIUM_IDS = {"crazy_eights": "eights/CrazyEights-v0", "black_jack": "eights/BlackJack-v0"}
REQUIRED = ("game", "seat", "hand", "hand_sizes", "top", "suit", "legal")
OPTIONAL = ("turn", "stock", "scores", "target", "debt", "direction", "calls", "starter", "history")


def digest(things):
    sha = hashlib.sha256()
    for thing in things:
        if isinstance(thing, np.ndarray):
            sha.update(f"{thing.dtype} {thing.shape}".encode() + thing.tobytes())
        else:
            sha.update(json.dumps(thing, sort_keys=True).encode())
    return sha.hexdigest()[:12]


def without_game(table):
    return {key: value for key, value in table.items() if key != "game"}


def any_legal(masks, chooser):
    return np.array([chooser.choice(np.flatnonzero(mask)) for mask in masks])


@functools.cache
def records(index):
    """Of `random` and `greedy` in turn round the table, with and without the limit on moves reached."""
    made = []
    limits = [2000, 2000, 30] if index < len(TABLES) else [150, 30]
    for seed, max_moves in enumerate(limits):
        game = Game(**EVERY_TABLE[index], seed=100 * index + seed, max_moves=max_moves)
        agents = [load(("random", "greedy")[(seat + seed) % 2], seed=seat) for seat in range(game.players)]
        while not game.over:
            game.play(agents[game.turn].act(game.view(game.turn)))
        made.append(game.record())
    return made


def positions(table, every):
    """The recorded games again, before every so many moves."""
    for record in records(EVERY_TABLE.index(table)):
        game = Game.from_record(record | {"moves": []})
        for number, move in enumerate(record["moves"]):
            if number % every == 0:
                yield game
            game.play(move)


def moves(table):
    """A record is written in its newest version, so it is given the version that the release wrote."""
    for record in records(EVERY_TABLE.index(table)):
        yield record | {"version": 2 if "rules" in table else 1}


def views(table):
    for game in positions(table, every=3):
        yield [game.view(seat) for seat in range(game.players)], game.last_hand, game.hands_played


def observations(table):
    for game in positions(table, every=1):
        for seat in range(game.players):
            yield from (game.observation(seat), game.action_mask(seat))


def endings(table):
    for game in map(Game.from_record, records(EVERY_TABLE.index(table))):
        yield game.winner, game.scores, game.last_hand, game.hands_played
        for seat in range(game.players):
            yield from (game.view(seat), game.observation(seat), game.action_mask(seat))


def decisions(table):
    return [game.view(game.turn) for game in positions(table, every=13)]


def sparse_views(table):
    """A history without `discards` is left out, since the pile may be worked out from it."""
    of_the_turn = [("phase", "drawn", "skips", "passes")] if "rules" in table else []
    for view in decisions(table):
        yield observe({key: view[key] for key in (*REQUIRED, "house_rules") if key in view})
        for left_out in (*((key,) for key in OPTIONAL), ("history", "discards"), *of_the_turn):
            yield observe({key: value for key, value in view.items() if key not in left_out})


def odd_views(table):
    """As another engine might write them: with draws on offer, and histories that our rules cannot make."""
    chooser = random.Random(0)
    for view in decisions(table):
        history = [event for event in view["history"] if chooser.random() < 0.9]
        for _ in range(chooser.choice([0, 1, 5, 60])):
            event = {
                "seat": chooser.randrange(table["players"]),
                "move": chooser.choice([*MOVES[:64], *["draw", "pass", "penalty"] * 10]),
                "took": chooser.choice([None, 0, 1, 1, 2, 54]),
            }
            history.insert(chooser.randint(0, len(history)), event)
        legal = view["legal"] + chooser.choice([[], ["draw"], ["pass"]])
        yield observe(view | {"history": history, "legal": legal, "variant": "an app's own"})


def batches(table):
    rewards = ["win", "points"] if table["game"] == "crazy_eights" else ["win"]
    for reward, max_moves in zip([*rewards, "win"], [2000] * len(rewards) + [25], strict=True):
        batch = Batch(**table, size=16, seed=7, reward=reward, max_moves=max_moves)
        agents = [load("random", seed=1), load("greedy", seed=2)]
        for step in range(200):
            yield from (batch.observation, batch.action_mask, batch.turn)
            yield from batch.step(agents[step % 2].act_batch(batch))


def pettingzoo(table):
    module = {"crazy_eights": crazy_eights_v0, "black_jack": black_jack_v0}[table["game"]]
    for skip_forced in (True, False):
        env, chooser = module.env(**without_game(table), skip_forced=skip_forced), random.Random(0)
        for seed in (3, None):
            env.reset(seed=seed)
            for agent in env.agent_iter(400):
                seen, reward, terminated, truncated, _ = env.last()
                yield agent, float(reward), terminated, truncated
                yield from (seen["observation"], seen["action_mask"], env.state())
                env.step(None if terminated or truncated else any_legal([seen["action_mask"]], chooser)[0])


def single_env(table):
    chooser = random.Random(0)
    env = gymnasium.make(GYMNASIUM_IDS[table["game"]], **without_game(table), opponent=["random", "greedy"])
    observation, info = env.reset(seed=5)
    for _ in range(200):
        yield from (observation, info["action_mask"])
        observation, reward, terminated, truncated, info = env.step(
            *any_legal([info["action_mask"]], chooser)
        )
        yield float(reward), terminated, truncated
        if terminated or truncated:
            yield observation
            observation, info = env.reset()


def vector_env(table):
    chooser, options = random.Random(0), without_game(table) | {"opponent": ["random", "greedy"]}
    envs = gymnasium.make_vec(GYMNASIUM_IDS[table["game"]], 8, **options)
    observation, info = envs.reset(seed=5)
    for _ in range(150):
        yield from (observation, info["action_mask"])
        observation, *outcome, info = envs.step(any_legal(info["action_mask"], chooser))
        yield from outcome


def evaluations(table):
    result = evaluate("greedy", "random", 120, **table, seed=9)
    yield result.table, result.games, result.wins, result.no_winner
    yield [round(figure, 6) for figure in (*result.ci95, result.mean_points or 0)]


def name_of(run, table):
    def word(value):
        if not isinstance(value, dict):
            return str(value)
        return next((name for name in SPELLED if SPELLED[name] == value), ",".join(value) or "own")

    return "-".join([run.__name__, *map(word, table.values())])


RUNS = {
    name_of(run, table): functools.partial(run, table)
    for runs, tables in (
        ((moves, views, observations, endings, sparse_views, odd_views, batches), EVERY_TABLE),
        ((pettingzoo, single_env, vector_env, evaluations), SOME_TABLES + SOME_HOUSE_TABLES),
    )
    for run in runs
    for table in tables
}

if __name__ == "__main__":
    print(json.dumps({name: digest(run()) for name, run in RUNS.items()}, indent=1))
