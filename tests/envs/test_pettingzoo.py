import copy
import pickle
import random
import runpy
from pathlib import Path

import gymnasium
import numpy as np
import pettingzoo
import pytest
from house_tables import any_table, rules_at
from pettingzoo.test import api_test, render_test, seed_test
from playing import every_table, position, twins

from eights.engine import FEATURES, MOVES, OBSERVATION_SIZE, Game, IllegalMove, observe
from eights.envs import black_jack_v0, crazy_eights_v0, uno_v0

MODULES = {"crazy_eights": crazy_eights_v0, "black_jack": black_jack_v0, "uno": uno_v0}
both_games = pytest.mark.parametrize(
    "module", [crazy_eights_v0, black_jack_v0], ids=lambda each: each.__name__
)
every_game = pytest.mark.parametrize("module", MODULES.values(), ids=MODULES)
both_wrappings = pytest.mark.parametrize("maker", ["env", "raw_env"])


def make(game, maker="env", **options):
    return getattr(MODULES[game], maker)(**options)


def seated_at(game, **options):
    """A raw environment whose game is replaced by this one."""
    env = make(game.name, "raw_env", players=game.players, **options)
    env.reset(seed=0)
    env.game, env.agent_selection = game, f"player_{game.turn}"
    return env


def legal_names(env):
    return [MOVES[action] for action in np.flatnonzero(env.last()[0]["action_mask"])]


def play_on(env, seed=0, steps=10**6):
    """Play at random, and return all that `last()` reported."""
    chooser, seen = random.Random(seed), []
    for agent in env.agent_iter(steps):
        observation, reward, terminated, truncated, _ = env.last()
        legal = np.flatnonzero(observation["action_mask"]).tolist()
        seen.append((agent, observation["observation"].tobytes(), legal, reward, terminated, truncated))
        env.step(None if terminated or truncated else chooser.choice(legal))
    return seen


def returns_in(seen, env):
    return [sum(step[3] for step in seen if step[0] == agent) for agent in env.possible_agents]


# PettingZoo warns of every dict observation that is not one of its own.
@pytest.mark.filterwarnings(
    "ignore:Observation is not a NumPy array", "ignore:Observation space for each agent"
)
@every_table
def test_pettingzoos_own_tests_pass(table):
    api_test(make(**table, max_moves=200), num_cycles=60)
    api_test(make(**table, maker="raw_env", max_moves=200, skip_forced=False), num_cycles=20)
    seed_test(lambda: make(**table, max_moves=200), num_cycles=30)


@pytest.mark.filterwarnings("ignore:Observation is not a NumPy", "ignore:Observation space for each agent")
@pytest.mark.parametrize("flat", [False, True])
def test_pettingzoos_own_tests_pass_under_house_rules(flat):
    api_test(crazy_eights_v0.env(6, rules="switch", max_moves=200, flat=flat), num_cycles=60)
    seed_test(lambda: black_jack_v0.env(rules={}, max_moves=200, flat=flat), num_cycles=30)
    api_test(uno_v0.env(10, max_moves=200, flat=flat, history=True), num_cycles=30)
    seed_test(lambda: crazy_eights_v0.env(8, rules={"packs": 2}, max_moves=200, flat=flat), num_cycles=10)


@every_game
def test_a_flat_environment_has_the_same_numbers_with_the_mask_in_the_info(module):
    flat, nested = (module.env(3, flat=flat) for flat in (True, False))
    flat.reset(seed=1), nested.reset(seed=1)
    assert isinstance(flat.observation_space("player_0"), gymnasium.spaces.Box)
    for _ in flat.agent_iter():
        for agent in flat.agents:
            seen = {"observation": flat.observe(agent), **flat.infos[agent]}
            np.testing.assert_equal(seen, nested.observe(agent))
        _, _, over, _, info = flat.last()
        action = None if over else info["action_mask"].argmax()
        flat.step(action), nested.step(action)
    assert nested.unwrapped.game.over


@pytest.mark.parametrize("seed", range(40))
def test_observations_stay_in_the_space_under_any_rules(seed):
    env = make(maker="raw_env", **{**any_table(seed), "max_moves": 150}, skip_forced=False, history=True)
    env.reset(seed=seed)
    space = env.observation_space("player_0")["observation"]
    seen = np.array([np.frombuffer(step[1], np.float32) for step in play_on(env, steps=300)])
    assert space.contains(seen.max(axis=0))
    assert space.contains(seen.min(axis=0))
    assert env.state_space.contains(env.state())
    assert env.observe("player_1") in env.observation_space("player_1")


@pytest.mark.parametrize(
    ("game", "rules"),
    [("crazy_eights", {"target": 1}), ("crazy_eights", {"points": {"K": 100}}), ("uno", {"target": 1})],
)
def test_the_largest_hands_and_scores_stay_in_the_space_under_points_and_targets(game, rules):
    table = {"game": game, "players": 2, "match": True, "rules": rules}
    last, top, *rest = rules_at(table).deck
    env = seated_at(Game.from_position(**table, hands=[[last], rest], top=top), match=True, rules=rules)
    assert env.observe("player_0") in env.observation_space("player_0")
    env.step(0)
    assert env.observe("player_1")["observation"][FEATURES["scores"]].max() > 7.08
    assert all(env.observe(agent) in env.observation_space(agent) for agent in env.agents)
    assert env.state() in env.state_space


@both_games
def test_pettingzoos_render_test_passes(module):
    render_test(module.env)


@pytest.mark.parametrize(
    ("game", "gym_id"), [("crazy_eights", "CrazyEights"), ("black_jack", "BlackJack"), ("uno", "Uno")]
)
def test_the_ids_are_registered(game, gym_id):
    env = pettingzoo.make("aec", f"eights/{game}-v0", players=4)
    env.reset(seed=1, options={"unknown": 1})
    assert env.agents == ["player_0", "player_1", "player_2", "player_3"]
    assert (env.unwrapped.game.name, env.unwrapped.game.players) == (game, 4)
    assert gymnasium.spec(f"eights/{gym_id}-v0").kwargs == {"game": game}


@every_table
def test_every_seat_can_be_observed_at_any_time_and_sees_its_view(table):
    env, chooser = make(**table, maker="raw_env", max_moves=40), random.Random(0)
    env.reset(seed=2)
    for mover in env.agent_iter(25):
        for seat, agent in enumerate(env.possible_agents):
            seen, view = env.observe(agent), env.game.view(seat)
            assert env.observation_space(agent).contains(seen)
            assert (seen["observation"].shape, seen["action_mask"].dtype) == ((OBSERVATION_SIZE,), np.int8)
            assert np.array_equal(seen["observation"], observe(view))
            assert [MOVES[action] for action in np.flatnonzero(seen["action_mask"])] == view["legal"]
            assert seen["action_mask"].any() == (agent == mover and not env.game.over)
        assert env.state_space.contains(env.state())
        env.step(None if env.game.over else MOVES.index(chooser.choice(env.game.legal)))


def test_the_largest_hands_and_scores_stay_in_the_space():
    rest = " ".join(card for card in MOVES[:52] if card not in ("AC", "AD"))
    env = seated_at(position("crazy_eights", f"AC | {rest}", "AD", scores=[99, 0]))
    assert env.observation_space("player_0").contains(env.observe("player_0"))
    env.step(MOVES.index("AC"))
    assert env.game.scores == [99 + 506, 0]
    assert all(env.observation_space(agent).contains(env.observe(agent)) for agent in env.agents)


@every_game
@both_wrappings
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_continues_identically(module, maker, clone):
    env = getattr(module, maker)(players=3)
    env.reset(seed=3)
    play_on(env, steps=4)
    twin = clone(env)
    assert play_on(twin) == play_on(env)
    env.reset()
    twin.reset()
    assert play_on(twin) == play_on(env)


@every_game
def test_one_seed_gives_a_sequence_of_games_that_starts_with_games_own(module):
    def records(env, seed):
        for turn in range(3):
            env.reset(seed=None if turn else seed)
            np.random.seed(turn)
            random.seed(turn)
            yield env.game.record()

    first = list(records(module.raw_env(skip_forced=False), 5))
    assert first == list(records(module.raw_env(skip_forced=False, seed=9), 5))
    assert first == list(records(module.raw_env(skip_forced=False, seed=5), None))
    assert first[0] == Game(first[0]["game"], seed=5).record()
    assert len({record["seed"] for record in first}) == 3


def test_without_a_seed_environments_differ():
    envs = [crazy_eights_v0.raw_env() for _ in range(2)]
    for env in envs:
        env.reset()
    assert envs[0].game.record()["seed"] != envs[1].game.record()["seed"]


@both_wrappings
@pytest.mark.parametrize(
    ("game", "players"), [("crazy_eights", 2), ("crazy_eights", 4), ("black_jack", 6), ("uno", 10)]
)
def test_each_seat_is_paid_its_own_reward(game, players, maker):
    env = make(game, maker, players=players)
    for seed in range(3):
        env.reset(seed=seed)
        returns = returns_in(play_on(env), env)
        winner = env.unwrapped.game.winner
        assert returns == [1 if seat == winner else -1 / (players - 1) for seat in range(players)]


def test_a_game_that_ends_on_another_seats_forced_move_pays_both():
    env = seated_at(position("crazy_eights", "5H 6H | 9H", "2H", match=False), match=False)
    env.step(MOVES.index("5H"))
    assert env.rewards == {"player_0": -1, "player_1": 1}
    assert returns_in(play_on(env), env) == [-1, 1]


def test_points_change_sides_after_each_hand_and_only_then():
    game = position("crazy_eights", "5H | 8S KD | AC 4C", "2H")
    env = seated_at(game, reward="points", skip_forced=False)
    env.step(MOVES.index("5H"))
    assert list(env.rewards.values()) == pytest.approx([65 / 150, -60 / 150, -5 / 150])
    assert not any(env.terminations.values())
    env.step(MOVES.index(game.legal[0]))
    assert not any(env.rewards.values())


@pytest.mark.parametrize("max_moves", [1, 3, 2000])
def test_summed_rewards_equal_what_last_reports_and_the_points_won(max_moves):
    """Under a low `max_moves`, hands end before the first decision and several end in one step."""
    env, chooser = crazy_eights_v0.raw_env(reward="points", max_moves=max_moves), random.Random(0)
    for seed in range(8):
        env.reset(seed=seed)
        reported, summed = dict.fromkeys(env.agents, 0), dict.fromkeys(env.agents, 0)
        for agent in env.agent_iter():
            reported[agent] += env.last()[1]
            env.step(None if env.game.over else MOVES.index(chooser.choice(env.game.legal)))
            for paid, reward in env.rewards.items():
                summed[paid] += reward
        lead = (env.game.scores[0] - env.game.scores[1]) / 100
        assert reported == pytest.approx(summed)
        assert list(summed.values()) == pytest.approx([lead, -lead])


def test_max_moves_terminates_and_never_truncates():
    env = black_jack_v0.env(max_moves=5)
    env.reset(seed=1)
    assert [step[3:] for step in play_on(env)[-2:]] == [(0, True, False)] * 2


@both_games
def test_reset_returns_a_choice_even_when_most_games_hold_none(module):
    env = module.raw_env(max_moves=1)
    for seed in range(40):
        env.reset(seed=seed)
        assert len(legal_names(env)) > 1


@pytest.mark.parametrize(("skip_forced", "fewest"), [(True, 2), (False, 1)])
def test_forced_moves_are_shown_only_on_request(skip_forced, fewest):
    env = crazy_eights_v0.env(skip_forced=skip_forced)
    env.reset(seed=1)
    assert min(len(step[2]) for step in play_on(env) if not step[4]) == fewest


def test_one_agent_draws_lays_and_names_a_suit_which_governs_the_next_mask():
    env = seated_at(position("crazy_eights", "3C | 4D 5S 6H", "2H", stock="8S 9C"), skip_forced=False)
    for move in ("draw", "8S", "suit:D"):
        assert env.agent_selection == "player_0"
        env.step(MOVES.index(move))
    assert (env.agent_selection, legal_names(env)) == ("player_1", ["4D"])


@every_table
def test_hidden_cards_reach_the_state_and_nothing_else(table):
    one, other = (seated_at(game, history=True) for game in twins(table, seed=1))
    assert one.last()[0]["history"].max() > 0
    np.testing.assert_equal(one.last(), other.last())
    assert one.agent_selection == "player_1"
    assert not np.array_equal(one.state(), other.state())


def test_the_state_is_the_hands_the_turn_and_the_movers_observation():
    env = seated_at(position("black_jack", "AC 2C | X2 | KS", "2H", turn=1))
    hands, turn, observation = np.split(env.state(), [6 * 54, 6 * 55])
    assert [np.flatnonzero(hand).tolist() for hand in hands.reshape(6, 54)] == [
        [0, 1],
        [53],
        [51],
        [],
        [],
        [],
    ]
    assert turn.tolist() == [0, 1, 0, 0, 0, 0]
    assert np.array_equal(observation, env.observe("player_1")["observation"])


def test_the_state_has_ten_seats_and_counts_copies_at_version_3():
    env = seated_at(position("uno", "1R 1R | W4 W4 W4 | 0R", "2R", turn=1))
    hands, turn, observation = np.split(env.state(), [10 * 54, 10 * 55])
    held = {(seat, slot): copies for (seat, slot), copies in np.ndenumerate(hands.reshape(10, 54)) if copies}
    assert held == {(0, 1): 2, (1, 53): 3, (2, 0): 1}
    assert np.flatnonzero(turn).tolist() == [1]
    assert np.array_equal(observation, env.observe("player_1")["observation"])


def test_an_observation_is_the_callers_to_change():
    env = crazy_eights_v0.raw_env()
    env.reset(seed=1)
    for array in env.last()[0].values():
        array[:] = 0
    assert env.last()[0]["observation"][FEATURES["hand"]].any()
    assert legal_names(env)


@pytest.mark.parametrize("kind", [int, np.int64, np.uint8, np.array])
@both_wrappings
def test_actions_may_be_numpys(kind, maker):
    env = make("crazy_eights", maker, skip_forced=False)
    env.reset(seed=1)
    move = legal_names(env)[0]
    env.step(kind(MOVES.index(move)))
    assert env.unwrapped.game.record()["moves"] == [move]


@both_games
@pytest.mark.parametrize("action", [MOVES.index("pass"), -1, 64, 2**70, 1.5, "7H", None, np.array([1, 2])])
def test_an_illegal_action_raises_in_the_raw_environment_and_changes_nothing(module, action):
    env = module.raw_env()
    env.reset(seed=1)
    untouched = copy.deepcopy(env)
    with pytest.raises(IllegalMove):
        env.step(action)
    assert play_on(env) == play_on(untouched)


@both_games
@pytest.mark.parametrize("steps_before_reset", [0, 1, 3])
def test_an_illegal_action_costs_the_offender_and_the_next_game_is_normal(module, steps_before_reset):
    env, fresh = module.env(players=3), module.env(players=3)
    env.reset(seed=1)
    offender = env.agent_selection
    env.step(MOVES.index("pass"))
    assert env.rewards == {agent: -(agent == offender) for agent in env.possible_agents}
    assert all(env.terminations.values())

    play_on(env, steps=steps_before_reset)
    env.reset(seed=2)
    fresh.reset(seed=2)
    assert play_on(env) == play_on(fresh)


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("crazy_eights", {"players": 11}),
        ("crazy_eights", {"calls": "manual"}),
        ("crazy_eights", {"reward": "score"}),
        ("crazy_eights", {"skip_forced": "no"}),
        ("crazy_eights", {"render_mode": "window"}),
        ("crazy_eights", {"seed": -1}),
        ("crazy_eights", {"flat": 1}),
        ("black_jack", {"rules": "mau_mau"}),
        ("black_jack", {"match": False}),
        ("black_jack", {"reward": "points"}),
        ("black_jack", {"max_moves": 0}),
        ("uno", {"rules": {"packs": 2}}),
    ],
)
def test_a_wrong_option_is_refused_by_name(game, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        make(game, **options)


def test_an_unknown_option_is_refused_by_name():
    with pytest.raises(TypeError, match="num_players"):
        crazy_eights_v0.env(num_players=4)


def test_the_example_plays_a_match(capsys):
    runpy.run_path(str(Path(__file__).parents[2] / "examples" / "pettingzoo_loop.py"))
    rewards = [line.split()[-1] for line in capsys.readouterr().out.splitlines()]
    assert sorted(rewards) == ["+1.0", "-0.5", "-0.5"]
