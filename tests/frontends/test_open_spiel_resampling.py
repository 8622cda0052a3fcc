"""`resample_from_infostate` gives a real history that fits what one seat knows, and uses nothing else."""

import json
import random
from collections import Counter

import numpy as np
import pyspiel
import pytest
from house_tables import any_table
from open_spiel.python.algorithms import ismcts, mcts

from eights.frontends.open_spiel import view_of


def game_at(table, folder):
    lines = (f"{key} = {as_toml(value)}\n" for key, value in table.pop("rules").items())
    (folder / "rules.toml").write_text("".join(lines))
    table.pop("match", None)
    return pyspiel.load_game("eights", table | {"rules": str(folder / "rules.toml")})


def as_toml(value):
    return json.dumps("none" if value is None else value, separators=(", ", " = "))


def after_moves(game, moves, chooser):
    """The last state with a seat to move, within so many random moves."""
    state = game.new_initial_state()
    for _ in range(moves + 1):
        while state.is_chance_node():
            state.apply_action(chooser.choices(*zip(*state.chance_outcomes(), strict=True))[0])
        if state.is_terminal():
            break
        last, state = state, state.child(chooser.choice(state.legal_actions()))
    return last


def after(name, actions):
    state = pyspiel.load_game(name).new_initial_state()
    for action in actions.split():
        state.apply_action(state.string_to_action(action))
    return state


@pytest.mark.parametrize("seed", range(24))
def test_the_seat_cannot_tell_it_from_the_true_state_under_any_rules(seed, tmp_path):
    chooser = random.Random(seed)
    state = after_moves(game_at(any_table(seed), tmp_path), chooser.choice([10, 60]), chooser)
    seat = state.current_player()
    other = state.resample_from_infostate(seat, chooser.random)
    assert other.information_state_string(seat) == state.information_state_string(seat)
    assert view_of(other, seat) == view_of(state, seat)


def test_it_does_not_depend_on_the_hidden_cards():
    def resampled(hidden, drawn):
        state = after("eights(game=uno)", f"lead:1  1R 1R 2R 3R 3R 4R 4R  {hidden}  9G  draw {drawn} pass")
        return str(state.resample_from_infostate(0, random.Random(0).random))

    assert resampled("1Y 2Y 3Y 4Y 5Y 6Y 7Y", "8Y") == resampled("1G 1G 2B 3B WW WW W4", "0B")


def test_the_hands_that_fit_are_as_likely_and_a_forced_draw_rules_out_the_others():
    def hands_of_the_rival(moves):
        state, sampler = after("eights(rules=tiny)", f"lead:1  {moves}"), random.Random(0).random
        others = (state.resample_from_infostate(0, sampler) for _ in range(120))
        return Counter(" ".join(view_of(other, 1)["hand"]) for other in others)

    unseen = hands_of_the_rival("2C 3C 3H  2D 3D 3S  2H  2D")  # It holds two of 3D, 2S, 3S and 8S.
    assert len(unseen) == 6
    assert all(8 <= times <= 34 for times in unseen.values())
    assert list(hands_of_the_rival("2C 2D 2S  3C 3D 3S  2H  draw 3H 3H")) == ["3C 3D 3S"]


def test_open_spiels_ismcts_runs():
    game, rng = pyspiel.load_game("eights(game=uno,max_moves=12)"), np.random.RandomState(0)
    bot = ismcts.ISMCTSBot(
        game, mcts.RandomRolloutEvaluator(1, rng), 2, 8, random_state=rng, allow_inconsistent_action_sets=True
    )
    state = after(str(game), "lead:0  1R 1R 2R 3R 3R 4G 5G  1Y 2Y 3Y 4Y 5Y 6Y 7Y  9G")
    assert state.action_to_string(bot.step(state)) in ("4G", "5G", "draw")


def test_a_state_in_which_chance_is_to_move_is_refused():
    with pytest.raises(ValueError, match="while chance is to move"):
        after("eights", "lead:0").resample_from_infostate(0, random.random)
