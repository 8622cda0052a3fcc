"""The page's routes, and the saves that they hand out."""

import base64
import json
import stat
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from hypothesis import given
from hypothesis import strategies as st
from playing import position, seeded

import eights.models
from eights.agents import load
from eights.arena.reviews.report import Decision
from eights.engine import Game
from eights.frontends.server import create_app
from eights.frontends.table.hand_review import _step
from eights.frontends.table.human_game import HumanGame
from eights.frontends.table.saves import Saves, UnreadableSave, key_path

GOLDEN = Path(__file__).with_name("golden")
NEW = {"game": "crazy_eights", "players": 2, "seed": 123456789, "opponent": "champion"}


@pytest.fixture
def client(agents):
    return TestClient(create_app(agents))


def sealed(game=None):
    return Saves(key_path()).seal(HumanGame(game or Game(seed=1)))


def moves_against(client, opponent, level):
    """What the opponent does in one hand, while the person makes their first legal move."""
    against = {"opponent": opponent, "level": level}
    answer = client.post("/table/new", json=NEW | against | {"players": 4}).json()
    while not (scene := answer["frames"][-1]["scene"])["result"]:
        asked = {"save": answer["save"], "move": scene["legal"][0], **against}
        answer = client.post("/table/play", json=asked).json()
    return Saves(key_path()).open(answer["save"]).game.record()["moves"]


def test_a_seed_reproduces_a_game_and_the_opponent_and_level_change_it(client, agents):
    easy = moves_against(client, "champion", "easy")
    assert easy == moves_against(client, "champion", "easy")
    assert easy != moves_against(client, "champion", "hard") != moves_against(client, "greedy", "hard")
    assert agents["champion"].temperature == 0


def test_a_review_is_of_the_last_hand_and_only_once_it_has_ended(client):
    game = position("crazy_eights", "KH 2H | 3H", "7H", rules={"deal": 2})
    refusal = client.post("/table/review", json={"save": sealed(game)})
    assert (refusal.status_code, refusal.json()) == (
        422,
        {"error": "a hand is reviewed only once it has ended"},
    )

    game.play("2H")
    game.play_and_pause("3H")
    review = client.post("/table/review", json={"save": sealed(game)}).json()
    assert [(step["cards"], step["played"]) for step in review["steps"]] == [(["2H", "KH"], "2H")]
    assert review["curve_title"] == "Your chance of winning the match"
    assert 0.3 < review["last_chance"] < 0.5  # Ten points behind.

    game.deal_next()
    assert client.post("/table/review", json={"save": sealed(game)}).status_code == 422


def test_a_loss_just_short_of_a_grade_is_not_shown_as_reaching_it():
    def verdict(loss):
        return _step(
            Decision(None, 0, 0, "2H", "3H", loss, 0.0, 0.5, ["2H", "3H"], "7H", "H", 0, [2, 2])
        ).verdict

    assert "Inaccuracy: it cost 3 points" in verdict(0.0399)
    assert "Mistake: it cost 4 points" in verdict(0.0401)


def test_an_exported_file_is_offered_for_its_own_game_only():
    path = Path(eights.models.__file__).with_name("black_jack.onnx")
    client = TestClient(create_app({"mine": load(path), "loose": load("champion", temperature=1)}))
    listed = client.get("/table/menu").json()["opponents"]
    assert [(each["name"], each["games"], each["levels"]) for each in listed] == [
        ("mine", ["black_jack"], ["easy", "medium", "hard"]),
        ("loose", ["crazy_eights", "black_jack", "uno"], ["temperature 1"]),
    ]
    assert client.post("/table/new", json=NEW | {"opponent": "mine", "game": "black_jack"}).status_code == 200
    refusal = client.post("/table/new", json=NEW | {"opponent": "mine"})
    assert refusal.json() == {"error": "mine does not play crazy_eights"}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"move": "KD"}, "cannot play KD"),
        ({"move": "1Z"}, "unknown card or move"),
        ({"move": None}, "move"),
        ({"opponent": "../models/crazy_eights.onnx"}, "no opponent"),
        ({"opponent": "champion", "level": "brutal"}, "level must be"),
    ],
)
def test_a_wrong_move_is_refused_with_its_cause(client, change, cause):
    save = sealed(position("crazy_eights", "9H KD | 2H 3C", "7H"))
    refusal = client.post("/table/play", json={"save": save, "move": "9H", "opponent": "greedy"} | change)
    assert refusal.status_code == 422
    assert cause in refusal.json()["error"]


def test_a_saved_game_keeps_its_rules(client):
    for rules, known_as in (("Mau-Mau", "mau_mau"), ({"skip": "q"}, {"skip": ["Q"]}), (None, None)):
        save = client.post("/table/new", json=NEW | {"players": 6, "rules": rules}).json()["save"]
        table = client.post("/table/resume", json={"save": save}).json()["table"]
        assert (table["players"], table["rules"]) == (6, known_as)


@pytest.mark.parametrize(
    ("game", "rules", "dropped"),
    [
        ("crazy_eights", {"jokers": 2, "packs": 2}, []),
        ("black_jack", {"skip": "8 9", "pick_up": "2:2 3:3 JC:7 JS:7"}, []),
        ("crazy_eights", {"names_suit": "A"}, ["8s: name the suit to be followed."]),
        ("black_jack", {"skip": "8C 8S"}, ["Red 8s: the next player misses a go."]),
        ("uno", {"stacking": True}, ["No card answers a pick-up: take it all, which ends your turn."]),
    ],
)
def test_a_standard_rule_is_said_not_to_apply_only_as_far_as_it_does_not(client, game, rules, dropped):
    sheet = client.post("/table/new", json=NEW | {"game": game, "rules": rules}).json()["table"]["sheet"]
    assert sheet["differences"]["dropped"] == dropped


def test_rules_from_the_page_never_name_a_file(client, tmp_path):
    path = tmp_path / "ours.toml"
    path.write_text("draw_limit = 1")
    refusal = client.post("/table/new", json=NEW | {"rules": str(path)})
    assert refusal.status_code == 422
    assert "unknown preset" in refusal.json()["error"]


def test_no_request_breaks_a_route(client):
    finished = position("black_jack", "9H | 2H 3C", "7H")
    finished.play("9H")
    saves = [sealed(position("crazy_eights", "9H | 2H 3C", "7H")), sealed(finished)]
    anything = st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=9)
    fields = st.sampled_from([*NEW, "save", "move", "level", "match", "calls", "rules"])

    @seeded(150)
    @given(
        st.sampled_from(["new", "resume", "play", "next-hand", "hint", "compare"]),
        st.sampled_from(saves),
        st.dictionaries(fields, anything | st.lists(anything, max_size=2), max_size=2),
        st.none() | st.binary(max_size=9),
    )
    def check(route, save, changes, raw):
        body = json.dumps(NEW | {"save": save, "move": "9H"} | changes) if raw is None else raw
        response = client.post(f"/table/{route}", content=body)
        assert response.status_code == 200 or (response.status_code < 500 and response.json()["error"])

    check()


def test_the_routes_are_not_part_of_the_public_api(client):
    assert [path for path in client.get("/openapi.json").json()["paths"] if "table" in path] == []


def test_neither_an_answer_nor_its_save_gives_the_seed_away(client):
    response = client.post("/table/new", json=NEW)
    token = base64.urlsafe_b64decode(response.json()["save"].split(".")[-1])
    assert b"123456789" not in response.content + token
    assert Saves(key_path()).open(response.json()["save"]).game.record()["seed"] == 123456789


def test_a_saves_length_does_not_count_the_moves():
    game = Game(seed=1)
    before = len(sealed(game))
    for _ in range(10):
        game.play(game.legal[0])
    assert len(sealed(game)) == before


def test_saves_of_version_1_open():
    for stored in json.loads((GOLDEN / "saves_v1.json").read_text()):
        scene = Saves(GOLDEN / "table-v1.key").open(stored["save"]).so_far().scene
        seen = {"hand": scene.hand, "top": scene.pile[-1], "scores": [seat.score for seat in scene.seats]}
        assert seen | {"hand_is_over": bool(scene.result)} == stored["shows"]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda save: "", "does not have the form"),
        (lambda save: save + "♥", "does not have the form"),
        (lambda save: save[:-30], "changed or cut off"),
        (lambda save: save[:90] + save[90:].swapcase(), "changed or cut off"),
        (lambda save: "eights-table.2.{whatever comes next}", "newer release"),
    ],
)
def test_a_save_that_cannot_be_opened_says_why(client, spoil, cause):
    refusal = client.post("/table/resume", json={"save": spoil(sealed())})
    assert refusal.status_code == 409
    assert cause in refusal.json()["error"]


def test_a_lost_key_is_told_from_a_damaged_save():
    save = sealed()
    key_path().unlink()
    with pytest.raises(UnreadableSave, match="key file has been lost"):
        Saves(key_path()).open(save)


def test_the_key_is_made_only_when_somebody_plays_and_only_they_can_read_it(client, home):
    assert not home.exists()
    client.post("/table/new", json=NEW)
    assert list(home.iterdir()) == [key_path()]
    assert stat.S_IMODE(key_path().stat().st_mode) == 0o600


def test_a_key_file_that_holds_no_key_is_left_alone(home, caplog):
    home.mkdir()
    key_path().write_text("half a k")
    saves = Saves(key_path())
    assert saves.open(saves.seal(HumanGame(Game(seed=7)))).game.record()["seed"] == 7
    assert not saves.outlast_the_server
    assert str(key_path()) in caplog.text
    assert key_path().read_text() == "half a k"


@pytest.mark.parametrize("left_by_a_crash", [False, True])
def test_the_key_is_made_without_hard_links_and_over_an_empty_file(home, monkeypatch, left_by_a_crash):
    monkeypatch.delattr("os.link")
    if left_by_a_crash:
        home.mkdir()
        key_path().touch()
    assert Saves(key_path()).open(sealed(Game(seed=7))).game.record()["seed"] == 7


def test_a_server_that_adds_its_key_second_takes_the_first():
    save = sealed(Game(seed=7))
    with key_path().open("ab") as file:
        file.write((GOLDEN / "table-v1.key").read_bytes())
    assert Saves(key_path()).open(save).game.record()["seed"] == 7
