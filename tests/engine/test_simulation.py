"""From a view to a game, from games to a batch, and from a batch to a network's values."""

import copy
import json
from collections import Counter

import numpy as np
import pytest
from house_tables import any_table, dealt_and_ending, rules_at
from playing import DECKS, PACK, TABLES, hands_of, play, position, random_play, slots_of
from sample_views import VIEW, foreign_views, only_required
from scipy.stats import chisquare

from eights.agents import load
from eights.engine import FEATURES, MOVES, Batch, Game, IllegalMove
from eights.envs import black_jack_v0

ALL_TABLES = [*TABLES, *map(any_table, range(6000, 6120))]


def decisions(tables, every):
    for seed, table in enumerate(tables):
        for game in dealt_and_ending(table, seed):
            for move, _ in enumerate(random_play(game, seed, moves=80)):
                if not game.over and (move + seed) % every == 0:
                    yield game


def choices(count, **table):
    """Different games, each at a move that is not forced."""
    games = [list(random_play(Game(**table, seed=seed), seed, moves=seed % 9))[-1] for seed in range(count)]
    for game in games:
        game.skip_forced()
    return games


def test_a_guessed_game_shows_its_seat_the_same_view_and_holds_no_card_that_was_ruled_out():
    for game in decisions(ALL_TABLES, every=11):
        seat, view = game.turn, game.view(game.turn)
        guess = Game.from_view(view, seed=1)
        assert guess.view(seat) == view, game.record()
        assert np.array_equal(guess.observation(seat), game.observation(seat)), game.record()

        hands = hands_of(guess)
        placed = [view["top"], *view["discards"], *(card for hand in hands for card in hand)]
        assert Counter(placed) <= Counter(rules_at(game.record()).deck)
        for feature, step in (("next_holds", 1), ("previous_holds", -1)):
            chances = game.observation(seat)[FEATURES[feature]]
            rival = hands[(seat + step * view["direction"]) % game.players]
            assert all(chances[slots_of(game.name).index(card)] for card in rival), game.record()


@pytest.mark.parametrize(
    ("seed", "players", "rules"),
    [
        (12, 6, {"pick_up": "A:54 9:1 9D:2 JC:2 JS:2 JH:54 KH:2"}),
        (168, 5, {"draw_limit": 1, "names_suit": "K", "reverse": "9", "pick_up": "K:2 7:54"}),
    ],
)
def test_a_deal_is_found_where_huge_pick_ups_leave_very_few(seed, players, rules):
    for game in random_play(Game(players=players, seed=seed, match=False, rules=rules), seed, moves=60):
        if not game.over:
            view = game.view(game.turn)
            assert Game.from_view(view, seed=1).view(game.turn) == view


def test_a_move_has_the_same_public_outcome_in_a_guessed_game():
    """So the guess has all that the turn carries: its skips, draws, passes, calls and promises."""
    for game in decisions(ALL_TABLES, every=13):
        for move in game.legal[-2:]:
            real, guess = copy.copy(game), Game.from_view(game.view(game.turn), seed=2)
            outcomes = [play(each, move).view(game.turn) for each in (real, guess)]
            if real.hands_played > game.hands_played:
                assert guess.hands_played == 1, game.record()
            elif outcomes[0]["history"][-1:] != [{"seat": game.turn, "move": "penalty", "took": 2}]:
                for key in ("turn", "hand_sizes", "debt", "direction", "stock", "history"):
                    assert outcomes[0][key] == outcomes[1][key], (move, key, game.record())


def test_a_guess_remembers_the_calls_of_others():
    game = position("black_jack", "6H 9H | 7H 4C 3C", "5H", calls="manual")
    for call, wins in (("call:last_card", True), ("call:none", False)):
        view = play(copy.copy(game), f"6H {call}").view(1)
        guesses = (play(Game.from_view(view, seed=seed), "7H call:none") for seed in range(50))
        guess = next(guess for guess in guesses if guess.legal[0][1] == "H" and guess.legal[0] != "QH")
        assert play(guess, guess.legal[0]).over == wins


def test_guesses_follow_the_seed_and_are_even_among_the_cards_that_fit():
    stock = " ".join(card for card in PACK if card not in ("3C", "4C", "9D", "5H", "6H"))
    view = play(position("crazy_eights", "3C 4C | 9D", "5H", stock=f"6H {stock}"), "draw 6H").view(1)
    held = [card for seed in range(400) for card in Game.from_view(view, seed=seed).view(0)["hand"]]
    fitting = {card for card in PACK if card[0] not in "58" and card[1] != "H"} - {"9D"}
    assert set(held) == fitting
    assert chisquare([held.count(card) for card in fitting]).pvalue > 0.001
    assert Game.from_view(view, seed=0).view(0)["hand"] == held[:2]


def test_a_guess_counts_max_moves_anew():
    *_, game = random_play(Game(seed=1, match=False, max_moves=12), seed=1, moves=11)
    *_, guess = random_play(Game.from_view(game.view(game.turn), seed=1), seed=1, moves=3)
    assert not guess.over


def test_a_guessed_game_is_recorded_and_replayed():
    for game in decisions(ALL_TABLES[::9], every=30):
        *_, guess = random_play(Game.from_view(game.view(game.turn)), seed=1, moves=30)
        restored = Game.from_record(json.dumps(guess.record()))
        assert (hands_of(restored), restored.view(0)) == (hands_of(guess), guess.view(0))


@pytest.mark.parametrize(
    "damage",
    [
        {"players": 5},
        {"match": False},
        {"rules": "mau_mau"},
        {"game": "black_jack", "match": None},
        {"position": {"hands": [["2C"], ["3C"]], "top": "4C"}},
    ],
    ids=str,
)
def test_a_record_whose_table_is_not_its_views_is_damaged(damage):
    record = Game.from_view(Game(seed=1).view(Game(seed=1).turn)).record()
    with pytest.raises(ValueError, match=f"^damaged record: {next(iter(damage))}: "):
        Game.from_record(record | damage)


def test_the_seven_required_keys_are_enough_for_a_game_that_plays_to_its_end():
    guess = Game.from_view(VIEW, seed=1)
    assert only_required(guess.view(1)) == VIEW | {
        "hand": ["3C", "KD", "TH", "8S"],
        "legal": ["KD", "TH", "8S"],
    }
    *_, guess = random_play(guess, seed=1, moves=2000)
    assert guess.over


def test_another_engines_view_gives_a_whole_game_or_one_line():
    made = 0
    for view in foreign_views()[::4]:
        try:
            guess = Game.from_view(view, seed=1)
        except ValueError as error:
            assert "\n" not in str(error)  # noqa: PT017
            continue
        made += 1
        for _ in random_play(guess, seed=1, moves=5):
            seen = guess.view(0)
            placed = {seen["top"], *seen["discards"], *(card for hand in hands_of(guess) for card in hand)}
            assert len(placed) + seen["stock"] == len(DECKS[view["game"]])
    assert made > 50


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"legal": []}, "legal"),
        ({"hand_sizes": [0, 4]}, "hand_sizes"),
        ({"legal": ["3C"]}, "legal"),
        ({"top": "8S"}, "8S appears twice"),
        ({"stock": 50}, "stock"),
        ({"stock": 10, "discards": []}, "stock|discards"),
        (
            {"discards": [card for card in PACK if card not in ("TH", "8S", "KD", "3C", "TD")]},
            "discards|hand_sizes",
        ),
        ({"scores": [100, 0], "target": 100}, "scores"),
    ],
    ids=lambda value: "" if isinstance(value, dict) else value,
)
def test_a_finished_or_impossible_view_gets_one_line_that_names_the_cause(changes, cause):
    with pytest.raises(ValueError, match=f"^[^\n]*({cause})[^\n]*$"):
        Game.from_view(VIEW | changes)


@pytest.mark.parametrize("table", [TABLES[1], TABLES[-1], {"players": 3, "rules": "switch"}], ids=str)
def test_a_batch_goes_on_from_its_games_and_leaves_them_alone(table):
    games = choices(6, **table)
    records = [game.record() for game in games]
    batch, agent = Batch.from_games(games, redeal=False), load("greedy", seed=1)
    games, originals = [copy.copy(game) for game in games], games
    while not batch.over.all():
        actions = agent.act_batch(batch)
        for row in np.flatnonzero(~batch.over):
            game, view = games[row], batch.view(row)
            assert view == {key: value for key, value in game.view(game.turn).items() if key in view}
            assert game.view(game.turn).keys() - view.keys() <= {"history"}
            game.step(actions[row], skip_forced=True)
        batch.step(actions)
        assert batch.over.tolist() == [game.over for game in games]
        assert batch.winner.tolist() == [-1 if game.winner is None else game.winner for game in games]
    assert [game.record() for game in originals] == records


def test_without_redeal_a_finished_table_pays_once_and_ignores_its_action():
    games = [
        position("crazy_eights", f"6H 7H{more} | 4D 9H TH", "5H", match=False, max_moves=limit)
        for more, limit in (("", 1), (" KH", 99))
    ]
    batch = Batch.from_games(games, redeal=False)
    rewards, done = batch.step([MOVES.index("6H")] * 2)
    assert (rewards.tolist(), done.tolist()) == ([[1, -1], [0, 0]], [True, False])
    hands = batch.state()[0].copy()
    for ignored in (-1, 1000):
        rewards, _ = batch.step([ignored, batch.action_mask[1].argmax()])
        assert (rewards[0].tolist(), batch.over[0], batch.winner[0]) == ([0, 0], True, 0)
    assert np.array_equal(batch.state()[0], hands)
    assert not batch.action_mask[0].any()


def test_a_live_table_beside_a_finished_one_still_refuses_an_illegal_action():
    over = play(position("crazy_eights", "6H | 4D", "5H", match=False), "6H")
    batch = Batch.from_games([over, *choices(1, match=False)], redeal=False)
    assert (batch.over.tolist(), batch.winner.tolist()) == ([True, False], [0, -1])
    with pytest.raises(IllegalMove, match=r"^table 1"):
        batch.step([57, 57])


def test_with_redeal_a_finished_table_is_dealt_again():
    batch = Batch.from_games(
        [position("crazy_eights", "6H 7H | 4D", "5H", match=False, max_moves=1)], redeal=True
    )
    assert batch.step([MOVES.index("6H")])[1].tolist() == [True]
    assert not batch.over[0]
    assert min(batch.view(0)["hand_sizes"]) >= 7


@pytest.mark.parametrize("name", ["random", "greedy", "tips", "ismcts@10", "champion", "champion@easy"])
def test_every_agent_answers_a_batch_with_finished_tables(name):
    over = play(position("crazy_eights", "6H | 4D", "5H", match=False), "6H")
    batch = Batch.from_games([over, *choices(2, match=False), over], redeal=False)
    batch.step(load(name, seed=1).act_batch(batch))


@pytest.mark.parametrize(
    ("games", "cause"),
    [
        (lambda: [], "games"),
        (lambda: [Game(), Game("black_jack")], "game"),
        (lambda: [Game(), Game(rules={})], "rules"),
        (lambda: [Game().view(0)], "Game"),
        (Game, "games"),
    ],
    ids=["none", "two_games", "two_observations", "a_view", "no_list"],
)
def test_games_that_make_no_batch_are_refused_in_one_line(games, cause):
    with pytest.raises(ValueError, match=f"^[^\n]*{cause}[^\n]*$"):
        Batch.from_games(games())


@pytest.mark.parametrize("row", [-1, 2, 0.5, "0", None])
def test_a_row_out_of_range_is_refused(row):
    with pytest.raises(ValueError, match="row must be a whole number from 0 to 1"):
        Batch(size=2).view(row)


def test_a_batchs_view_gives_an_agent_what_it_needs():
    batch, agent = Batch("black_jack", size=3, players=3, seed=1), load("tips", seed=1)
    for _ in range(60):
        views = [json.loads(json.dumps(batch.view(row))) for row in range(3)]
        assert [view["seat"] for view in views] == batch.turn.tolist()
        batch.step([MOVES.index(agent.act(view)) for view in views])


def test_the_state_is_laid_out_as_pettingzoos():
    env = black_jack_v0.env(players=3)
    env.reset(seed=5)
    game = env.unwrapped.game
    state = Batch.from_games([game, game]).state()
    assert state.dtype == env.state().dtype
    assert np.array_equal(state, [env.state()] * 2)


@pytest.mark.parametrize("table", [TABLES[1], TABLES[-1], {"rules": "mau_mau"}], ids=str)
def test_advice_for_a_batch_is_the_advice_for_each_view(table):
    games, champion = choices(8, **table), load("champion")
    batch = Batch.from_games(games)
    before = batch.action_mask.copy()
    logits, win_chance = champion.advise_batch(batch)
    assert (logits.shape, win_chance.shape) == (before.shape, (8,))
    assert np.array_equal(batch.action_mask, before)
    for row, game in enumerate(games):
        advice, weights = champion.advise(game.view(game.turn)), np.exp(logits[row] - logits[row].max())
        assert weights[~before[row]].sum() == 0
        assert weights[before[row]] / weights.sum() == pytest.approx(
            list(advice.probabilities.values()), abs=1e-3
        )
        assert win_chance[row] == pytest.approx(advice.win_chance, abs=1e-4)
