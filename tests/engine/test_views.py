"""Views as frontends write them: loosely spelled, under house rules, or wrong."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from playing import DECKS, random_play, seeded

from eights.engine import FEATURES, MOVES, Game, observe

REQUIRED = {
    "game": "crazy_eights",
    "seat": 0,
    "hand": ["7H", "8S", "KD", "3C", "4C", "TS", "QH"],
    "hand_sizes": [7, 7],
    "top": "7D",
    "suit": "D",
    "legal": ["KD", "7H", "8S"],
}
VIEW = REQUIRED | {
    "turn": 0,
    "discards": ["2D"],
    "stock": 36,
    "scores": [0, 35],
    "target": 100,
    "debt": 0,
    "direction": 1,
    "calls": "auto",
    "starter": "2D",
    "history": [{"seat": 1, "move": "draw", "took": 1}, {"seat": 1, "move": "7D"}],
}

JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 60)
    | st.integers()
    | st.floats()
    | st.text(max_size=4)
    | st.sampled_from([*MOVES, "black_jack", "manual", "penalty"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["seat", "move", "took"]), inner)
    ),
    max_leaves=5,
)


def assert_sound(observation):
    assert np.isfinite(observation).all()
    for feature in ("next_holds", "previous_holds"):
        assert 0 <= observation[FEATURES[feature]].min() <= observation[FEATURES[feature]].max() <= 1


def test_the_seven_required_keys_are_enough_and_the_rest_are_marked_missing():
    assert observe(REQUIRED)[FEATURES["missing"]].all()
    assert not observe(VIEW)[FEATURES["missing"]].any()


def test_spelling_order_json_text_and_extra_keys_change_nothing():
    loose = VIEW | {
        "hand": ["q♥", "10s", "4c", "3♣", "kd", "8♠", "7h"],
        "top": "7♦",
        "suit": "diamonds",
        "legal": ["8s", "7♥", "Kd"],
        "history": [{"seat": 1, "move": "Draw", "took": 1, "at": "noon"}, {"seat": 1.0, "move": "7d"}],
        "table_colour": "green",
    }
    assert np.array_equal(observe(loose), observe(VIEW))
    assert np.array_equal(observe(json.dumps(loose) + "\r\n"), observe(VIEW))


@pytest.mark.parametrize("key", REQUIRED)
def test_a_missing_required_key_is_named(key):
    with pytest.raises(ValueError, match=f"^bad view: {key}: "):
        observe({name: value for name, value in VIEW.items() if name != key})


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("game", "whot"),
        *(("seat", seat) for seat in (-1, 2, 6, "0", True, 0.5)),
        *(("hand", [card, *VIEW["hand"][1:]]) for card in ("1H", "8S", "X1", "draw", 32)),
        *(("hand_sizes", sizes) for sizes in ([7], [6, 7], [7, -1], [7, 45], [7, 300], [7] * 11)),
        *(("top", card) for card in ("7H", "X2", None)),
        ("suit", "X"),
        *(("legal", [move]) for move in ("2C", "end", "fold")),
        ("turn", 2),
        *(("discards", cards) for cards in (["7D"], ["2D", "2d"], ["QH"])),
        ("stock", 55),
        ("scores", [1]),
        ("target", 0),
        ("debt", -2),
        ("direction", 0),
        ("calls", "loud"),
        ("starter", "draw"),
        ("history", [{"seat": 2, "move": "draw"}]),
        ("history", [{"seat": 1, "move": "cheat"}]),
        ("history", [{"seat": 1, "move": "draw", "took": 109}]),
        ("history", [{"seat": 1, "move": "pass"}] * 10_001),
    ],
)
def test_a_wrong_field_is_named_in_one_line(field, value):
    with pytest.raises(ValueError, match=rf"^bad view: {field}\b[^\n]*$"):
        observe(VIEW | {field: value})


@pytest.mark.parametrize("view", [None, [], 3, "", "{", b"\xff"])
def test_what_is_no_view_at_all_is_refused(view):
    with pytest.raises(ValueError, match=r"bad view: .*JSON"):
        observe(view)


@seeded(400)
@given(changes=st.dictionaries(st.sampled_from(list(VIEW)), JSON, min_size=1, max_size=2))
def test_any_json_in_any_field_gives_features_or_names_a_field(changes):
    try:
        observation = observe(VIEW | changes)
    except ValueError as error:
        refusal = str(error)
    else:
        assert_sound(observation)
        return
    assert refusal.removeprefix("bad view: ").startswith(tuple(VIEW))
    assert "\n" not in refusal


@seeded(200)
@given(
    name=st.sampled_from(list(DECKS)),
    seed=st.integers(0, 99),
    events=st.lists(
        st.tuples(
            st.integers(0, 2),
            st.sampled_from(MOVES) | st.sampled_from(["draw", "pass", "penalty"]),
            st.sampled_from([None, 0, 1, 2, 7, 54]),
        ),
        max_size=12,
    ),
    repeats=st.sampled_from([1, 1, 40]),
    starter=st.none() | st.sampled_from(DECKS["black_jack"]),
)
def test_no_impossible_history_stops_the_features_or_changes_the_table(name, seed, events, repeats, starter):
    *_, game = random_play(Game(name, 3, seed), seed, moves=seed % 30)
    view = game.view(game.turn)
    invented = [{"seat": seat, "move": move, "took": took} for seat, move, took in events] * repeats
    history = view["history"][: seed % 7] + invented + view["history"][seed % 11 :]
    observation = observe(view | {"history": history, "starter": starter})
    assert_sound(observation)
    for feature in ("hand", "pile", "top_rank", "suit", "hand_sizes", "stock", "debt"):
        assert np.array_equal(observation[FEATURES[feature]], game.observation(game.turn)[FEATURES[feature]])


def test_a_rival_who_drew_by_choice_and_then_proves_it_is_no_longer_trusted():
    moves = [{"seat": 1, "move": "draw", "took": 1}, {"seat": 1, "move": "9D"}, {"seat": 1, "move": "7D"}]
    observation = observe(VIEW | {"history": moves, "discards": ["2D", "9D"], "hand_sizes": [7, 6]})
    assert observation[FEATURES["next_holds"]][MOVES.index("3D")] == pytest.approx(6 / 42)
