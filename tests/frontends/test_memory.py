"""`Memory`, in Python and in JavaScript: told what everyone saw, it writes the view that `Game` writes."""

import json
import random

import numpy as np
import pytest
from npm_package import install_offline, node_in, pack
from views_everywhere import EVERY_TABLE

from eights.engine import Game, Memory, observe

HAND = ["2C", "3C", "4C", "5C", "6C", "7C", "9C"]


def in_python(game, options, calls):
    def attempt(work, *given, **named):
        try:
            return work(*given, **named)
        except ValueError as error:
            return {"error": str(error)}

    memory = attempt(Memory, game, **options)
    if isinstance(memory, dict):
        return memory
    return [attempt(getattr(memory, method), *given) for method, *given in calls]


@pytest.fixture(scope="module", params=["python", "javascript"])
def remember(request, tmp_path_factory):
    """Makes one memory, and gives the result or the error of each call of its methods."""
    if request.param == "python":
        yield in_python
        return
    app = tmp_path_factory.mktemp("app")
    install_offline(pack(app), app)
    with node_in(app) as node:
        yield lambda game, options, calls: node(
            "remember", {"game": game, "options": options, "calls": calls}
        )


def test_it_writes_the_games_own_views_without_being_told_how_many_cards_were_taken(remember):
    compared = 0
    for seed, table in enumerate(EVERY_TABLE[::3]):
        game, chooser = Game(**table, seed=seed), random.Random(seed)
        first = game.view(0)
        options = {key: first[key] for key in ("starter", "calls", "scores", "target")}
        options |= {"players": table["players"], "rules": table.get("rules")}
        calls, wanted, told = [], [], 0
        while len(calls) < 100 and not game.over and not game.between_hands:
            view = game.view(game.turn)
            calls += [["see", event["seat"], event["move"]] for event in view["history"][told:]]
            told = len(view["history"])
            if chooser.random() < 0.3:
                calls.append(["view", game.turn, view["hand"], view["legal"]])
                wanted.append(view)
            game.play_and_pause(chooser.choice(game.legal))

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
        ({"players": 7}, "players"),
        ({"rules": {"skip": "Z"}}, "skip"),
        ({"scores": [0]}, "scores"),
        ({"calls": "loud"}, "calls"),
    ],
    ids=str,
)
def test_a_wrong_table_is_refused_at_once(remember, options, named):
    assert named in remember("crazy_eights", {"starter": "TH"} | options, [])["error"]


def test_a_view_is_plain_json_and_the_callers_to_change():
    memory = Memory(starter="TH", rules={"skip": "Q"})
    view = memory.view(0, tuple(HAND), ("draw",))
    kept = json.loads(json.dumps(view))
    for part in (view["hand_sizes"], view["scores"], view["history"], view["house_rules"]["skip"]):
        part.append(1)
    assert memory.view(0, HAND, ["draw"]) == kept
