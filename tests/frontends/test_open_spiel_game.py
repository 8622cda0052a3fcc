import copy
import pickle
import random
import re
import runpy
import subprocess
import sys
from collections import Counter
from io import BytesIO
from itertools import combinations
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import cfr, generate_playthrough, mcts

from eights.agents import load
from eights.engine import MOVES, Game, moves_of, observe
from eights.engine.rules.house import PRESETS
from eights.frontends.open_spiel import EightsBot, view_of

ROOT = Path(__file__).parents[2]
TABLES = [
    {"game": "crazy_eights", "players": 2, "rules": "tiny"},
    {"game": "crazy_eights", "players": 6},
    {"game": "crazy_eights", "players": 4, "rules": "switch"},
    {"game": "crazy_eights", "players": 5, "rules": "mau_mau"},
    {"game": "black_jack", "players": 2},
    {"game": "black_jack", "players": 6, "calls": "manual", "max_moves": 150},
    {"game": "uno", "players": 2, "max_moves": 150},
    {"game": "uno", "players": 10, "max_moves": 150},
]


def ids(cards, game="crazy_eights"):
    return sorted(map(moves_of(game).index, cards))


def dealt_as(game, spiel_game):
    state, lead = spiel_game.new_initial_state(), game.log.table.array["lead"][0]
    state.apply_action(state.string_to_action(f"lead:{lead}"))
    for seat in range(state.num_players()):
        for card in ids(game.view(seat)["hand"], game.name):
            state.apply_action(card)
    state.apply_action(state.string_to_action(game.view(0)["starter"]))
    return state


def after_chance(state, chooser):
    while state.is_chance_node():
        state.apply_action(chooser.choices(*zip(*state.chance_outcomes(), strict=True))[0])
    return state


def dealt(name, seed=0):
    return after_chance(pyspiel.load_game(name).new_initial_state(), random.Random(seed))


@pytest.mark.parametrize("table", TABLES, ids=str)
def test_it_passes_open_spiels_own_test(table):
    game = pyspiel.load_game("eights", table | {"max_moves": 40})
    pyspiel.random_sim_test(game, num_sims=2, serialize=True, verbose=False)


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_is_dealt(preset):
    assert view_of(dealt(f"eights(rules={preset})"), 0)["house_rules"]


@pytest.mark.parametrize("table", TABLES, ids=str)
def test_given_the_same_cards_it_is_the_engines_hand(table):
    spiel_game, chooser = pyspiel.load_game("eights", table), random.Random(0)
    one_hand = {"match": False} if table["game"] == "crazy_eights" else {}
    for seed in range(3):
        game = Game(**table, **one_hand, seed=seed)
        state = dealt_as(game, spiel_game)
        while not game.over:
            seat, watcher = game.turn, chooser.randrange(table["players"])
            assert state.current_player() == seat
            assert state.legal_actions() == ids(game.legal, game.name)
            assert view_of(state, watcher) == game.view(watcher)
            assert np.array_equal(state.observation_tensor(seat), observe(game.view(seat)))

            move, held = chooser.choice(game.legal), Counter(game.view(seat)["hand"])
            stock = game.log.table.array["stock"][0, : game.view(seat)["stock"]].tolist()
            game.play(move)
            state.apply_action(state.string_to_action(move))
            taken = ids((Counter(game.view(seat)["hand"]) - held).elements(), game.name)
            sure = stock if len(taken) > len(stock) else []
            for card in (Counter(taken) - Counter(sure)).elements():
                state.apply_action(card)
        assert state.is_terminal()
        assert [seat for seat, reward in enumerate(state.returns()) if reward == 1] == (
            [] if game.winner is None else [game.winner]
        )
        assert sum(state.returns()) == pytest.approx(0)


def game_under(rules, folder, **table):
    (path := folder / "ours, at (home) = 100%.toml").write_text(rules)
    return pyspiel.load_game("eights", {"rules": str(path), **table})


def handfuls(cards, size):
    """Each that can be taken, with what it leaves. Copies are told apart."""
    for places in combinations(range(len(cards)), size):
        yield [cards[place] for place in places], [card for at, card in enumerate(cards) if at not in places]


@pytest.mark.parametrize(
    ("pack", "packs", "deal"), [("2C 3C 4D 5D 8C 8D", 1, 2), ("2C 3C 4D 8C 8D 8H", 2, 4)]
)
def test_a_deal_is_as_likely_as_in_a_shuffle_that_must_leave_a_starter(pack, packs, deal, tmp_path):
    game = game_under(f'pack = "{pack}"\npacks = {packs}\ndeal = {deal}\n', tmp_path)
    shuffles = Counter()
    for first, rest in handfuls(ids(pack.split() * packs), deal):
        for second, stock in handfuls(rest, deal):
            starters = [card for card in stock if MOVES[card][0] != "8"]
            for starter in starters:
                shuffles[*first, *second, starter] += 1 / len(starters)

    def deals(state, chance):
        if not state.is_chance_node():
            yield tuple(state.history()[1:]), chance
        else:
            for card, next_chance in state.chance_outcomes():
                yield from deals(state.child(card), chance * next_chance)

    state = game.new_initial_state()
    state.apply_action(state.string_to_action("lead:0"))
    assert dict(deals(state, 1)) == pytest.approx(
        {deal: n / shuffles.total() for deal, n in shuffles.items()}
    )


def test_a_draw_is_as_likely_as_the_stock_has_copies():
    state = pyspiel.load_game("eights(game=uno)").new_initial_state()
    actions = "lead:0  1R 1R 2R 3R 3R 4R 4R  5R 5R 6R 6R 7R 7R W4  9G  draw"
    for action in actions.split():
        state.apply_action(state.string_to_action(action))
    chances = {state.action_to_string(card): chance * 93 for card, chance in state.chance_outcomes()}
    assert "1R" not in chances
    assert [chances[card] for card in ("0R", "2R", "8R", "9G", "W4", "WW")] == pytest.approx(
        [1, 1, 2, 1, 3, 4]
    )


def test_a_seat_is_shown_nothing_of_another_hand_or_its_draws():
    def shown(hidden, drawn):
        state = pyspiel.load_game("eights(rules=draw_one)").new_initial_state()
        for action in [
            "lead:1",
            "AC",
            "2C",
            "3C",
            "4C",
            "5C",
            "6C",
            "7C",
            *hidden,
            "KH",
            "draw",
            drawn,
            "pass",
        ]:
            state.apply_action(state.string_to_action(action))
        return [
            (
                state.information_state_string(seat),
                state.observation_string(seat),
                state.observation_tensor(seat),
            )
            for seat in range(2)
        ]

    diamonds, spades = ([rank + suit for rank in "A234567"] for suit in "DS")
    one, other = shown(diamonds, "9H"), shown(spades, "TH")
    assert one[0] == other[0]
    assert all(ours != theirs for ours, theirs in zip(one[1], other[1], strict=True))


def test_a_copy_plays_on_alone():
    state, chooser = dealt("eights(game=black_jack,players=3)"), random.Random(0)
    before = str(state), view_of(state, 0)
    _, restored = pyspiel.deserialize_game_and_state(
        pyspiel.serialize_game_and_state(state.get_game(), state)
    )
    for other in (state.clone(), restored, pickle.loads(pickle.dumps(state))):
        assert (str(other), view_of(other, 0)) == before
        while not other.is_terminal():
            other.apply_action(chooser.choice(other.legal_actions()))
        assert (str(state), view_of(state, 0)) == before


SIX_CARDS = 'pack = "2C,2D,3C,3D,4C,8S"\ndeal = 2\nempty_stock = "pass"\n'
GOING_ON = """
import pickle, sys
game, state, solver = pickle.load(sys.stdin.buffer)
solver.evaluate_and_update_policy()
print(game.new_initial_state().legal_actions(), state.child(state.legal_actions()[0]).observation_string(0))
print(solver.current_policy().action_probability_array.tolist())
"""


def test_a_game_a_state_and_a_solver_go_on_from_a_pickle_in_a_new_process(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    game = game_under(SIX_CARDS, Path(), max_moves=1)
    pickled = pickle.dumps(
        [game, after_chance(game.new_initial_state(), random.Random(0)), cfr.CFRSolver(game)]
    )
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=BytesIO(pickled)))
    exec(GOING_ON, {})
    elsewhere = subprocess.run(
        [sys.executable, "-c", GOING_ON], input=pickled, cwd=ROOT / "docs", capture_output=True
    )
    assert elsewhere.stdout.decode() == capsys.readouterr().out, elsewhere.stderr


def test_a_game_is_copied_and_named_whatever_its_path_holds(tmp_path):
    game = game_under(SIX_CARDS, tmp_path, max_moves=1)
    solver = pyspiel.CFRPlusSolver(pyspiel.load_game(f"cached_tree(game={game})"))
    copy.deepcopy(solver).evaluate_and_update_policy()
    for other in (copy.deepcopy(game), pyspiel.load_game(str(game))):
        state = after_chance(other.new_initial_state(), random.Random(0))
        assert view_of(copy.deepcopy(state), 0)["house_rules"]["deal"] == 2


def test_open_spiel_writes_its_playthrough():
    text = generate_playthrough.playthrough("eights(game=uno,max_moves=3)", None, seed=0)
    assert "InformationStateString(1)" in text
    assert "IsTerminal() = True" in text


def test_an_illegal_action_is_refused_and_changes_nothing():
    state = dealt("eights(rules=tiny)")
    before = state.history()
    with pytest.raises(ValueError, match="not legal here"):
        state.apply_action(MOVES.index("KH"))
    assert state.history() == before


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("eights(game=whot)", "game must be"),
        ("eights(players=11)", "players"),
        ("eights(players=3,rules=tiny)", "leaves fewer than two"),
        ("eights(rules=tinny)", "tinny"),
        ("eights(calls=manual)", "calls is an option of black_jack"),
    ],
)
def test_a_wrong_parameter_is_named(name, cause):
    with pytest.raises(ValueError, match=cause):
        pyspiel.load_game(name)


def test_the_bot_plays_what_its_agent_would():
    state, chooser = dealt("eights(game=black_jack,players=3)"), random.Random(0)
    bot, champion = EightsBot("champion"), load("champion")
    while not state.is_terminal():
        action = bot.step(state)
        assert MOVES[action] == champion.act(view_of(state, state.current_player()))
        assert dict(bot.get_policy(state)) == {legal: legal == action for legal in state.legal_actions()}
        state.apply_action(action)
        after_chance(state, chooser)


def test_open_spiels_mcts_outplays_our_random():
    game, rng = pyspiel.load_game("eights(rules=tiny)"), np.random.RandomState(0)
    searcher = mcts.MCTSBot(game, 2, 20, mcts.RandomRolloutEvaluator(1, rng), random_state=rng)
    bots, reward = [searcher, EightsBot("random", seed=0)], 0
    for seed in range(40):
        state, chooser = game.new_initial_state(), random.Random(seed)
        while not after_chance(state, chooser).is_terminal():
            legal = state.legal_actions()
            state.apply_action(legal[0] if len(legal) == 1 else bots[state.current_player()].step(state))
        reward += state.returns()[0]
    assert reward > 0


def test_the_example_exports_what_nfsp_learned(tmp_path, monkeypatch):
    out = tmp_path / "nfsp.onnx"
    monkeypatch.setattr(sys, "argv", ["", "--hands", "400", "--out", str(out)])
    example = runpy.run_path(str(ROOT / "examples" / "open_spiel_nfsp.py"), run_name="__main__")
    learner, environment, agent = example["learners"][0], example["environment"], load(out, temperature=1)
    assert None not in learner.loss

    compared = 0
    while compared < 10:
        step = environment.reset()
        if step.current_player() == 0:
            with learner.temp_mode_as(example["nfsp"].MODE.AVERAGE_POLICY):
                chances = learner.step(step, is_evaluation=True).probs
            ours = agent.probabilities(view_of(environment.get_state, 0))
            assert ours == pytest.approx({move: chances[MOVES.index(move)] for move in ours}, abs=1e-5)
            compared += len(ours) > 1


def test_the_manuals_code_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page, names = (ROOT / "docs" / "open-spiel.md").read_text("utf-8"), {}
    Path("six.toml").write_text(re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1])
    for program in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(program, names)
    assert names["state"].is_terminal()
    assert pyspiel.exploitability(names["small"], names["solver"].average_policy()) < 0.001
