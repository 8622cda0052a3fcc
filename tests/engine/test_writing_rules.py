"""House rules as people write them: loosely spelled, saved on Windows, stored in a record, or wrong."""

import json

import numpy as np
import pytest
from house_tables import every_preset, house_table
from playing import play, position, random_play

from eights.engine import Batch, Game, observe
from eights.engine.rules.house import KEYS, rules_of

CLEAN = {"draw_limit": 1, "skip": ["Q"], "reverse": ["TS"], "names_suit": [], "pick_up": {"2": 2, "QS": 5}}
TOML = """\
# Ours, from the Müllers ♠
draw_limit = 1
skip = ["Q"]
reverse = ["TS"]
names_suit = []

[pick_up]
2 = 2
QS = 5
"""


def in_force(rules, game="crazy_eights"):
    return Game(game, rules=rules).view(0)["house_rules"]


@pytest.mark.parametrize(
    "typed",
    [
        *({"skip": [queen]} for queen in ("q", " Q ")),
        {"skip": ["QC", "q♦", "Q♡", "qs", "Q"]},
        {"skip": ("Q",)},
        *({"reverse": [ten]} for ten in ("10♠", "10s", "t♠\ufe0f")),
        *({"names_suit": none} for none in ("none", "None")),
        {"pick_up": {"q♠": 5, "2": 2.0}},
        {"pick_up": {2: np.int64(2), "QS": 5}},
        {"deal": "none", "cancels": "none"},
    ],
    ids=ascii,
)
def test_any_spelling_gives_the_same_rules(typed):
    assert in_force(CLEAN | typed) == in_force(CLEAN)


def test_a_rank_may_be_a_number():
    assert (
        in_force({"skip": [10, 7, "9"]})
        == in_force({"skip": ["10", "7", "9"]})
        == in_force({"skip": list("79T")})
    )


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("36", 36),
        (list("6789TJQKA"), 36),
        ("8♠, 3 2", ["2", "3", "8S"]),
        ([2, 3, "8s", "2H"], ["2", "3", "8S"]),
    ],
)
def test_a_pack_is_a_size_or_a_list(typed, written):
    assert in_force({"pack": typed, "deal": 2}) == {"pack": written, "deal": 2}


def test_a_rank_means_those_of_its_cards_that_the_pack_has():
    small = {"pack": ["2", "3", "QS", "KH"], "deal": 2}
    written = in_force(small | {"skip": ["Q"], "cover": ["Q"], "pick_up": {"K": 3}})
    assert (
        written
        == in_force(written)
        == in_force(small) | {"skip": ["QS"], "cover": ["Q"], "pick_up": {"KH": 3}}
    )


def test_a_preset_keeps_its_whole_lists_for_a_larger_pack():
    assert rules_of("crazy_eights", "tiny", {"pack": 52}).changes() == {"deal": 3, "empty_stock": "pass"}


@pytest.mark.parametrize("jokers", [1, 2])
@pytest.mark.parametrize("name", ["X", "x", "joker", "Jokers"])
def test_x_or_joker_means_every_joker_in_the_pack(jokers, name):
    typed = {"jokers": jokers, "pick_up": f"2:2, {name}:5", "cannot_finish": f"8 {name}"}
    assert in_force(typed) == {"jokers": jokers, "pick_up": {"2": 2, "X": 5}, "cannot_finish": ["8", "X"]}


@pytest.mark.parametrize("key", KEYS)
def test_text_past_the_limit_is_refused_before_it_is_read(key):
    with pytest.raises(ValueError, match=f"{key}: must be at most 2,000 characters long"):
        observe(Game().view(0) | {"house_rules": {key: "2" + " " * 30_000 + "z"}})


def test_a_run_of_spaces_within_the_limit_is_one_space():
    spaces = " " * 600
    typed = {"skip": f"2{spaces}K{spaces}♠", "pick_up": f"7{spaces}:{spaces}2"}
    assert in_force(typed) == {"skip": ["2", "KS"], "pick_up": {"7": 2}}


def test_none_says_null_and_names_an_empty_list():
    said = {"lay_after_draw": True} | dict.fromkeys(["deal", "draw_limit", "pick_up", "cover"], "none")
    meant = {"lay_after_draw": True, "deal": None, "draw_limit": None, "pick_up": {}, "cover": []}
    assert in_force(said, "black_jack") == meant


@pytest.mark.parametrize("name", ["Mau-Mau", "mau mau", " MAU_MAU\r\n"])
def test_a_presets_name_may_be_spelled_as_people_do(name):
    assert in_force(name) == in_force("mau_mau")


@pytest.mark.parametrize("as_given", [str, lambda path: path], ids=["text", "path"])
@pytest.mark.parametrize(
    "text",
    [
        TOML,
        "\ufeff" + TOML.replace("\n", "\r\n"),
        TOML.replace('"Q"', "'q'").replace("TS", "10♠").replace("[]", '"none"'),
    ],
    ids=["clean", "windows", "loose"],
)
def test_a_file_as_people_save_it_plays_like_a_clean_one(tmp_path, text, as_given):
    path = tmp_path / "our rules.toml"
    path.write_bytes(text.encode())
    assert in_force(as_given(path)) == in_force(CLEAN)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"skip = [Q]", "line 1"),
        (TOML.encode("utf-16"), "UTF-8"),
        (b"draw_limit = 1\ndraw_limit = 2\n", "line 2"),
        (b"draw_limt = 1", "draw_limt.*draw_limit"),
        (b"#" * 20_000_000, "large|long|bytes"),
        (b"a." * 20_000 + b"a = 1", "over 100 dots"),
        (None, "ours.toml"),
    ],
    ids=["not_toml", "utf_16", "twice", "typo", "huge", "dotted", "absent"],
)
def test_a_wrong_file_gets_one_line_that_names_the_cause(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "ours.toml").write_bytes(content)
    with pytest.raises(ValueError, match=f"^[^\n]*({cause})[^\n]*$"):
        Game(rules=str(tmp_path / "ours.toml"))


@pytest.mark.parametrize(
    ("rules", "named"),
    [
        ({"draw_limt": 1}, "draw_limt draw_limit"),
        ({"skips": ["Q"]}, "skips skip"),
        *(
            ({"pack": pack}, "pack")
            for pack in (104, 40, "40", "big", None, True, [], ["2", "3S"], ["2", "3", "X"])
        ),
        *(({"jokers": jokers}, "jokers") for jokers in (-1, 3, 1.5, True)),
        *(({"deal": deal}, "deal") for deal in (1, 0, 26, 2**70, [5])),
        ({"pack": 32, "deal": 16}, "deal"),
        *(({"draw_limit": limit}, "draw_limit") for limit in (0, -1, 55, True, float("nan"))),
        *(({key: "maybe"}, key) for key in ("draw_by_choice", "lay_after_draw", "sets", "stacking")),
        ({"empty_stock": "stop"}, "empty_stock reshuffle"),
        *(({"skip": [card]}, "skip") for card in ("1", "ZZ", "draw", "suit:H", "", ["Q"], 11)),
        *(({key: ["X1"]}, key) for key in ("wild", "names_suit", "cancels", "skip", "reverse", "cover")),
        ({"jokers": 2, "pick_up": {"X1": 5}}, "pick_up Joker"),
        ({"jokers": 2, "cannot_finish": ["X2"]}, "cannot_finish Joker"),
        ({"jokers": 2, "skip": ["X"]}, "skip Joker"),
        ({"pick_up": {"X": 5}}, "pick_up jokers"),
        ({"cover": ["QS"]}, "cover"),
        ({"pack": ["2", "3", "8S"], "wild": ["8H"]}, "wild pack 8H"),
        ({"pack": ["2", "3", "8S"], "wild": ["8C", "8D", "8H", "8S"]}, "wild pack 8C"),
        ({"pack": 32, "skip": ["2"]}, "skip pack"),
        ({"pack": 32, "pick_up": {"6S": 1}}, "pick_up pack"),
        ({"wild": list("A234567")}, "wild"),
        ({"pack": 32, "jokers": 1, "wild": list("789T")}, "wild"),
        ({"lay_after_draw": False}, "lay_after_draw draw_limit"),
        ({"lay_after_draw": False, "draw_limit": 2}, "lay_after_draw draw_limit"),
        ({"pick_up": {"K": 5}, "cancels": ["KH"]}, "pick_up cancels KH"),
        ({"cover": ["Q"], "pick_up": {"QS": 5}}, "cover pick_up"),
        ({"cover": ["Q"], "cancels": ["QS"]}, "cover cancels"),
        ({"cover": ["8"]}, "cover names_suit"),
        *(({"pick_up": {"2": amount}}, "pick_up") for amount in (0, 55, -2, 1.5, None, True)),
        ({"pick_up": ["2"]}, "pick_up"),
        ("mao_mao", "mao_mao mau_mau"),
        *((wrong, "rules") for wrong in (5, ["mau_mau"], True)),
        pytest.param({"x\n" * 10_000: 1}, "", id="long key"),
        pytest.param({"skip": ["x\n" * 10_000]}, "skip", id="long card"),
    ],
    ids=str,
)
def test_wrong_rules_get_one_short_line_that_names_the_keys(rules, named):
    with pytest.raises(ValueError, match=r"^[^\n]{1,300}$") as refusal:
        Game(rules=rules)
    assert [word for word in named.split() if word not in str(refusal.value)] == []


def test_the_largest_deal_depends_on_the_seats():
    Game(players=6, rules="mau_mau")
    with pytest.raises(ValueError, match="deal"):
        Game(players=3, rules="tiny")
    with pytest.raises(ValueError, match="deal"):
        Batch("black_jack", players=5, rules={"pack": 32})


@every_preset
def test_a_preset_is_refused_with_black_jack(preset):
    with pytest.raises(ValueError, match=f"{preset}.*(crazy_eights|Crazy Eights)"):
        Game("black_jack", rules=preset)


@pytest.mark.parametrize(
    ("rules", "changes", "cause"),
    [
        ("mau_mau", {"top": "5H"}, "5H"),
        ({"jokers": 1}, {"top": "X2", "suit": "H"}, "X2"),
        ({}, {"debt": 2}, "debt"),
    ],
)
def test_a_position_that_the_rules_cannot_reach_is_refused(rules, changes, cause):
    with pytest.raises(ValueError, match=cause):
        Game.from_position(**{"hands": [["7C"], ["9D"]], "top": "TH", "rules": rules} | changes)


def test_a_position_may_have_the_debt_and_direction_that_its_rules_allow():
    game = position("crazy_eights", "9H | 4D | 6C", "2H", rules="action_cards", debt=4, direction=-1)
    assert (play(game, "draw").turn, game.view(0)["hand_sizes"]) == (2, [5, 1, 1])


def test_the_rules_given_and_the_rules_returned_are_the_callers_to_change():
    rules = {"skip": ["Q"]}
    game = Game(rules=rules)
    for lists in (rules, game.view(0)["house_rules"], game.record()["rules"]):
        lists["skip"].append("K")
    assert game.view(0)["house_rules"] == game.record()["rules"] == {"skip": ["Q"]}


def test_a_record_keeps_its_rules_through_json():
    for seed in range(60):
        *_, game = random_play(Game(**house_table(seed), seed=seed), seed, moves=40)
        restored = Game.from_record(json.dumps(game.record()))
        assert game.record()["version"] == 2
        assert (restored.record(), restored.view(game.turn)) == (game.record(), game.view(game.turn))


def test_a_record_outlives_the_file_of_its_rules(tmp_path):
    (tmp_path / "ours.toml").write_text(TOML, "utf-8")
    record = Game(rules=tmp_path / "ours.toml").record()
    (tmp_path / "ours.toml").unlink()
    assert Game.from_record(json.dumps(record)).view(0)["house_rules"] == in_force(CLEAN)


def test_a_record_or_a_view_never_opens_a_file(tmp_path):
    (tmp_path / "ours.toml").write_text(TOML, "utf-8")
    game, path = Game(seed=1, rules=CLEAN), str(tmp_path / "ours.toml")
    with pytest.raises(ValueError, match=r"^damaged record: .*(rules|preset)"):
        Game.from_record(game.record() | {"rules": path})
    with pytest.raises(ValueError, match=r"^bad view: house_rules"):
        observe(game.view(0) | {"house_rules": path})


def test_a_view_may_name_a_preset_and_an_apps_own_key_is_ignored():
    game = Game(seed=1, rules="switch")
    view = game.view(game.turn) | {"house_rules": "Switch", "variant": {"ours": 1}}
    assert np.array_equal(observe(view), game.observation(game.turn))


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *(("house_rules", rules) for rules in ("uno", {"skip": ["ZZ"]}, {"drawlimit": 1}, [], 3)),
        *(("phase", phase) for phase in ("naming", 0)),
        *((key, value) for key in ("drawn", "skips", "passes") for value in (-1, 1000, "1")),
        ("top", "5H"),
    ],
)
def test_a_wrong_field_of_a_house_view_is_named_in_one_line(field, value):
    game = Game(seed=1, rules="mau_mau")
    with pytest.raises(ValueError, match=rf"^bad view: {field}\b[^\n]*$"):
        observe(game.view(game.turn) | {field: value})
