"""The rules in words, and `eights rules`."""

import re

import pytest
from house_tables import any_table

from eights.cli import main
from eights.cli.options import assigned
from eights.engine.rules.house import KEYS, rules_of
from eights.engine.rules.names import PLAYING_CARDS
from eights.engine.rules.options import Options
from eights.engine.rules.sheet import cards_in_words, rule_sheet

BASE = {"draw_limit": 1, "pick_up": {"7": 2}, "reverse": ["A"]}
ANOTHER_VALUE = {
    "pack": 32,
    "jokers": 1,
    "deal": 3,
    "draw_limit": 2,
    "draw_by_choice": True,
    "lay_after_draw": False,
    "empty_stock": "pass",
    "sets": True,
    "stacking": False,
    "pick_up": {"7": 3},
    "starter_acts": True,
    "turn_after_pick_up": True,
    "wild_on_wild": False,
    "only_drawn": True,
    "packs": 2,
    "reverse_skips": True,
    "target": 70,
    "points": {"7": 3},
}


def sheet(**table):
    return dict(rule_sheet(Options(**table)))


def printed(capsys, *arguments):
    assert main(["rules", *arguments]) == 0
    return capsys.readouterr().out


@pytest.mark.parametrize("key", KEYS)
def test_every_key_shows_on_the_sheet(key):
    assert sheet(rules=BASE | {key: ANOTHER_VALUE.get(key, ["Q"])}) != sheet(rules=BASE)


def test_any_rules_are_told_in_sentences_that_any_terminal_can_print():
    for seed in range(200):
        table = any_table(seed)
        for sentences in sheet(game=table["game"], players=table["players"], rules=table["rules"]).values():
            assert all(re.fullmatch(r'[A-Z0-9"][ -~]+\w\.', sentence) for sentence in sentences)


@pytest.mark.parametrize(
    ("cards", "words"),
    [
        ("10", "10s"),
        ("JC JS 2", "2s and black Jacks"),
        ("KD KH QS A", "Aces, the Queen of spades and red Kings"),
        ("7C 7H", "the 7 of clubs and the 7 of hearts"),
    ],
)
def test_cards_are_named_as_players_name_them(cards, words):
    assert cards_in_words(rules_of("crazy_eights", {"skip": cards}).skip, PLAYING_CARDS) == words


def test_mau_mau_in_words():
    told = sheet(rules="mau_mau", players=3)
    assert told["The deal"][:2] == [
        "The pack has 32 cards, 7s to Aces.",
        "Each of the 3 players gets 5 cards.",
    ]
    assert "Draw one card, and then lay any card that fits, or pass." in told["A turn"]
    assert told["Cards with powers"][:3] == [
        "Jacks: wild, and may open a turn on any card; name the suit to be followed.",
        "7s: the next player picks up 2.",
        "8s: the next player misses a go.",
    ]
    assert told["Winning"][-1].startswith("The first to 150 points wins the match.")


def test_a_sheet_says_nothing_of_what_the_table_lacks():
    plain = str(sheet(rules={"wild": None, "names_suit": None}, match=False))
    assert not [word for word in ("wild", "named", "powers", "pick", "Call", "the match") if word in plain]
    assert "scores" not in str(sheet(game="black_jack"))


def test_the_command_reads_a_file_as_people_save_it_and_lets_a_rule_override_it(tmp_path, capsys):
    (tmp_path / "ours.toml").write_bytes('draw_limit = 3\r\nskip = ["q", "10♠"]\r\n'.encode("utf-8-sig"))
    text = printed(capsys, "--rules", str(tmp_path / "ours.toml"), "--rule", "draw-limit=4", "--players", "6")
    assert text.startswith("Crazy Eights, with house rules\n")
    for words in ("Draw up to 4 cards", "The 10 of spades and Queens: the next", "Each of the 6 players"):
        assert words in text


@pytest.mark.parametrize(
    ("repeated", "once"),
    [
        ("skip=Q skip=8", "skip=8,Q"),
        ("skip=[Q] Skip=[8,K]", "skip=8,Q,K"),
        ("pick_up=2:2 pick-up=QS:5", "pick_up=2:2,QS:5"),
        ("pack=2,3 pack=4,5,6", "pack=2,3,4,5,6"),
        ("deal=3 deal=3", "deal=3"),
    ],
)
def test_a_repeated_list_adds_up(repeated, once, capsys):
    assert main(["rules", *(f"--rule={rule}" for rule in repeated.split())]) == 0
    assert capsys.readouterr() == (printed(capsys, "--rule", once), "")


@pytest.mark.parametrize(
    ("first", "last"), [("deal=3", "deal=4"), ("pack=32", "pack=36"), ("skip=Q", "skip=none")]
)
def test_of_any_other_repeated_rule_the_last_counts_with_a_warning(first, last, capsys):
    assert main(["rules", "--rule", first, "--rule", last]) == 0
    out, err = capsys.readouterr()
    assert (out, err) == (
        printed(capsys, "--rule", last),
        f"eights: warning: --rule {last} replaces {first}\n",
    )


def test_a_repeated_training_setting_follows_the_same_rule(capsys):
    typed = ["players=2", "width=8", "players=4-6", "width=16"]
    assert assigned("--set", typed) == {"players": "2,4-6", "width": "16"}
    assert "width=16 replaces width=8" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--rule skips=8", "unknown key 'skips'; the nearest is skip"),
        ("--rule skip", "--rule takes a name, = and a value"),
        ("--rule deal=9 --players 6", "deal: "),
        ("--rules mau_mau --rule skip=2", "skip: "),
        ("--rules mau_mau --game black_jack", "mau_mau"),
    ],
)
def test_bad_rules_get_one_line_and_no_sheet(arguments, cause, capsys):
    assert main(["rules", *arguments.split()]) == 1
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err
