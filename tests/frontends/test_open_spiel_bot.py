import random

import numpy as np
import pyspiel
import pytest

from eights.engine import Game, observe
from eights.engine.rules.house import PRESETS
from eights.frontends.open_spiel import EightsBot, view_of


def deal_on(state, chooser):
    while state.is_chance_node():
        state.apply_action(chooser.choice(state.legal_actions()))
    return state


def dealt(rules="players=2", seed=0):
    return deal_on(pyspiel.load_game(f"crazy_eights({rules})").new_initial_state(), random.Random(seed))


def as_open_spiel_observes(state, seat):
    """The hand, top card, suit and other hands' sizes in OpenSpiel's own observation."""
    packs = 1 if state.num_players() <= 5 else 2
    cards = ["23456789TJQKA"[card // 4] + "CDHS"[card % 4] for card in range(52)]
    copies, top, suit, sizes = np.split(
        state.observation_tensor(seat), 52 * (packs + 1) + np.array([0, 52, 56])
    )
    hand = np.repeat(cards, copies.reshape(52, -1).argmax(axis=1)).tolist()
    sizes = np.flatnonzero(sizes)[: state.num_players() - 1] % (52 * packs + 1)
    return sorted(hand), cards[top.argmax()], "CDHS"[suit.argmax()], sizes.tolist()


@pytest.mark.parametrize(
    "rules",
    [
        "players=2",
        "players=5,use_special_cards=true",
        "players=3,reshuffle=true,max_draw_cards=2",
        "players=4,reshuffle=true,use_special_cards=true",
        "players=6,reshuffle=true",
        "players=10,use_special_cards=true",
    ],
)
def test_the_view_is_true_and_the_move_legal_under_each_of_its_rules(rules):
    bot, chooser = EightsBot(), random.Random(rules)
    for seed in range(3):
        state = dealt(rules, seed)
        while not state.is_terminal():
            seat = state.current_player()
            view = view_of(state, seat)
            others = view["hand_sizes"][seat + 1 :] + view["hand_sizes"][:seat]
            assert (sorted(view["hand"]), view["top"], view["suit"], others) == as_open_spiel_observes(
                state, seat
            )
            assert f"cards left in deck: {view['stock']}\n" in str(state)
            in_pack = 52 if state.num_players() <= 5 else 104
            assert len(view["discards"]) == in_pack - 1 - view["stock"] - sum(view["hand_sizes"])
            assert (view["direction"] == -1) == ("is clockwise" in state.observation_string(seat))

            action = bot.step(state)
            assert action in state.legal_actions()
            state.apply_action(chooser.choice(state.legal_actions()) if seat else action)
            deal_on(state, chooser)


class Spy:
    """Plays at random, and keeps the last view that it was sent."""

    def __init__(self):
        self.chooser, self.view = random.Random(0), None

    def act(self, view):
        self.view = view
        return self.chooser.choice(view["legal"])


@pytest.mark.parametrize(
    "rules",
    [
        "players=2",
        "players=5,max_draw_cards=1",
        "players=2,max_draw_cards=100,reshuffle=true",
        "players=3,use_special_cards=true",
        "players=4,use_special_cards=true,reshuffle=true,max_draw_cards=3,max_turns=30",
        "players=6",
        "players=8,reshuffle=true,max_turns=60",
        "players=10,use_special_cards=true,reshuffle=true,max_draw_cards=3,max_turns=60",
    ],
)
def test_the_rules_that_it_adds_give_open_spiels_own_legal_moves_and_draws(rules):
    spy, compared, debts = Spy(), 0, set()
    bot = EightsBot(spy)
    for seed in range(4):
        state = dealt(rules, seed)
        while not state.is_terminal():
            seat, plain, spy.view = state.current_player(), view_of(state, state.current_player()), None
            state.apply_action(bot.step(state))
            deal_on(state, spy.chooser)
            if spy.view:
                assert plain.get("house_rules") == ({"packs": 2} if state.num_players() > 5 else None)
                assert spy.view == plain | {key: spy.view[key] for key in ("house_rules", "debt")}
                ours = Game.from_view(spy.view, seed=0)
                assert set(ours.legal) == set(plain["legal"])
                if (event := view_of(state, seat)["history"][-1])["move"] == "draw" and not ours.over:
                    ours.play("draw")
                    assert event in ours.view(seat)["history"][-1:]
                compared += 1
                debts.add(spy.view["debt"])
    assert compared > 50
    assert (max(debts) > 0) == ("special" in rules)


def test_its_default_game_is_our_preset():
    spy = Spy()
    EightsBot(spy).step(dealt())
    assert spy.view["house_rules"] == PRESETS["open_spiel"]


def test_it_sees_what_our_engine_would_and_nothing_hidden():
    def dealt_against(hidden):
        state = pyspiel.load_game("crazy_eights(players=2)").new_initial_state()
        state.apply_action(state.string_to_action("Decide Player 1 to be the dealer"))
        cards = [card for pair in zip(ours, hidden, strict=True) for card in pair]
        for card in (*cards, "8C", "5H"):
            state.apply_action(state.string_to_action(f"Deal {card[::-1]}"))
        return view_of(state, 0)

    ours, theirs = ["2H", "5C", "8S", "KD", "QD", "JD", "TD"], [rank + "C" for rank in "234679T"]
    view = dealt_against(theirs)
    assert view == dealt_against([rank + "S" for rank in "A234567"])
    at_home = Game.from_position("crazy_eights", hands=[ours, theirs], top="5H", match=False).view(0)
    assert view["legal"] == [*sorted(at_home["legal"], key=lambda card: int(card[0])), "draw"]
    assert np.array_equal(observe(view | {"legal": at_home["legal"]}), observe(at_home))


def test_it_plays_in_open_spiels_own_compiled_loop():
    state = pyspiel.load_game("crazy_eights(players=2)").new_initial_state()
    pyspiel.evaluate_bots(state, [EightsBot(), pyspiel.make_uniform_random_bot(1, 1)], 0)
    assert state.is_terminal()


def test_its_policy_is_what_it_plays_by():
    state = next(state for seed in range(99) if len((state := dealt(seed=seed)).legal_actions()) > 3)
    policy, action = EightsBot().step_with_policy(state)
    assert dict(policy) == {legal: legal == action for legal in state.legal_actions()}

    loose, twin = (EightsBot(seed=1, temperature=50) for _ in range(2))
    played = [loose.step(state) for _ in range(60)]
    assert played == [twin.step(state) for _ in range(60)]
    assert set(played) == {action for action, chance in loose.get_policy(state) if chance}
    assert EightsBot(level="easy").agent.level == "easy"
    assert not EightsBot("greedy").provides_policy()


@pytest.mark.parametrize(
    ("state", "cause"),
    [
        (lambda: pyspiel.load_game("tic_tac_toe").new_initial_state(), "not tic_tac_toe"),
        (lambda: dealt("players=11"), "at tables of 2 to 10, not 11"),
        (lambda: pyspiel.load_game("crazy_eights(players=2)").new_initial_state(), "no move to choose"),
    ],
)
def test_what_it_cannot_play_is_refused_with_its_cause(state, cause):
    with pytest.raises(ValueError, match=cause):
        EightsBot().step(state())
