import math

import numpy as np
import pytest
from scipy.stats import beta, t

from eights.arena import evaluate
from eights.arena.duels.tally import effective_games, interval
from eights.arena.ratings.bradley_terry import ratings


def test_effective_games_worked_out_by_hand():
    # 100 deals of two games: 10 lost twice, 70 split and 20 won twice, so the rate is 0.55. The shares of a
    # deal have a variance of (10 × 0.55² + 70 × 0.05² + 20 × 0.45²) / 99 = 7.25 / 99.
    deals = {(2, 0): 10, (2, 1): 70, (2, 2): 20}
    size = 0.55 * 0.45 / (7.25 / 99 / 100) * (1.959964 / t.ppf(0.975, 99)) ** 2
    assert effective_games(deals) == pytest.approx(size)
    assert interval(deals) == pytest.approx(beta.interval(0.95, 0.55 * size + 0.5, 0.45 * size + 0.5))


def test_games_that_always_go_together_count_once():
    assert effective_games({(4, 0): 5000, (4, 4): 5000}) == pytest.approx(10_000, rel=0.001)


@pytest.mark.parametrize("wins", [0, 1, 2])
def test_deals_that_all_went_alike_still_leave_doubt(wins):
    low, high = interval({(2, wins): 10})
    assert low <= wins / 2 <= high
    assert high - low > 0.2


@pytest.mark.parametrize(
    ("bot", "games", "table"),
    [
        ("greedy", 32, {"match": False}),
        ("greedy", 63, {"match": False, "players": 4}),
        ("random", 48, {"game": "black_jack", "players": 3}),
    ],
    ids=str,
)
def test_about_95_percent_of_intervals_between_equal_bots_hold_the_fair_share(bot, games, table):
    results = [evaluate(bot, bot, games, seed=seed, **table) for seed in range(500)]
    covered = np.mean([result.ci95[0] <= result.fair_share <= result.ci95[1] for result in results])
    assert 0.92 <= covered <= 0.98  # Three standard errors.


def test_the_interval_is_as_wide_as_results_really_vary():
    """A hand of four moves owes much to its deal, so independent games would vary a good deal more."""
    results = [evaluate("greedy", "random", 128, match=False, max_moves=4, seed=seed) for seed in range(300)]
    claimed = np.mean([result.ci95[1] - result.ci95[0] for result in results]) / 2
    assert claimed == pytest.approx(1.96 * np.std([result.win_rate for result in results]), rel=0.15)
    assert claimed < 0.8 * 1.96 * math.sqrt(0.25 / 128)


def independent(wins, losses):
    return {(1, 1): wins, (1, 0): losses}


def test_ratings_worked_out_by_hand():
    # Odds of ten to one are 400 points. The log odds' standard error is √(1/10,000 + 1/1,000).
    best, worst = ratings([("weak", "strong", independent(1000, 10_000))], players=2)
    assert (best.agent, best.rating, worst.rating) == ("strong", pytest.approx(200, abs=0.1), -best.rating)
    margin = 1.96 * math.sqrt(0.0011) * 400 / math.log(10) / 2
    assert best.ci95 == pytest.approx((200 - margin, 200 + margin), abs=0.1)


def test_the_fair_share_of_a_larger_table_rates_level():
    level = independent(10_000, 30_000)
    rated = ratings([("a", "b", level), ("b", "c", level)], players=4)
    assert [each.rating for each in rated] == pytest.approx([0, 0, 0], abs=0.1)


def test_a_clean_sweep_has_a_finite_rating():
    best, _ = ratings([("a", "b", {(2, 2): 50})], players=2)
    assert 0 < best.ci95[0] < best.ci95[1] < 1500


def test_about_95_percent_of_rating_intervals_hold_the_truth():
    """Both games of each deal go the same way here, which halves what they tell."""
    rng, truth, covered = np.random.default_rng(0), {"a": 150, "b": 0, "c": -150}, []
    for _ in range(300):
        pairings = []
        for agent, vs in ("ab", "ac", "bc"):
            won = int(rng.binomial(200, 1 / (1 + 10 ** ((truth[vs] - truth[agent]) / 400))))
            pairings.append((agent, vs, {(2, 2): won, (2, 0): 200 - won}))
        covered += [each.ci95[0] <= truth[each.agent] <= each.ci95[1] for each in ratings(pairings, 2)]
    assert 0.92 <= np.mean(covered) <= 0.98
