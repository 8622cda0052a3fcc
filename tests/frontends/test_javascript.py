"""The npm package as `npm pack` makes it, held against Python in Node."""

import contextlib
import json
import random
import re

import numpy as np
import onnx
import pytest
from house_tables import any_changes
from hypothesis import given
from npm_package import ROOT, assert_same_as_python
from onnx import TensorProto, helper, numpy_helper
from playing import seeded
from sample_views import (
    AS_TYPED,
    REQUIRED,
    UNO_AS_TYPED,
    UNO_VIEW,
    VIEW,
    WRONG_VIEWS,
    damaged_views,
    foreign_views,
)
from views_everywhere import views_everywhere
from write_vectors import VECTORS

from eights.agents import LEVELS, load
from eights.agents.networks.levels import FRAILTIES, Frailty
from eights.agents.networks.opponent_file import metadata_for
from eights.engine import MOVES, Game, history_of, moves_of, observe
from eights.engine.knowledge.layout import OBSERVATION_SIZES
from eights.engine.rules.house import KEYS
from eights.engine.rules.variants import GAMES, variant_of

CHAMPION = ROOT / "models" / "crazy_eights.onnx"


def save_linear(path, games, version, outputs=("logits", "value"), value_operator="Sigmoid"):
    """An opponent with random weights, whose answer changes with every number that it is shown."""
    size, actions = OBSERVATION_SIZES[version], 58 if version == 1 else 64
    weights = np.random.default_rng(0).normal(0, 0.1, (size, actions + 1)).astype(np.float32)
    nodes = [
        helper.make_node("MatMul", ["observation", "policy"], ["logits"]),
        helper.make_node("MatMul", ["observation", "critic"], ["sum"]),
        helper.make_node("Sub", ["sum", "one"], ["odds"]),
        helper.make_node(value_operator, ["odds"], ["value"]),
    ]
    constants = {"policy": weights[:, 1:], "critic": weights[:, 0], "one": np.ones(1, np.float32)}
    graph = helper.make_graph(
        nodes,
        "linear",
        [
            helper.make_tensor_value_info("observation", TensorProto.FLOAT, ["batch", size]),
            helper.make_tensor_value_info("action_mask", TensorProto.BOOL, ["batch", actions]),
        ],
        list(map(helper.make_empty_tensor_value_info, outputs)),
        [numpy_helper.from_array(array, name) for name, array in constants.items()],
    )
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 15)])
    helper.set_model_props(model, metadata_for(games, version, "{}"))
    onnx.save(model, path)
    return str(path)


@pytest.fixture(scope="module")
def linear(app):
    return save_linear(app / "linear.onnx", GAMES, 3)


def assert_same_answers_and_refusals(node, views, source):
    """Return the views that were accepted."""
    accepted = []
    for view, answer in zip(views, node("advise", {"views": views, "source": source}), strict=True):
        if "error" in answer:
            field = re.match("bad view: (house_rules: [a-z_ ]+: |[^:]+: )", answer["error"])[0]
            with pytest.raises(ValueError, match=f"^{re.escape(field)}"):
                observe(view) if view["legal"] else load(source).act(view)
        else:
            assert_same_as_python([view], [answer], source)
            accepted.append(view)
    return accepted


def test_node_gives_the_test_vectors(node):
    vectors = json.loads(VECTORS.read_text())["vectors"]
    answers = node("advise", {"views": [vector["view"] for vector in vectors]})
    for vector, answer, logits in zip(vectors, answers, node("logits", vectors), strict=True):
        assert np.array_equal(
            answer["observation"][: len(vector["observation"])], np.float32(vector["observation"])
        )
        assert logits == pytest.approx(vector["logits"], abs=1e-3, rel=0)
        assert answer["win_chance"] == pytest.approx(vector["value"], abs=1e-4)
        assert answer["move"] == vector["move"]


def test_the_champion_is_pythons_at_every_table(node):
    views = views_everywhere(4)
    assert_same_as_python(views, node("advise", {"views": views}))


def test_views_with_gaps_and_impossible_histories_are_read_as_python_reads_them(node, linear):
    chooser = random.Random(0)

    def loosened(view):
        kept = (*REQUIRED, "house_rules") if len(observe(view)) == OBSERVATION_SIZES[3] else REQUIRED
        history = list(view["history"])
        for _ in range(chooser.choice([0, 0, 1, 20])):
            common = ["draw", "pass", "penalty", "skip", " Reshuffle"]
            move = chooser.choice([*moves_of(view["game"]), *common * 8])
            event = {"seat": chooser.randrange(len(view["hand_sizes"])), "move": move}
            history.insert(chooser.randint(0, len(history)), event | {"took": chooser.choice([None, 0, 2])})
        changed = view | {"history": history, "legal": view["legal"] + chooser.choice([[], [], ["draw"]])}
        if chooser.random() < 0.3:  # Some rivals have left.
            sizes = enumerate(view["hand_sizes"])
            changed["hand_sizes"] = [
                n * (seat == view["seat"] or chooser.random() < 0.6) for seat, n in sizes
            ]
        return {key: value for key, value in changed.items() if key in kept or chooser.random() < 0.75}

    longest = VIEW | {"history": [{"seat": 0, "move": "draw"}, {"seat": 0, "move": "9S"}] * 5000}
    seatless = VIEW | {"history": [{"move": "reshuffle"}, {"seat": None, "move": "skip"}]}
    own_keys = VIEW | {"seed": "mine", "turn": None, "phase": "playing"}
    views = [
        *map(loosened, views_everywhere(4)),
        *foreign_views()[::6],
        AS_TYPED,
        UNO_AS_TYPED,
        longest,
        seatless,
        own_keys,
    ]
    accepted = assert_same_answers_and_refusals(node, views, linear)
    assert len(accepted) > 0.9 * len(views)
    views = [longest, *accepted[:500:2]]
    for view, history in zip(views, node("histories", views), strict=True):
        assert history == history_of(view).ravel().tolist(), view


@pytest.mark.parametrize(
    ("table", "hand", "wins"),
    [
        ({"match": False}, ["9H"], True),
        ({"match": False}, ["8S"], True),
        ({"match": False}, ["9H", "2C"], False),
        ({"match": True}, ["9H"], False),
        ({"game": "black_jack"}, ["9H"], True),
        ({"game": "black_jack"}, ["QH"], False),
        ({"game": "black_jack", "calls": "manual"}, ["9H"], False),
    ],
    ids=str,
)
def test_a_move_that_wins_a_single_hand_at_once_is_sure_to(node, linear, table, hand, wins):
    view = Game.from_position(hands=[hand, ["3C"]], top="TH", **table).view(0)
    called = view | {"history": [{"seat": 0, "move": "call:last_card"}, {"seat": 1, "move": "TH"}]}
    for options in ({}, {"level": "easy"}):
        answers = node("advise", {"views": [view, called], "source": linear, "options": options})
        assert [answer["win_chance"] == 1 for answer in answers] == [wins, wins or "calls" in table]


def test_a_version_1_opponent_plays_a_house_table_as_in_python(node, tmp_path):
    source = save_linear(tmp_path / "old.onnx", ["crazy_eights"], 1)
    views = [
        view for view in views_everywhere(4) if view["game"] == "crazy_eights" and len(observe(view)) == 830
    ]
    by_greedy = 0
    for view, answer in zip(views, node("advise", {"views": views, "source": source}), strict=True):
        if set(view["legal"]) <= set(MOVES[:58]):
            assert_same_as_python([view], [answer], source)
        else:
            greedy = load("greedy", seed=0)
            assert answer["move"] in {greedy.act(view) for _ in range(40)}
            assert answer["win_chance"] == pytest.approx(load(source).advise(view).win_chance, abs=1e-4)
            by_greedy += 1
    assert by_greedy > 5


@pytest.mark.parametrize("version", [1, 2])
def test_an_older_file_is_refused_with_the_reason_at_a_table_that_it_cannot_see(node, tmp_path, version):
    source = save_linear(tmp_path / "old.onnx", ["crazy_eights"], version)
    views = [VIEW | {"house_rules": {"packs": 2}}, VIEW | {"hand_sizes": [2, 4, 1, 1, 1, 1, 1]}]
    copies, seats = (answer["error"] for answer in node("advise", {"views": views, "source": source}))
    assert f"reads observation version {version}, and a table with copies of a card needs" in copies
    assert "a table with more than 6 seats needs version 3" in seats


@pytest.mark.parametrize("options", [{"temperature": 100}, {"level": "easy"}, {"level": "medium"}], ids=str)
def test_the_champion_alone_names_only_a_suit_that_the_pack_has(node, linear, options):
    rules = {"pack": ["8H", "2H", "3H", "4H", "8S", "2S", "3S", "4S"], "deal": 2}
    game = Game.from_position(hands=[["8H", "8S"], ["3S"]], top="2H", rules=rules)
    game.play("8H")
    asked = {"views": [game.view(0)] * 40, "options": options | {"seed": 0}}
    assert set(node("act", asked)) <= {"suit:H", "suit:S"}
    assert "suit:C" in node("act", asked | {"source": linear})


@pytest.mark.parametrize("game", ["crazy_eights", "uno"])
def test_every_spelling_means_what_it_means_in_python(node, game):
    naming = variant_of(game).naming
    words = [
        *naming.suits,
        *naming.suit_words,
        *naming.ranks,
        *naming.rank_words,
        *naming.jokers,
        "",
        "suit:",
    ]
    words += [*naming.other_suits, *naming.other_ranks, *naming.other_jokers, "♥", "♧", "call:", "last_card"]
    texts = [one + between + other for one in words for between in " -_" for other in words]

    def meaning(parse, text):
        with contextlib.suppress(ValueError):
            return str(parse(text))

    parsers = naming.parse_move, naming.parse_card, naming.parse_suit, naming.parse_rank_or_card
    wanted = [[meaning(parse, text) for parse in parsers] for text in texts]
    assert node("spellings", {"game": game, "texts": texts}) == wanted
    assert {meanings[0] for meanings in wanted} >= set(map(str, range(56)))


def test_rules_are_spelled_and_refused_as_in_python(node, linear):
    values = [
        *(
            None,
            True,
            False,
            0,
            1,
            2,
            7,
            10,
            26,
            32,
            54,
            55,
            1.5,
            [],
            [None],
            [[]],
            [10, "9"],
            ["Q"] * 201,
            {},
        ),
        *(
            "",
            "none",
            " Null",
            "Yes",
            "off",
            "maybe",
            " 3 ",
            "PASS",
            "q",
            "10♠",
            "q ♠ k",
            "8,K;2",
            "['Q', 'K']",
        ),
        *("X1", "QS", "draw", "2: 2, QS=5", "{2:2 K:1}", "2:2:2", ["2:2", "2:3"], {"2": 2.0, "2♥": "5"}),
        *("X", "joker", "x: 5", {"Jokers": 2}, 36, " 32", "32, 7", "7 8 T K", ["T", "K", "8S", "7C"], "[]"),
        *("Same-Rank", "matching", 100, 101, 10_001, "7♥ 7H 8 T K", {"T": 0, "K": 100}, "mau_mau"),
        *("S R", "red 7, wild", "W4", "W", "draw two: 4; +4 = 6", {"skip": 5}, "wild draw four", "7 R"),
        *("wild +4", "wild +4: 6", "D:2 W4:4", "R 7: 3", "wild 4, D2", "+2 +4", [4]),
        *({"2": 0}, {"X1": 2}, {"q": 1, "Q": 2}, {"T": 3, "10": 3}),
    ]
    chooser = random.Random(0)
    rules = [
        *({key: value} for key in [*KEYS, "preset"] for value in values),
        *({"preset": "switch", "points": {"A": 3, "KH": 0}}, {"Preset": "tiny", "pack": 32, "skip": "K"}),
        {"pack": ["7", "8", "T", "K"], "points": "7:0 8:0 T:0 K:0"},
        *("Mau-Mau", " mau mau\r\n", "uno", "ours.toml", "constructor", {}, {"Draw-Limit": 2}),
        *({"skip": "Q", "SKIP": "K"}, {"__proto__": 1}),
    ]
    view = VIEW | {"hand": ["TH", "8S", "KD", "7C"]}
    plain = [view, view | {"game": "black_jack"}, UNO_VIEW]
    views = [chooser.choice(plain) | {"house_rules": changes} for changes in rules]
    views += [UNO_VIEW | {"house_rules": {key: value}} for key in ("skip", "points") for value in values]
    views += [each | {"house_rules": any_changes(chooser, each["game"])} for each in plain * 50]
    assert 200 < len(assert_same_answers_and_refusals(node, views, linear)) < len(views) - 200

    typos = node(
        "advise", {"views": [view | {"house_rules": typo} for typo in ({"draw_limt": 1}, "mao_mao")]}
    )
    assert [typo["error"].split()[-1] for typo in typos] == ["draw_limit", "mau_mau"]


def test_long_text_in_the_rules_is_refused_at_once(node):
    texts = {
        "skip": "2" + " " * 30_000 + "z",
        "pick_up": "2" + " " * 30_000 + "z",
        "wild": "2" + "]" * 30_000 + "z",
    }
    views = [VIEW | {"house_rules": {key: text}} for key, text in texts.items()]
    for key, answer in zip(texts, node("advise", {"views": views}), strict=True):
        assert f"{key}: must be at most 2000 characters long" in answer["error"]


def test_a_wrong_view_is_refused_by_field(node):
    at_a_house_table = {"house_rules": [], "phase": "naming", "drawn": -1, "skips": 2, "passes": "1"}
    wrong = [*WRONG_VIEWS, *((k, VIEW | {"house_rules": {}} | {k: v}) for k, v in at_a_house_table.items())]
    *answers, not_an_object = node("advise", {"views": [*(view for _, view in wrong), [VIEW]]})
    for (field, _), answer in zip(wrong, answers, strict=True):
        assert answer["error"].startswith(f"bad view: {field}: ")
        assert answer["type"] == "RangeError"
    assert not_an_object["error"] == "bad view: must be an object"


def test_a_key_in_another_spelling_is_refused_with_the_right_one(node):
    meant = {"rules": "house_rules", "houseRules": "house_rules", "Hand-Sizes": "hand_sizes"}
    answers = node("advise", {"views": [VIEW | {key: "mau_mau"} for key in meant]})
    assert [answer["error"].split()[-1] for answer in answers] == list(meant.values())


def test_javascript_takes_and_refuses_the_same_damaged_views_as_python(node, linear):
    views = []
    seeded(300)(given(damaged_views())(lambda view: views.append(view)))()
    assert 20 < len(assert_same_answers_and_refusals(node, views, linear)) < len(views) - 20


def test_a_seed_repeats_choices_that_follow_the_probabilities(node, linear):
    def moves(seed):
        return node(
            "act", {"views": [VIEW] * 400, "source": linear, "options": {"temperature": 0.3, "seed": seed}}
        )

    first = moves(1)
    assert first == moves(1) != moves(2)
    shares = {move: first.count(move) / len(first) for move in VIEW["legal"]}
    assert shares == pytest.approx(load(linear, temperature=0.3).advise(VIEW).probabilities, abs=0.08)


@pytest.mark.parametrize("level", FRAILTIES)
def test_a_level_thinks_forgets_and_lapses_as_in_python_and_as_often(node, linear, monkeypatch, level):
    views, frailty = views_everywhere(4), FRAILTIES[level]
    answers = node("advise", {"views": views, "source": linear, "options": {"level": level, "seed": 1}})
    shares = {
        Frailty(0, 0): 1 - frailty.forgets,
        Frailty(1, 0): frailty.forgets - frailty.lapses,
        Frailty(1, 1): frailty.lapses,
    }
    opponent, told_apart = load(linear, level=level), []

    def in_python(mood, view):
        monkeypatch.setitem(FRAILTIES, level, mood)
        advice = opponent.advise(view)
        return advice.probabilities | {"win": advice.win_chance}

    for view, answer in zip(views, answers, strict=True):
        theirs = pytest.approx(answer["probabilities"] | {"win": answer["win_chance"]}, abs=1e-5)
        ours = {mood: in_python(mood, view) for mood in shares}
        moods = [mood for mood in shares if ours[mood] == theirs]
        assert moods, view
        if ours[Frailty(1, 0)] != ours[Frailty(1, 1)]:
            told_apart += moods
    assert len(told_apart) > 100
    assert {mood: told_apart.count(mood) / len(told_apart) for mood in shares} == pytest.approx(
        shares, abs=0.08
    )


def test_the_levels_names_are_pythons(node):
    assert node("levels") == list(LEVELS)


def test_an_exported_file_loads_from_a_path_or_bytes_and_plays_only_its_game(node):
    own, other = node("advise", {"source": str(CHAMPION), "views": [VIEW, VIEW | {"game": "black_jack"}]})
    assert_same_as_python([VIEW], [own])
    assert other["error"] == "game: this opponent plays crazy_eights, not black_jack"
    assert node("fromBytes", {"bytes": list(CHAMPION.read_bytes()), "view": VIEW})["move"] == own["move"]


@pytest.mark.parametrize(
    "form", [{"outputs": ["value", "logits"]}, {"outputs": ["logits"]}, {"value_operator": "Min"}], ids=str
)
def test_outputs_go_by_name_and_a_value_that_is_no_chance_is_left_out(node, tmp_path, form):
    source = save_linear(tmp_path / "odd.onnx", ["crazy_eights"], 1, **form)
    assert_same_as_python([VIEW], node("advise", {"source": source, "views": [VIEW]}), source)


@pytest.mark.parametrize(("operator", "value", "chance"), [("Max", 1 + 1e-7, 1), ("Min", -1e-7, 0)])
def test_a_chance_that_was_rounded_just_past_its_end_is_kept(node, tmp_path, operator, value, chance):
    model, source = onnx.load(CHAMPION), str(tmp_path / "rounded.onnx")
    (last,) = (each for each in model.graph.node if each.output == ["value"])
    last.output[0] = "unrounded"
    model.graph.initializer.append(helper.make_tensor("past", onnx.TensorProto.FLOAT, [], [value]))
    model.graph.node.append(helper.make_node(operator, ["unrounded", "past"], ["value"]))
    onnx.save(model, source)
    (answer,) = node("advise", {"source": source, "views": [VIEW]})
    assert (answer["win_chance"], load(source).advise(VIEW).win_chance) == (chance, chance)


def test_what_cannot_be_loaded_is_refused_with_its_cause(node, tmp_path):
    def with_metadata(name, **changes):
        model = onnx.load(CHAMPION)
        helper.set_model_props(model, {entry.key: entry.value for entry in model.metadata_props} | changes)
        onnx.save(model, tmp_path / name)
        return [str(tmp_path / name)]

    calls = {
        "unknown agent 'greedy'": ["greedy"],
        "temperature must be a number from 0 to 100": ["champion", {"temperature": -1}],
        "level: must be easy or medium or hard": ["champion", {"level": "expert"}],
        "a level or a temperature, not both": ["champion", {"level": "easy", "temperature": 1}],
        "seed must be a whole number": ["champion", {"seed": 0.5}],
        "unknown option 'difficulty'; write level": ["champion", {"difficulty": "easy"}],
        "unknown option 'random_seed'; write seed": ["champion", {"random_seed": 1}],
        "the options are level, temperature, seed, runtime": ["champion", {"rules": "mau_mau"}],
        "the options must be an object": ["champion", "easy"],
        "runtime must be the module": ["champion", {"runtime": "onnxruntime-web"}],
        "no such file": [str(tmp_path / "absent.onnx")],
        "is not a whole, self-contained ONNX model": [str(ROOT / "pyproject.toml")],
        "its metadata names no game": with_metadata("foreign.onnx", game="chess"),
        "its feature_version is 4; this release reads 1": with_metadata("newer.onnx", feature_version="4"),
        "do not fit black_jack": [save_linear(tmp_path / "mislabelled.onnx", ["black_jack"], 1)],
    }
    for cause, answer in zip(calls, node("refusals", list(calls.values())), strict=True):
        assert cause in answer["error"]
