"""The champion seldom draws by choice, and its hands are of ordinary length."""

import pytest
from house_tables import every_preset

SEED = 19
two_and_four = pytest.mark.parametrize("players", [2, 4])


@pytest.fixture
def manner(benchmark_named):
    measures = benchmark_named("house_champion")
    assert measures.LONG_HAND == 300  # The bounds below are for so many decisions.
    return measures


@two_and_four
@every_preset
def test_the_champion_seldom_draws_by_choice(manner, preset, players):
    draws = manner.draws_by_choice("champion", 1000, SEED, rules=preset, players=players, match=False)
    assert draws.mean() <= 2
    assert (draws > 10).mean() < 0.02


@two_and_four
@every_preset
def test_the_champions_hands_against_itself_are_seldom_long(manner, preset, players):
    share = manner.share_of_long_hands("champion", 1000, SEED, rules=preset, players=players, match=False)
    assert share < (0.05 if preset == "free_draw" else 0.02)


@two_and_four
def test_the_champion_plays_uno_as_naturally(manner, players):
    draws = manner.draws_by_choice("champion", 1000, SEED, game="uno", players=players)
    assert draws.mean() <= 2
    assert (draws > 10).mean() < 0.02
    assert manner.share_of_long_hands("champion", 1000, SEED, game="uno", players=players) < 0.02


def test_the_champion_lays_a_card_that_cannot_finish_while_it_has_another(manner):
    for name, table in manner.CANNOT_FINISH.items():
        shed = manner.sheds_the_barred_card("champion", 60, SEED, **table)
        assert len(shed) > 200, name
        assert shed.mean() > 0.9, name


def test_the_hoarder_is_far_beyond_both_bounds(manner):
    assert manner.draws_by_choice("hoarder", 100, SEED, rules="free_draw", match=False).mean() > 20
    assert manner.share_of_long_hands("hoarder", 100, SEED, rules="free_draw", match=False) > 0.1
