import copy
import random
import re
from pathlib import Path

import pytest
import rlcard
from rlcard.utils import tournament

from eights.engine import observe
from eights.frontends.rlcard import EightsAgent

FACES = {"skip": "S", "reverse": "R", "draw_2": "D"}
WILD = {"wild": "WW", "wild_draw_4": "W4"}


def name_of(card):
    return WILD.get(card.trait) or FACES.get(card.trait, card.trait) + card.color.upper()


class Spy:
    """Plays at random, and keeps each view with the move that it chose."""

    def __init__(self):
        self.chooser, self.asked = random.Random(0), []

    def act(self, view):
        observe(view)  # It raises if the view is not valid.
        self.asked.append((view, move := self.chooser.choice(view["legal"])))
        return move


def questions(games=20):
    """Yield each view and its answer, RLCard's game, the action, and who truly laid each card of the pile."""
    env, spy = rlcard.make("uno", {"seed": 0}), Spy()
    agents = [EightsAgent(spy), EightsAgent(spy)]
    for _ in range(games):
        (state, seat), layers = env.reset(), []
        while not env.is_over() and env.game.dealer.deck[4:]:  # Before any reshuffle.
            spy.asked.clear()
            action = agents[seat].step(state)
            assert action in state["raw_legal_actions"]
            for view, move in spy.asked:
                yield view, move, env.game, action, layers
            state, next_seat = env.step(action, EightsAgent.use_raw)
            layers += [seat] * (len(env.game.round.played_cards) - 1 - len(layers))
            seat = next_seat


def test_a_view_is_true_even_where_rlcard_shows_a_stale_colour():
    stale = 0
    for view, _, game, _, _ in questions():
        if view["phase"] == "open":
            table = game.round
            assert view["hand"] == [name_of(card) for card in game.players[view["seat"]].hand]
            assert [*view["discards"], view["top"]] == [name_of(card) for card in table.played_cards]
            assert (view["suit"], view["direction"]) == (table.target.color.upper(), table.direction)
            assert view["stock"] == len(game.dealer.deck)
            stale += table.target.str[0] != table.target.color
    assert stale > 10


def test_the_history_has_the_cards_that_draws_laid_and_the_pick_ups():
    moves = set()
    for view, _, _, _, layers in questions():
        laid = [event for event in view["history"] if len(event["move"]) == 2]
        assert [view["starter"], *(event["move"] for event in laid)] == [*view["discards"], view["top"]]
        for seat, held in enumerate(view["hand_sizes"]):
            own = [event for event in view["history"] if event["seat"] == seat]
            assert held == 7 + sum(event.get("took", 0) - (len(event["move"]) == 2) for event in own)
        assert [event["seat"] for event in laid][: len(layers)] == layers
        moves |= {(event["move"], event.get("took")) for event in view["history"]}
    assert {("draw", 0), ("draw", 1), ("draw", 2), ("draw", 4), ("pass", None)} <= moves


def test_it_can_join_a_game_that_is_under_way():
    env, spy = rlcard.make("uno", {"seed": 0}), Spy()
    state, _ = env.reset()
    while len(state["action_record"]) < 12 or len(state["legal_actions"]) == 1:
        state, _ = env.step(min(state["legal_actions"]))
    EightsAgent(spy).step(state)
    assert len(spy.asked[0][0]["history"]) >= 12


def test_a_wild_card_is_laid_with_the_colour_that_the_agent_names():
    named = set()
    for view, move, game, action, _ in questions():
        if view["phase"] == "go_on":
            assert action == f"{move[-1].lower()}-{'wild' if view['top'] == 'WW' else 'wild_draw_4'}"
            assert sorted([*view["hand"], view["top"]]) == sorted(
                map(name_of, game.players[view["seat"]].hand)
            )
            named.add(action)
    assert len(named) == 8


@pytest.mark.parametrize("agent", ["greedy", "master@8"])
def test_it_plays_on_after_a_reshuffle_that_deals_it_the_top_card(agent):
    env = rlcard.make("uno", {"seed": 1})
    state = copy.deepcopy(env.reset()[0])
    hand = ["r-0", "r-5", "g-wild", "b-2"]
    state["raw_obs"] |= {"hand": hand, "target": "r-0", "played_cards": [], "num_cards": [4, 4]}
    state["raw_legal_actions"] = ["r-0", "r-5", "r-wild", "g-wild", "b-wild", "y-wild"]
    assert EightsAgent(agent).step(state) in state["raw_legal_actions"]


def test_it_plays_in_rlcards_own_loops():
    env, agent = rlcard.make("uno", {"seed": 0}), EightsAgent()
    env.set_agents([agent, agent])
    assert sorted(env.run(is_training=True)[1]) == [-1, 1]
    assert sum(tournament(env, 3)) == 0


def test_another_game_is_refused():
    with pytest.raises(ValueError, match="only RLCard's uno"):
        EightsAgent("greedy").step(rlcard.make("leduc-holdem").reset()[0])


def test_an_illegal_move_is_refused():
    class Stubborn:
        def act(self, view):
            return "pass"

    env = rlcard.make("uno", {"seed": 0})
    env.set_agents([EightsAgent(Stubborn())] * 2)
    with pytest.raises(ValueError, match="played 'pass', but the legal moves are"):
        env.run()


def test_the_manuals_code_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (Path(__file__).parents[2] / "docs" / "rlcard.md").read_text("utf-8")
    programs = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert programs
    for program in programs:
        exec(re.sub(r"minutes=2", "decisions=1", re.sub(r"\b[25]000\b", "4", program)), {})
