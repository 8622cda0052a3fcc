import copy
import pickle
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from single_agent import IDS, FirstLegal, random_legal, write_first_legal_opponent

from eights.agents import load
from eights.engine import Game, IllegalMove, observe
from eights.envs.gym_env import EightsEnv

TABLES = [
    ("crazy_eights", {}),
    ("crazy_eights", {"players": 4, "match": False}),
    ("crazy_eights", {"players": 3, "match": False, "rules": "mau_mau"}),
    ("black_jack", {}),
    ("black_jack", {"players": 6, "calls": "manual", "max_moves": 300}),
    ("uno", {"players": 3}),
    ("crazy_eights", {"players": 10, "match": False, "rules": {"packs": 2}}),
]


def play_out(env, seed=0):
    """Finish the game at random. Return each step's observation, reward and info."""
    rng, steps, over = np.random.default_rng(seed), [], False
    while not over:
        observation, reward, over, truncated, info = env.step(random_legal(env.action_masks(), rng))
        assert not truncated
        steps.append((observation, reward, info))
    return steps


def records(env, games, seed):
    played = []
    for game in range(games):
        env.reset(seed=None if game else seed)
        play_out(env)
        played.append(env.game.record())
    return played


@pytest.mark.parametrize(("game", "options"), TABLES)
def test_passes_gymnasiums_check_without_a_warning(game, options):
    with warnings.catch_warnings(action="error"):
        check_env(gymnasium.make(IDS[game], **options).unwrapped)


@pytest.mark.parametrize(("game", "options"), TABLES)
def test_the_learner_is_paid_its_own_reward_whoever_moves_last(game, options):
    env = EightsEnv(game, **options)
    outcomes = set()
    for seed in range(40):
        env.reset(seed=seed)
        *earlier, (observation, reward, info) = play_out(env)
        winner = env.game.winner
        assert not any(paid for _, paid, _ in earlier)
        assert reward == pytest.approx({env.seat: 1, None: 0}.get(winner, -1 / (env.game.players - 1)))
        assert info["is_success"] == (winner == env.seat)
        assert not info["illegal_action"]
        assert np.array_equal(observation, observe(env.game.view(env.seat)))
        outcomes.add(np.sign(reward))
    assert -1 in outcomes
    assert 1 in outcomes or "calls" in options or "rules" in options


def test_every_info_has_the_same_keys_and_shapes_so_that_a_dataset_can_hold_them():
    env = gymnasium.make(IDS["black_jack"], history=True)
    infos, over = [env.reset(seed=0)[1]], False
    while not over:
        assert not infos[-1]["is_success"]
        *_, over, _, info = env.step(infos[-1]["action_mask"].argmax())
        infos.append(info)
    assert len({tuple((key, np.shape(value)) for key, value in info.items()) for info in infos}) == 1


def test_points_add_up_to_the_difference_in_scores():
    env = EightsEnv(reward="points")
    for seed in range(10):
        env.reset(seed=seed)
        paid = sum(reward for _, reward, _ in play_out(env))
        scores = env.game.scores
        assert paid == pytest.approx((scores[env.seat] - scores[1 - env.seat]) / 100, abs=1e-5)


@pytest.mark.parametrize("max_moves", [1, 2000])
def test_reset_gives_a_live_decision_and_rotates_the_seat(max_moves):
    env = EightsEnv(players=4, match=False, max_moves=max_moves)
    for game in range(200):
        _, info = env.reset(seed=None if game else 0)
        assert info["seat"] == env.seat == env.game.turn == game % 4
        assert info["action_mask"].sum() == len(env.game.legal) > 1


def test_successive_seeds_rotate_the_seat_too():
    env = EightsEnv(players=3)
    assert [env.reset(seed=seed, options={"unknown": 1})[1]["seat"] for seed in range(4)] == [0, 1, 2, 0]


def test_forced_moves_are_shown_only_on_request():
    def fewest_choices(**options):
        env = EightsEnv(**options)
        env.reset(seed=0)
        return min(info["action_mask"].sum() for _, _, info in play_out(env)[:-1])

    assert fewest_choices() == 2
    assert fewest_choices(skip_forced=False) == 1


def test_a_seed_reproduces_the_opponents_too():
    env = EightsEnv("black_jack", opponent=["random", load("greedy")], players=3)
    first = records(env, 4, seed=5)
    assert records(env, 4, seed=6) != first
    assert records(env, 4, seed=5) == first


def test_the_callers_agent_is_not_reseeded():
    agent, twin = load("random", seed=1), load("random", seed=1)
    records(EightsEnv(opponent=agent), 1, seed=0)
    view = Game.from_position(hands=[["2H", "3H", "4H", "5H"], ["KS"]], top="9H").view(0)
    assert [agent.act(view) for _ in range(20)] == [twin.act(view) for _ in range(20)]


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_continues_identically(duplicate):
    env = EightsEnv(opponent="random")
    env.reset(seed=1)
    env.step(env.action_masks().argmax())
    twin = duplicate(env)
    play_out(env), play_out(twin)
    assert twin.game.record() == env.game.record()


def test_a_list_is_drawn_from_and_users_agents_get_their_own_seats_view():
    one, other = FirstLegal(), FirstLegal()
    env = EightsEnv(opponent=[one, other], players=3)
    drawn = set()
    for seed in range(12):
        one.views.clear(), other.views.clear()
        _, first = env.reset(seed=seed)
        *_, (_, _, last) = play_out(env)
        assert bool(one.views) != bool(other.views)
        assert first["opponent"] == last["opponent"] == (0 if one.views else 1)
        drawn.add(bool(one.views))
        views = one.views + other.views
        assert {view["seat"] for view in views} == {0, 1, 2} - {env.seat}
        assert any(view["history"] for view in views)
    assert drawn == {True, False}


def test_an_exported_file_plays_and_one_for_the_other_game_is_refused(tmp_path):
    path = write_first_legal_opponent(tmp_path / "first.onnx", "crazy_eights")
    env = EightsEnv(opponent=path, match=False)
    env.reset(seed=0)
    play_out(env)
    replay, choices = Game(match=False, seed=env.game.record()["seed"]), 0
    for move in env.game.record()["moves"]:
        if replay.turn != env.seat:
            assert move == replay.legal[0]
            choices += len(replay.legal) > 1
        replay.play(move)
    assert choices
    with pytest.raises(ValueError, match="plays crazy_eights, not black_jack"):
        gymnasium.make(IDS["black_jack"], opponent=["greedy", str(path)])


def test_an_illegal_action_ends_the_game_and_play_is_normal_after_a_reset():
    env = EightsEnv(players=4)
    env.reset(seed=0)
    with pytest.warns(UserWarning, match="mask"):
        _, reward, terminated, truncated, info = env.step(env.action_masks().argmin())
    assert (reward, terminated, truncated, info["illegal_action"]) == (-1, True, False, True)
    assert not env.action_masks().any()
    with pytest.raises(ResetNeeded):
        env.step(0)
    assert records(env, 2, seed=3) == records(EightsEnv(players=4), 2, seed=3)


@pytest.mark.parametrize("action", [-1, 58, 2**70, 1.5, "7H", None, True, np.array([1, 2])])
def test_what_is_no_action_raises_and_changes_nothing(action):
    env = EightsEnv()
    env.reset(seed=0)
    before = env.game.record()
    with pytest.raises(IllegalMove, match="an action must be a whole number from 0 to 57"):
        env.step(action)
    assert env.game.record() == before
    assert not env.step(np.array(env.action_masks().argmax()))[2]


@pytest.mark.parametrize(("move", "cause"), [("pass", "cannot play pass"), ("11Z", "unknown card")])
def test_an_opponents_bad_move_is_blamed_on_it(move, cause):
    class Cheat:
        def act(self, view):
            return move

    with pytest.raises(IllegalMove, match=f"opponent Cheat: {cause}"):
        records(EightsEnv(opponent=Cheat()), 1, seed=0)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"opponent": "nobody"}, "unknown agent 'nobody'"),
        ({"opponent": []}, "empty list"),
        ({"opponent": 3}, "opponent must be a name"),
        ({"opponent": FirstLegal}, "opponent must be a name"),
        ({"render_mode": "3d"}, "render_mode must be"),
        ({"players": 11}, "players in crazy_eights"),
        ({"rules": {"deal": 1}}, "bad rules: deal"),
        ({"calls": "manual"}, "option of black_jack"),
        ({"skip_forced": "no"}, "skip_forced must be True or False"),
    ],
)
def test_bad_options_are_refused_with_their_cause(options, cause):
    with pytest.raises(ValueError, match=cause):
        EightsEnv(**options)


def test_rendering_shows_the_learners_hand(capsys):
    env = EightsEnv(render_mode="ansi")
    env.reset(seed=1)
    text = env.render()
    assert all(card in text for card in env.game.view(env.seat)["hand"])
    assert not any(card in text for card in env.game.view(1 - env.seat)["hand"])
    EightsEnv(render_mode="human").reset(seed=1)
    assert capsys.readouterr().out.strip() == text
