"""`Memory`, in Python and in JavaScript: told what everyone saw, it writes the view that `Game` writes."""

import copy
import json
import random

import numpy as np
import pytest
from views_everywhere import EVERY_TABLE, RANDOM_TABLES, WIDE_TABLES

from eights.engine import FEATURES, MOVES, Game, Memory, moves_of, observe

HAND = ["2C", "3C", "4C", "5C", "6C", "7C", "9C"]
UNO_HAND = ["1Y", "1Y", "2Y", "3G", "4G", "SB", "WW"]
SAVED = {
    "format": "eights-memory",
    "version": 1,
    "game": "crazy_eights",
    "players": 2,
    "starter": "TH",
    "rules": "action_cards",
    "calls": "auto",
    "scores": [5, 0],
    "target": 100,
    "events": [{"seat": 0, "move": "2H"}, {"seat": 1, "move": "draw", "took": 2}],
}
"""Version 1. Users have stored such data, so it must always open."""


def in_python(game, options, calls):
    def attempt(work, *given, **named):
        try:
            return work(*given, **named)
        except ValueError as error:
            return {"error": str(error)}

    memory = attempt(Memory, game, **options)
    if isinstance(memory, dict):
        return memory

    def save():
        return json.loads(json.dumps(memory.to_dict()))

    def restore(*saved):
        nonlocal memory
        memory = Memory.from_dict(*saved or [save()])

    own = {"save": save, "restore": restore}
    return [attempt(own.get(method) or getattr(memory, method), *given) for method, *given in calls]


@pytest.fixture(scope="module", params=["python", "javascript"])
def remember(request):
    """Makes one memory, and gives the result or the error of each call of its methods."""
    if request.param == "python":
        return in_python
    node = request.getfixturevalue("node")
    return lambda game, options, calls: node("remember", {"game": game, "options": options, "calls": calls})


def test_it_writes_the_games_own_views_without_being_told_how_many_cards_were_taken(remember):
    compared = 0
    for seed, table in enumerate(EVERY_TABLE[::4]):
        game, chooser = Game(**table, seed=seed), random.Random(seed)
        first = game.view(0)
        options = {key: first[key] for key in ("starter", "calls", "scores", "target")}
        options |= {"players": table["players"], "rules": table.get("rules")}
        calls, wanted, told = [], [], 0
        while len(calls) < 100 and not game.over and not game.between_hands:
            view = game.view(game.turn)
            calls += [["see", event["seat"], event["move"]] for event in view["history"][told:]]
            told = len(view["history"])
            calls += [["restore"]] * (chooser.random() < 0.05)
            if chooser.random() < 0.3:
                calls.append(["view", game.turn, view["hand"], view["legal"]])
                wanted.append(view)
            move = chooser.choice(game.legal)
            calls += [["see", game.turn, move]] * (move in ("end", "call:none"))
            game.play_and_pause(move)

        written = [result for result in remember(table["game"], options, calls) if result is not None]
        for view, real in zip(written, wanted, strict=True):
            assert view | {"house_rules": None} == real | {"house_rules": None}, table
            assert np.array_equal(observe(view), observe(real))
        compared += len(written)
    assert compared > 300


def test_any_spelling_and_what_apps_log_besides_give_the_same_view(remember):
    def last_view(starter, rules, events):
        calls = [*(["see", *event] for event in events), ["view", 1, HAND, ["draw"]]]
        return remember("crazy_eights", {"starter": starter, "rules": rules}, calls)[-1] | {
            "house_rules": None
        }

    clean = last_view("TH", "action_cards", [(0, "QH"), (0, "8S"), (0, "suit:D")])
    logged = [(0, "q♥"), (0, "end"), (1, "Skip"), (None, "reshuffle"), (0, "8♠"), (0, "suit:diamonds")]
    assert last_view("10♥", "Action-Cards", logged) == clean
    assert (clean["top"], clean["suit"], clean["discards"]) == ("8S", "D", ["TH", "QH"])


@pytest.mark.parametrize("restored", [False, True])
def test_a_turn_that_follows_its_players_own_skip_begins_afresh(remember, restored):
    rules = {"sets": True, "skip": "Q", "draw_by_choice": True}
    hands = [["QH", "QS", "QD", "2C"], ["3C"]]
    game = Game.from_position(hands=hands, top="TH", stock=["4C", "5C"], rules=rules, match=False)
    moves = ["draw", "QH", "end", "QS"]
    for move in moves:
        game.play(move)
    calls = [*(["see", 0, move] for move in moves), *[["restore"]] * restored]
    hand = ["QD", *HAND[:5]]
    *_, view = remember(
        "crazy_eights", {"starter": "TH", "rules": rules}, [*calls, ["view", 0, hand, ["QD", "end"]]]
    )
    assert view["drawn"] == game.view(0)["drawn"] == 0
    assert view["history"] == game.view(0)["history"]


def test_both_languages_save_the_same_data_and_restore_it(remember):
    options = {"starter": "10♥", "players": 2, "rules": "action_cards", "scores": [5, 0], "target": 100}
    look = ["view", 0, HAND[:6], []]
    *_, saved, view = remember(
        "crazy_eights", options, [["see", 0, "2♥"], ["see", 1, "draw"], ["save"], look]
    )
    assert saved == SAVED | {"version": 2}
    for data in (SAVED, "\ufeff" + json.dumps(SAVED, indent=2)):
        assert remember("black_jack", {"starter": "2C"}, [["restore", data], look]) == [None, view]


@pytest.mark.parametrize(
    ("data", "named"),
    [
        *(({key: SAVED[key] for key in SAVED if key != lost}, lost) for lost in SAVED),
        ({}, "format"),
        ([], "object"),
        (json.dumps(SAVED)[:-9], "JSON"),
        (SAVED | {"version": 3}, "version"),
        (SAVED | {"game": "bridge"}, "game"),
        (SAVED | {"players": "2"}, "players"),
        (SAVED | {"scores": [0, None]}, "scores"),
        (SAVED | {"scores": None}, "scores"),
        (SAVED | {"rules": "pyproject.toml"}, "unknown preset"),
        (SAVED | {"events": [{"seat": 0, "move": "2Z"}]}, "events[0].move"),
        (SAVED | {"events": [{"seat": 0, "move": "draw"}]}, "events[0].took"),
        (SAVED | {"events": [{"move": "correct", "hand_sizes": [7], "debt": 0}]}, "events[0].hand_sizes"),
        (SAVED | {"events": [7]}, "events[0]: "),
        (SAVED | {"events": SAVED["events"] * 2}, "events[2].move: 2H is already on top"),
        (SAVED | {"events": [{"seat": 0, "move": "pass"}] * 10_001}, "at most 10000 events"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damaged_data_is_refused_by_field(remember, data, named):
    (refusal,) = remember("crazy_eights", {"starter": "TH"}, [["restore", data]])
    assert refusal["error"].startswith("bad saved memory: ")
    assert named in refusal["error"]


def test_a_version_1_memory_whose_pack_wrote_a_card_twice_still_opens(remember):
    data = SAVED | {"rules": {"Pack": "2 3 4 5 6 7 9 TH 10♥"}}
    *_, view = remember("uno", {"starter": "1R"}, [["restore", data], ["restore"], ["view", 0, HAND[:6], []]])
    assert view["stock"] == 29 - 6 - 9 - 2


def test_a_version_1_memory_in_which_a_card_was_laid_twice_still_opens(remember):
    laid = [{"seat": seat % 2, "move": card} for seat, card in enumerate(["3H", "4H", "3H"])]
    calls = [["restore", SAVED | {"events": laid}], ["restore"], ["view", 0, HAND[:5], []]]
    assert remember("uno", {"starter": "1R"}, calls)[-1]["history"] == laid


def test_null_calls_are_automatic_and_can_be_restored(remember):
    options, look = {"starter": "TH", "calls": None}, ["view", 0, HAND, []]
    before, _, after, _, of_version_1 = remember(
        "black_jack", options, [look, ["restore"], look, ["restore", SAVED | options | {"events": []}], look]
    )
    assert before == after
    assert after["calls"] == of_version_1["calls"] == "auto"


def test_a_copy_may_be_laid_on_its_twin_but_not_one_more_than_the_pack_has(remember):
    calls = [["see", 0, "R7"], ["see", 1, "blue 7"], ["see", 0, "red 7"], ["view", 0, UNO_HAND[:6], []]]
    *_, refusal, view = remember("UNO", {"starter": "7R"}, calls)
    assert refusal["error"] == "bad event: move: 7R appears 3 times in the pile, but the pack has 2"
    assert (view["discards"], view["top"]) == (["7R", "7R"], "7B")


def test_a_correction_begins_the_history_again_and_the_rest_carries_on(remember):
    moves = [(0, "RR"), (2, "draw"), (2, "pass"), (1, "W4"), (1, "green")]
    look = ["view", 0, UNO_HAND[:6], ["draw"]]
    calls = [*(["see", *move] for move in moves), look, ["correct", [6, 10, 8]], look, ["save"]]
    *_, before, _, after, saved = remember("uno", {"starter": "5R", "players": 3}, calls)
    assert (before["debt"], before["direction"], before["suit"]) == (4, -1, "G")
    changes = {
        "hand_sizes": [6, 10, 8],
        "debt": 0,
        "stock": before["stock"] - 4,
        "starter": None,
        "history": [],
    }
    assert after == before | changes
    assert saved["events"][-1] == {"move": "correct", "hand_sizes": [6, 10, 8], "debt": 0}

    calls = [["restore", saved], look, ["correct", [6, 10, 8], 6], ["see", 2, "draw"], look]
    _, restored, _, _, last = remember("crazy_eights", {"starter": "TH"}, calls)
    assert restored == after
    assert (last["history"], last["debt"]) == ([{"seat": 2, "move": "draw", "took": 6}], 0)


def test_a_seat_that_has_left_is_not_seated_and_its_cards_are_stock(remember):
    def first_view(players, *calls):
        return remember(
            "uno", {"starter": "5R", "players": players}, [*calls, ["view", 0, UNO_HAND, ["draw"]]]
        )[-1]

    left, of_two = first_view(3, ["correct", [7, 0, 7]]), first_view(2)
    assert left["stock"] == of_two["stock"] == 93
    assert np.array_equal(observe(left), observe(of_two))


@pytest.mark.parametrize(
    ("rules", "pile", "stock"), [({}, [], 1), ({"empty_stock": "pass"}, ["TH", "2H"], 36)]
)
def test_hands_that_outgrow_the_stock_mean_a_reshuffle_where_the_rules_have_one(remember, rules, pile, stock):
    calls = [
        ["see", 0, "2H"],
        ["see", 0, "3H"],
        ["see", 1, "draw"],
        ["correct", [5, 45]],
        ["view", 0, HAND[:5], []],
    ]
    *_, corrected, view = remember("crazy_eights", {"starter": "TH", "rules": rules}, calls)
    assert (set(view["discards"]), view["stock"], corrected is None) == (set(pile), stock, not pile)


def test_nothing_false_is_inferred_from_a_reshuffle_after_a_correction(remember):
    """The pile was not empty where the history begins, so the stock ran out sooner than it seems to."""
    table = {
        "rules": {"pack": ["2", "3", "4"], "deal": 3, "draw_limit": 1, "draw_by_choice": True},
        "match": False,
    }
    compared = 0
    for seed in range(12):
        game, chooser = Game(**table, seed=seed), random.Random(seed)
        calls, rivals_hands, told = [], [], 0
        for moves in range(40):
            if game.over:
                break
            view = game.view(game.turn)
            calls += [["see", event["seat"], event["move"]] for event in view["history"][told:]]
            calls += [["correct", view["hand_sizes"]]] * (moves == 4)
            calls.append(["view", game.turn, view["hand"], view["legal"]])
            rivals_hands.append(game.view(1 - game.turn)["hand"])
            told = len(view["history"])
            game.play(chooser.choice(game.legal))

        options = {"starter": view["starter"], "rules": table["rules"]}
        for view, hand in zip(
            filter(None, remember("crazy_eights", options, calls)), rivals_hands, strict=True
        ):
            chances = observe(view)[FEATURES["next_holds"]]
            assert all(chances[MOVES.index(card)] > 0 for card in hand), view
            compared += 1
    assert compared > 200


def any_call(chooser, moves, players):
    """Often one that no game would make."""
    if chooser.random() < 0.08:
        return [
            "correct",
            [chooser.choice([0, 1, 3, 9, 20]) for _ in range(players)],
            chooser.choice([0, 0, 4]),
        ]
    if chooser.random() < 0.15:
        return ["save"]
    move = chooser.choice([*moves, *["draw", "draw", "pass", "penalty", "end"] * 6])
    return ["see", chooser.randrange(players), move, chooser.choice([None, None, 0, 1, 9])]


@pytest.mark.parametrize("table", [*WIDE_TABLES[::3], *RANDOM_TABLES[::8]], ids=lambda table: table["game"])
def test_whatever_is_accepted_is_the_same_in_both_languages_and_can_be_restored(node, table):
    game, chooser = table["game"], random.Random(0)
    first = Game(**table, seed=0).view(0)
    options = {"starter": first["starter"], "players": table["players"], "rules": table.get("rules")}
    calls = [any_call(chooser, moves_of(game), table["players"]) for _ in range(150)]
    calls += [["correct", [0] * table["players"]], ["view", 0, [], ["draw"]], ["save"]]

    def comparable(results):
        """Each language writes the rules and words a refusal in its own way."""
        return [each and ("error" in each or each | {"house_rules": None}) for each in results]

    *_, view, saved = ours = in_python(game, options, calls)
    theirs = node("remember", {"game": game, "options": options, "calls": calls})
    assert comparable(ours) == comparable(theirs)
    assert len(saved["events"]) > 30
    again = [["restore", saved], *calls[-2:]]
    assert in_python(game, options, again) == [None, view, saved]
    assert node("remember", {"game": game, "options": options, "calls": again}) == [None, *theirs[-2:]]


def test_a_python_memory_replays_its_hand_only_once(monkeypatch):
    memory = Memory("uno", starter="5R")
    monkeypatch.delattr("eights.engine.knowledge.replay._replay")
    memory.see(1, "draw")
    assert memory.view(0, UNO_HAND, [])["hand_sizes"] == [7, 8]


def test_a_draw_takes_what_it_is_said_to_and_a_waiting_seat_has_no_turn(remember):
    *_, view = remember("crazy_eights", {"starter": "TH"}, [["see", 0, "draw", 3], ["view", 1, HAND, []]])
    assert (view["hand_sizes"], view["stock"], view["turn"]) == ([10, 7], 34, None)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (["see", 2, "draw"], "bad event: seat: there is no seat 2"),
        (["see", None, "draw"], "bad event: seat: "),
        (["see", 0, "fold"], "bad event: move: unknown card or move 'fold'"),
        (["see", 0, "X1"], "bad event: move: crazy_eights has no X1"),
        (["see", 0, "9H"], "bad event: move: 9H is already on top"),
        (["see", 0, "draw", 39], "bad event: took: only 38 cards are left"),
        (["correct", [7, 7, 7]], "bad correction: hand_sizes: must have one entry for each of the 2 seats"),
        (["correct", [7, -1]], "bad correction: hand_sizes[1]: "),
        (["correct", [45, 7]], "bad correction: hand_sizes: the hands cannot hold more than 51"),
        (["correct", [7, 7], "2"], "bad correction: debt: "),
        (["view", 0, HAND, []], "bad view: hand_sizes: gives seat 0 6 cards, but hand has 7"),
        (["view", 1, HAND, ["KD"]], "bad view: legal: KD is not in hand"),
    ],
    ids=str,
)
def test_a_mistake_is_named_and_changes_nothing(remember, call, cause):
    look = ["view", 1, HAND, ["9C"]]
    _, before, refusal, after = remember(
        "crazy_eights", {"starter": "TH"}, [["see", 0, "9H"], look, call, look]
    )
    assert refusal["error"].startswith(cause)
    assert after == before


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"starter": "1H"}, "starter"),
        ({"starter": "2H", "rules": "mau_mau"}, "starter"),
        ({"players": 11}, "players"),
        ({"rules": {"skip": "Z"}}, "skip"),
        ({"scores": [0]}, "scores"),
        ({"calls": "loud"}, "calls"),
    ],
    ids=str,
)
def test_a_wrong_table_is_refused_at_once(remember, options, named):
    assert named in remember("crazy_eights", {"starter": "TH"} | options, [])["error"]


@pytest.mark.parametrize("key", ["house_rules", "houseRules"])
def test_javascript_refuses_an_unknown_option_with_the_right_name(node, key):
    refusal = node("remember", {"game": "crazy_eights", "options": {"starter": "9H", key: "mau_mau"}})
    assert refusal["error"] == f"unknown option '{key}'; write rules"


def test_a_view_is_plain_json_and_the_callers_to_change():
    memory = Memory(starter="TH", rules={"skip": "Q"})
    view = memory.view(0, tuple(HAND), ("draw",))
    kept = json.loads(json.dumps(view))
    for part in (view["hand_sizes"], view["scores"], view["history"], view["house_rules"]["skip"]):
        part.append(1)
    assert memory.view(0, HAND, ["draw"]) == kept


@pytest.mark.parametrize("copied", [copy.copy, copy.deepcopy])
def test_a_copy_goes_its_own_way(copied):
    memory = Memory.from_dict(SAVED)
    other = copied(memory)
    other.see(0, "9H")
    assert memory.to_dict()["events"] == SAVED["events"]
    assert other.view(0, HAND[:5], [])["discards"] == ["2H", "TH"]


def test_numpys_numbers_and_a_rules_file_become_json_data(tmp_path):
    (rules := tmp_path / "ours.toml").write_text('skip = "Q"')
    two, scores = np.int64(2), np.array([1, 2])
    memory = Memory(starter="TH", players=two, scores=scores, target=two * 50, rules=rules)
    memory.see(scores[0], "draw", two)
    view = json.loads(json.dumps(memory.view(two - 2, np.array(HAND), np.array(["draw"]))))
    rules.unlink()
    assert Memory.from_dict(json.dumps(memory.to_dict())).view(0, HAND, ["draw"]) == view
