import json
import math

import numpy as np
import pytest
from scipy.stats import t

from eights.arena import AgentFailure, compare, evaluate
from eights.arena.duels.comparison import difference_interval
from eights.cli import main


class First:
    def act(self, view):
        return view["legal"][0]


def test_the_interval_worked_out_by_hand():
    # 100 deals of two games: A leads by one in 30 and trails by one in 10, so by 0.2 a deal. The squares
    # about that are 30 × 0.8² + 10 × 1.2² + 60 × 0.2² = 36, and the two deals that are always added make 38.
    margin = t.ppf(0.975, 99) * math.sqrt(38) / 200
    assert difference_interval({(2, 1): 30, (2, -1): 10, (2, 0): 60}) == pytest.approx(
        (0.1 - margin, 0.1 + margin)
    )


@pytest.mark.parametrize("a", ["tips", First()], ids=["batched", "one by one"])
def test_each_side_plays_the_games_of_its_own_evaluation(a):
    table = {"players": 3, "match": False, "seed": 4, "rules": "draw_one"}
    comparison = compare(a, "greedy", "random", 200, workers=2, **table)
    assert comparison.a == evaluate(a, "random", 200, **table)
    assert comparison.b == evaluate("greedy", "random", 200, **table)
    assert comparison.difference == pytest.approx(comparison.a.win_rate - comparison.b.win_rate)
    assert comparison == compare(a, "greedy", "random", 200, workers=1, **table)


def test_an_agent_is_level_with_itself_and_the_shared_luck_cancels():
    comparison = compare("tips", "tips", "greedy", 1000, match=False, seed=0)
    low, high = comparison.ci95
    assert low < comparison.difference == 0 < high < (comparison.a.ci95[1] - comparison.a.ci95[0]) / 10
    assert "do not tell them apart" in str(comparison)


@pytest.mark.parametrize(
    ("a", "b", "games", "table"),
    [
        # Short hands, since a run takes as long as its longest.
        ("random", "greedy", 32, {"match": False, "max_moves": 24}),
        ("greedy", "random", 47, {"game": "black_jack", "players": 3, "rules": {"deal": 3}, "max_moves": 30}),
    ],
    ids=str,
)
def test_about_95_percent_of_intervals_hold_the_truth(a, b, games, table):
    rates = [evaluate(agent, "greedy", 40_000, seed=10**6, **table).win_rate for agent in (a, b)]
    intervals = [compare(a, b, "greedy", games, seed=seed, **table).ci95 for seed in range(400)]
    covered = np.mean([low <= rates[0] - rates[1] <= high for low, high in intervals])
    assert 0.92 <= covered <= 0.99  # Three standard errors, and a little caution at so few deals.


def test_a_failure_stops_both_and_keeps_what_was_paired():
    class Tires(First):
        moves = 0

        def act(self, view):
            self.moves += 1
            return super().act(view) if self.moves < 600 else 1 / 0

    with pytest.raises(AgentFailure, match="Tires raised ZeroDivisionError") as caught:
        compare("greedy", Tires(), "random", 512, match=False, seed=0)
    so_far = caught.value.so_far
    assert 0 < so_far.a.games == so_far.b.games < 512
    assert so_far.difference == pytest.approx(so_far.a.win_rate - so_far.b.win_rate)


def test_the_command_prints_what_python_returns(capsys):
    expected = compare("tips", "random", "greedy", 500, match=False, seed=3, rules="mau_mau")
    line = "compare tips random --vs greedy --games 500 --single-hand --seed 3 --rules mau_mau"
    assert main([*line.split(), "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == expected.to_dict()
    assert main(line.split()) == 0
    assert "tips does better." in capsys.readouterr().out
