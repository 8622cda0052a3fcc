import json
import pickle
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest

from eights.agents import BuiltInAgent, load
from eights.arena import AgentFailure, evaluate
from eights.engine import Game
from eights.engine.compiling.bits import lowest


class First:
    def act(self, view):
        return view["legal"][0]


class FirstInBatches(BuiltInAgent):
    name = "First"

    def _choose(self, tables, rows):
        return np.array([lowest(legal) for legal in tables.legal[rows]])


class Last:
    def act(self, view):
        return view["legal"][-1]


class LastInBatches(BuiltInAgent):
    name = "Last"

    def _choose(self, tables, rows):
        return np.array([(int(legal) % 2**64).bit_length() - 1 for legal in tables.legal[rows]])


def records_in(folder):
    return [json.loads(path.read_text()) for path in sorted(folder.iterdir())]


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ({"match": False}, 0.606),
        ({"match": False, "players": 3}, 0.399),
        ({"match": False, "players": 4}, 0.301),
        ({"game": "black_jack"}, 0.622),
        ({"game": "black_jack", "players": 3}, 0.464),
        ({"game": "black_jack", "players": 4}, 0.363),
    ],
    ids=str,
)
def test_reproduces_the_yardsticks(table, expected):
    assert evaluate("greedy", "random", 60_000, seed=1, **table).win_rate == pytest.approx(
        expected, abs=0.007
    )


@pytest.mark.parametrize("games", [1, 2, 7, 100])
@pytest.mark.parametrize("agent", ["greedy", First()], ids=["batched", "one by one"])
def test_plays_exactly_the_games_asked_for(agent, games):
    result = evaluate(agent, "random", games, players=3, match=False, seed=0)
    assert result.games == games
    assert 0 <= result.ci95[0] <= result.win_rate == result.wins / games <= result.ci95[1] <= 1
    assert result.ci95[0] < result.ci95[1]


@pytest.mark.parametrize(
    "table",
    [
        {},
        {"game": "black_jack", "players": 3, "max_moves": 40},
        {"rules": "switch", "max_moves": 60, "match": False},
    ],
    ids=str,
)
def test_batches_and_single_games_agree_move_for_move(table, tmp_path):
    alone = evaluate(First(), Last(), 41, seed=3, record=tmp_path / "alone", **table)
    assert alone == evaluate(
        FirstInBatches(), LastInBatches(), 41, seed=3, record=tmp_path / "batch", **table
    )
    assert records_in(tmp_path / "alone") == records_in(tmp_path / "batch")


def test_the_result_is_that_of_its_records(tmp_path):
    table = {"players": 3, "match": False, "max_moves": 1, "seed": 2}  # Many games have no decision at all.
    result = evaluate("greedy", "random", 200, record=tmp_path, **table)
    assert result == evaluate("greedy", "random", 200, **table)
    records = records_in(tmp_path)
    games = [Game.from_record(record) for record in records]
    seats = [record["agents"].index("greedy") for record in records]
    assert all(game.over for game in games)
    assert seats == [number % 3 for number in range(200)]
    assert [record["seed"] for record in records] == [records[n - n % 3]["seed"] for n in range(200)]
    assert len({record["seed"] for record in records}) == 67
    assert result.wins == sum(game.winner == seat for game, seat in zip(games, seats, strict=True))
    assert result.no_winner == sum(game.winner is None for game in games) > 0
    points = sum(game.scores[seat] for game, seat in zip(games, seats, strict=True))
    assert result.mean_points == points / 200
    assert result.mean_points_against == pytest.approx(
        (sum(sum(game.scores) for game in games) - points) / 400
    )


def test_a_fixed_strategy_splits_its_deals_with_itself():
    result = evaluate(FirstInBatches(), FirstInBatches(), 300, players=3, seed=0)
    assert result.wins == 100


def test_games_that_nobody_wins_are_counted():
    result = evaluate("greedy", "random", 50, game="black_jack", max_moves=2, seed=0)
    assert (result.wins, result.no_winner, result.mean_points) == (0, 50, None)


def test_a_seed_reproduces_it_with_any_workers():
    results = {str(evaluate("tips", "random", 3001, seed=9, workers=workers)) for workers in (1, 2, 5, None)}
    assert len(results) == 1
    fresh = evaluate("tips", "random", 300)
    assert fresh == evaluate("tips", "random", 300, seed=fresh.seed)


def test_the_callers_agent_keeps_its_random_stream():
    used, unused = load("random", seed=1), load("random", seed=1)
    evaluate(used, used, 10, seed=0)
    assert used._salt() == unused._salt()


def test_memory_does_not_grow_with_the_games():
    def peak(games):
        tracemalloc.start()
        evaluate("greedy", "random", games, match=False, max_moves=12, seed=0)
        held = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return held

    evaluate("greedy", "random", 2)
    assert peak(100_000) < 1.3 * peak(33_000)


def test_importing_it_loads_no_plotting_or_learning_library():
    code = "import sys, eights.arena; print({'matplotlib', 'torch', 'scipy.optimize'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


class Fails:
    """Plays for a while, and then answers with what `fault` does."""

    def __init__(self, fault):
        self.fault, self.moves = fault, 0

    def act(self, view):
        self.moves += 1
        if self.moves < 100:
            return view["legal"][0]
        self.shown = json.dumps(view)
        view.clear()
        return self.fault()


@pytest.mark.parametrize(
    ("fault", "problem"),
    [
        (lambda: 1 / 0, "raised ZeroDivisionError"),
        (sys.exit, "raised SystemExit"),
        (lambda: "call:cards", "played an illegal move: cannot play call:cards"),
        (lambda: "hello", "played an illegal move: unknown card or move 'hello'"),
        (lambda: None, "returned None"),
    ],
)
def test_a_failing_agent_is_reported_with_the_results_so_far(fault, problem, tmp_path):
    agent = Fails(fault)
    with pytest.raises(AgentFailure, match=f"agent Fails {problem}") as caught:
        evaluate("greedy", agent, 1000, match=False, seed=77, record=tmp_path)
    failure = pickle.loads(pickle.dumps(caught.value))
    assert "seed 77" in str(failure)
    assert agent.shown in str(failure)
    assert Game.from_record(failure.record).view(failure.view["seat"]) == json.loads(agent.shown)
    assert failure.so_far.games == len(records_in(tmp_path)) > 0


@pytest.mark.parametrize("action", [-1, 63, 64, 2**40])
def test_an_illegal_action_in_a_batch_never_reaches_the_engine(action):
    class Wild(BuiltInAgent):
        name = "wild"

        def _choose(self, tables, rows):
            return np.full(len(rows), action)

    with pytest.raises(AgentFailure, match=f"wild played an illegal move: action {action}") as caught:
        evaluate(Wild(), "greedy", 100, seed=0, workers=2)
    assert len(caught.value.view["legal"]) > 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"games": 0}, "games must be"),
        ({"games": 10**12}, "games must be"),
        ({"workers": 0}, "workers must be"),
        ({"seed": -1}, "seed must be"),
        ({"players": 11}, "players in crazy_eights"),
        ({"rules": {"skips": ["Q"]}}, "bad rules: .*skips"),
        ({"agent": "nobody"}, "unknown agent"),
        ({"agent": First}, "is a class"),
        ({"agent": 3}, "no act"),
        ({"agent": "greedy@2"}, "temperature is for learned"),
        ({"agent": "champion@fiendish"}, "easy, medium, hard or a temperature"),
        ({"agent": "ismcts@easy"}, "number of simulations"),
        ({"agent": "missing.onnx@easy"}, "there is no file missing.onnx"),
    ],
    ids=str,
)
def test_a_mistake_is_refused_before_anything_is_written(arguments, cause, tmp_path):
    with pytest.raises(ValueError, match=cause):
        evaluate(**{"agent": "greedy", **arguments}, record=tmp_path / "games")
    assert not (tmp_path / "games").exists()
