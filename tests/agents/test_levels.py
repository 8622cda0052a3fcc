"""`easy` and `medium` are weak, and never absurd."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pytest
from house_tables import every_preset, house_table, rules_at
from playing import TABLES, play, position, random_play

from eights.agents import LearnedAgent, load
from eights.agents.networks.levels import AtLevel
from eights.arena import evaluate
from eights.engine import MOVES, Batch, Game

lower_levels = pytest.mark.parametrize("level", ["easy", "medium"])


def absurdity_of(move, view, rules):
    wild, finishers = rules.wild, [card for card in view["hand"] if card not in rules.cannot_finish]
    cards = [legal for legal in view["legal"] if legal in view["hand"]]
    suits = {card[1] for card in view["hand"] if card not in wild}
    goes_out = len({card[0] for card in view["hand"]}) == 1
    kept_back = set(finishers) if len(finishers) == 1 and set(cards) - set(finishers) else set()
    faults = {
        "names a suit that it lacks": move.startswith("suit:") and suits and move[-1] not in suits,
        "wastes a wild card": move in wild
        and not goes_out
        and set(view["legal"]) - wild - kept_back - {"draw", "pass"},
        "keeps only cards that cannot finish": move in kept_back,
        "draws with a card to lay": move in ("draw", "pass") and cards,
        "stops short of going out": goes_out and cards and move not in cards,
        "makes the wrong call": move == "call:cards"
        or ("call:last_card" in view["legal"] and move == "call:none"),
    }
    return [fault for fault, found in faults.items() if found]


@lower_levels
def test_no_move_is_absurd_at_any_table(level):
    agent, met = load("champion", seed=1, level=level), set()
    for seed, table in enumerate([*TABLES, *map(house_table, range(60))]):
        played = random_play(Game(**table, seed=seed), seed, moves=80)
        games = [copy.copy(game) for game in played if len(game.legal) > 1]
        if games:
            rules, actions = rules_at(table), agent.act_batch(Batch.from_games(games))
            for game, action in zip(games, actions, strict=True):
                view = game.view(game.turn)
                met.update(fault for move in view["legal"] for fault in absurdity_of(move, view, rules))
                assert not absurdity_of(MOVES[action], view, rules), game.record()
    assert len(met) == 6, "some absurd move was never on offer"


@pytest.mark.parametrize(
    ("game", "hand", "before", "options", "obvious"),
    [
        ("crazy_eights", "KH 9H 5C", "", {"match": True}, "KH"),
        ("crazy_eights", "KH 9H 5C", "", {"match": False}, "5C"),
        ("crazy_eights", "8H KC 2D 3D", "8H", {}, "suit:D"),
        ("black_jack", "6H 6C 9D", "6H", {}, "end"),
        ("black_jack", "6H 6C 6D", "6H", {}, "6C"),
    ],
)
def test_easy_mostly_makes_the_obvious_move(game, hand, before, options, obvious):
    view = play(position(game, f"{hand} | 2S", "5H", **options), before).view(0)
    agent = load("champion@easy", seed=0)
    assert [agent.act(view) for _ in range(100)].count(obvious) > 85


@lower_levels
def test_a_wild_card_that_cannot_finish_is_not_saved_to_the_end(level):
    view = position("crazy_eights", "8S 9H | 2S", "5H", rules={"cannot_finish": "8"}).view(0)
    agent = load("champion", seed=0, level=level)
    assert {agent.act(view) for _ in range(20)} == {"8S"}


def test_easy_has_forgotten_the_history_and_medium_sometimes_has():
    *_, game = random_play(Game(seed=1), seed=1, moves=25)
    game.skip_forced()
    view = game.view(game.turn)
    forgetful = {key: value for key, value in view.items() if key not in ("history", "discards")}
    forgot, remembered = (load("champion").advise(each).win_chance for each in (forgetful, view))
    assert forgot != remembered
    for level, chances in (("easy", {forgot}), ("medium", {forgot, remembered}), ("hard", {remembered})):
        agent = load("champion", seed=0, level=level)
        assert {agent.advise(view).win_chance for _ in range(20)} == chances


@lower_levels
def test_advice_is_what_it_would_play_and_gives_an_absurd_move_no_chance(level):
    view = position("crazy_eights", "KH 9H 5C 8S | 2S", "5H").view(0)
    adviser, player = (load("champion", seed=3, level=level) for _ in range(2))
    for _ in range(20):
        advice = adviser.advise(view)
        assert advice.move == player.act(view) == max(advice.probabilities, key=advice.probabilities.get)
        assert (sum(advice.probabilities.values()), advice.probabilities["8S"]) == (pytest.approx(1), 0)


def test_levels_made_from_a_seeded_agent_repeat_as_a_series():
    def series():
        champion = load("champion", seed=3)
        return [AtLevel(champion, "medium").act_batch(Batch(size=100, seed=1)).tolist() for _ in range(2)]

    first, second = series()
    assert [first, second] == series()
    assert first != second


def test_hard_is_the_champion():
    batch = Batch(size=200, seed=1)
    assert np.array_equal(load("champion@hard").act_batch(batch), load("champion").act_batch(batch))


def test_any_learned_opponent_has_levels_and_keeps_them_through_a_pickle():
    path = Path(__file__).parents[1] / "released/stored/black_jack/opponent.onnx"
    batch, agents = (
        Batch("black_jack", size=200, seed=1),
        [load(path, 1, level=" Easy"), load(f"{path}@easy", 1)],
    )
    assert isinstance(agents[0], LearnedAgent)
    assert np.array_equal(agents[0].act_batch(batch), pickle.loads(pickle.dumps(agents[1])).act_batch(batch))
    with pytest.raises(ValueError, match="plays black_jack"):
        agents[0].act_batch(Batch(size=2))


@pytest.mark.parametrize(
    ("name", "settings", "cause"),
    [
        ("champion", {"level": "hardest"}, "level must be easy or medium or hard"),
        ("champion", {"level": 1}, "level must be"),
        ("champion", {"level": "easy", "temperature": 1}, "not both"),
        ("champion@easy", {"level": "hard"}, "already has a setting"),
        ("greedy@easy", {}, "greedy has none"),
    ],
)
def test_a_wrong_level_is_refused(name, settings, cause):
    with pytest.raises(ValueError, match=cause):
        load(name, **settings)


@pytest.mark.parametrize(
    ("table", "games"),
    [({"match": False}, 30_000), ({"match": True}, 8000), ({"game": "black_jack"}, 20_000)],
    ids=str,
)
def test_easy_is_a_little_weaker_than_greedy(table, games):
    assert 0.43 < evaluate("champion@easy", "greedy", games, seed=404, **table).win_rate < 0.48


@every_preset
def test_under_a_preset_easy_is_weak_but_no_pushover(preset):
    result = evaluate("champion@easy", "greedy", 2000, seed=404, match=False, rules=preset)
    assert 0.35 < result.win_rate < 0.55
